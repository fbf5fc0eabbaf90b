"""The record that describes an export, and the code that writes any export to a file.

matplotlib is imported only when a figure is drawn.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Scene
from neurolab.engine.experiment import Experiment
from neurolab.engine.history import History
from neurolab.engine.replay import Agent, Replay
from neurolab.figures.exports import choose_export
from neurolab.figures.printing.style import ANIMATIONS, FIGURES, Style
from neurolab.files.disk import check_writable, watching
from neurolab.files.tables.writer import Sheet, write_csv

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from neurolab.figures.printing.animation import Clip
    from neurolab.figures.web.page import Page

_Result = TypeVar("_Result")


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
    _results: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def run(self) -> History:
        """The history, for an export that cannot do without one."""
        if not self.history:
            raise NeurolabError("that needs a run with at least one generation")
        return self.history

    def once(self, name: str, work: Callable[[], _Result]) -> _Result:
        """Return the result of slow work, which previews and the export itself then share."""
        if name not in self._results:
            self._results[name] = work()
        result: _Result = self._results[name]
        return result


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
        animate: Returns the animation that is written as an MP4 or a GIF.
        page: Returns a page for the web.
        needs_run: Whether it shows a run, and so cannot be made from a preset.
        needs_episode: Whether it needs a world that can be run.
        applies: Tests any further need. The window offers only the exports that apply. The API
            does not ask, so the functions above must raise an error that says what is missing.
        arguments: The optional arguments of `neurolab.export` that it accepts.
        parse_options: Takes the replay and, by keyword, those of `arguments` that were given,
            except `step`. Returns this export's entry in `ExportSource.options`.
        default_frame: The frame that is shown if no `step` is given. -1 is the last.
        agent: Returns the brain that the title and the metadata describe.
        title: Returns the default title, or "" to name the run or the brain.
        aspect: The figure's height divided by its width.
        label: Returns what the window's dialog calls it, or "" to use its name.
    """

    name: str
    scenes: Callable[[ExportSource, ExportJob], Sequence[Scene]] | None = None
    draw: Callable[["Figure", ExportSource, ExportJob], None] | None = None
    table: Callable[[ExportSource, ExportJob], Sheet] | None = None
    animate: Callable[[ExportSource, ExportJob], "Clip"] | None = None
    needs_run: bool = False
    needs_episode: bool = False
    applies: Callable[[ExportSource], bool] = lambda source: True
    arguments: tuple[str, ...] = ()
    parse_options: Callable[..., Any] = lambda replay, **given: given
    default_frame: int = 0
    agent: Callable[[ExportSource], Agent] = lambda source: source.replay.agent
    title: Callable[[ExportSource], str] = lambda source: ""
    aspect: float = 0.62
    label: Callable[[ExportSource], str] = lambda source: ""
    page: Callable[[ExportSource, ExportJob], "Page"] | None = None

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The endings of the file names that it can write."""
        figures = FIGURES if self.scenes or self.draw else ()
        tables, pages = (".csv",) * bool(self.table), (".html",) * bool(self.page)
        return figures + tables + (ANIMATIONS if self.animate else ()) + pages

    def is_available(self, source: ExportSource) -> bool:
        lacks_run = self.needs_run and not source.history
        lacks_episode = self.needs_episode and source.replay.agent.evaluator.why_not_runnable
        return not (lacks_run or lacks_episode) and self.applies(source)

    def default_title(self, source: ExportSource) -> str:
        if own := self.title(source):
            return own
        return source.title if self.needs_run else self.agent(source).titled(source.title)

    def write(self, source: ExportSource, job: ExportJob) -> None:
        """Write a figure, a table, an animation or a page, as the job's path asks."""
        choose_export(job.path, self.name)  # refuses a format that this export lacks
        check_writable(job.path)
        suffix = job.path.suffix.lower()
        with watching(job.path):
            if self.table and suffix == ".csv":
                write_csv(job.path, self.table(source, job))
            elif self.page and suffix == ".html":
                self.page(source, job).write(job.path, job.cancel, job.progress)
            elif self.animate and suffix in ANIMATIONS:
                self.animate(source, job).write(job.path, job.style, job.cancel, job.progress)
            else:
                self._write_figure(source, job)

    @contextmanager
    def drawn(self, source: ExportSource, job: ExportJob) -> Iterator["Figure"]:
        """Yield the figure with its title and footer. Save it or show it inside the block."""
        from neurolab.figures.printing import canvas, printer

        experiment = self._experiment(source)
        heading = self.default_title(source) if job.heading is None else job.heading
        with canvas.page(job.style, self.aspect, cancel=job.cancel) as figure:
            if heading:
                figure.suptitle(heading, x=0.01, ha="left")
            canvas.sign(figure, experiment, job.style)
            if self.draw:
                self.draw(figure, source, job)
            elif self.scenes:
                printer.draw_stack(figure, self.scenes(source, job), job.style.palette)
            job.cancel.check()
            canvas.clean_texts(figure)
            yield figure

    def _experiment(self, source: ExportSource) -> Experiment:
        return source.run.eras[-1].chosen if self.needs_run else self.agent(source).experiment

    def _write_figure(self, source: ExportSource, job: ExportJob) -> None:
        from neurolab.figures.printing.canvas import save

        with self.drawn(source, job) as figure:
            title = job.heading or self.default_title(source)
            save(figure, job.path, title, self._experiment(source), job.style)
