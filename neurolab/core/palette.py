"""Colours for the screen and for print. Hues follow Okabe and Ito, for colour-blind readers."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

_RAMP = ("#5b3f9e", "#3d6aa8", "#278f9e", "#1fa987", "#6ccd5a", "#e0c820")  # after viridis


@dataclass(frozen=True, eq=False)
class Palette:
    """A theme's colour for each role."""

    window: str  # behind the cards
    paper: str  # the cards, and the pages of figures
    field: str  # inside inputs and plots
    raised: str  # whatever is under the pointer, or chosen
    rule: str  # borders and grids
    # The inks of `shapes`.
    text: str
    faint: str
    sky: str
    zenith: str  # the top of a graded sky
    horizon: str  # and its bottom
    ground: str
    body: str
    accent: str
    flame: str
    core: str
    good: str
    bad: str

    series: tuple[str, ...]
    diverging: tuple[str, ...]  # from negative to positive

    def colour_of(self, index: int) -> str:
        """Return the colour of a numbered neuron or run, which is the same in every picture."""
        return self.series[index % len(self.series)]

    def ink(self, name: str) -> str:
        """Return this theme's colour, as #rrggbb, for a colour name such as "accent".

        The names are those that pictures use (see `shapes.Ink`). A #rrggbb name is unchanged.
        """
        kind, _, number = name.partition(" ")
        if kind == "series":
            return self.colour_of(int(number))
        if kind == "ramp":
            return _blend_one(_RAMP, 2 * float(number) - 1)
        if kind == "mixed":
            share, *inks = number.split(",", 2)
            ends = tuple(map(self.ink, inks))
            return _blend_one(ends, 2 * float(share) - 1)
        if kind == "heat":
            return _blend_one(self.diverging, float(number))
        return name if name[0] == "#" else getattr(self, name)

    def paint(self, cells: np.ndarray, inks: tuple[str, ...]) -> np.ndarray:
        """Return RGBA bytes for an array of indices into `inks`, which are colour names.

        Negative indices are transparent.
        """
        return _colour_table(self, inks)[cells.clip(-1)]

    def heat(self, values: np.ndarray) -> np.ndarray:
        """Return RGB bytes on the diverging scale, for values from -1 to 1."""
        return _blend(self.diverging, values)


@lru_cache(16)
def _colour_table(palette: Palette, inks: tuple[str, ...]) -> np.ndarray:
    opaque = [[*bytes.fromhex(palette.ink(ink)[1:]), 255] for ink in inks]
    return np.array([*opaque, [0, 0, 0, 0]], np.uint8)


@lru_cache(4096)  # a blend takes longer to work out than most shapes do to paint
def _blend_one(colours: tuple[str, ...], value: float) -> str:
    return "#" + _blend(colours, np.array(value)).tobytes().hex()


def _blend(colours: tuple[str, ...], values: np.ndarray) -> np.ndarray:
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in colours])
    places = np.linspace(-1, 1, len(stops))
    channels = [np.interp(np.nan_to_num(values), places, channel) for channel in stops.T]
    return np.stack(channels, axis=-1).round().astype(np.uint8)


LIGHT = Palette(
    window="#e9ecf1",
    paper="#ffffff",
    field="#f4f6f9",
    raised="#dfe5ee",
    rule="#d3d8e0",
    text="#1c2430",
    faint="#667085",
    sky="#eaf2fb",
    zenith="#cfe3f8",
    horizon="#f3f7fc",
    ground="#b4bccb",
    body="#3a4658",
    accent="#0072b2",
    flame="#e69f00",
    core="#fff0a8",
    good="#008561",
    bad="#c74e00",
    series=("#0072b2", "#d55e00", "#009e73", "#b8619a", "#b98000", "#2f97d1", "#6f55b5", "#6b7482"),
    diverging=("#0b4f8a", "#5aa5d6", "#f6f6f6", "#f0a04b", "#a63603"),
)
DARK = Palette(
    window="#11141a",
    paper="#1c212a",
    field="#151920",
    raised="#2f3846",
    rule="#363e4b",
    text="#e4e8ef",
    faint="#939eb0",
    sky="#0c111c",
    zenith="#090d19",
    horizon="#1a2342",
    ground="#3b4354",
    body="#dfe5ee",
    accent="#56b4e9",
    flame="#f0a020",
    core="#fff3b8",
    good="#2cc79a",
    bad="#ff8547",
    series=("#56b4e9", "#ff8547", "#2cc79a", "#e08fc0", "#f0c030", "#9fd8f7", "#ad9bf0", "#aab3c0"),
    diverging=("#9fd8ff", "#2b7fc0", "#272d38", "#c9661a", "#ffd08a"),
)
