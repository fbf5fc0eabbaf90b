"""A measure may be NaN where it does not apply. Its mean is over the episodes where it does."""

import csv
import math

import numpy as np
import pytest

import neurolab
from neurolab.core.seeding import key_for
from neurolab.engine.evaluators import base, evaluator_for
from neurolab.worlds.own.script import WorldError
from tests.cli.conftest import Command

WORLD = """\
import math

from neurolab import World, setting


class Dart(World):
    sensors = ("x",)
    actuators = ("push",)
    steps = 6
    success = "near"
    compiled = {compiled}
    edge: float = setting(0.6, "Where the board begins.", 0, 2)

    def start(self):
        self.luck, self.x = self.random.uniform(0, 1), 0.0
        self.hit = math.nan

    def sense(self):
        return self.x

    def step(self, push):
        self.x += 0.1 * push
        self.done = self.luck > 0.9
        if self.luck > self.edge:
            self.hit = self.luck + self.x

    def score(self):
        near = math.nan if self.luck <= self.edge else 1.0
        return {{"fitness": self.x, "hit": self.hit, "near": near, "luck": self.luck, "x": self.x}}
"""
SMALL = {"population_size": 12, "episodes": 3}


@pytest.fixture(params=[True, False], ids=["compiled", "uncompiled"])
def path(request, tmp_path):
    (tmp_path / "dart.py").write_text(WORLD.format(compiled=request.param))
    return tmp_path / "dart.py"


@pytest.fixture
def champion(path):
    return neurolab.evolve(path, generations=2, settings=SMALL, threads=1)


@pytest.mark.parametrize("count", [8, 70])  # few episodes put a genome in each lane
def test_a_mean_is_over_the_episodes_where_the_measure_applies(path, count, monkeypatch):
    evaluator = evaluator_for(neurolab.load(path).experiment)
    genomes = evaluator.network.space.sample(key_for(0, "test"), 20)
    episodes = evaluator.test_episodes(count, seed=1)
    each = evaluator.score_each(genomes, episodes)
    applies = each["luck"][0] > 0.6
    assert 0 < applies.sum() < count
    assert np.isnan(each["hit"][:, ~applies]).all()

    means = evaluator.score(genomes, episodes)
    expected = (each["luck"] + each["x"])[:, applies].mean(axis=1)
    assert means["hit"] == pytest.approx(expected, rel=1e-5)
    assert means["luck"] == pytest.approx(each["luck"].mean(axis=1), rel=1e-5)

    monkeypatch.setattr(base, "_OUTCOMES_AT_ONCE", 60 * count)
    in_parts = evaluator.score(genomes, episodes)
    assert (in_parts.values.tolist(), in_parts.steps) == (means.values.tolist(), means.steps)


def test_check_accepts_it(path):
    assert neurolab.check(path)["problems"] == []


def test_a_measure_that_never_applies_is_null_and_is_put_in_words(champion, tmp_path, capsys):
    neurolab.save(champion, saved := tmp_path / "dart.toml")
    figures = Command(capsys).json("evaluate", saved, "--set", "edge=2")
    assert (figures["hit"], figures["near"]) == (None, None)
    assert 0.3 < figures["luck"] < 0.7
    words = Command(capsys).text("evaluate", saved, "--set", "edge=2")
    assert 'nothing for "hit" (it never applied)' in words
    assert "nan" not in words


def test_a_probe_leaves_a_gap(champion, tmp_path):
    found = neurolab.probe(champion, "edge=0.5:2:2", episodes=40, out=tmp_path / "probe.csv")
    assert found.scores["near"][0] == 1
    with (tmp_path / "probe.csv").open(encoding="utf-8-sig") as file:
        assert [row["near"] for row in csv.DictReader(file)] == ["1.0", ""]


def test_a_success_that_never_applies_is_no_success(path):
    result = neurolab.evolve(path, generations=1, settings=SMALL | {"edge": 2}, threads=1)
    assert result.test.success == 0
    assert result.statistics["success"].tolist() == [0]
    outcome = result.champion.experiment.task.outcome(neurolab.replay(result).results)
    assert outcome.good is False


@pytest.mark.parametrize(
    "search",
    [
        {"optimizer.kind": "map-elites", "optimizer.across": "hit", "optimizer.up": "x"},
        {"optimizer.kind": "novelty", "optimizer.measures": "hit, x"},
    ],
    ids=["map", "novelty"],
)
@pytest.mark.parametrize("edge", [0.6, 2])
def test_a_search_may_use_it(path, search, edge, tmp_path):
    settings = search | {"edge": edge, "episodes": 4}
    out = tmp_path / "dart.nlrun"
    result = neurolab.evolve(path, generations=3, settings=settings, threads=1, out=out)
    assert math.isfinite(result.test.fitness)
    neurolab.resume(out, generations=4)


@pytest.mark.filterwarnings("ignore:Too few seeds")
def test_a_study_ranks_last_a_run_in_which_it_never_applies(path, tmp_path):
    neurolab.load(path)
    (tmp_path / "study.toml").write_text(
        'format = 1\npreset = "dart.py"\nseeds = 2\nmeasure = "near"\n'
        "[set]\ngenerations = 1\npopulation_size = 12\n[vary]\nedge = [0.5, 2.0]\n"
    )
    found = neurolab.study(tmp_path / "study.toml", tmp_path / "out", workers=1)
    assert [(cell["median"], cell["failed"]) for cell in found["cells"]] == [(1, 0), (-math.inf, 0)]
    with (tmp_path / "out" / "results.csv").open(encoding="utf-8-sig") as file:
        assert [row["near"] for row in csv.DictReader(file)] == ["1.0", "1.0", "", ""]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"fitness": self.x', '"fitness": self.hit', "line 29: score returns NaN.* for fitness"),
        ("return self.x", "return self.hit", "line 19: sense returns NaN"),
        ("+= 0.1 * push", "+= math.inf - math.inf", "line 22: self.x becomes NaN"),
        ("else 1.0", "else (math.inf if self.luck > 0.98 else 1.0)", "too large a number for near"),
    ],
)
def test_other_bad_numbers_are_still_mistakes(path, old, new, words):
    source = path.read_text().replace("self.edge:", "self.edge + 9:").replace(old, new)
    path.write_text(source)
    with pytest.raises(WorldError, match=words):
        neurolab.evolve(path, generations=30, threads=1)
