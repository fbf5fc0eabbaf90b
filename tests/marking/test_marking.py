"""Marking a class, with the command and the function."""

import csv
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import neurolab
from neurolab.cli import main
from neurolab.core.cancel import Cancel
from neurolab.core.folders import bundled_folder
from neurolab.engine.evolution import Evolution
from neurolab.files.assignment import (
    Assignment,
    bundled_assignments,
    format_assignment,
    read_assignment,
)
from neurolab.files.hand_in import HandIn, RunSpan, format_hand_in
from neurolab.files.preset import encode
from neurolab.marking.copies import Specimen, find_matches
from neurolab.marking.rules import Rules

SMALL = {"population_size": 10, "world.episodes": 16}
QUESTIONS = ("Why?",)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()


def evolved(seed, source="lander", generations=3, **settings):
    settings = {"population_size": 10} | settings
    return neurolab.evolve(source, seed=seed, generations=generations, settings=settings).champion


def put(name, preset):
    (path := Path("class", name)).parent.mkdir(exist_ok=True)
    path.write_bytes(encode(preset, path.parent.resolve()))
    return preset


def set_assignment(**options):
    lander = neurolab.load("lander")
    preset = lander.with_experiment(lander.experiment.changed(SMALL))
    assignment = Assignment(preset, "Land.", QUESTIONS, **{"may_change": ("seed",)} | options)
    Path("rules.toml").write_text(format_assignment(assignment), "utf-8")
    return assignment


def hand_in(assignment, name, seed, answer="", generations=3, student=None, **changes):
    evolution = Evolution.start(assignment.experiment.changed({"run.seed": seed} | changes), 1)
    evolution.run(generations)
    work = HandIn.of_work(assignment, student or name, (answer,), evolution.history)
    Path("class", f"{name}.toml").write_text(format_hand_in(work), "utf-8")
    return work


def by_file(found):
    return {each["file"].removesuffix(".toml"): each for each in found["entries"]}


def labels(entry):
    return [flag["label"] for flag in entry["flags"]]


def test_each_kind_of_bad_entry_is_named_and_the_others_are_marked(capsys):
    honest = put("honest.toml", evolved(2))
    put("other brain.toml", evolved(3, neurons=4, mutation_size=0.1))
    eased = put("eased.toml", evolved(4, safe_speed=20, safe_angle=1.5, pad_half_width=10))
    put("original.toml", evolved(5))
    shutil.copy("class/original.toml", "class/copy.toml")
    edited = evolved(6)
    put("edited.toml", replace(edited, genes=edited.genes * np.float32(0.8)))
    champion = neurolab.load("lander-champion")
    put("bundled.toml", replace(champion, genes=champion.genes.round(2), origin=None))
    Path("class/damaged.toml").write_bytes(encode(honest)[:900])
    put("seeker.toml", neurolab.load("seeker-champion"))
    neurolab.evolve("lander", seed=7, generations=2, out="class/run.nlrun")
    Path("class/report.pdf").write_bytes(b"%PDF")

    with pytest.raises(SystemExit) as ending:
        main(["mark", "lander", "class", "--json"])
    assert not ending.value.code
    found = json.loads(capsys.readouterr().out)
    assert found == neurolab.mark("lander", "class", seed=found["seed"])
    assert found["seed"] != neurolab.mark("lander", "class")["seed"]
    entries = by_file(found)

    for name in ("honest", "other brain", "run.nlrun"):
        assert entries[name]["flags"] == entries[name]["rule_changes"] == []
        assert entries[name]["same_as"] == []
    alone = neurolab.evaluate(honest, seed=found["seed"])
    assert {key: entries["honest"][key] for key in alone} == alone
    assert neurolab.evaluate(eased)["landed"] > 0.5 > 0.05 > entries["eased"]["landed"]
    assert "world.safe_speed is 20.0, not 1.5" in entries["eased"]["rule_changes"]
    assert (entries["copy"]["same_as"], labels(entries["copy"])) == (["original.toml"], ["Copy"])
    assert entries["copy"]["place"] == entries["original"]["place"]
    assert labels(entries["edited"]) == ["Edited"]
    assert entries["bundled"]["same_as"] == ["lander-champion"]
    assert "Near copy" in labels(entries["bundled"])
    assert found["entries"][0]["file"] == "bundled.toml"
    reasons = {each["file"]: each["reason"] for each in found["refused"]}
    assert reasons.keys() == {"damaged.toml", "seeker.toml"}
    assert "cut short" in reasons["damaged.toml"]
    assert "another world" in reasons["seeker.toml"]
    assert found["ignored"] == ["report.pdf"]


def test_students_who_kept_the_default_seed_are_not_accused_of_copying():
    put("one.toml", evolved(1))
    put("two.toml", evolved(1))
    put("longer.toml", evolved(1, generations=4))
    same = evolved(1)
    disguised = same.with_experiment(same.experiment.changed({"run.seed": 9}))
    put("disguised.toml", replace(disguised, origin=None))
    entries = by_file(neurolab.mark("lander", "class"))
    assert labels(entries["disguised"])[0] == "Copy"
    Path("class/disguised.toml").unlink()
    entries = by_file(neurolab.mark("lander", "class"))
    assert "two.toml" in entries["one"]["same_as"]
    assert {label for each in entries.values() for label in labels(each)} == {"Default seed"}


def test_the_default_seed_does_not_excuse_a_copied_hand_in():
    hand_in(set_assignment(), "Student 1", 1)
    shutil.copy("class/Student 1.toml", "class/Student 2.toml")
    assert [labels(each) for each in neurolab.mark("rules.toml", "class")["entries"]] == [
        ["Copy"]
    ] * 2


def test_repeating_a_run_checks_its_brain_and_its_budget():
    assignment = set_assignment(budget=3 * 10 * 16)
    hand_in(assignment, "honest", 2)
    work = hand_in(assignment, "edited", 3)
    forged = replace(work, preset=replace(work.preset, genes=work.preset.genes * np.float32(0.9)))
    Path("class/edited.toml").write_text(format_hand_in(forged), "utf-8")
    work = hand_in(assignment, "understated", 4, generations=5)
    Path("class/understated.toml").write_text(format_hand_in(replace(work, episodes=9)), "utf-8")
    hand_in(assignment, "locked", 5, mutation_size=0.1)
    put("preset.toml", evolved(6, "rules.toml"))

    entries = by_file(neurolab.mark("rules.toml", "class", repeat=True))
    assert {name: each["repeat"]["verdict"] for name, each in entries.items()} == {
        "honest": "confirmed",
        "edited": "differs",
        "understated": "over budget",
        "locked": "confirmed",
        "preset": "confirmed",
    }
    assert (entries["honest"]["flags"], entries["honest"]["training_episodes"]) == ([], 480)
    assert entries["locked"]["rule_changes"] == ["optimizer.mutation_size is 0.1, not 0.6"]
    assert labels(entries["preset"]) == ["Not a hand-in"]


def test_a_hand_in_whose_genome_was_edited_is_named_without_repeating_its_run():
    hand_in(set_assignment(), "edited", 2)
    path = Path("class/edited.toml")
    path.write_text(re.sub(r"biases = \[[^,]+", "biases = [0.25", path.read_text("utf-8")), "utf-8")
    assert labels(neurolab.mark("rules.toml", "class")["entries"][0]) == ["Edited"]


def test_a_repeat_that_cannot_decide_accuses_nobody():
    endless = evolved(2)
    put("endless.toml", replace(endless, origin=endless.origin.changed(generation=10**9)))
    (entry,) = neurolab.mark("lander", "class", repeat=True, seconds=0.05)["entries"]
    assert entry["repeat"]["verdict"] == "unconfirmed"
    assert "time limit" in entry["repeat"]["text"]

    searched = evolved(2, **{"optimizer.kind": "cma"})
    put("endless.toml", replace(searched, genes=endless.genes))
    (entry,) = neurolab.mark("lander", "class", repeat=True)["entries"]
    assert entry["repeat"]["verdict"] == "unconfirmed"
    assert "another computer" in entry["repeat"]["text"]


def test_a_free_setting_of_the_rules_counts_only_if_it_is_done_to_the_brain():
    assignment = set_assignment(may_change=("seed", "gravity", "sensors_off"))
    work = hand_in(assignment, "free", 2, gravity=2, sensors_off="spin")
    (entry,) = neurolab.mark("rules.toml", "class", seed=5)["entries"]
    alone = neurolab.evaluate(work.preset, seed=5, settings={"gravity": 10})
    assert (entry["fitness"], entry["rule_changes"]) == (alone["fitness"], [])
    assert labels(entry) == ["Own world", "Own conditions"]
    assert "world.gravity is 2.0, not 10.0" in entry["flags"][0]["text"]


def test_choices_that_only_guide_the_search_are_not_flagged():
    assignment = set_assignment(may_change=("seed", "fitness", "episodes"))
    hand_in(assignment, "free", 2, **{"fitness.landed": 0, "episodes": 2})
    assert neurolab.mark("rules.toml", "class")["entries"][0]["flags"] == []


def test_a_ready_assignment_does_not_reward_handing_its_own_brain_back():
    name = "3a-what-a-lander-needs"
    assignment = read_assignment(bundled_assignments()[name])
    hand_in(assignment, "eased", 2, generations=1, sensors_off="")
    put("untouched.toml", assignment.preset)
    entries = by_file(neurolab.mark(name, "class"))
    assert entries["untouched"]["landed"] < 0.2
    assert "Own conditions" in labels(entries["eased"])
    assert "Edited" not in labels(entries["untouched"])


def test_code_that_a_student_may_change_is_flagged_as_not_scored():
    assignment = read_assignment(bundled_assignments()["6a-a-catcher-in-python"])
    ours = assignment.experiment
    theirs = ours.changed({"world.source": f"{ours.world.source}\nCHANGED = True\n"})
    (undone,) = Rules.of(assignment).choices_not_scored(theirs, ours)
    assert undone.key == "design"


def test_small_changes_to_a_given_brain_are_no_sign_of_copying():
    given = neurolab.load("lander-champion")
    space, random = given.experiment.network.space, np.random.default_rng(1)
    first, second, jitter = random.normal(0, 0.03, (3, len(given.genes))).astype(np.float32)
    changes = (first, second, first + jitter / 100)
    brains = [Specimen(given.genes + each, space, at) for at, each in enumerate(changes)]
    matches = find_matches(brains, given.genes, Cancel())
    assert [[match.other for match in each] for each in matches] == [[2], [], [0]]


def test_a_hand_in_whose_run_was_in_another_world_is_refused():
    work = hand_in(set_assignment(), "entry", 2)
    spans = (RunSpan(1, neurolab.load("seeker").experiment),)
    Path("class/entry.toml").write_text(format_hand_in(replace(work, spans=spans)), "utf-8")
    assert "another world" in neurolab.mark("rules.toml", "class")["refused"][0]["reason"]


def test_names_and_answers_stay_text_and_answers_stay_off_the_page_unless_asked():
    assignment, name, answer = set_assignment(), "=1+1 <b>", '@SUM(A1), "so"\n<script>'
    hand_in(assignment, "first", 2, answer, student=name)
    brainless = HandIn.of_work(assignment, "Student 2", ("+No time",), assignment.preset)
    Path("class/second.toml").write_text(format_hand_in(brainless), "utf-8")
    found = neurolab.mark("rules.toml", "class", csv="marks.csv", page="page.html")
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        marked, refused = csv.DictReader(file)
    assert (marked["name"], marked["answer 1: Why?"]) == (f"'{name}", f"'{answer}")
    assert float(marked["fitness"]) == found["entries"][0]["fitness"]
    assert (refused["name"], refused["fitness"], refused["flags"]) == ("Student 2", "", "Refused")
    assert refused["answer 1: Why?"] == "'+No time"
    page = Path("page.html").read_text("utf-8")
    assert "=1+1 &lt;b&gt;" in page
    assert "@SUM" not in page

    with pytest.raises(neurolab.NeurolabError, match="already exists"):
        neurolab.mark("rules.toml", "class", page="page.html")
    neurolab.mark("rules.toml", "class", page="page.html", answers=True, force=True)
    assert "&lt;script&gt;" in Path("page.html").read_text("utf-8")


def test_no_students_code_runs(tmp_path, monkeypatch):
    source = (bundled_folder("resources") / "worlds" / "phototaxis.py").read_text("utf-8")
    source = source.replace("steps = 300", "steps = 5\n    compiled = False")
    marker = tmp_path / "marker"
    Path("world.py").write_text(source, "utf-8")
    Path("class/own.py").write_text(f"{source}\nopen({str(marker)!r}, 'w').close()\n", "utf-8")
    theirs = neurolab.load("class/own.py")
    (genes,) = theirs.experiment.network.space.sample(1, 1)
    put("entry.toml", replace(theirs, genes=genes))
    marker.unlink()
    monkeypatch.setenv("NEUROLAB_HOME", str(tmp_path / "teacher"))

    found = neurolab.mark("world.py", "class", seed=3, repeat=True)
    (entry,) = found["entries"]
    assert not marker.exists()
    ours = replace(neurolab.load("world.py"), genes=genes)
    assert entry["fitness"] == neurolab.evaluate(ours, seed=3)["fitness"]
    assert "design" in entry["rule_changes"][0]
    assert "not agreed to run" in entry["repeat"]["text"]
    assert [each["file"] for each in found["refused"]] == ["own.py"]
    with pytest.raises(neurolab.NeurolabError, match=r"add --trust\. The evolve and evaluate"):
        neurolab.mark("class/entry.toml", "class")


def test_a_creature_brings_its_body_but_not_its_ground():
    worm = neurolab.load("creature-worm-champion")
    put("worm.toml", worm)
    put("light.toml", worm.with_experiment(worm.experiment.changed({"gravity": 2})))
    entries = by_file(neurolab.mark("creature", "class", seed=4))
    assert "Copy" in labels(entries["worm"])  # though that champion has the default seed
    assert entries["light"]["rule_changes"] == ["world.gravity is 2.0, not 9.81"]
    assert entries["worm"]["rule_changes"] == []
    alone = neurolab.evaluate(worm, seed=4)["distance"]
    assert entries["light"]["distance"] == entries["worm"]["distance"] == alone


def test_a_fit_is_scored_on_the_teachers_rows_and_the_note_admits_that_they_are_known():
    Path("prices.csv").write_text("area,price\n" + "".join(f"{i},{3 * i}\n" for i in range(60)))
    fit = neurolab.with_data("curve-fit", "prices.csv")
    neurolab.save(fit, "rules.toml")
    champion = put("fit.toml", evolved(2, fit))
    found = neurolab.mark("rules.toml", "class", repeat=True)
    (entry,) = found["entries"]
    assert (entry["flags"], entry["mse"]) == ([], neurolab.evaluate(champion)["mse"])
    assert not found["unseen"]
    assert "could have known" in found["note"]


def test_a_world_with_one_start_claims_no_unseen_ones():
    put("xor.toml", neurolab.load("xor-champion"))
    found = neurolab.mark("xor", "class")
    assert found["entries"][0]["same_as"] == ["xor-champion"]
    assert labels(found["entries"][0]) == ["Bundled champion"]
    assert not found["unseen"]
    assert "no unseen starts" in found["note"]


@pytest.mark.parametrize(
    ("answer", "changes", "label"),
    [
        ("Yes", {"run.generations": 500}, "Default seed"),
        ("Yes", {"optimizer.mutation_size": 0.9}, "Copy"),
        ("It brakes late, because falling costs no fuel at all.", {}, "Copy"),
    ],
)
def test_a_renamed_copy_is_told_from_another_run_of_the_default_seed(answer, changes, label):
    assignment = set_assignment()
    evolution = Evolution.start(assignment.experiment, 1)
    evolution.run(1)
    evolution.steer(assignment.experiment.changed(changes))
    evolution.step()
    for number, file in ((1, "a"), (1, "b"), (2, "c")):
        work = HandIn.of_work(assignment, f"Student {number}", (answer,), evolution.history)
        name = f"Student {number}_{number}_assignsubmission_file_{file}.toml"
        Path("class", name).write_text(format_hand_in(work), "utf-8")
    (entry,) = (e for e in neurolab.mark("rules.toml", "class")["entries"] if e["id"] == "2")
    (flag,) = (each for each in entry["flags"] if "Student 1" in each["text"])
    assert (flag["label"], flag["text"].count("Student 1")) == (label, 1)
