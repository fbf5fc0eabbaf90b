"""A class's league, checked against matches that are replayed one at a time."""

import csv
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import neurolab
from neurolab.analysis.arms_race import ArmsRace
from neurolab.core.cancel import Cancel
from neurolab.engine.replay import Replay
from neurolab.engine.tournament import scores_against
from neurolab.marking.league_page import shown_pairs
from neurolab.marking.marks import mark_class
from neurolab.marking.rules import Rules
from tests.web.pages import data_in

SHORT = {"world.steps": 400, "population_size": 6, "generations": 2}


@pytest.fixture(scope="module")
def rules():
    preset = neurolab.load("volleyball")
    return preset.with_experiment(preset.experiment.changed({"world.steps": 400}))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Four entries: two alike but for their seeds, a copy, and one with another kind of brain."""
    folder = tmp_path_factory.mktemp("class")
    entries = {"a": (2, {}), "b": (3, {}), "<b>copy": (3, {}), "c": (4, {"brain.kind": "ctrnn"})}
    for name, (seed, changes) in entries.items():
        result = neurolab.evolve("volleyball", seed=seed, settings=SHORT | changes)
        neurolab.save(result, folder / f"{name.replace('<b>', '&lt;')}.toml")
    (folder / "damaged.toml").write_text("format =", "utf-8")
    return folder


def test_the_table_follows_from_the_points_on_the_court(rules, folder):
    marks = mark_class(Rules.of(rules), folder, seed=5)
    league, entries = marks.league, [mark.entry for mark in marks.ranked]
    points = dict.fromkeys(entries, 0)
    for ours, theirs in combinations(entries, 2):
        lead = 0
        for sign, match in ((1, league.match(ours, theirs)), (-1, league.match(theirs, ours))):
            for episode in range(16):
                court = Replay.of(replace(match, episode=episode), Cancel()).trajectory
                lead += sign * (court["left_points"][-1] - court["right_points"][-1])
        assert league.margin(ours, theirs) == pytest.approx(lead / 32)
        points[ours] += 3 if lead > 0 else lead == 0
        points[theirs] += 3 if lead < 0 else lead == 0
    assert [marks.standing(mark).points for mark in marks.ranked] == list(points.values())
    assert list(points.values()) == sorted(points.values(), reverse=True)
    places = {mark.entry.file: mark.place for mark in marks.ranked}
    assert places["b.toml"] == places["&lt;copy.toml"] != places["a.toml"]


class Guess(neurolab.World):
    agents, self_play = ("one", "other"), True
    sensors, actuators, steps = ("cue",), ("guess",), 1
    trials = [{"cue": number / 20} for number in range(20)]

    def start(self):
        self.misses = [0.0, 0.0]

    def sense(self, agent):
        return self.trial["cue"]

    def step(self, actions):
        self.misses = [abs(guess - self.trial["cue"]) for (guess,) in actions]

    def score(self, agent):
        return self.misses[1 - agent] - self.misses[agent]


def test_a_pair_plays_every_trial_equally_often(tmp_path):
    settings = {"population_size": 2, "generations": 1, "rivals.opponents": 1}
    for seed in (2, 3):
        champion = neurolab.evolve(Guess, seed=seed, settings=settings, threads=1).champion
        neurolab.save(champion, tmp_path / f"{seed}.toml")
    league = mark_class(Rules.of(champion), tmp_path, seed=5).league
    played = league.experiment.world.trial_numbers(league.starts.starts)
    assert played.tolist() == list(range(20))


def test_the_league_is_in_the_json_the_csv_and_the_page(rules, folder, tmp_path):
    outputs = {"csv": tmp_path / "marks.csv", "page": tmp_path / "league.html"}
    report = neurolab.mark(rules, folder, seed=5, **outputs)
    league = report["league"]
    assert [row["file"] for row in league] == [entry["file"] for entry in report["entries"]]
    margins = np.array([row["margins"] for row in league])
    assert [row["won"] for row in league] == (margins > 0).sum(1).tolist()
    assert [row["lost"] for row in league] == (margins > 0).sum(0).tolist()
    with outputs["csv"].open(encoding="utf-8-sig", newline="") as file:
        cells = [row["league_points"] for row in csv.DictReader(file)]
    assert cells == [*(str(row["points"]) for row in league), ""]
    outline, *matches = data_in(outputs["page"])
    assert len(matches) == 6
    assert f"{league[0]['name']} (left) against" in outline["labels"][0]
    assert "&amp;lt;copy" in outputs["page"].read_text("utf-8")


def test_a_lone_entry_is_marked_with_no_league(rules, folder):
    report = neurolab.mark(rules, folder / "a.toml")
    assert "league" not in report
    assert report["entries"][0]["place"] == 1


@pytest.mark.parametrize("count", [2, 3, 6, 7, 31, 100])
def test_everyone_appears_on_the_page(count):
    pairs = shown_pairs(count)
    assert {place for pair in pairs for place in pair} == set(range(count))
    assert len(pairs) <= max(15, count // 2 + 3)
    assert count > 6 or pairs == list(combinations(range(count), 2))


def test_an_arms_race_and_a_cycle_are_told_apart():
    generations = np.arange(9)
    lead = generations[:, None] - generations
    assert ArmsRace.of(lead.astype(float)) == (36, 1.0, 0.0, 4.0)
    rock_paper_scissors = np.array([0.0, 1.0, -1.0])[lead % 3]
    assert ArmsRace.of(rock_paper_scissors) == (36, 15 / 36, 12 / 36, 1.6)


@pytest.mark.parametrize("score", [np.nan, np.inf])
def test_an_entry_whose_matches_have_no_score_is_refused(rules, folder, monkeypatch, score):
    def spoilt(experiment, players, *rest):
        scores = scores_against(experiment, players, *rest)
        scores[-1], scores[:, -1] = score, -score  # c.toml spoils both sides of its matches
        return scores

    monkeypatch.setattr("neurolab.marking.league.scores_against", spoilt)
    report = neurolab.mark(rules, folder, seed=5)
    reasons = {each["file"]: each["reason"] for each in report["refused"]}
    assert reasons.keys() == {"c.toml", "damaged.toml"}
    assert "is not a number" in reasons["c.toml"]
    assert [row["won"] + row["drawn"] + row["lost"] for row in report["league"]] == [2, 2, 2]
