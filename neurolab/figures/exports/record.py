"""The record that describes an export, and the code that writes any export to a file.

matplotlib is imported only when a figure is drawn.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Scene
from neurolab.engine.history import History
from neurolab.engine.replay import Agent, Replay
from neurolab.figures.exports import choose_export
from neurolab.figures.printing.style import ANIMATIONS, FIGURES, Style
from neurolab.files.disk import check_writable, watching
from neurolab.files.tables.writer import Sheet, write_csv

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class ExportSource:
    """A brain's episode and the run that it came from, from which any export is made."""

    title: str
    replay: Replay
    frame: int = 0
    history: History | None = None
    generation: int | None = None  # the selected generation; None means the last
    senses: np.ndarray | None = None  # readings that the user has set in place of the frame's
    options: Mapping[str, Any] = field(default_factory=dict)  # each export's own, by its name

    @property
    def run(self) -> History:
        """The history, for an export that cannot do without one."""
        if not self.history:
            raise NeurolabError("that needs a run with at least one generation")
        return self.history


@dataclass(frozen=True)
class ExportJob:
    """Where and how to write an export, and how to follow or cancel the work."""

    path: Path
    style: Style
    cancel: Cancel
    progress: Callable[[int, int], None] = lambda done, total: None
    heading: str | None = None  # replaces the default title; "" leaves the title out


@dataclass(frozen=True)
class Export:
    """One thing that can be exported. The functions that it has decide its formats.

    Attributes:
        name: The value of `--what`.
        scenes: Returns the charts of a figure, which are printed one above the other.
        draw: Draws on a matplotlib figure, for a layout that `scenes` cannot give.
        table: Returns the header and rows of a CSV file.
        animate: Writes a GIF or an MP4.
        needs_run: Whether it shows a run, and so cannot be made from a preset.
        needs_episode: Whether it needs a world that can be run.
        applies: Tests any further need. The window offers only the exports that apply. The API
            does not ask, so the functions above must raise an error that says what is missing.
        arguments: The optional arguments of `neurolab.export` that it accepts.
        parse_options: Takes the replay and, by keyword, those of `arguments` that were given,
            except `step`. Returns this export's entry in `ExportSource.options`.
        default_frame: The frame that is shown if no `step` is given. -1 is the last.
        agent: Returns the brain that the title and the metadata describe.
        aspect: The figure's height divided by its width.
        label: Returns what the window's dialog calls it, or "" to use its name.
    """

    name: str
    scenes: Callable[[ExportSource, ExportJob], Sequence[Scene]] | None = None
    draw: Callable[["Figure", ExportSource, ExportJob], None] | None = None
    table: Callable[[ExportSource, ExportJob], Sheet] | None = None
    animate: Callable[[ExportSource, ExportJob], None] | None = None
    needs_run: bool = False
    needs_episode: bool = False
    applies: Callable[[ExportSource], bool] = lambda source: True
    arguments: tuple[str, ...] = ()
    parse_options: Callable[..., Any] = lambda replay, **given: given
    default_frame: int = 0
    agent: Callable[[ExportSource], Agent] = lambda source: source.replay.agent
    aspect: float = 0.62
    label: Callable[[ExportSource], str] = lambda source: ""

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The endings of the file names that it can write."""
        figures = FIGURES if self.scenes or self.draw else ()
        return figures + ((".csv",) if self.table else ()) + (ANIMATIONS if self.animate else ())

    def is_available(self, source: ExportSource) -> bool:
        lacks_run = self.needs_run and not source.history
        lacks_episode = self.needs_episode and source.replay.agent.evaluator.why_not_runnable
        return not (lacks_run or lacks_episode) and self.applies(source)

    def default_title(self, source: ExportSource) -> str:
        return source.title if self.needs_run else self.agent(source).titled(source.title)

    def write(self, source: ExportSource, job: ExportJob) -> None:
        """Write a figure, a table or an animation, as the ending of the job's path asks."""
        choose_export(job.path, self.name)  # refuses a format that this export lacks
        check_writable(job.path)
        suffix = job.path.suffix.lower()
        with watching(job.path):
            if self.table and suffix == ".csv":
                write_csv(job.path, self.table(source, job))
            elif self.animate and suffix in ANIMATIONS:
                self.animate(source, job)
            else:
                self._write_figure(source, job)

    def _write_figure(self, source: ExportSource, job: ExportJob) -> None:
        from neurolab.figures.printing import canvas, printer

        subject = source.run.eras[-1] if self.needs_run else self.agent(source)
        title = self.default_title(source)
        heading = title if job.heading is None else job.heading
        with canvas.page(job.style, self.aspect) as figure:
            if heading:
                figure.suptitle(heading, x=0.01, ha="left")
            if self.draw:
                self.draw(figure, source, job)
            elif self.scenes:
                printer.draw_stack(figure, self.scenes(source, job), job.style.palette)
            job.cancel.check()
            canvas.save(figure, job.path, heading or title, subject.experiment, job.style)
