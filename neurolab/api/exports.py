"""Exporting figures, tables and animations from a preset or a run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

from neurolab.api.experiments import Options, Source, as_preset, files_of, in_match
from neurolab.api.given_env import fitting_given_env, takes_env
from neurolab.api.lessons import export_lesson, lesson_named
from neurolab.api.opponents import watching
from neurolab.api.result import Result
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError, suggestion
from neurolab.engine.history import History
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.replay import Agent, Replay
from neurolab.figures.exports import all_exports, choose_export
from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.figures.printing.style import Style
from neurolab.files.champion import run_as_preset
from neurolab.files.disk import checked_destination
from neurolab.files.run.file import SUFFIX, RunFile
from neurolab.files.world_file import with_world_file


@takes_env
def export(
    source: Source,
    out: str | Path,
    *,
    what: str | None = None,
    generation: int | None = None,
    episode: int = 0,
    step: int | None = None,
    against: Source | None = None,
    agent: str | None = None,
    title: str | None = None,
    neurons: Sequence[str] = (),
    vary: str | None = None,
    between: tuple[float, float] | None = None,
    variable: str | None = None,
    circuit_order: bool = False,
    pins: Sequence[int] = (),
    differences: bool = False,
    include_code: bool = False,
    include_rows: bool = False,
    force: bool = False,
    world: str | Path | None = None,
    env: Any = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **style: Any,
) -> None:
    """Write a figure, a table, an animation or a web page. The name's ending chooses the format.

    Args:
        source: As for `evolve`, or a run file, or a lesson to write as a page. A `Result` has
            everything that its run's file would.
        what: Which picture or table, as for `neurolab export --what`.
        generation: Show this generation's best in a training episode, and not the champion in a
            test episode.
        step: The moment of the episode. By default the last for "world", and otherwise the first.
        against, agent: As for `evaluate`.
        title: Replaces the default title. "" leaves the title out.
        neurons: The names of the two or three neurons on the axes of "state-space", or of the one
            that "bifurcation" shows. By default, the neurons that drive actuators.
        vary: For "bifurcation": a sensor ("vy"), a bias ("bias of n4") or a weight ("vy -> main").
        between: The lowest and highest value of `vary`.
        variable: The trial variable that colours "trials", or that "information" is about. For
            "weights", "rates" shows a plastic brain's learning rates.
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
        env: A Gymnasium environment object to play in, such as the one that `evolve_gymnasium` got.

    Example:
        neurolab.export("lander-champion", "weights.svg", what="weights")
    """
    if lesson := lesson_named(source):
        others: dict[str, object] = {"what": what not in (None, "page"), "generation": generation}
        others |= {"episode": episode, "step": step, "world": world, "include code": include_code}
        others |= {"env": env is not None, "against": against is not None, "agent": agent}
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
    out, look = Path(out), Style.parse(style)
    record = choose_export(out, what, has_run(source))
    arguments: dict[str, Any] = {
        "neurons": neurons,
        "vary": vary,
        "between": between,
        "variable": variable,
        "circuit_order": circuit_order,
        "pins": pins,
        "differences": differences,
        "include_code": include_code,
        "include_rows": include_rows,
        "step": step,
    }
    given = given_arguments(record, arguments)
    with checked_destination(out, force, files_of(source)):
        shown = export_source(source, record, given, generation, episode, world, against, agent)
        record.write(shown, ExportJob(out, look, Cancel(), progress, title))


def has_run(source: Source) -> bool:
    return _is_run_file(source) or (isinstance(source, Result) and bool(source.history))


def given_arguments(record: Export, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return the arguments that are not at their defaults. Raise if the export lacks one."""
    given = {}
    for name, value in arguments.items():
        if name == "neurons":
            value = [value] if isinstance(value, str) else list(value)
        elif name == "pins":
            value = _generations(value)
        if value is None or value is False or (isinstance(value, str | list) and not value):
            continue
        if name not in record.arguments:
            takers = " and ".join(each.name for each in all_exports() if name in each.arguments)
            if not takers:
                known = {argument: None for each in all_exports() for argument in each.arguments}
                hint = suggestion(name, [*known, *Style.model_fields])
                raise NeurolabError(f"{name}: no such option. {hint}")
            label = name.replace("_", " ")
            raise NeurolabError(f"{label}: applies to {takers}, not to {record.name}")
        given[name] = value
    return given


def export_source(
    source: Source,
    record: Export,
    given: Mapping[str, Any],
    generation: int | None,
    episode: int,
    world: str | Path | None,
    against: Source | None = None,
    watched: str | None = None,
) -> ExportSource:
    """Open the source and play its episode, for an export with the `given` arguments."""
    episode, given = Options.parse({"episode": episode}).episode, dict(given)
    history: History | None
    if _is_run_file(source):
        run = RunFile.open(Path(str(source))).run
        preset = fitting_given_env(run_as_preset(run))
        title, history = run.preset.title, run.history
    else:
        preset = as_preset(source)
        history = source.history if isinstance(source, Result) else None
        title = preset.heading_without_brain()[0] if record.needs_run else preset.title
    if world:
        preset = with_world_file(preset, Path(world))
    if history is None and (generation is not None or record.needs_run):
        raise NeurolabError(
            f"{'a generation' if generation else record.name} needs a run, not a preset."
            " Evolve with --out."
        )
    if history and generation is not None:
        agent = Agent.of_individual(PastGenerations(history).generation(generation))
    else:
        agent = preset.agent()
    if against is not None:
        lineups = in_match(preset, against, None).experiment.lineups
        evaluator = agent.evaluator.against(lineups)
        agent = replace(agent, evaluator=evaluator, episodes=evaluator.test_episodes())
    if record.needs_episode and agent.evaluator.why_not_runnable:
        raise NeurolabError(agent.evaluator.why_not_runnable)
    if episode >= max(len(agent.episodes), 1):
        raise NeurolabError(f"episode: there are only {len(agent.episodes):,}")
    replay = Replay.of(watching(replace(agent, episode=episode), watched), Cancel())
    last, step = len(replay.trajectory) - 1, given.get("step")
    if step is not None and not (isinstance(step, int) and 0 <= step <= last):
        raise NeurolabError(f"step: this episode has steps 0 to {last}, not {step}")
    frame = given.pop("step", record.default_frame) % (last + 1)
    if record.page and world:  # the run's generations would play in the code that it holds
        history = None
    options = {record.name: record.parse_options(replay, **given)}
    return ExportSource(title, replay, frame, history, generation, options=options)


def _is_run_file(source: Source) -> bool:
    return isinstance(source, str | Path) and Path(source).suffix.lower() == SUFFIX


def _generations(pins: Any) -> list[int]:
    numbers = list(pins) if isinstance(pins, Iterable) else [pins]
    if not all(isinstance(number, Integral) for number in numbers):
        raise NeurolabError(f"pins: expected generations' numbers, such as [1, 50], not {pins!r}")
    return [int(number) for number in numbers]
