"""A user's own brain in the window: making it, editing it, and consenting to run it."""

import neurolab
from benchmarks.own_brain import CTRNN
from tests.brains.test_own_brain import champion, forget_consent
from tests.gui.test_own_worlds import SOURCE


def test_a_new_neuron_is_edited_reloaded_and_undone(user, tmp_path):
    user.open_bundled("lander")
    user.will_answer(path := tmp_path / "mine.py")
    user.menu_entry("File ▸ New Neuron ▸ Neurons that tire").trigger()
    user.until(lambda: user.is_showing("Code"))
    panel, source = user.panel("Code"), path.read_text("utf-8")
    assert panel.editor.toPlainText() == source and user.setting("brain.recovery") == "1"
    user.undo()
    assert user.saved_preset().experiment.brain.kind == "ctrnn"
    user.redo()
    user.evolve(2)
    user.push("State", "Neurons")
    chart = user.panel("Neurons").chart
    user.until(lambda: {each.group for each in chart.traces} == {"potential", "fatigue"})

    path.write_text(source.replace("(drive -", "(driv -"), "utf-8")
    user.until(lambda: "driv." in panel.message.text())
    assert (
        "driv -" in source.replace("(drive -", "(driv -").splitlines()[panel.editor.marked_line - 1]
    )
    path.write_text(edited := source.replace("evolved(0, 4)", "evolved(0, 3)"), "utf-8")
    user.until(panel.answer.isVisible)
    assert user.saved_preset().experiment.brain.source == source
    user.push("Start Afresh", "Code")
    assert user.saved_preset().experiment.brain.source == edited


def test_the_code_panel_holds_both_a_world_and_a_brain(user, tmp_path):
    for name, source in (("heater.py", SOURCE), ("leaky.py", CTRNN)):
        (tmp_path / name).write_text(source)
        user.start_opening(tmp_path / name)
        user.until(lambda: user.is_showing("Code") and user.panel("Code").name.text() == name)  # noqa: B023
    panel = user.panel("Code")
    panel.editor.replace_text(edited := CTRNN.replace("-100, 100", "-3, 3"))
    panel.part.setCurrentIndex(0)
    panel.part.activated.emit(0)
    user.until(lambda: panel.editor.toPlainText() == SOURCE)
    user.evolve(2)
    assert user.saved_history().eras[0].experiment.brain.source == edited
    assert (tmp_path / "leaky.py").read_text() == CTRNN


def test_a_presets_brain_waits_for_consent(user, tmp_path):
    neurolab.save(champion(), path := tmp_path / "theirs.toml")
    forget_consent()
    user.open(path)
    assert user.panel("Code").editor.toPlainText() == CTRNN
    user.until(lambda: "have not agreed" in user.text("Equilibria"))
    user.push("Run This Code", "Code")
    user.until(lambda: "Equilibria now" in user.text("Equilibria"), 10)
