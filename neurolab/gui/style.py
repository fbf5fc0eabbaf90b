"""The window's named sizes, and the style sheet that is made from them and from a palette."""

from string import Template
from typing import Literal, TypeVar

from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QWidget

from neurolab.core.folders import bundled_folder
from neurolab.core.palette import Palette

# Sizes in pixels.
GAP = 8  # between two cards
MARGIN = 12  # between a card's edge and its contents
RADIUS = 8  # of a card's corners

TypeSize = Literal["small", "title", "headline"]
TYPE_SIZES: dict[TypeSize, float] = {"small": 0.88, "title": 1.15, "headline": 2.0}  # × the font

Look = Literal[
    "primary",
    "accented",
    "quiet",
    "link",
    "segment",
    "tab",
    "card",
    "backdrop",
    "choice",
    "chip",
    "pill",
    "tile",
]
_Widget = TypeVar("_Widget", bound=QWidget)

# These sizes grow with the type on the projector, so that controls keep their proportions.
_CONTROL_SIZES = {
    "half_pad": 2,
    "thin_pad": 3,
    "pad": 4,
    "wide_pad": 8,
    "corner": 6,
    "icon": 13,
    "arrow": 10,
    "arrow_box": 15,
    "knob_overhang": 5,
}


def styled(widget: _Widget, look: Look) -> _Widget:
    """Give a widget one of the style sheet's looks, and return the widget."""
    widget.setProperty("look", look)
    return widget


def set_style_property(widget: QWidget, name: str, value: object) -> None:
    """Change a property that the style sheet reads, on a widget that may be on show already."""
    widget.setProperty(name, value)
    widget.style().polish(widget)


def small_font(font: QFont) -> QFont:
    """Return a copy of a font in the "small" size, for text that a widget paints itself."""
    small = QFont(font)
    small.setPointSizeF(font.pointSizeF() * TYPE_SIZES["small"])
    return small


def style_sheet(palette: Palette, is_dark: bool, points: float, scale: float) -> str:
    """Return the window's style sheet, for a font of this many points and controls × `scale`."""
    folder = bundled_folder("resources") / "style"
    sizes = {name: round(size * scale) for name, size in _CONTROL_SIZES.items()}
    knob = sizes["pad"] + 2 * sizes["knob_overhang"]
    sizes |= {"handle": knob + 2, "knob_width": knob - 2, "knob_radius": knob // 2}
    sizes |= {"gap": GAP, "margin": MARGIN, "radius": RADIUS}
    values: dict[str, str] = {
        **vars(palette),
        **{name: f"{size}px" for name, size in sizes.items()},
        **{str(name): f"{points * factor:.1f}pt" for name, factor in TYPE_SIZES.items()},
        "body": f"{points:.1f}pt",
        "dim": _mix(palette.faint, palette.paper, 0.45),
        "pale_accent": _mix(palette.accent, palette.paper, 0.72),
        "bright_accent": _mix(palette.accent, "#ffffff", 0.18),
        "on_accent": palette.window if is_dark else palette.paper,
        "field_edge": _mix(palette.rule, palette.field, 0.55),
        "knob": "#ffffff",
        "knob_edge": "#ffffff" if is_dark else palette.faint,
        "up": (folder / "up.svg").as_posix(),
        "down": (folder / "down.svg").as_posix(),
        "tick": (folder / ("tick-dark.svg" if is_dark else "tick-light.svg")).as_posix(),
    }
    return Template((folder / "window.qss").read_text("utf-8")).substitute(values)


def _mix(colour: str, other: str, share: float) -> str:
    """Return `colour` blended with this share of `other`."""
    first, second = (QColor(each).getRgb()[:3] for each in (colour, other))  # type: ignore[index]
    return QColor(*(round(a + share * (b - a)) for a, b in zip(first, second, strict=True))).name()
