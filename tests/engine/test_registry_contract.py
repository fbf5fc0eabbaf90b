"""Every registered world, brain and search evolves, resumes, is tested, replays and exports.

A new kind is covered as soon as it is registered. A world needs a bundled preset, or an entry in
WORLDS_WITHOUT_PRESETS.
"""

import numpy as np
import pytest
from matplotlib.figure import Figure

import neurolab
from docs.examples.hoverer import Hoverer
from neurolab.analysis.family import why_no_parents
from neurolab.core.cancel import Cancel
from neurolab.engine.evaluators.processes import close_workers
from neurolab.engine.experiment import REGISTRIES
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.replay import Replay
from neurolab.figures.exports import all_exports
from neurolab.figures.exports.record import ExportJob, ExportSource
from neurolab.figures.printing.style import Style
from neurolab.figures.web.page import Page
from neurolab.figures.web.player import Clip, Player
from neurolab.files.bundled import starter_for
from neurolab.files.run.file import RunFile
from neurolab.files.world_file import template_preset
from tests.engine.outside_parts import Reflex, Shrinking

PLUGINS = [("world", Hoverer), ("brain", Reflex), ("optimizer", Shrinking)]
CANNOT_EVOLVE = {
    "bench": "has no task",
    "function": "scored by a Python function",
}
WORLDS_WITHOUT_PRESETS = {
    "python": lambda: template_preset("Phototaxis"),
    "gymnasium": lambda: neurolab.load("gymnasium:CartPole-v1"),
}
KINDS = [
    *((section, kind) for section, registry in REGISTRIES.items() for kind in registry),
    *((section, part.kind) for section, part in PLUGINS),
]
MOST_NEURONS_TO_FOLLOW = 12  # a larger brain's bifurcation diagram takes many seconds
# The least work that still breeds, for whichever of these settings an experiment has.
SMALL = {
    "world": {"episodes": 2, "steps": 30},
    "optimizer": {"population_size": 12, "target_fitness": None},
    "run": {"validation_episodes": 2},
}


@pytest.fixture(autouse=True)
def _plugins_and_workers():
    for _, part in PLUGINS:
        neurolab.register(part)
    yield
    close_workers()


def small_preset(section, kind):
    """Return a world's own preset, or else the lander's with that kind of part in it."""
    if section == "world" and kind in WORLDS_WITHOUT_PRESETS:
        preset = WORLDS_WITHOUT_PRESETS[kind]()
    elif kind == "python":
        preset = neurolab.with_brain("lander", "tiring")
    else:
        preset = neurolab.load((section == "world" and starter_for(kind)) or "lander")
    experiment = preset.experiment.changed({f"{section}.kind": kind})
    changes = {
        f"{name}.{each.name}": values[each.name]
        for name, values in SMALL.items()
        for each in getattr(experiment, name).describe()
        if each.name in values
    }
    # A short episode may be solved at once, or end before the behaviour that a search measures.
    if experiment.task.ends_on_success or experiment.search_measures:
        changes.pop("world.steps", None)
    if experiment.can_fine_tune:
        changes["fine_tune.automatic"] = False
    return preset.with_experiment(experiment.changed(changes))


@pytest.mark.parametrize(("section", "kind"), KINDS)
def test_a_kind_keeps_the_contract(section, kind, tmp_path):
    if kind == "gymnasium":
        pytest.importorskip("gymnasium")
    if section == "world" and kind in CANNOT_EVOLVE:
        with pytest.raises(neurolab.NeurolabError, match=CANNOT_EVOLVE[kind]):
            neurolab.evolve("curve-fit", settings={"world.kind": kind})
        return
    preset = small_preset(section, kind)
    assert getattr(preset.experiment, section).kind == kind
    check_contract(preset, tmp_path)


@pytest.mark.parametrize("title", ["Hunter and prey", "Swarm"])
def test_a_users_world_with_several_agents_keeps_the_contract(title, tmp_path):
    preset = template_preset(title)
    small = {"episodes": 2, "steps": 30, "population_size": 12, "validation_episodes": 2}
    check_contract(preset.with_experiment(preset.experiment.changed(small)), tmp_path)


def check_contract(preset, tmp_path):
    path = tmp_path / "run.nlrun"
    whole = neurolab.evolve(preset, generations=4, threads=1)
    neurolab.evolve(preset, generations=2, threads=1, out=path)
    resumed = neurolab.resume(path, generations=4, threads=1)
    assert len(whole.statistics) == 4
    assert resumed.statistics.tobytes() == whole.statistics.tobytes()
    assert resumed.champion.genes.tobytes() == whole.champion.genes.tobytes()
    history = RunFile.open(path).run.history
    assert PastGenerations(history).generation(3).checksum == whole.statistics["checksum"][2]

    neurolab.save(whole, tmp_path / "champion.toml")
    champion = neurolab.load(tmp_path / "champion.toml")
    assert champion.experiment == whole.champion.experiment
    assert champion.genes.tobytes() == whole.champion.genes.tobytes()
    np.testing.assert_equal(neurolab.evaluate(champion), whole.test.figures())

    agent = champion.agent()
    scored = agent.evaluator.score_each(agent.genes[None], agent.episodes.only(0))
    assert neurolab.replay(champion).fitness == scored.fitness.item()

    check_exports(ExportSource("", Replay.of(agent, Cancel()), history=history), tmp_path)


def check_exports(source, folder):
    """Make the content of each export that applies. Other tests print it, which is far slower."""
    job = ExportJob(folder / "unused", Style(), Cancel())
    exports = [export for export in all_exports() if export.is_available(source)]
    assert {"fitness", "weights", "world"} <= {export.name for export in exports}
    history, neurons = source.run, source.replay.agent.experiment.network.wiring.neurons
    for export in exports:
        if export.name == "bifurcation" and len(neurons) > MOST_NEURONS_TO_FOLLOW:
            continue
        if export.name == "lesions":  # it plays every test episode a hundred times or more
            continue
        try:
            check_export(export, source, job)
        except neurolab.NeurolabError as error:
            # Only a family tree may be refused, if the champion has no parents.
            assert export.name == "family", error
            assert str(error) == why_no_parents(history, history.champion.generation)


def check_export(export, source, job):
    if export.table:
        header, rows = export.table(source, job)
        assert {len(row) for row in rows} <= {len(header)}, export.name
    if export.scenes:
        scenes = export.scenes(source, job)
        assert scenes, export.name
        for left, bottom, right, top in (scene.view for scene in scenes):
            assert left < right and bottom < top, export.name
    if export.page:  # one episode stands for the page's many
        assert Page("", [Player([Clip(source.replay)])]).html()
    if export.draw:
        export.draw(figure := Figure(), source, job)
        assert figure.axes, export.name
