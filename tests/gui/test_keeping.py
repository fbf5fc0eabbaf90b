from dataclasses import replace

from PIL import Image
from PySide6.QtWidgets import QLabel

import neurolab
from neurolab.engine.evolution import Evolution
from neurolab.files import user_library
from neurolab.files.run import autosaves
from neurolab.files.run.file import RunFile
from neurolab.files.run.schema import Run


def test_a_run_is_saved_as_it_goes_reopened_and_continued(user, tmp_path):
    user.evolve(10)
    user.until(lambda: [len(RunFile.open(p).run.history) for p in autosaves.autosaves()] == [10])
    user.will_answer(tmp_path / "mine")
    user.press("Save Run As")
    user.evolve()
    assert not autosaves.autosaves()
    assert not user.window.isWindowModified()
    user.quit()
    user.launch()
    user.start_opening(tmp_path / "mine.nlrun")
    user.until(lambda: user.caption.startswith("Champion"))
    user.evolve()
    user.press("Reset")
    whole = neurolab.evolve("lander", generations=30)
    assert (
        RunFile.open(tmp_path / "mine.nlrun").run.history.statistics.tobytes()
        == whole.statistics.tobytes()
    )


def test_after_a_crash_the_run_is_offered_once(user, tmp_path):
    neurolab.evolve("lander", generations=4, out=tmp_path / "r.nlrun")
    autosaves.note_open(tmp_path / "r.nlrun")  # what a killed window leaves behind
    user.will_answer("Open")
    user.window.documents.offer_crashed_run()
    assert user.generations_done == 4
    user.evolve(6)
    assert autosaves.take_crashed() is None  # it is in use
    user.press("Reset")
    assert autosaves.take_crashed() is None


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


def test_on_a_full_disk_the_run_can_be_saved_elsewhere(user, tmp_path, full_disk):
    user.evolve(5)
    user.until(autosaves.autosaves)
    full_disk(autosaves.autosaves()[0])
    user.evolve(100)
    assert "the disk is full. The run is whole in memory" in user.read_error()
    user.will_answer(tmp_path / "elsewhere.nlrun")
    user.press("Save Run As")
    assert len(RunFile.open(tmp_path / "elsewhere.nlrun").run.history) == 100


def test_the_library_searches_duplicates_renames_and_deletes(user):
    panel, bundled = user.panel("Library"), len(neurolab.presets())
    cards = panel.cards
    user.until(lambda: len(cards.pictures) == bundled)
    user.qtbot.keyClicks(panel.search, "LANDER evolved sparing")
    (row,) = [row for row in range(bundled) if not cards.item(row).isHidden()]
    cards.setCurrentRow(row)
    user.window.tick()
    assert cards.current.score.startswith("Lands")
    assert not panel.delete.isEnabled()
    user.push("Duplicate", "Library")
    user.until(lambda: cards.count() == bundled + 1)

    (path,) = user_library.own_presets()
    path.write_text(path.read_text("utf-8") + "# my note\n", "utf-8")
    cards.setCurrentRow(0)
    user.window.tick()
    user.will_answer(lambda dialog: (dialog.setTextValue('<b>"x"</b> \\1'), dialog.accept()))
    user.push("Rename", "Library")
    user.until(lambda: cards.item(0).text() == '<b>"x"</b> \\1')
    assert "# my note" in path.read_text("utf-8")
    assert "&lt;b&gt;" in cards.item(0).toolTip()
    user.will_answer("Yes")
    user.push("Delete", "Library")
    user.until(lambda: cards.count() == bundled)
    assert not path.exists()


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
