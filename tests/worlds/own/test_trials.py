"""A world may list its trials. Every score is checked against the class, run as plain Python."""

import csv
import math
import warnings
from statistics import fmean

import numpy as np
import pytest

import neurolab
from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.lesions import rank_lesions
from neurolab.analysis.settled_flight import fly_settled
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError, NeurolabWarning
from neurolab.engine.evaluators import evaluator_for
from neurolab.files.world_file import preset_of_source
from neurolab.worlds.capabilities import HasTrials

TRIALS = 'trials = [{"goal": g, "side": s} for g in (0.2, 0.5, 1) for s in ("left", "right")]'
TESTS = 'test_trials = [{"goal": 0.3, "side": "left"}, {"side": "right", "goal": 0.9}]'
TRAINING_VALUES = [(goal, side) for goal in (0.2, 0.5, 1) for side in ("left", "right")]
TEST_VALUES = [(0.3, "left"), (0.9, "right")]
RULES = {"mean": fmean, "min": min, "product": math.prod}
SMALL = {"population_size": 8}


def source(*lines, start="0.0", goal='self.trial["goal"] * self.sign()'):
    return f"""\
from neurolab import World, setting


class Reach(World):
    sensors = ("gap",)
    actuators = ("push",)
    steps = 5
    {(chr(10) + "    ").join(lines)}

    def start(self):
        self.x = {start}
        self.goal = {goal}

    def sense(self):
        return self.goal - self.x

    def step(self, push):
        self.x += 0.4 * (push - 0.5)

    def score(self):
        return {{"fitness": 1 / (1 + abs(self.goal - self.x)), "goal": self.goal}}
""" + (
        """
    def sign(self):
        return -1 if self.trial["side"] == "left" else 1
"""
        if "sign" in goal
        else ""
    )


def preset_of(*lines, **parts):
    return preset_of_source(source(*lines, **parts), "reach.py")


def by_hand(brain, values):
    """Return the fitness in each trial, with no help from the engine's episodes."""
    scores = []
    for goal, side in values:
        policy, x, goal = neurolab.policy(brain), 0.0, -goal if side == "left" else goal
        for _ in range(5):
            x += 0.4 * (float(policy([goal - x])[0]) - 0.5)
        scores.append(1 / (1 + abs(goal - x)))
    return scores


@pytest.mark.parametrize(
    ("combine", "compiled"), [("mean", True), ("min", True), ("product", True), ("min", False)]
)
def test_every_score_is_combined_as_the_world_says(combine, compiled):
    preset = preset_of(TRIALS, TESTS, f"combine = {combine!r}", f"compiled = {compiled}")
    assert preset.experiment.world.is_compiled == compiled
    result = neurolab.evolve(preset, generations=3, settings=SMALL, threads=1)
    champion, rule = result.champion, RULES[combine]

    trained = rule(by_hand(champion, TRAINING_VALUES))
    assert result.statistics["best"].max() == pytest.approx(trained, rel=1e-5)
    assert result.statistics["validation"].max() == pytest.approx(trained, rel=1e-5)
    assert result.statistics["episodes"].tolist() == [8 * 6] * 3
    tested = rule(by_hand(champion, TEST_VALUES))
    assert neurolab.evaluate(champion) == pytest.approx({"fitness": tested, "goal": 0.3}, rel=1e-5)
    assert result.test.summary.endswith("in 2 test trials that it never met")
    assert neurolab.robustness(champion).fitness == pytest.approx(tested, rel=1e-5)
    assert neurolab.replay(champion, episode=1).results["goal"] == pytest.approx(0.9)

    # With its motor neuron silent, the body drifts to -1 in every trial.
    silent = rule([1 / (1 + abs(-0.3 + 1)), 1 / (1 + abs(0.9 + 1))])
    losses = {each.name: each.loss for each in rank_lesions(champion.agent(), Cancel())}
    assert losses["push"] == pytest.approx(tested - silent, abs=1e-5)


def test_a_score_on_training_trials_says_so():
    result = neurolab.evolve(preset_of(TRIALS), generations=1, settings=SMALL, threads=1)
    assert result.test.summary.endswith("in 6 training trials")
    assert result.test.headline.basis == "in 6 training trials"
    assert result.figures()["training_trials"] == 6


def test_a_test_trial_that_is_also_bred_on_is_not_called_unseen():
    preset = preset_of(TRIALS, 'test_trials = [trials[0], {"goal": 3, "side": "left"}]')
    test = neurolab.evolve(preset, generations=1, settings=SMALL, threads=1).test
    assert test.summary.endswith("in 2 test trials (1 also among the training trials)")


def test_with_chance_each_trial_counts_once_with_its_mean():
    lines = (TRIALS, TESTS, 'combine = "min"', "episodes = 3")
    evaluator = evaluator_for(preset_of(*lines, start="self.random.uniform(-1, 1)").experiment)
    genomes = evaluator.network.space.sample(1, 20)
    first, second = (evaluator.training_episodes(number) for number in (1, 2))
    each = evaluator.score_each(genomes, first)
    goals = [-goal if side == "left" else goal for goal, side in TRAINING_VALUES]
    assert each["goal"][0] == pytest.approx(goals * 3)
    expected = each.fitness.reshape(20, 3, 6).mean(1, dtype=float).min(1)
    assert evaluator.score(genomes, first).fitness == pytest.approx(expected)
    assert (evaluator.score(genomes, second).fitness != expected).all()
    assert len(evaluator.test_episodes(101)) == 102
    validated = evaluator.score_each(genomes[:1], evaluator.validation_episodes())
    assert np.unique(validated["goal"]) == pytest.approx(sorted(goals))


def test_a_target_is_confirmed_by_the_combined_score():
    lines = (TRIALS, 'combine = "min"')
    preset = preset_of(*lines, start="self.random.uniform(-1e-6, 1e-6)")
    confirming = SMALL | {"target_fitness": 0.0, "confirming_episodes": 20}
    result = neurolab.evolve(preset, generations=1, settings=confirming, threads=1)
    lowest = min(by_hand(result.champion, TRAINING_VALUES))
    assert result.statistics["validation"][0] == pytest.approx(lowest, rel=1e-4)


def test_a_brain_held_at_its_attractor_gets_the_combined_score():
    preset = preset_of(TRIALS, 'combine = "min"')
    steady = neurolab.with_genes(preset, {"weights": 0})  # its output is always a half
    flight = fly_settled(Dynamics.of(steady.agent()), Cancel())
    lowest = min(by_hand(steady, TRAINING_VALUES))
    assert (flight.free.fitness, flight.settled.fitness) == pytest.approx((lowest, lowest))


def test_sensor_noise_makes_a_test_play_many_rounds():
    noisy = preset_of(TRIALS).experiment.changed({"sensor_noise": 0.1})
    assert len(evaluator_for(noisy).test_episodes(60)) == 60


def test_a_saved_champion_keeps_its_trials(tmp_path):
    preset = preset_of(TRIALS, TESTS, 'combine = "min"')
    result = neurolab.evolve(preset, generations=1, settings=SMALL, threads=1)
    neurolab.save(result, tmp_path / "best.toml")
    assert neurolab.evaluate(tmp_path / "best.toml")["fitness"] == result.test.fitness


def test_a_class_from_a_notebook_has_its_trials():
    class Guess(neurolab.World):
        sensors, actuators, steps = ("nothing",), ("guess",), 1
        trials = tuple({"place": (size, 1)} for size in np.linspace(1, 2, 300))
        combine = "min"

        def start(self):
            self.size = self.trial["place"][0]

        def sense(self):
            return 0

        def step(self, guess):
            pass

        def score(self):
            return 1 / self.size

    result = neurolab.evolve(Guess, generations=1, settings=SMALL, threads=1)
    assert result.champion.experiment.world.is_compiled
    assert result.test.fitness == 0.5


def test_a_product_of_negative_scores_is_warned_of():
    plan = HasTrials.of(preset_of(TRIALS, 'combine = "product"').experiment.world).trial_plan
    with pytest.warns(NeurolabWarning, match="negative fitness"):
        assert plan.combined(np.array([[-2.0, -3.0]]), np.arange(2)) == [6.0]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["trials = []"], r"line 8: trials is an empty list"),
        ([TRIALS, "test_trials = []"], r"line 9: test_trials is an empty list"),
        (["trials = 5"], "must be a list of dicts"),
        (["trials = ({'goal': g} for g in (1, 2))"], "not of the type generator"),
        (["trials = [1, 2]"], r"trials\[0\] is 1, not a dict"),
        (["trials = [{'goal': 1}, {'gaol': 2}]"], r"trials\[1\] has gaol, but the first"),
        (["trials = [{'goal': float('nan')}]"], "has nan for goal"),
        (["trials = [{'goal': print}]"], "Use a finite number"),
        (["trials = [{'goal': 1}] * 10_001"], "The limit is 10,000"),
        ([TRIALS, "combine = 'max'"], "combine is 'max'"),
        ([TRIALS, "combine = min"], "in quotes"),
        ([TESTS], "has no list of trials"),
        (["combine = 'min'"], "has no list of trials"),
        ([TRIALS, "episodes = 10_000", "trials = trials * 2"], "limit of 100,000 episodes"),
    ],
)
def test_a_bad_form_gets_a_clear_error(lines, message):
    with pytest.raises(NeurolabError, match=message):
        preset_of(*lines, "compiled = False")


@pytest.mark.parametrize(
    ("lines", "start", "goal"),
    [
        (["trials: int = setting(3, '', 1, 9)", "combine: int = setting(1)"], "0", "self.trials"),
        (["trial: int = setting(3, '', 1, 9)", TRIALS], "0", "self.trial"),
        (["trials = 3", "combine = 'min'"], "0", "self.trials"),
        (["trials = []"], "0; self.trials = [3]", "self.trials[0]"),
        (["trials = [{'a': 3}]"], "0; self.trial = self.trials[0]", "self.trial['a']"),
        (["trials = [{'a': 3}]"], "0", "self.trials[0]['a']"),
    ],
)
def test_a_world_with_its_own_use_of_the_names_runs_as_before(lines, start, goal):
    with warnings.catch_warnings(action="error"):
        experiment = preset_of(*lines, "compiled = False", start=start, goal=goal).experiment
    assert HasTrials.of(experiment.world) is None
    assert '"trials":' not in experiment.world.table()["outline"]
    evaluator = evaluator_for(experiment)
    scores = evaluator.score(evaluator.network.space.sample(1, 1), evaluator.test_episodes(2))
    assert scores["goal"] == [3]


def test_studies_and_marks_combine_the_trials_too(tmp_path):
    preset = preset_of(TRIALS, TESTS, 'combine = "product"')
    design = {"preset": preset, "seeds": 2, "set": {"generations": 1, **SMALL}}
    neurolab.study(design, tmp_path / "study", workers=1)
    champion = neurolab.ensemble(tmp_path / "study")[0].champion
    expected = pytest.approx(math.prod(by_hand(champion, TEST_VALUES)), rel=1e-5)
    rows = csv.DictReader((tmp_path / "study/results.csv").read_text("utf-8-sig").splitlines())
    assert float(next(rows)["fitness"]) == expected
    assert len(neurolab.ensemble(tmp_path / "study").rows("trials")) == 2 * 2
    (tmp_path / "class").mkdir()
    neurolab.save(champion, tmp_path / "class" / "ada.toml")
    assert neurolab.mark(preset, tmp_path / "class")["entries"][0]["fitness"] == expected


def test_check_finds_nothing_wrong():
    assert neurolab.check(preset_of(TRIALS, TESTS))["problems"] == []
