"""Probing a brain as settings vary, and checking its robustness."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from neurolab.analysis.probe import Probe, ProbeResult, Sweep
from neurolab.analysis.robustness import Robustness, check_robustness
from neurolab.api.experiments import Options, Source, as_preset, files_of, tried_under
from neurolab.api.given_env import takes_env
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine.replay import Agent
from neurolab.figures.exports import choose_export
from neurolab.figures.printing.style import Style
from neurolab.figures.probes import write_probe
from neurolab.files.disk import checked_destination
from neurolab.files.preset import Preset


@takes_env
def probe(
    source: Source,
    *vary: str,
    episodes: int | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    out: str | Path | None = None,
    measure: str | None = None,
    force: bool = False,
    env: Any = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> ProbeResult:
    """Score a brain as one or two numbers are varied, with the same unseen episodes throughout.

    Args:
        vary: Each is NAME=LOW:HIGH:COUNT, for a setting of the world or the conditions, a value
            of the first state, or a weight or bias such as "vy -> main". If none is given, the
            world's default probe is run.
        episodes: How many to play at each point. By default as many as `evaluate` plays, or a
            tenth of that for a map.
        settings: Changes that hold at every point, such as {"lesion_neurons": "n2"}.
        out: Where to write a .csv table, or a .png, .svg or .pdf figure of `measure`.
        force: Replace a file that exists.
        env: A Gymnasium environment object to play in, such as the one that `evolve_gymnasium` got.

    Example:
        found = neurolab.probe("lander-champion", "x=-8:8:5", "y=4:20:3", episodes=32)
        print(found.scores["landed"].reshape(5, 3))
    """
    options = Options.parse({"episodes": episodes, "seed": seed})
    preset = tried_under(as_preset(source), settings)
    if out:
        choose_export(Path(out), "probe")
    with checked_destination(Path(out) if out else None, force, files_of(source)):
        agent = runnable_agent(preset)
        if not (vary := vary or preset.experiment.world.usual_probe):
            raise NeurolabError("vary: say what to vary, such as sensor_noise=0:0.5:11")
        sweeps = [Sweep.parse(str(text), preset.experiment) for text in vary]
        planned = Probe.of(agent, sweeps, options.episodes, options.seed)
        shown = planned.measure(measure)
        result = planned.run(Cancel(), progress)
        if out:
            write_probe(Path(out), result, shown, preset.title, Style())
    return result


@takes_env
def robustness(
    source: Source,
    *,
    episodes: int | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    env: Any = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Robustness:
    """Check that a behaviour survives a halved step, a longer trial, noise and jittered weights.

    Args:
        episodes, seed, settings: As for `evaluate`.
        env: A Gymnasium environment object to play in, such as the one that `evolve_gymnasium` got.

    Example:
        for check in neurolab.robustness("lander-champion", episodes=100).checks:
            print(check.name, check.fitness, check.holds)
    """
    options = Options.parse({"episodes": episodes, "seed": seed})
    agent = runnable_agent(tried_under(as_preset(source), settings))
    return check_robustness(agent, Cancel(), progress, options.episodes, options.seed)


def runnable_agent(preset: Preset) -> Agent:
    preset.genome()  # raises if it has none
    _ = preset.experiment.task  # raises if the world has no task
    if reason := preset.experiment.why_not_runnable:
        raise NeurolabError(reason)
    return preset.agent()
