"""A command or a window action that fails, or that runs no generation, changes no run's score."""

import random
import shutil
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

import neurolab
from neurolab.cli import main
from neurolab.core.errors import NeurolabError, NeurolabWarning
from neurolab.engine.evolution import Evolution
from neurolab.files.run import schema
from neurolab.files.run.autosaves import autosaves
from neurolab.files.run.file import RunFile
from neurolab.lab.lab import Lab
from tests.lab.conftest import Driver

WORLD = """
from neurolab import World, setting


class Drone(World):
    sensors, actuators = ("gap",), ("lift",)
    steps, episodes = 20, 2
    gravity: float = setting(10.0, "The pull towards the ground.", 0, 19)
    fails_above: float = setting(8.0, "A goal above this divides by zero.", 0, 8)

    def start(self):
        self.height, self.goal = 5.0, self.random.uniform(2, 8)

    def sense(self):
        return self.goal - self.height

    def step(self, lift):
        self.height += 0.02 * (20 * lift - self.gravity)
        if self.goal > self.fails_above:
            self.height = 1 / (self.goal - self.goal)

    def score(self):
        return -abs(self.goal - self.height)
"""
RUNS = ("lander.nlrun", "drone.nlrun", "fit.nlrun")
SMALL = {"population_size": 10, "validation_episodes": 2}
# Words that a command may be given. Some are mistakes, and some suit only one of the runs.
OPTIONS = (
    "--set gravity=16",
    "--set gravty=16",
    "--set start_state=hieght=2",
    "--set fails_above=7",
    "--set fails_above=7.98",  # training passes, and then the test fails
    "--set neurons=9",
    "--set sensor_noise=0.5",
    "--set optimizer.kind=climber",
    "--set run.max_seconds=0.001",
    "--world late.py",
    "--world missing.py",
    "--champion drone.py",
)
COMMANDS = (
    "resume {run}",
    "resume {run} --generations 2",
    "resume {run} --generations 5",
    "resume {run} --generations 5",
    "evolve late.py --generations 2 --out {run} --force",
    "evaluate {run} --episodes 16",
)
CHANGES = (
    {"gravity": 16},
    {"gravity": -1},
    {"sensor_noise": 0.5},
    {"start_state": "hieght = 2"},
    {"fails_above": 7.9},
    {"validation_episodes": 7},
    {"optimizer.kind": "climber"},
    {"run.generations": 9},
    {"run.seed": 5},
)


@pytest.fixture
def runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("drone.py").write_text(WORLD)
    Path("late.py").write_text(WORLD.replace("self.fails_above", "7.5"))
    for name, source in zip(RUNS, ("lander", "drone.py", "curve-fit"), strict=True):
        neurolab.evolve(source, generations=3, settings=SMALL, out=name)
        shutil.copy(name, f"{name}.first")
    return scores()


def scores():
    return {name: neurolab.evaluate(name) for name in RUNS}


def generations(name):
    return len(RunFile.open(Path(name)).run.history)


def succeeds(words):
    with pytest.raises(SystemExit) as ending:
        main(words.split())
    return not ending.value.code


@contextmanager
def window_on(name):
    file = RunFile.open(Path(name))
    lab = Lab(file.run.preset)
    thread = threading.Thread(target=lab.run.runner.serve)
    thread.start()
    try:
        lab.open_run(file.run, file)
        yield lab
    finally:
        lab.close()
        thread.join()


def test_any_command_that_fails_or_runs_nothing(runs):
    rng, checked = random.Random(1), 0
    for _ in range(120):
        name = rng.choice(RUNS)
        words = " ".join([rng.choice(COMMANDS), *rng.sample(OPTIONS, rng.randint(0, 2))])
        if succeeds(words.format(run=name)) and generations(name) != 3:
            shutil.copy(f"{name}.first", name)
        else:
            checked += 1
            assert scores() == runs, (words, name)
    assert checked > 80


def test_any_window_action_that_runs_no_generation(runs):
    rng = random.Random(1)
    for _ in range(24):
        name = rng.choice(RUNS)
        with window_on(name) as lab:
            actions = [
                *(lambda change=change: lab.change(change) for change in CHANGES),
                lab.run.evolve,  # it is paused below, before the tick that would start it
                lab.run.step,
                lab.run.fine_tune,
                lab.run.fork,
                lab.run.reset,
                lambda: lab.settings.edit_point(None, (1.0, 2.0)),
                lambda name=name: lab.saver.run_writer(Path(name))(),
            ]
            for action in rng.choices(actions[:9], k=2) + rng.choices(actions, k=3):
                if lab.run.generations_done == 3:
                    with suppress(NeurolabError):
                        action()
                lab.run.pause()
                lab.tick(0)
        assert scores() == runs, name


def test_generations_of_a_resume_that_fails_in_its_test_are_kept_elsewhere(runs):
    with pytest.raises(NeurolabError, match=r"(?s)line \d+.*drone\.nlrun is as it was") as caught:
        neurolab.resume("drone.nlrun", generations=5, settings={"fails_above": 7.98})
    (rescued,) = autosaves()
    assert str(rescued) in str(caught.value)
    assert (generations("drone.nlrun"), generations(rescued)) == (3, 5)
    assert scores() == runs
    resumed = neurolab.resume("drone.nlrun", generations=6)
    unbroken = neurolab.evolve("drone.py", generations=6, settings=SMALL)
    assert resumed.statistics.tobytes() == unbroken.statistics.tobytes()


def test_the_window_stores_settings_with_their_first_generation(runs):
    with window_on("lander.nlrun") as lab:
        lab.change({"gravity": 16})
        lab.run.step()
        Driver(lab).until(lambda: lab.run.generations_done == 4)
        assert scores() == runs
        lab.saver.run_writer(Path("lander.nlrun"))()
    assert neurolab.load("lander.nlrun").experiment.world.gravity == 16


def test_an_older_file_is_scored_as_it_ran_and_resumes_as_it_was_set(runs, monkeypatch):
    file = RunFile.open(Path("lander.nlrun"))
    file.claim()
    Evolution(file.run.history).steer(file.run.preset.experiment.changed({"gravity": 16}))
    with monkeypatch.context() as as_in_version_0_2:
        as_in_version_0_2.setattr(schema, "eras_to_store", lambda eras, *_: eras)
        file.save()
    file.release()
    with pytest.warns(NeurolabWarning, match="settings that no generation ran under"):
        assert scores() == runs
    assert neurolab.resume("lander.nlrun", generations=4).champion.experiment.world.gravity == 16
