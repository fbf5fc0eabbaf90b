"""Parts from outside the package: how they are found, and what works where they are missing."""

import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import neurolab
from neurolab.core.errors import NeurolabError, NeurolabWarning
from neurolab.core.folders import bundled_folder
from neurolab.engine.evaluators import evaluator_for, stepped
from neurolab.engine.evaluators.processes import close_workers
from neurolab.engine.experiment import REGISTRIES
from neurolab.files.preset import format_preset
from neurolab.files.run.file import RunFile
from neurolab.optimizers.base import Optimizer, Population
from neurolab.optimizers.climber import Climber
from neurolab.worlds.base import CompiledWorld
from neurolab.worlds.capabilities import Task

PARTS = Path(__file__).with_name("outside_parts.py")
ENTRY_POINTS = {
    "world": "hoverer = acme_hoverer:Hoverer",
    "brain": "reflex = acme_parts:Reflex",
    "optimizer": "shrinking = acme_parts:Shrinking",
}
KINDS = {f"{section}.kind": line.split()[0] for section, line in ENTRY_POINTS.items()}
STEPPED_WORLD = """
from fractions import Fraction

from neurolab import World

class Still(World):
    sensors, actuators, steps = ("x",), ("push",), 3

    def start(self):
        self.x = self.random.uniform(0, 1)

    def sense(self):
        return [self.x]

    def step(self, push):
        self.x += float(Fraction(push))  # a Fraction keeps it from being compiled

    def score(self):
        return {"fitness": self.x}
"""


def subclass(*bases, annotations=(), **attributes):
    namespace = {"__module__": __name__, "__annotations__": dict(annotations), "kind": "mine"}
    return type("Mine", bases, namespace | attributes)


def with_setting(name, annotation, *arguments, **options):
    declared = {name: neurolab.setting(*arguments, **options)}
    return subclass(Climber, annotations={name: annotation}, **declared)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Return one folder with the plug-in's modules for all tests, so that they compile once."""
    folder = tmp_path_factory.mktemp("site")
    shutil.copy(PARTS, folder / "acme_parts.py")
    shutil.copy(bundled_folder("docs") / "examples" / "hoverer.py", folder / "acme_hoverer.py")
    return folder


@pytest.fixture
def install(site, tmp_path, monkeypatch):
    """`install(lines)` makes those, by section, the only entry points of a package acme-parts."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(site)
    monkeypatch.syspath_prepend(tmp_path)
    (info := tmp_path / "acme_parts-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: acme-parts\nVersion: 1.0\n")

    def write(lines):
        groups = (f"[neurolab.{section}s]\n{line}\n" for section, line in lines.items())
        (info / "entry_points.txt").write_text("".join(groups))
        for registry in REGISTRIES.values():
            registry.forget_plugins()

    return write


def test_an_installed_package_adds_its_parts(install):
    with pytest.raises(NeurolabError, match=r"there is no .* plug-in, install that first"):
        neurolab.evolve("lander", settings=KINDS)
    install(ENTRY_POINTS)
    assert neurolab.evaluate(neurolab.evolve("lander", settings=KINDS, generations=40))["steady"]
    assert REGISTRIES["brain"].offered()["reflex"] == "Reflex"


def test_built_in_parts_never_look_for_plugins(monkeypatch):
    monkeypatch.delattr("importlib.metadata.entry_points")
    for registry in REGISTRIES.values():
        registry.forget_plugins()
    format_preset(neurolab.evolve("lander", settings={"gravity": 5}, generations=1).champion)


@pytest.mark.filterwarnings("ignore::neurolab.core.errors.NeurolabWarning")
@pytest.mark.parametrize("section", ENTRY_POINTS)
def test_a_run_opens_without_its_plugin_and_says_what_to_install(install, section):
    install(ENTRY_POINTS)
    result = neurolab.evolve("lander", settings=KINDS, generations=3, out="run.nlrun")
    neurolab.save(result, "champion.toml")
    install({key: line for key, line in ENTRY_POINTS.items() if key != section})
    advice = f"the {section} .* Install or register 'acme-parts'"

    assert RunFile.open(Path("run.nlrun")).run.history.statistics.tobytes() == (
        result.statistics.tobytes()
    )
    for kind in ("fitness", "weights"):
        neurolab.export("run.nlrun", f"{kind}.csv", what=kind)
    with pytest.warns(NeurolabWarning, match=advice):
        champion = neurolab.load("champion.toml")
    assert champion.genes.tobytes() == result.champion.genes.tobytes()
    with pytest.raises(NeurolabError, match=advice):
        neurolab.resume("run.nlrun", generations=5)
    with pytest.raises(NeurolabError, match=advice):
        neurolab.evolve(champion, seed=2)
    if section == "optimizer":
        assert neurolab.evaluate(champion) == result.test.figures()
    else:
        with pytest.raises(NeurolabError, match=advice):
            neurolab.evaluate(champion)
    if section == "brain":
        with pytest.raises(NeurolabError, match=advice):
            neurolab.policy(champion)

    Path("again.toml").write_text(format_preset(champion), "utf-8")
    install(ENTRY_POINTS)
    assert neurolab.load("again.toml").experiment == result.champion.experiment


def test_a_file_cannot_make_neurolab_import_a_module(install):
    install(ENTRY_POINTS)
    neurolab.save(neurolab.evolve("lander", settings=KINDS, generations=1), "champion.toml")
    install({})
    Path("unasked.py").write_text("")
    text = Path("champion.toml").read_text("utf-8").replace("acme-parts", "unasked")
    Path("champion.toml").write_text(text.replace('"reflex"', '"unasked:Reflex"'), "utf-8")
    with pytest.warns(NeurolabWarning, match="unasked"):
        neurolab.load("champion.toml")
    assert "unasked" not in sys.modules


@pytest.mark.parametrize(("old", "new"), [("neurons", "nerves"), ("[[-1]]", "[[99]]")])
def test_a_damaged_outline_is_refused(install, old, new):
    install(ENTRY_POINTS)
    text = format_preset(neurolab.evolve("lander", settings=KINDS, generations=1).champion)
    install({})
    Path("damaged.toml").write_text(text.replace(old, new), "utf-8")
    with pytest.raises(NeurolabError, match=r"brain\.plugin: is damaged"):
        neurolab.load("damaged.toml")


def test_a_broken_plugin_is_named_and_spoils_no_other(install):
    install({"brain": "broken = no_such_module:Brain"})
    with pytest.warns(NeurolabWarning, match="Update or uninstall acme-parts"):
        assert "ctrnn" in REGISTRIES["brain"].offered()
    with pytest.raises(NeurolabError, match="No module named 'no_such_module'"):
        neurolab.evolve("lander", settings={"brain.kind": "broken"})


@pytest.mark.filterwarnings("ignore::neurolab.core.errors.NeurolabWarning")
def test_a_registered_brain_plays_in_workers_as_it_does_here(tmp_path, monkeypatch):
    (tmp_path / "still.py").write_text(STEPPED_WORLD)
    (file := tmp_path / "mine.py").write_text(
        PARTS.read_text() + "\nimport neurolab\nneurolab.register(Reflex)\n"
    )
    monkeypatch.setenv("NEUROLAB_PLUGINS", str(file))
    experiment = neurolab.load(tmp_path / "still.py").experiment.changed({"brain.kind": "reflex"})
    monkeypatch.delenv("NEUROLAB_PLUGINS")  # so that a worker has only the provider to go by
    calls, run = [], stepped.run_in_workers
    monkeypatch.setattr(stepped, "run_in_workers", lambda *job: calls.append(job) or run(*job))

    def scores(experiment):
        evaluator = evaluator_for(experiment)
        genomes = experiment.network.space.sample(0, 2)
        return evaluator.score(genomes, evaluator.test_episodes(2)).fitness.tolist()

    try:
        in_worker = scores(experiment)
    finally:
        close_workers()
    assert calls
    calls.clear()

    @neurolab.register
    class Local(type(experiment.brain)):
        """No worker could import this class."""

    assert scores(experiment.changed({"brain.limit": 8.0})) == in_worker
    assert not calls


def test_a_pickled_preset_brings_its_plugin_to_another_process(install, site, lander):
    neurolab.register(__import__("acme_parts").Shrinking)
    preset = neurolab.Preset("", "", lander.changed({"optimizer.kind": "shrinking"}))
    script = "import pickle, sys; print(type(pickle.load(sys.stdin.buffer).experiment.optimizer))"
    output = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(preset))
    assert b"acme_parts.Shrinking" in output


@pytest.mark.parametrize(
    ("part", "message"),
    [
        (Climber, "is the name of a built-in optimizer"),
        (Optimizer, "must define kind, title, ask, begin"),
        (subclass(Climber, kind="Loud"), "lower-case"),
        (subclass(CompiledWorld, Task), "define mechanics, success, title, version, episodes, st"),
        (with_setting("F", float, 0.5, "", 0, 2), "Mine.F: .* lower case"),
        (with_setting("rate", float, 0.5, "", 0), "Mine.rate: .* greatest value"),
        (with_setting("mode", str, "a", choices=["a", "b"]), "Mine.mode: .* Literal"),
        (neurolab.World, "needs no registering"),
        ("climber", "cannot be registered"),
    ],
)
def test_what_cannot_be_registered_is_explained(part, message):
    with pytest.raises(NeurolabError, match=message):
        neurolab.register(part)


@pytest.mark.filterwarnings("ignore:Field name")
def test_an_annotated_kind_is_explained():
    with pytest.raises(NeurolabError, match=r"Mine\.kind: is not a setting"):
        neurolab.register(subclass(Climber, annotations={"kind": str}))


def test_a_kind_that_is_taken_gives_a_warning(install):
    install({"optimizer": "elite = acme_parts:Shrinking"})
    with pytest.warns(NeurolabWarning, match="acme_parts:Shrinking is ignored"):
        REGISTRIES["optimizer"].offered()
    first = neurolab.register(subclass(Climber))
    with pytest.warns(NeurolabWarning, match=r"Second replaces .*Mine as the optimizer 'mine'"):
        neurolab.register(type("Second", (first,), {"__module__": __name__}))


def test_a_world_must_give_the_results_that_it_names(install):
    neurolab.register(subclass(__import__("acme_hoverer").Hoverer, success="stedy"))
    with pytest.raises(NeurolabError, match="'stedy' is named as its success"):
        neurolab.evolve("lander", settings={"world.kind": "mine"})


def evolve_with(**methods):
    neurolab.register(subclass(__import__("acme_parts").Shrinking, **methods))
    return neurolab.evolve("lander", settings={"optimizer.kind": "mine"}, generations=1)


def test_any_array_of_genomes_gives_a_champion_that_can_be_opened(install):
    def ask(self, space, *_):  # float64, in Fortran order, and with negative time constants
        return Population.of_founders(-np.ones((space.size, 2)).T)

    neurolab.save(result := evolve_with(ask=ask), "champion.toml")
    assert neurolab.load("champion.toml").genes.tobytes() == result.champion.genes.tobytes()


def test_a_search_is_told_what_ask_and_tell_must_return(install):
    with pytest.raises(NeurolabError, match=r"shape \(individuals, \d+\), not \(2, 1\)"):
        evolve_with(ask=lambda *_: Population.of_founders(np.ones((2, 1))))
    with pytest.raises(NeurolabError, match="'box' must be a NumPy array"):
        evolve_with(tell=lambda *_: {"box": 0.5})


@pytest.mark.filterwarnings("ignore::neurolab.core.errors.NeurolabWarning")
def test_the_advice_for_a_missing_file_is_given_once_and_works(install, monkeypatch):
    Path("my_parts.py").write_text(
        PARTS.read_text() + "import neurolab\nlist(map(neurolab.register, (Reflex, Shrinking)))"
    )
    __import__("my_parts")
    kinds = {"brain.kind": "reflex", "optimizer.kind": "shrinking"}
    neurolab.evolve("lander", settings=kinds, generations=1, out="run.nlrun")
    install({})
    with pytest.raises(NeurolabError) as refusal:
        neurolab.export("run.nlrun", "picture.csv", what="search")
    assert str(refusal.value).count("NEUROLAB_PLUGINS to the path of 'my_parts.py'") == 1
    monkeypatch.setenv("NEUROLAB_PLUGINS", "my_parts.py")
    assert len(neurolab.resume("run.nlrun", generations=2).statistics) == 2
