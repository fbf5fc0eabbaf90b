"""Exporting figures, tables and animations from a preset or a run."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

from neurolab.api.experiments import Options, Result, Source, as_preset, files_of
from neurolab.api.lessons import export_lesson, lesson_named
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.replay import Agent, Replay
from neurolab.figures.exports import all_exports, choose_export
from neurolab.figures.exports.record import ExportJob, ExportSource
from neurolab.figures.printing.style import Style
from neurolab.files.champion import run_as_preset
from neurolab.files.disk import checked_destination
from neurolab.files.run.file import SUFFIX, RunFile
from neurolab.files.world_file import with_world_file


def export(
    source: Source,
    out: str | Path,
    *,
    what: str | None = None,
    generation: int | None = None,
    episode: int = 0,
    step: int | None = None,
    title: str | None = None,
    neurons: Sequence[str] = (),
    vary: str | None = None,
    between: tuple[float, float] | None = None,
    circuit_order: bool = False,
    pins: Sequence[int] = (),
    differences: bool = False,
    include_code: bool = False,
    include_rows: bool = False,
    force: bool = False,
    world: str | Path | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **style: Any,
) -> None:
    """Write a figure, a table, an animation or a web page. The name's ending chooses the format.

    Args:
        source: As for `evolve`, or a run file, or a lesson to write as a page.
        what: Which picture or table, as for `neurolab export --what`.
        generation: Show this generation's best in a training episode, and not the champion in a
            test episode.
        step: The moment of the episode. By default the last for "world", and otherwise the first.
        title: Replaces the default title. "" leaves the title out.
        neurons: The names of the two or three neurons on the axes of "state-space", or of the one
            that "bifurcation" shows. By default, the neurons that drive actuators.
        vary: For "bifurcation": a sensor ("vy"), a bias ("bias of n4") or a weight ("vy -> main").
        between: The lowest and highest value of `vary`.
        circuit_order: Put "weights" in the order of "network", without what is not connected.
        pins: Generations whose best brains "comparison" shows, up to four. By default, an early,
            a middle and the latest one. "film" plays them as well as its usual ones.
        differences: Subtract the first brain's weights from the others' in "comparison".
        include_code: For a page of your own world, add its source code.
        include_rows: For a page of a fit, draw the rows of your table.
        force: Replace a file that exists.
        world: A .py file to run as the preset's own world, as for `with_world`.
        style: `width` in cm, `resolution` in dpi, `font_size` in points, and `background`, which
            is "white" or "dark".

    Example:
        neurolab.export("lander-champion", "weights.svg", what="weights")
    """
    if lesson := lesson_named(source):
        others: dict[str, object] = {"what": what not in (None, "page"), "generation": generation}
        others |= {"episode": episode, "step": step, "world": world, "include code": include_code}
        export_lesson(
            lesson,
            Path(out),
            title=title,
            include_rows=include_rows,
            force=force,
            progress=progress,
            others=others,
        )
        return
    out, look, options = Path(out), Style.parse(style), Options.parse({"episode": episode})
    is_run = isinstance(source, str | Path) and Path(source).suffix.lower() == SUFFIX
    record = choose_export(out, what, is_run)
    arguments: dict[str, Any] = {
        "neurons": ([neurons] if isinstance(neurons, str) else list(neurons)) or None,
        "vary": vary or None,
        "between": between,
        "circuit_order": circuit_order or None,
        "pins": _generations(pins) or None,
        "differences": differences or None,
        "include_code": include_code or None,
        "include_rows": include_rows or None,
        "step": step,
    }
    given = {name: value for name, value in arguments.items() if value is not None}
    for name in given:
        if name not in record.arguments:
            takers = " and ".join(each.name for each in all_exports() if name in each.arguments)
            label = name.replace("_", " ")
            raise NeurolabError(f"{label}: applies to {takers}, not to {record.name}")
    with checked_destination(out, force, files_of(source)):
        run = RunFile.open(Path(str(source))).run if is_run else None
        preset = run_as_preset(run) if run else as_preset(source)
        if world:
            preset = with_world_file(preset, Path(world))
        if run is None and (generation is not None or record.needs_run):
            raise NeurolabError(
                f"{'a generation' if generation else record.name} needs a run, not a preset."
                " Evolve with --out."
            )
        if run and generation is not None:
            agent = Agent.of_individual(PastGenerations(run.history).generation(generation))
        else:
            agent = preset.agent()
        if record.needs_episode and agent.evaluator.why_not_runnable:
            raise NeurolabError(agent.evaluator.why_not_runnable)
        if options.episode >= max(len(agent.episodes), 1):
            raise NeurolabError(f"episode: there are only {len(agent.episodes):,}")
        replay = Replay.of(replace(agent, episode=options.episode), Cancel())
        last = len(replay.trajectory) - 1
        if step is not None and not (isinstance(step, int) and 0 <= step <= last):
            raise NeurolabError(f"step: this episode has steps 0 to {last}, not {step}")
        frame = given.pop("step", record.default_frame) % (last + 1)
        history = run.history if run else None
        if record.page and world:  # the run's generations would play in the code that it holds
            history = None
        elif record.page and isinstance(source, Result):
            history = source.highlights
        shown = ExportSource(
            run.preset.title if run else preset.title,
            replay,
            frame,
            history,
            generation,
            options={record.name: record.parse_options(replay, **given)},
        )
        record.write(shown, ExportJob(out, look, Cancel(), progress, title))


def _generations(pins: Any) -> list[int]:
    numbers = list(pins) if isinstance(pins, Iterable) else [pins]
    if not all(isinstance(number, Integral) for number in numbers):
        raise NeurolabError(f"pins: expected generations' numbers, such as [1, 50], not {pins!r}")
    return [int(number) for number in numbers]
