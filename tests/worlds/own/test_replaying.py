"""`check` passes a world that replays, and names the line in one that does not."""

import numpy as np
import pytest

import neurolab
from neurolab.files.world_file import sources_of
from neurolab.worlds.own.script import WorldScript

WORLD = """\
import datetime, random, time
import numpy as np
from neurolab import World, setting
{top}

class Tank(World):
    sensors, actuators, steps, compiled = ("level",), ("valve",), 5, False
    {member}

    def start(self):
        self.level = self.random.uniform(0, 1)
        {start}

    def sense(self):
        return self.level

    def step(self, valve):
        self.level += valve

    def score(self):
        return self.level
"""
TOP, START = 4, 12


def write(folder, top="", start="", member=""):
    path = folder / "tank.py"
    path.write_text(WORLD.format(top=top, start=start, member=member))
    return path


@pytest.mark.parametrize(
    ("top", "start", "line", "words"),
    [
        ("WIND = np.random.default_rng().uniform()", "self.level += WIND", TOP, "no seed"),
        ("", "self.level += random.Random().random()", START, "no seed"),
        ("DICE = random.Random(1)", "self.level += DICE.random()", TOP, "one episode to the next"),
        ("SEEN = []", "SEEN.append(1); self.level += len(SEEN)", START, "something that lasts"),
        ("class Fox: count = 0", "Fox.count += 1; self.level += Fox.count", START, "that lasts"),
        ("def f(xs=[]): xs.append(1); return len(xs)", "self.level += f()", TOP, "that lasts"),
        ("", "self.level += time.time() % 1", START, "clock"),
        ("", "self.level += datetime.datetime.now().year / 1e4", START, "clock"),
        ("", "self.level += len(list({'a', 'bb', 'ccc', 'dddd'})[0])", START, "order of a set"),
    ],
)
def test_check_names_the_line_that_does_not_replay(tmp_path, top, start, line, words):
    (problem,) = neurolab.check(write(tmp_path, top, start))["problems"]
    assert problem.startswith(f"tank.py, line {line}:")
    assert words in problem


def test_a_harmless_set_and_clock_pass(tmp_path):
    path = write(tmp_path, "BEGAN = time.time()", "self.level += sum(map(len, {'a', 'bb'}))")
    assert neurolab.check(path)["problems"] == []


def test_numbers_drawn_at_the_top_of_the_file_are_the_same_each_time(tmp_path):
    sources = sources_of(write(tmp_path, "WIND = np.random.uniform(), random.random()"))
    np.random.seed(5)
    first = WorldScript(sources).globals["WIND"]
    assert np.random.uniform() == np.random.RandomState(5).uniform()
    assert WorldScript(sources).globals["WIND"] == first


def test_a_value_that_hides_the_score_method_gets_its_line(tmp_path):
    (problem,) = neurolab.check(write(tmp_path, start="self.score = 0"))["problems"]
    assert problem.startswith(f"tank.py, line {START}: self.score takes the place of")


def test_a_setting_may_be_called_seed(tmp_path):
    path = write(tmp_path, start="self.level = 100 * self.seed", member="seed = setting(3)")
    champion = neurolab.evolve(path, generations=1, seed=1, settings={"world.seed": 7}).champion
    assert 700 <= neurolab.evaluate(champion, episodes=2)["fitness"] <= 705
