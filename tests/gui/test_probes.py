"""The Probe and Robustness panels, and timed lesions in Surgery."""

import numpy as np
from PySide6.QtCore import QPoint

import neurolab
from tests.gui.test_circuits import export


def probed(user, panel):
    user.click(panel.job.button)
    user.until(lambda: not user.lab.prober.probing.busy)
    user.settle()
    return user.lab.prober.result


def test_a_map_is_drawn_replayed_and_exported(user, tmp_path):
    user.open_bundled("lander-champion")
    user.press("Probe Layout")
    panel, champion = user.panel("Probe"), user.lab.playback.agent
    for each in panel.rows:
        user.type(each.fields[2], 3)
    result = probed(user, panel)
    panel.view.grab()
    user.click(panel.view, QPoint(*panel.view.to_pixels([(8, 17)])[0].astype(int).tolist()))
    user.settle()
    flight = user.lab.playback.replay.trajectory
    assert (flight["x"][0], flight["y"][0]) == (9, 16)
    user.until(user.lab.playback.outcomes)
    shown = user.lab.playback.outcomes().fitness.mean(dtype=float)
    assert np.isclose(shown, result.scores["fitness"][7])
    assert export(user, tmp_path / "map.csv", "probe").splitlines()[8].startswith("9.0,16.0,")
    user.click(panel.back)
    assert user.lab.playback.agent.identity == champion.identity


def test_a_timed_lesion_is_scored_saved_probed_and_undone(user, tmp_path):
    user.open_bundled("lander-champion")
    user.press("Probe Layout")
    lab, surgery = user.lab, user.panel("Surgery")
    lab.playback.cursor.playing = False
    lab.playback.cursor.seek(25)
    user.choose(surgery.timed.choice, "Silence main")
    user.click(surgery.timed.make)
    user.settle()
    main = lab.playback.replay.trajectory.activity[:, 0]
    assert main[:25].all()
    assert not main[25:].any()
    settings = {"lesion_neurons": "main", "lesion_time": 0.5}
    user.until(lab.scorer.shown)
    assert lab.scorer.shown().figures() == neurolab.evaluate("lander-champion", settings=settings)
    assert lab.saver.unsaved_edits
    lab.saver.save(lab.saver.draft(), path := tmp_path / "lesioned.toml")
    assert neurolab.evaluate(path) == lab.scorer.shown().figures()
    assert not lab.saver.unsaved_edits

    panel = user.panel("Probe")
    assert panel.rows[0].quantity.currentText() == "lesion time"
    user.type(panel.rows[0].fields[1], 10)
    user.type(panel.rows[0].fields[2], 2)
    early, late = probed(user, panel).scores["landed"]
    assert early == 0 < 0.9 < late

    user.set("world.gravity", 9)
    user.settle()
    shown = lab.playback.agent.experiment
    assert (shown.world.gravity, shown.conditions.lesion_neurons) == (9, "main")
    for _ in range(2):  # the gravity, and then the lesion
        user.click(user.panel("Surgery").undo)
        user.settle()
    assert not lab.playback.agent.experiment.conditions.are_on


def test_robustness_fills_its_table(user):
    user.open_bundled("lander-champion")
    panel = user.panel("Robustness")
    user.click(panel.job.button)
    user.until(lambda: panel.table.model().rowCount())
    assert [panel.table.text(0, place) for place in (0, 1)] == ["half the step", "holds"]


def test_an_answer_says_when_it_is_no_longer_of_what_is_on_show(user):
    user.open_bundled("double-pole-champion")
    user.press("Probe Layout")
    panel, timed = user.panel("Probe"), user.panel("Surgery").timed
    user.type(panel.rows[0].fields[2], 2)
    probed(user, panel)
    user.until(lambda: panel.view.caption == "Double pole champion")
    user.click(timed.make)
    user.until(lambda: panel.view.caption.startswith("Earlier, not as on show now"))
    user.click(user.panel("Surgery").undo)
    user.until(lambda: panel.view.caption == "Double pole champion")
