"""The Probe and Robustness panels, and timed lesions in Surgery."""

import neurolab


def probe(user):
    user.push("Probe", "Probe")
    user.until(lambda: user.button("Probe", "Probe") and user.panel("Probe").view.scene)
    user.settle()


def test_a_map_is_drawn_replayed_and_exported(user, tmp_path):
    user.open_bundled("lander-champion")
    user.find_command("Probe")
    panel, champion = user.panel("Probe"), (user.genes().tobytes(), user.caption)
    for each in panel.rows:
        user.type(each.fields[2], 3)
    probe(user)
    user.click_at(panel.view, (8, 17))
    user.settle()
    user.seek(0)
    assert (user.scene().handles[0][0], user.gauge("Height")) == (9, "16.0 m")
    assert user.export(tmp_path / "map.csv", "probe").splitlines()[8].startswith("9.0,16.0,")
    user.push("Back", "Probe")
    assert (user.genes().tobytes(), user.caption) == champion
    assert user.scene().handles[0][0] != 9


def test_a_timed_lesion_can_be_given_a_duration(user):
    user.open_bundled("lander-champion")
    user.find_command("Probe")
    user.seek(25)
    user.push("Timed lesion", "Surgery")
    user.choose(user.find("Kind of timed lesion", "Surgery"), "Silence main")
    user.type(user.find("Duration of the lesion", "Surgery"), 0.2)
    main = user.traces("neurons")["main"]
    assert main[:25].all() and not main[25:35].any() and main[35:].all()
    assert user.panel("Neurons").chart.traces[0].dead_until == 35


def test_a_timed_lesion_is_scored_saved_probed_and_undone(user):
    user.open_bundled("lander-champion")
    user.find_command("Probe")
    user.seek(25)
    user.push("Timed lesion", "Surgery")
    user.choose(user.find("Kind of timed lesion", "Surgery"), "Silence main")
    user.push("Apply from this moment", "Surgery")
    main = user.traces("neurons")["main"]
    assert main[:25].all()
    assert not main[25:].any()
    assert user.panel("Neurons").chart.traces[0].dead_from == 25
    settings = {"lesion_neurons": "main", "lesion_time": 0.5}
    figures = neurolab.evaluate("lander-champion", settings=settings)
    user.until(lambda: f"Fitness {figures['fitness']:.3g}. Unedited" in user.text("Surgery"))
    saved = user.saved_preset()
    assert neurolab.evaluate(saved) == figures
    assert saved.origin.test_fitness == figures["fitness"]

    panel = user.panel("Probe")
    assert panel.rows[0].quantity.currentText() == "lesion time"
    user.type(panel.rows[0].fields[1], 10)
    user.type(panel.rows[0].fields[2], 2)
    probe(user)
    user.choose(user.find("Measure shown", "Probe"), "landed")
    early, late = panel.view.scene.shapes[0].points[:, 1]
    assert early == 0 < 0.9 < late

    user.set("world.gravity", 9)
    shown = user.saved_preset().experiment
    assert (shown.world.gravity, shown.conditions.lesion_neurons) == (9, "main")
    for _ in range(2):  # the gravity, and then the lesion
        user.push("Undo", "Surgery")
        user.settle()
    assert not user.saved_preset().experiment.conditions.are_on


def test_robustness_fills_its_table(user):
    user.open_bundled("lander-champion")
    user.push("Check", "Robustness")
    user.until(lambda: user.table("Robustness"))
    assert user.table("Robustness")[0][:2] == ["half the step", "holds"]


def test_an_answer_says_when_it_is_no_longer_of_what_is_on_show(user):
    user.open_bundled("double-pole-champion")
    user.find_command("Probe")
    panel = user.panel("Probe")
    user.type(panel.rows[0].fields[2], 2)
    probe(user)
    user.until(lambda: panel.view.caption == "Double pole champion")
    user.push("Timed lesion", "Surgery")
    user.push("Apply from this moment", "Surgery")
    user.until(lambda: panel.view.caption.startswith("Earlier, not as on show now"))
    user.push("Undo", "Surgery")
    user.until(lambda: panel.view.caption == "Double pole champion")
