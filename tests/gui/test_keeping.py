from dataclasses import replace

from PIL import Image
from PySide6.QtWidgets import QLabel

from neurolab.engine.evolution import Evolution
from neurolab.files.run.file import RunFile
from neurolab.files.run.schema import Run


def test_the_window_follows_another_writer_read_only(user, tmp_path, lander):
    evolution = Evolution.start(lander)
    writer = RunFile.create(tmp_path / "r.nlrun", Run("Elsewhere", "", evolution.history))
    user.start_opening(writer.path)
    evolution.run(15)
    writer.save()
    user.until(lambda: user.progress == "Generation 15 of 200, following another program")
    user.press("Play Best")
    user.settle()
    assert user.genes().tobytes() == evolution.history.champion.genes.tobytes()
    assert not user.is_enabled("Evolve")
    user.set("world.gravity", 3)
    assert "another neurolab is writing" in user.read_error()
    assert user.setting("world.gravity") == "10"
    assert user.saved_preset().experiment == lander
    writer.release()
    user.until(lambda: user.is_enabled("Evolve"))


def test_a_title_is_never_read_as_markup(user, champion):
    user.open_preset(replace(champion, title="<b>x</b>", description="<b>x</b>"))
    user.evolve(2)
    for command in ("Pin", "Keep This Curve"):
        user.press(command)
    for title in user.panel_titles:
        user.panel(title)
    holders = [label for label in user.window.findChildren(QLabel) if "<b>x</b>" in label.text()]
    assert len(holders) >= 2
    assert {label.textFormat().name for label in holders} == {"PlainText"}
    assert "&lt;b&gt;x" in user.panel("Fitness").heading.legend.text()


def test_exports_run_in_the_background_and_can_be_cancelled(user, tmp_path):
    user.evolve(5)
    exporter = user.window.exporter

    def choose(dialog):
        user.type(dialog.form.fields["width"], 5.08)
        dialog.accept()

    user.will_answer(choose, tmp_path / "fitness")
    user.press("Export")
    user.until(lambda: not exporter.task.busy)
    assert Image.open(tmp_path / "fitness.png").width == 600

    user.open_bundled("seeker-champion")
    exporter.start(tmp_path / "long.gif", "world", exporter.source())
    user.until(lambda: exporter.progress.isVisible() and exporter.progress.value() > 0)
    exporter.progress.canceled.emit()
    user.will_answer(tmp_path / "panel")
    menu = user.window.commands.menus["Export Panel as PNG"]
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "Network").trigger()
    user.until(
        lambda: sorted(path.name for path in tmp_path.iterdir()) == ["fitness.png", "panel.png"]
    )
