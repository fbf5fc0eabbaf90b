"""The page that every figure is drawn on, and saving it with a record of what it shows."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

from neurolab.core.cancel import Cancel
from neurolab.core.text import printable
from neurolab.engine.experiment import Experiment
from neurolab.figures.printing.provenance import SOFTWARE, provenance
from neurolab.figures.printing.style import Style
from neurolab.files.disk import replacing

_PRESS = threading.RLock()  # matplotlib's settings are global, so threads take turns to print
_NOTEBOOK_DPI = 110
_FIRST_EAST_ASIAN = "\u2e80"
# Matplotlib's own font has no Chinese, Japanese or Korean. These TrueType fonts are common.
_EAST_ASIAN_FONTS = (
    "Droid Sans Fallback",
    "Microsoft YaHei",
    "Yu Gothic",
    "Malgun Gothic",
    "Arial Unicode MS",
)


class StyledFigure(Figure):
    """A figure that keeps its style when it is saved later, and that a notebook can show."""

    settings: Any = None  # matplotlib's, under which it was drawn

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with _PRESS, _styled(self.settings):
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        # A notebook shows an ordinary figure only once pyplot has been imported.
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=_NOTEBOOK_DPI)
        return picture.getvalue()


@contextmanager
def _styled(settings: Any) -> Iterator[None]:
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        # A crowded layout or a missing letter is visible in the figure, and needs no warning.
        warnings.filterwarnings("ignore", "constrained_layout|Glyph", UserWarning)
        yield


@contextmanager
def page(
    style: Style, aspect: float, suffix: str = ".png", cancel: Cancel | None = None
) -> Iterator[Figure]:
    """Yield a blank figure in this style. `aspect` is its height divided by its width.

    Draw the figure inside the block, because matplotlib's settings hold only there.
    `suffix` chooses the default resolution, and `cancel` ends a wait for another thread's figure.
    """
    colours, inches = style.palette, style.width / 2.54
    settings: Any = {
        "text.parse_math": False,  # so that a $ in a user's text does not begin a formula
        "font.size": style.font_size,
        "axes.titlesize": "medium",
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "svg.fonttype": "none",
        "pdf.fonttype": 42,
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), colours.paper),
        **dict.fromkeys(
            ("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), colours.text
        ),
        "axes.edgecolor": colours.faint,
    }
    while not _PRESS.acquire(timeout=0.05):
        if cancel:
            cancel.check()
    try:
        with _styled(settings):
            size = (inches, inches * aspect)
            figure = StyledFigure(size, style.dpi(suffix), layout="constrained")
            figure.settings = settings
            yield figure
    finally:
        _PRESS.release()


def clean_texts(figure: Figure) -> None:
    """Take control characters out of every text, and find fonts for it. Call it before drawing."""
    for text in figure.findobj(Text):
        text.set_text(printable(text.get_text()))
        if max(text.get_text(), default="") >= _FIRST_EAST_ASIAN:
            text.set_fontfamily(["sans-serif", *east_asian_fonts()])


@cache
def east_asian_fonts() -> tuple[str, ...]:
    """Return the installed fonts that supply the letters which matplotlib's own font lacks."""
    installed = set(fontManager.get_font_names())
    return tuple(name for name in _EAST_ASIAN_FONTS if name in installed)


def sign(figure: Figure, experiment: Experiment, style: Style, seeds: str = "") -> None:
    """Finish a figure with a footer that gives the seed and neurolab's version."""
    footer = f"{seeds or f'seed {experiment.run.seed}'} · {SOFTWARE}"
    figure.supxlabel(footer, x=0.995, ha="right", fontsize="x-small", color=style.palette.faint)
    clean_texts(figure)


def save(
    figure: Figure, path: Path, title: str, experiment: Experiment, style: Style, seeds: str = ""
) -> None:
    """Save a figure with its footer, and with its title and provenance as metadata."""
    sign(figure, experiment, style, seeds)
    kind = path.suffix.lower()[1:]
    record = {
        "Title": printable(title),
        "Subject" if kind == "pdf" else "Description": provenance(experiment),
    }
    with replacing(path) as temporary:
        figure.savefig(
            temporary,
            format=kind,
            metadata=record | {"Software" if kind == "png" else "Creator": SOFTWARE},
        )
