"""Figures, tables and animations from a preset or a run."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from neurolab.analysis.brain_dynamics import NO_DYNAMICS, Dynamics
from neurolab.api.analysis import parameter_called
from neurolab.api.experiments import Options, Source, as_preset, files_of
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError, suggestion
from neurolab.engine.archive import Archive
from neurolab.engine.replay import Agent, Replay
from neurolab.figures import export as exporting
from neurolab.figures.dynamics.bifurcation import BifurcationView
from neurolab.figures.dynamics.state_space import StateSpaceView
from neurolab.figures.export_source import ExportSource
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
    force: bool = False,
    world: str | Path | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **style: Any,
) -> None:
    """Write a figure, a table or an animation. The name's ending chooses the format.

    Args:
        source: As for `evolve`, or a run file.
        what: Which picture or table, as for `neurolab export --what`.
        generation: Show this generation's best in a training episode, and not the champion in a
            test episode.
        step: The moment of the episode. By default the last for "world", and otherwise the first.
        title: In place of the usual one. "" leaves it out.
        neurons: By name: the two or three axes of "state-space", or the one that "bifurcation"
            shows. By default, those that drive actuators.
        vary: For "bifurcation": a sensor ("vy"), a bias ("bias of n4") or a weight ("vy -> main").
        between: The lowest and highest value that it takes.
        circuit_order: Put "weights" in the order of "network", without what is not connected.
        force: Replace a file that exists.
        world: A .py file to run as the preset's own world, as for `with_world`.
        style: `width` in cm, `resolution` in dpi, `font_size` in points, and `background`, which
            is "white" or "dark".

    Example:
        neurolab.export("lander-champion", "weights.svg", what="weights")
    """
    out, look, options = Path(out), Style.parse(style), Options.parse({"episode": episode})
    is_run = isinstance(source, str | Path) and Path(source).suffix.lower() == SUFFIX
    kind = exporting.choose_kind(out, what, is_run)
    for name, is_given, kinds in (
        ("neurons", len(neurons), ("state-space", "bifurcation")),
        ("vary", vary, ("bifurcation",)),
        ("between", between, ("bifurcation",)),
        ("circuit order", circuit_order, ("weights",)),
        ("step", step is not None, ("world", "state-space", "bifurcation")),
    ):
        if is_given and kind not in kinds:
            raise NeurolabError(f"{name}: applies to {' and '.join(kinds)}, not to {kind}")
    with checked_destination(out, force, files_of(source)):
        run = RunFile.open(Path(str(source))).run if is_run else None
        preset = run_as_preset(run) if run else as_preset(source)
        if world:
            preset = with_world_file(preset, Path(world))
        if run is None and (generation is not None or kind in exporting.NEED_A_RUN):
            raise NeurolabError(
                f"{'a generation' if generation else kind} needs a run, not a preset. Evolve with"
                " --out."
            )
        if run and generation is not None:
            agent = Agent.of_individual(Archive(run.history).generation(generation))
        else:
            agent = preset.agent()
        needs_no_episode = (*exporting.NEED_A_RUN, "weights", "network", "bifurcation")
        if agent.evaluator.why_not_runnable and kind not in needs_no_episode:
            raise NeurolabError(agent.evaluator.why_not_runnable)
        if options.episode >= max(len(agent.episodes), 1):
            raise NeurolabError(f"episode: there are only {len(agent.episodes):,}")
        replay = Replay.of(replace(agent, episode=options.episode), Cancel())
        last = len(replay.trajectory) - 1
        if step is not None and not (isinstance(step, int) and 0 <= step <= last):
            raise NeurolabError(f"step: this episode has steps 0 to {last}, not {step}")
        shown = [
            _neuron(replay, name) for name in ([neurons] if isinstance(neurons, str) else neurons)
        ]
        material = ExportSource(
            run.preset.title if run else preset.title,
            replay,
            step if step is not None else last if kind == "world" else 0,
            run.history if run else None,
            generation=generation,
            heading=title,
            in_circuit_order=circuit_order,
            state_space=_state_space_view(shown if kind == "state-space" else []),
            bifurcation=_bifurcation_view(replay, shown, vary, between)
            if kind == "bifurcation"
            else None,
        )
        exporting.export(out, kind, material, look, Cancel(), progress)


def _neuron(replay: Replay, name: str) -> int:
    names = replay.agent.experiment.network.wiring.neurons
    if name not in names:
        hint = suggestion(str(name), names)
        raise NeurolabError(f"neurons: this brain has none called {name!r:.60}. {hint}".strip())
    return names.index(name)


def _state_space_view(neurons: list[int]) -> StateSpaceView:
    if not neurons:
        return StateSpaceView()
    if len(neurons) not in (2, 3) or len(set(neurons)) < len(neurons):
        raise NeurolabError("neurons: a state space needs two or three different ones")
    return StateSpaceView("neurons", tuple(neurons), in_3d=len(neurons) == 3)


def _bifurcation_view(
    replay: Replay, neurons: list[int], vary: str | None, between: tuple[float, float] | None
) -> BifurcationView:
    experiment = replay.agent.experiment
    if not Dynamics.exists_for(experiment):
        raise NeurolabError(NO_DYNAMICS)
    if len(neurons) > 1:
        raise NeurolabError("neurons: a bifurcation diagram shows one. Its CSV has them all.")
    view = BifurcationView.around(replay, parameter_called(vary, experiment) if vary else None)
    if between is not None:
        if len(between) != 2:
            raise NeurolabError("between: must be two numbers, the lowest and the highest")
        view = replace(view, low=between[0], high=between[1])
    return replace(view, neuron=neurons[0]) if neurons else view
