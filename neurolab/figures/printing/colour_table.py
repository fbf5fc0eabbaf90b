"""Reducing an animation's frames to the few colours that a GIF allows.

Choosing a palette for each frame takes longer than drawing the frame. So one palette grows as the
frames bring new colours, and it is begun again only when it is full and no longer suits them.
"""

from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np
from PIL import Image

_COLOURS = 255
_CLEAR = _UNKNOWN = 255  # the last index is reserved, and never holds a colour
_NEAR = 12.0  # a colour this near to one in the palette, in RGB units of 0 to 255, is not added
_FAR = 24.0  # and a colour this far from all of a full palette begins a new one
_FLAT_SHARE = 0.002  # a colour that fills this much of a frame is added exactly, as a sky's are
_MOST_FLAT = 64
_MOST_NEW = 8192  # a frame with more new colours is like a photograph, and is left to Pillow


def indexed_frames(frames: Iterable[Image.Image]) -> Iterator[Image.Image]:
    """Turn opaque RGBA frames into pictures with palettes, in which unchanged pixels are clear.

    Pictures wait until their palette is complete, since Pillow is slow when two palettes differ.
    """
    table, last = _ColourTable(), None
    waiting: deque[Image.Image] = deque()
    for frame in frames:
        codes = np.frombuffer(frame.tobytes(), "<u4") & 0xFFFFFF
        picture = None
        if last is not None:
            changed = np.flatnonzero(codes != last)
            # Pillow joins equal pictures into one that lasts longer.
            picture = table.picture_of(frame, codes, changed) if len(changed) else waiting[-1]
        if picture is None:
            yield from table.finish(waiting)
            picture = table.picture_of(frame, codes, np.arange(len(codes)))
        if picture is None:
            method, last = Image.Quantize.MAXCOVERAGE, None
            yield frame.convert("RGB").quantize(_COLOURS, method, dither=Image.Dither.NONE)
        else:
            waiting.append(picture)
            last = codes
    yield from table.finish(waiting)


class _ColourTable:
    """A growing palette, with the index of every colour that it has matched."""

    def __init__(self) -> None:
        self._indices = np.full(2**24, _UNKNOWN, np.uint8)
        self._palette: list[np.ndarray] = []
        self._matched: list[np.ndarray] = []  # the colours that have an index

    def picture_of(
        self, frame: Image.Image, codes: np.ndarray, places: np.ndarray
    ) -> Image.Image | None:
        """Return the indices of the pixels at `places`, or None if the palette cannot suit them."""
        wanted = codes[places]
        new, counts = np.unique(wanted[self._indices.take(wanted) == _UNKNOWN], return_counts=True)
        if len(new) and not self._match(new, counts / len(codes)):
            return None
        indices = np.full(len(codes), _CLEAR, np.uint8)
        indices[places] = self._indices.take(wanted)
        picture = Image.frombytes("P", frame.size, indices.tobytes())
        if len(places) < len(codes):
            picture.info["transparency"] = _CLEAR
        return picture

    def finish(self, pictures: deque[Image.Image]) -> Iterator[Image.Image]:
        """Give each waiting picture the palette and yield it, and then empty the palette."""
        palette = np.array(self._palette, np.uint8).tobytes().ljust(3 * 256, b"\0")
        while pictures:
            pictures[0].putpalette(palette)
            yield pictures.popleft()
        for codes in self._matched:
            self._indices[codes] = _UNKNOWN
        self._palette, self._matched = [], []

    def _match(self, new: np.ndarray, shares: np.ndarray) -> bool:
        """Give an index to each new colour, and return whether the palette is close enough to all.

        `shares` holds the share of the frame that each of the colours fills.
        """
        if len(new) > _MOST_NEW:
            return False
        commonest, was_empty = np.argsort(-shares, kind="stable")[:_MOST_FLAT], not self._palette
        flat = commonest[shares[commonest] >= _FLAT_SHARE]
        self._indices[new], worst = self._grow(_channels_of(new), list(flat))
        self._matched.append(new)
        return was_empty or worst <= _FAR

    def _grow(self, channels: np.ndarray, flat: list[int]) -> tuple[np.ndarray, float]:
        """Add the `flat` colours, and then the furthest one until all are near or there is no room.

        Return the index that is nearest to each colour, and the greatest distance that is left.
        """
        nearest, squares = np.zeros(channels.shape[1], np.intp), np.full(channels.shape[1], np.inf)
        if self._palette:
            gaps = channels[:, :, None] - np.array(self._palette).T[:, None]
            table = np.einsum("ijk,ijk->jk", gaps, gaps)
            nearest, squares = table.argmin(axis=1), table.min(axis=1)
        while len(self._palette) < _COLOURS and (flat or squares.max() > _NEAR**2):
            colour = channels[:, flat.pop(0) if flat else squares.argmax()]
            to_colour = ((channels - colour[:, None]) ** 2).sum(axis=0)
            nearest[to_colour < squares] = len(self._palette)
            squares = np.minimum(squares, to_colour)
            self._palette.append(colour.copy())
        return nearest, float(squares.max() ** 0.5)


def _channels_of(codes: np.ndarray) -> np.ndarray:
    """Return the reds, the greens and the blues of some pixels' codes, as three rows."""
    return np.array([(codes >> shift) & 255 for shift in (0, 8, 16)], np.float32)
