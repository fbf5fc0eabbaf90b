"""The size, resolution and colours of an export, and its file formats."""

from typing import Literal

from neurolab.core.palette import DARK, LIGHT, Palette
from neurolab.core.settings import Settings, setting

FIGURES, ANIMATIONS = (".png", ".svg", ".pdf"), (".gif", ".mp4")
FIGURE_RESOLUTION, FILM_RESOLUTION = 300, 100  # dpi, where the user has not asked for one


class Style(Settings):
    """A figure's size, resolution and page colour."""

    width: float = setting(16.0, "The figure's width.", 4, 50, "cm")
    resolution: int | None = setting(
        None,
        f"By default it is {FIGURE_RESOLUTION} for a figure, and {FILM_RESOLUTION} for a film.",
        30,
        600,
        "dpi",
    )
    font_size: float = setting(9.0, "The size of labels.", 4, 36, "pt")
    background: Literal["white", "dark"] = setting("white", "The colour of the page.")

    @property
    def palette(self) -> Palette:
        return LIGHT if self.background == "white" else DARK

    def dpi(self, is_film: bool = False) -> int:
        """Return the resolution that the user asked for, or else the default."""
        return self.resolution or (FILM_RESOLUTION if is_film else FIGURE_RESOLUTION)
