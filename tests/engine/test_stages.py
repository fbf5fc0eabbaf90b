"""A preset's stages: when a run moves on, and that every way of running it agrees."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.engine.evolution import Evolution
from neurolab.engine.experiment import Experiment
from neurolab.engine.milestones import milestones
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.stage_progress import stage_spans
from neurolab.files.assignment import Assignment
from neurolab.files.hand_in import HandIn, format_hand_in, parse_hand_in
from neurolab.files.preset import Preset, bundled_preset, format_preset, parse_preset
from neurolab.files.run.file import RunFile
from neurolab.files.tables.writer import fitness_sheet
from neurolab.studies.trial import run_trial

SMALL = {
    "population_size": 24,
    "episodes": 4,
    "steps": 40,
    "validation_episodes": 8,
    "generations": 9,
}
MOON = {"name": 'The "moon"', "set": {"gravity": 1.6}, "until": {"generations": 3}}
CLIMB = {"set": {"world.gravity": 2.5, "optimizer.kind": "climber"}, "until": {"generations": 2}}


def staged(*stages: dict[str, Any], **settings: Any) -> Experiment:
    return bundled_preset("lander").experiment.changed(SMALL | settings | {"stages": stages})


def finished(experiment: Experiment) -> Evolution:
    evolution = Evolution.start(experiment, threads=1)
    evolution.finish()
    return evolution


def checksums(evolution: Evolution) -> list[int]:
    return evolution.history.statistics["checksum"].tolist()


def test_stages_give_the_run_that_steering_by_hand_gives() -> None:
    own = staged()
    by_hand = Evolution.start(own.changed(MOON["set"]), threads=1)
    by_hand.run(3)
    by_hand.steer(own.changed(CLIMB["set"]))
    by_hand.run(5)
    by_hand.steer(own)
    by_hand.finish()
    evolution = finished(staged(MOON, CLIMB))
    assert checksums(evolution) == checksums(by_hand)
    spans = [(MOON["name"], 1, 3), ("Stage 2", 4, 5), ("Final stage", 6, 9)]
    assert stage_spans(evolution.history) == spans
    marks = [mark for mark in milestones(evolution.history) if mark.kind in ("stage", "change")]
    assert [(mark.text, mark.generation) for mark in marks] == [span[:2] for span in spans]
    header, rows = fitness_sheet(evolution.history)
    assert header[-1] == "stage"
    assert [row[-1] for row in rows][2:6] == [MOON["name"], "Stage 2", "Stage 2", "Final stage"]


def test_a_stage_ends_at_the_first_generation_that_meets_a_condition() -> None:
    scores = finished(staged(gravity=1.6)).history.statistics["validation"].tolist()
    wanted = max(scores[:6])
    records = [at for at, score in enumerate(scores) if score > max(scores[:at], default=-np.inf)]
    stuck = next(at for at in range(len(scores)) if at not in records)
    for until, last in (({"fitness": wanted}, scores.index(wanted)), ({"stagnation": 1}, stuck)):
        history = finished(staged(MOON | {"until": until | {"generations": 8}})).history
        assert stage_spans(history)[0].last == last + 1


def test_a_target_counts_only_in_the_final_stage() -> None:
    evolution = finished(staged(MOON, target_fitness=-1e6))
    assert (len(evolution.history), evolution.stopped_by) == (4, "target")


@pytest.mark.parametrize("cut", [2, 3, 4, 5])
def test_resumed_and_forked_runs_keep_their_bits(cut: int, tmp_path: Path) -> None:
    experiment, path = staged(MOON, CLIMB), tmp_path / "run.nlrun"
    whole = finished(experiment)
    neurolab.evolve(Preset("", "", experiment), generations=cut, out=path, threads=1)
    resumed = neurolab.resume(path, generations=9, threads=1)
    assert resumed.statistics["checksum"].tolist() == checksums(whole)
    assert resumed.champion.experiment == experiment
    fork = Evolution(PastGenerations(RunFile.open(path).run.history).fork(cut), threads=1)
    fork.steer(experiment)
    fork.finish()
    assert checksums(fork) == checksums(whole)


def test_opening_a_run_builds_its_stages_once_and_not_once_for_each(tmp_path: Path) -> None:
    path = tmp_path / "run.nlrun"
    neurolab.evolve(Preset("", "", staged(MOON, CLIMB)), out=path, threads=1)
    first, second, last = RunFile.open(path).run.history.eras
    assert first.chosen is second.chosen is last.chosen


def test_a_run_that_never_leaves_a_stage_says_so_and_is_tested_under_its_own_settings() -> None:
    experiment = staged(MOON | {"until": {"fitness": 1e6}})
    result = neurolab.evolve(Preset("", "", experiment), threads=1)
    assert "ended in stage 1 of 2" in result.notice
    assert "fitness reaches 1e+06" in result.notice
    saved = parse_preset(format_preset(result.champion))
    assert saved.experiment == experiment
    assert result.test.fitness == neurolab.evaluate(saved, settings={"stages": []})["fitness"]
    assert result.test.fitness != neurolab.evaluate(saved, settings=MOON["set"])["fitness"]


def test_a_steered_run_keeps_its_stages_and_its_hand_in_repeats() -> None:
    experiment = staged(MOON | {"until": {"generations": 4}}, CLIMB)
    evolution = Evolution.start(experiment, threads=1)
    evolution.run(2)
    evolution.steer(experiment.changed({"gravity": 5.0, "sensor_noise": 0.1}))
    in_force = evolution.era.experiment
    assert (in_force.tables()["world"]["gravity"], in_force.conditions.sensor_noise) == (1.6, 0.1)
    evolution.run(4)
    assert evolution.latest
    shortened = evolution.experiment.changed({"stages": [MOON]})
    evolution.steer(shortened)
    evolution.pick_parents(evolution.latest, [0, 2])
    evolution.finish()
    assert stage_spans(evolution.history) == [(MOON["name"], 1, 4), ("Final stage", 5, 9)]
    assert evolution.era.experiment == shortened
    work = HandIn.of_work(Assignment(Preset("", "", experiment)), "A", (), evolution.history)
    repeated = parse_hand_in(format_hand_in(work)).repeat(threads=1)
    assert repeated.statistics["checksum"].tolist() == checksums(evolution)


def test_a_study_run_goes_through_the_stages() -> None:
    experiment = staged(MOON)
    trial, scores = run_trial(format_preset(Preset("", "", experiment))), finished(experiment)
    assert trial["stages"] == [[MOON["name"], 1, 3], ["Final stage", 4, 9]]
    assert trial["curve"]["validation"][3] == scores.history.statistics["validation"][3]


def test_stages_are_no_way_round_an_assignments_locks() -> None:
    locked = Assignment(Preset("", "", staged(MOON)))
    assert locked.broken_rules(staged(MOON)) == []
    assert [each.key for each in locked.broken_rules(staged())] == ["stages"]
    free = replace(locked, may_change=("stages", "optimizer"))
    assert free.broken_rules(staged(MOON | {"until": {"success": 0.5}})) == []
    (broken,) = free.broken_rules(staged(MOON, CLIMB))
    assert broken.text.startswith("in the stage 'Stage 2', world.gravity is 2.5")


@pytest.mark.parametrize(
    ("stage", "message"),
    [
        ({"set": {"gravity": 2}}, "stage 1: can never end"),
        (MOON | {"until": {"success": 1.5}}, "until.success: must be from 0 to 1"),
        (MOON | {"until": {"fitnes": 1}}, "Did you mean fitness"),
        (MOON | {"gravity": 2}, "Settings go in set"),
        (MOON | {"set": {"gravty": 2}}, "stage 1: gravty: no such setting"),
        (MOON | {"set": {"neurons": 7}}, "brain.neurons: holds for the whole run"),
        (MOON | {"set": {"seed": 7}}, "run.seed: holds for the whole run"),
        (MOON | {"set": {"optimizer.kind": "neat"}}, "needs another brain"),
        (MOON | {"set": {"wiring": ["vy -> main"]}}, "brain.wiring: holds for the whole run"),
        (MOON | {"set": {"stages": [MOON]}}, "must be one number or word"),
    ],
)
def test_a_faulty_stage_is_refused(stage: dict[str, Any], message: str) -> None:
    with pytest.raises(NeurolabError, match=message):
        staged(stage)


def test_a_stage_takes_a_list_of_names() -> None:
    blind = MOON | {"set": {"sensors_off": ["x", "vy"]}}
    experiment = bundled_preset("lander").experiment.changed({"stages": [blind]})
    assert experiment.in_stage(0).conditions.sensors_off == "x, vy"


def test_a_fit_cannot_wait_for_a_positive_fitness() -> None:
    with pytest.raises(NeurolabError, match=r"For an error of 0\.1, write -0\.1"):
        bundled_preset("curve-fit").experiment.changed({"stages": [{"until": {"fitness": 0.1}}]})
