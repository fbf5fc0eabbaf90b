"""Races between presets as a class hands them in."""

import json
from dataclasses import replace

import pytest

import neurolab
from neurolab.cli import main
from neurolab.engine.race import Race
from neurolab.files.entries import read_entries
from neurolab.files.preset import encode
from neurolab.files.world_file import template_preset
from neurolab.worlds.own.world import OwnWorld

RULES = neurolab.load("creature").experiment


def hand_in(path, title="", seed=1, **changes):
    experiment = RULES.changed(changes)
    (genes,) = experiment.network.space.sample(seed, 1)
    preset = replace(neurolab.load("creature"), title=title, experiment=experiment, genes=genes)
    path.write_bytes(encode(preset))
    return preset


def race_in(folder, rules=RULES):
    return Race.run(rules, read_entries([folder], rules.world))


def test_an_entry_keeps_a_timed_lesion_of_its_brain_but_not_of_the_state(tmp_path):
    hand_in(tmp_path / "whole.toml")
    hand_in(tmp_path / "pushed.toml", lesion_state="vx_1 = 50", lesion_time=1)
    cut = hand_in(tmp_path / "cut.toml", lesion_sensors="all", lesion_time=1)
    scores = {each.entry.name: each.score for each in race_in(tmp_path).finishers}
    assert scores["cut"] == pytest.approx(neurolab.evaluate(cut)["distance"])
    assert scores["cut"] != scores["whole"] == scores["pushed"]

    race = race_in(tmp_path, RULES.changed({"lesion_sensors": "tilt"}))
    assert [each.name for each in race.refusals] == ["cut"]
    assert race.result_of(race.finishers[0]).endswith(", with tilt cut")


def test_an_entrys_own_rules_count_for_nothing(tmp_path):
    honest = hand_in(tmp_path / "honest.toml")
    downhill = [[-1, 0], [50, -40]]
    hand_in(tmp_path / "sly.toml", gravity=1, steps=3000, task="cross", ground=downhill, wobble=0)
    hand_in(tmp_path / "other.toml", seed=2, clock=0)
    race = race_in(tmp_path)
    by_name = {each.entry.name: each for each in race.finishers}
    alone = pytest.approx(neurolab.evaluate(honest)["distance"])
    assert by_name["sly"].score == by_name["honest"].score == alone
    assert by_name["sly"].place == by_name["honest"].place != by_name["other"].place
    assert race.finishers[0].score > race.finishers[-1].score


def test_the_mean_decides_and_the_trial_on_show_is_the_nearest_to_it(tmp_path):
    brief = {"world.steps": 120}
    entries = {str(n): hand_in(tmp_path / f"{n}.toml", seed=n, **brief) for n in range(8)}
    means = {name: neurolab.evaluate(each)["distance"] for name, each in entries.items()}
    firsts = {name: neurolab.replay(each).results["distance"] for name, each in entries.items()}
    race = race_in(tmp_path, RULES.changed(brief))
    order = [each.entry.name for each in race.finishers]
    assert order == sorted(means, key=means.get, reverse=True)
    assert order != sorted(firsts, key=firsts.get, reverse=True)

    winner = race.finishers[0]
    trials = [neurolab.replay(entries[order[0]], episode=n).results["distance"] for n in range(100)]
    nearest = min(trials, key=lambda distance: abs(distance - means[order[0]]))
    assert winner.trajectory.results["distance"] == trials[winner.typical_start] == nearest


def test_a_race_whose_starts_are_all_alike_claims_no_mean(tmp_path):
    hand_in(tmp_path / "one.toml")
    race = race_in(tmp_path, RULES.changed({"wobble": 0}))
    assert (race.starts, race.lanes_note) == (1, "Every start is the same, so one trial decides.")


def test_sensor_noise_makes_trials_differ_though_their_starts_are_alike(tmp_path):
    noisy = {"wobble": 0, "sensor_noise": 0.5, "world.steps": 120}
    entry = hand_in(tmp_path / "one.toml", **noisy)
    race = race_in(tmp_path, RULES.changed(noisy))
    assert race.finishers[0].score == pytest.approx(neurolab.evaluate(entry)["distance"])
    assert race.starts == 100


def test_damaged_entries_are_named_and_no_code_is_looked_at(tmp_path, monkeypatch):
    (tmp_path / "Ada Lovelace").mkdir()
    good = encode(hand_in(tmp_path / "Ada Lovelace" / "mine.toml", title="Fast\none"))
    files = {
        "cut.toml": (good[: len(good) // 2], "is "),
        "empty.toml": (b"", "is empty"),
        "code.toml": (encode(template_preset("Phototaxis")), "is not a creature"),
        "bare.toml": (encode(neurolab.load("creature")), "has no brain"),
        "run.py": (b"raise SystemExit", "is not a preset"),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    hand_in(tmp_path / "loose.toml", joints=[*RULES.world.joints, [1, 1]])
    monkeypatch.setattr(OwnWorld, "parse", lambda *_: pytest.fail("a user's world was built"))
    race = race_in(tmp_path)
    assert [each.entry.name for each in race.finishers] == ["Ada Lovelace/mine: Fast one"]
    reasons = dict(race.refusals)
    assert "Joint 8 is loose" in reasons.pop("loose")
    assert reasons.keys() == files.keys()
    for name, (_, words) in files.items():
        assert words in reasons[name]


def test_the_command_gives_the_order_as_json(tmp_path, capsys):
    for seed in (1, 2, 3):
        hand_in(tmp_path / f"{seed}.toml", seed=seed)
    with pytest.raises(SystemExit) as ending:
        main(["race", str(tmp_path), "missing.toml", "--set", "task=jump", "--json"])
    assert not ending.value.code
    result = json.loads(capsys.readouterr().out)
    heights = [each["height"] for each in result["order"]]
    assert (len(heights), result["starts"]) == (3, 100)
    assert heights == sorted(heights, reverse=True)
    assert result["refused"] == [{"name": "missing.toml", "reason": "no such file"}]
