"""Assignments and hand-ins: their files, their rules, and repeating a run."""

import re
from dataclasses import replace

import numpy as np
import pytest

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.engine.evolution import Evolution
from neurolab.files.assignment import (
    Assignment,
    bundled_assignments,
    format_assignment,
    parse_assignment,
    read_assignment,
)
from neurolab.files.hand_in import HandIn, format_hand_in, parse_hand_in
from neurolab.files.library import load
from neurolab.files.world_file import template_preset
from tests.manuals import DOCS

BY_HAND = """
format = 1
title = "Small"
brief = "Land."
questions = ["Why?", "How?"]
may_change = ["seed", "Fitness", "optimizer.mutation_rate"]
budget = 200
preset = "lander"
set = { population_size = 10, episodes = 2, steps = 50 }
"""


def broken(assignment, **changes):
    return [str(each) for each in assignment.broken_rules(assignment.experiment.changed(changes))]


def test_only_the_listed_settings_may_change(tmp_path):
    written = parse_assignment(BY_HAND)
    (path := tmp_path / "small.toml").write_text(format_assignment(written))
    assert load(path).experiment == written.experiment
    assignment = parse_assignment(path.read_text())
    assert (assignment.title, assignment.brief, assignment.budget) == ("Small", "Land.", 200)
    assert not broken(assignment, seed=4, mutation_rate=0.5, generations=3, fitness={"speed": 0})
    assert broken(assignment, population_size=11, sensors_off="fuel") == [
        "conditions.sensors_off is 'fuel', not unset",
        "optimizer.population_size is 11, not 10",
    ]
    assert broken(assignment, optimizer="cma") == ["optimizer.kind is 'cma', not 'elite'"]
    other = assignment.broken_rules(load("xor").experiment)
    assert [str(each) for each in other] == ["world.kind is 'xor', not 'lander'"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"seed"', '"sead"', "may_change: sead: no such setting. Did you mean seed"),
        ('"seed"', '"world.gravty"', "Did you mean world.gravity"),
        ('"seed"', '"design"', "this world has no body"),
        ('"seed"', '"world.kind"', "kind of world cannot change"),
        ("200", "0.5", "budget: must be a whole number"),
        ("budget", "buget", "Did you mean budget"),
        ('["Why?", "How?"]', '"Why?"', "questions: must be a list"),
        ('"Land."', "3", "brief: must be text"),
        ('"lander"', '"landr"', "Did you mean lander"),
        ("steps = 50", "steps = -1", "set: world.steps: must be from"),
        ("steps = 50 }", "steps = 50 }\n[run]", "run: cannot stand beside `preset`"),
    ],
)
def test_a_mistake_is_named(old, new, message):
    with pytest.raises(NeurolabError, match=message):
        parse_assignment(BY_HAND.replace(old, new))


def test_a_design_is_locked_apart_from_the_settings():
    maze = load("maze-medium")
    moved = maze.experiment.changed({"world.walls": maze.experiment.world.walls[1:]})
    assert [each.key for each in Assignment(maze, may_change=("world",)).broken_rules(moved)] == [
        "design"
    ]
    assert not Assignment(maze, may_change=("design",)).broken_rules(moved)

    own = parse_assignment(format_assignment(Assignment(template_preset("Phototaxis"))))
    assert not own.broken_rules(template_preset("Phototaxis").experiment)
    tables = own.experiment.tables()
    tables["world"]["source"] += "\n# eased"
    assert [each.key for each in own.broken_rules(own.experiment.parse(tables))] == ["design"]


def test_an_assignment_holds_the_rows_of_its_table(tmp_path):
    (table := tmp_path / "t.csv").write_text("x,y\n" + "".join(f"{x},{x * x}\n" for x in range(40)))
    fit = neurolab.with_data("curve-fit", table)
    assignment = parse_assignment(format_assignment(Assignment(fit)))
    assert len(assignment.experiment.world.for_sharing().data.rows) == 40
    assert not assignment.broken_rules(fit.experiment)


def test_a_steered_run_is_repeated_from_its_hand_in(tmp_path):
    assignment = parse_assignment(BY_HAND)
    start = assignment.experiment
    evolution = Evolution.start(start, ancestor=load("lander-champion").genes)
    evolution.run(3)
    evolution.steer(start.changed({"gravity": 1.0, "sensors_off": "fuel"}))
    evolution.run(6)
    evolution.steer(start.changed({"mutation_rate": 0.5}))
    evolution.pick_parents(evolution.latest, [2, 7])
    evolution.run(11)
    answer = 'A "quote",\nand [a] line'
    made = HandIn.of_work(assignment, "Student 1", (answer,), evolution.history)
    (path := tmp_path / "entry.toml").write_text(format_hand_in(made))

    hand_in = parse_hand_in(path.read_text())
    assert (hand_in.student, hand_in.answers, hand_in.episodes) == ("Student 1", (answer, ""), 220)
    assert np.array_equal(load(path).genes, evolution.history.champion.genes)
    checksums = hand_in.repeat().statistics["checksum"]
    assert checksums.tolist() == evolution.history.statistics["checksum"].tolist()
    assert len(hand_in.repeat(most_episodes=assignment.budget)) == 10
    breaks = hand_in.broken_rules(assignment)
    keys = ["world.gravity", "conditions.sensors_off", "budget", "ancestor"]
    assert [each.key for each in breaks] == keys
    assert breaks[0].text.startswith("from generation 4, world.gravity is 1.0, not")
    with pytest.raises(NeurolabError, match=r"from_generation\.70: is not one of the run's 11"):
        parse_hand_in(path.read_text().replace("from_generation.7", "from_generation.70"))


@pytest.mark.parametrize("name", ["curve-fit", "xor"])
def test_fine_tuning_and_grown_networks_are_repeated(name):
    preset = load(name)
    preset = replace(preset, experiment=preset.experiment.changed({"population_size": 20}))
    evolution = Evolution.start(preset.experiment)
    evolution.run(4)
    if preset.experiment.can_fine_tune:
        evolution.begin_fine_tuning()
    evolution.run(8)
    made = HandIn.of_work(Assignment(preset), "Student 1", (), evolution.history)
    hand_in = parse_hand_in(format_hand_in(made))
    assert not hand_in.broken_rules(Assignment(preset))
    assert np.array_equal(hand_in.repeat().champion.genes, hand_in.preset.genes)


def test_the_course_has_every_ready_assignment():
    course = (DOCS / "teaching.md").read_text("utf-8")
    numbers = [read_assignment(path).title.split()[0] for path in bundled_assignments().values()]
    assert numbers == re.findall(r"^\*\*(\d[ab]\.)\*\*", course, re.MULTILINE)
