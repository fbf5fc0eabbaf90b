"""Previews of any export, made by the same code that writes it."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.figures.printing.style import ANIMATIONS, FIGURES
from neurolab.files.tables.writer import cell_text

MOST_ROWS, MOST_COLUMNS = 30, 40
_LEAST_DPI, _MOST_DPI = 30, 600  # what a `Style` allows


@dataclass(frozen=True, eq=False)
class Preview:
    """A sentence about a file, with its picture or the start of its table if it has one."""

    summary: str
    pixels: np.ndarray | None = None  # uint8 [down][across][red, green, blue]
    header: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()


def preview_of(record: Export, source: ExportSource, job: ExportJob, width: int) -> Preview:
    """Return a preview of what `record.write` would write. A picture is about `width` pixels."""
    suffix, style = job.path.suffix.lower(), job.style
    inches = style.width / 2.54
    dpi = min(max(round(width / inches), _LEAST_DPI), _MOST_DPI)
    small = replace(job, style=style.changed(resolution=dpi))

    def size_in_pixels(aspect: float, multiple: int = 1) -> str:
        sides = (int(inches * share * style.dpi(suffix)) for share in (1, aspect))
        return " × ".join(f"{side - side % multiple:,}" for side in sides) + " pixels"

    if record.table and suffix == ".csv":
        return _table_preview(record, source, job)
    if record.animate and suffix in ANIMATIONS:
        clip = record.animate(source, job)
        size = size_in_pixels(clip.aspect, 2 if suffix == ".mp4" else 1)
        picture = np.asarray(clip.still(small.style, job.cancel))
        return Preview(f"One frame of {max(clip.seconds, 0.1):.1f} seconds, {size}", picture)
    if suffix in FIGURES:
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        with record.drawn(source, small) as figure:
            (canvas := FigureCanvasAgg(figure)).draw()
            picture = np.asarray(canvas.buffer_rgba())[..., :3].copy()
        detail = size_in_pixels(record.aspect) if suffix == ".png" else "sharp at any size"
        return Preview(f"{style.width:g} × {style.width * record.aspect:.1f} cm, {detail}", picture)
    return Preview(f"{suffix[1:].upper()} has no preview. Open the file once it is exported.")


def _table_preview(record: Export, source: ExportSource, job: ExportJob) -> Preview:
    assert record.table
    header, rows = record.table(source, job)
    first = list(islice(rows, MOST_ROWS + 1))
    names, *cells = (
        tuple(map(cell_text, row[:MOST_COLUMNS])) for row in (header, *first[:MOST_ROWS])
    )
    down = f"The first {MOST_ROWS} rows" if len(first) > MOST_ROWS else _count(len(first), "row")
    across = _count(len(header), "column")
    if len(header) > MOST_COLUMNS:
        across = f"the first {MOST_COLUMNS} of {across}"
    return Preview(f"{down}, and {across}", header=names, rows=tuple(cells))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
