"""The size, resolution and colours of an export, and its file formats."""

from typing import Literal

from neurolab.core.palette import DARK, LIGHT, Palette
from neurolab.core.settings import Settings, setting

FIGURES, ANIMATIONS = (".png", ".svg", ".pdf"), (".mp4", ".gif")
# In dpi, where the user has not asked for a resolution.
_FIGURE_RESOLUTION, _FILM_RESOLUTIONS = 300, {".mp4": 200, ".gif": 100}


class Style(Settings):
    """A figure's size, resolution and page colour."""

    width: float = setting(16.0, "The figure's width.", 4, 50, "cm")
    resolution: int | None = setting(
        None,
        "By default it is 300 for a figure, 200 for an MP4 and 100 for a GIF.",
        30,
        600,
        "dpi",
    )
    font_size: float = setting(9.0, "The size of labels.", 4, 36, "pt")
    background: Literal["white", "dark"] = setting("white", "The colour of the page.")

    @property
    def palette(self) -> Palette:
        return LIGHT if self.background == "white" else DARK

    def dpi(self, suffix: str = ".png") -> int:
        """Return the resolution that the user asked for, or else the default for a format."""
        return self.resolution or _FILM_RESOLUTIONS.get(suffix, _FIGURE_RESOLUTION)
