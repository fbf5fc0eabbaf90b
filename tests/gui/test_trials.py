"""The Trials and Information panels, and a probe of a weight."""

import neurolab
from tests.analysis.test_information import copying_brain
from tests.worlds.own.test_trials import TESTS, TRIALS, preset_of


def test_trials_are_listed_played_overlaid_and_exported(user, tmp_path):
    preset = preset_of(TRIALS, TESTS, 'combine = "min"')
    champion = neurolab.evolve(preset, generations=1, threads=1).champion
    user.open_preset(champion)
    user.find_command("Trials")
    panel = user.panel("Trials")
    fitness = neurolab.evaluate(champion)["fitness"]
    user.until(lambda: f"{fitness:.4g}: the lowest over 2 test trials" in user.text("Trials"))
    user.choose(panel.which, "training")
    user.until(lambda: panel.view.caption == "Paths of 6 of 6 training trials")
    user.until(lambda: panel.table.model().rowCount() == 6)
    assert [panel.table.text(3, at) for at in range(2)] == ["0.5", "right"]
    cell = panel.table.visualRect(panel.table.model().index(3, 0))
    user.click(panel.table.viewport(), cell.center())
    user.until(lambda: "Training trial: goal 0.5, side right" in user.panel("World").view.detail)
    user.choose(panel.colour, "side")
    user.until(lambda: len({line.ink for line in panel.view.scene.shapes}) == 2)
    user.choose(panel.overlay, "goal")
    user.until(lambda: len(panel.view.scene.shapes) == 3)
    assert len({line.ink for line in panel.view.scene.shapes}) == 1
    assert user.export(tmp_path / "t.csv", "trials").splitlines()[4].startswith("0.5,right,")


def test_information_shares_the_cursor_and_a_probe_varies_a_weight(user, tmp_path):
    user.open_preset(copying_brain())
    user.find_command("Information")
    panel = user.panel("Information")
    user.push("Measure", "Information")
    user.until(lambda: panel.view.scene)
    user.click_at(panel.view, (0.15, 0.5))
    user.settle()
    assert user.panel("World").playback_bar.clock.text() == "0.15 s"
    user.choose(panel.variable, "xor")
    user.choose(panel.sources, "pairs")
    user.until(lambda: "About xor" in user.text("Information"))
    curves = {shape.name: shape.points for shape in panel.view.scene.shapes}
    assert curves["out + n2"][[1, 3], 1].tolist() == [0, 1]
    assert "0.15,out + n2,pair,1.0," in user.export(tmp_path / "i.csv", "information")

    user.find_command("Probe")
    probe = user.panel("Probe")
    choices = probe.rows[0].quantity
    user.choose(choices, choices.itemData(choices.findText("weight b → out")))
    user.push("Probe", "Probe")
    user.until(lambda: probe.view.scene)
    weights, scores = probe.view.scene.shapes[0].points.T
    assert (weights[10], scores[10]) == (0, 0.5)
    assert scores[0] < 0.5 < scores[-1]
