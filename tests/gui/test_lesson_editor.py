"""Recording a lesson in the window, and playing it as another user."""

import zipfile
from functools import lru_cache

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

import neurolab
from neurolab.lab.lessons.lesson import read_lesson
from neurolab.worlds.own import loading
from tests.gui.driver import named_in
from tests.gui.test_own_worlds import SOURCE
from tests.lab.test_lesson_draft import LESSON
from tests.web.pages import data_in


def add_step(user, title):
    user.press("Add This View as a Step")
    editor = user.window.lesson_making.editor
    user.qtbot.keyClicks(editor.form.title, title)
    return editor


def save(user, path, *answers):
    user.will_answer(*answers, path)
    user.click(user.window.lesson_making.editor.save_button)
    with zipfile.ZipFile(path) as file:
        return b"".join(map(file.read, file.namelist()))


def become_a_student(user, monkeypatch, home):
    user.quit()
    monkeypatch.setenv("NEUROLAB_HOME", str(home))
    user.launch()


def until_shown(user):
    user.until(lambda: user.window.lesson_player.is_view_shown)
    user.settle()


def pictures(user, *titles):
    """Return what each panel's main view paints, at one size wherever the panel lies."""
    panels, images = user.window.docks.panels, []
    for title in titles:
        panel = panels[title]
        assert not panel.visibleRegion().isEmpty()
        user.window.docks.toggle_maximised(title)  # or its card would clip it
        user.window.tick()
        QApplication.processEvents()
        if title == "Compare":
            views = [each.view for each in panel.columns[:2]]
        else:
            views = [getattr(panel, {"World": "view", "Weights": "heatmap"}.get(title, "chart"))]
        for view in views:
            limits = view.minimumSize(), view.maximumSize()
            view.setFixedSize(200 if title == "Compare" else 320, 200)
            images.append(view.grab().toImage())
            view.setMinimumSize(limits[0])
            view.setMaximumSize(limits[1])
        user.window.docks.toggle_maximised()
        QApplication.processEvents()
    return images


def test_three_recorded_steps_play_to_the_same_pictures_for_another_user(
    user, tmp_path, monkeypatch, home
):
    user.set("optimizer.population_size", 12)
    user.evolve(6)
    user.show_generation(3)
    user.until(lambda: user.window.lab.playback.replay.ghosts)
    user.show_episode(4)
    user.seek(25)
    user.traces("sensors")
    user.until_scored()
    early = pictures(user, "World", "Weights", "Neurons")
    editor = add_step(user, "Early")
    user.qtbot.keyClicks(editor.form.notes, "Wait here")
    Image.new("RGB", (40, 30), "red").save(tmp_path / "red.png")
    user.will_answer(tmp_path / "red.png")
    user.click(editor.form.add_picture)

    user.type(user.find("Generation", "Fitness"), "1, 6")
    user.go_to("Compare")
    user.until(lambda: named_in("Time", user.panel("Compare")).maximum() > 20)
    named_in("Time", user.panel("Compare")).setValue(20)
    compared = pictures(user, "Compare")
    add_step(user, "Both")

    user.quit()  # just after typing
    user.launch()
    user.open_bundled("lander-champion")
    user.select_part("vy -> main")
    user.push("Cut", "Weights")
    user.settle()
    user.seek(60)
    user.until_scored()
    cut = pictures(user, "World", "Weights")
    editor = add_step(user, "Cut")
    user.qtbot.keyClicks(editor.form.question, "Does it land?")
    for choice in ("Yes", "No"):
        user.qtbot.keyClicks(editor.form.choices, choice)
        user.qtbot.keyClick(editor.form.choices, Qt.Key.Key_Return)
    user.click(editor.up)
    user.qtbot.keyClicks(editor.title, "Brakes & <b>")
    user.click(editor.save_button)
    assert "step 2 (Cut): answer: pick the right choice" in editor.remark.text()
    for _ in range(2):
        user.qtbot.keyClick(editor.form.answer, Qt.Key.Key_Down)
    assert b"Wait here" not in save(user, tmp_path / "for students.nllesson", "No")
    content = save(user, path := tmp_path / "brakes.nllesson", "Yes")
    assert str(home).encode() not in content
    assert str(tmp_path).encode() not in content

    become_a_student(user, monkeypatch, tmp_path / "student")
    user.open(path)
    bar = user.window.lessons
    until_shown(user)
    user.until_scored()
    assert (bar.heading.text(), user.marked_generation) == ("Early", 3)
    assert pictures(user, "World", "Weights", "Neurons") == early
    assert bar.picture.isVisible()
    user.click(bar.notes.button)
    assert bar.notes.text.toPlainText() == "Wait here"
    user.press("Projector")
    assert not (bar.notes.isVisible() or bar.notes.button.isVisible())
    assert not any("Wait here" in each.text() for each in user.window.findChildren(QLabel))
    user.press("Projector")

    user.press("Forward")
    until_shown(user)
    assert user.verdict == ""  # the score would answer the question
    user.click(bar.choices[1])
    assert bar.answer.text() == "Right: No."
    user.until_scored()
    assert pictures(user, "World", "Weights") == cut

    user.press("Forward")
    until_shown(user)
    assert pictures(user, "Compare") == compared
    assert user.pins() == {"A": "Generation 1", "B": "Generation 6"}
    user.press("Forward")
    assert user.listed_work() == []
    assert user.menu_entry("Learn ▸ Your Lessons ▸ Brakes  <b>")

    neurolab.export(path, page := tmp_path / "page.html")
    assert "Does it land?" in page.read_text("utf-8")
    pauses = [each["pausedAt"] for each in data_in(page) if "pausedAt" in each]
    assert pauses == pytest.approx([0.02 * frame for frame in (25, 60, 20)])


def test_a_preview_leads_back_to_the_work_and_a_removed_step_comes_back(user):
    user.set("world.gravity", 3)
    user.settle()
    editor = add_step(user, "Light")
    user.set("world.gravity", 12)
    user.click(editor.remove)
    assert editor.steps.count() == 0
    user.click(editor.put_back)
    user.click(editor.preview)
    until_shown(user)
    assert (user.window.lessons.heading.text(), user.setting("world.gravity")) == ("Light", "3")
    user.click(editor.back)
    user.until(lambda: user.window.lessons.isHidden())
    user.settle()
    assert user.setting("world.gravity") == "12"
    user.press("Projector")
    assert not editor.isVisible()


def test_a_lesson_that_was_written_by_hand_opens_is_edited_and_exports(user, tmp_path):
    (path := tmp_path / "mine.toml").write_text(LESSON + 'remove = ["vy"]')
    user.open(path)
    assert user.window.lessons.heading.text() == "One"
    user.press("Choose an Experiment")
    assert user.window.welcome.learn.name.text() == "Mine"
    user.will_answer(path)
    user.press("Edit a Lesson")
    editor = user.window.lesson_making.editor
    assert editor.form.kept.text().endswith("stay as they are: remove.")
    user.qtbot.keyClicks(editor.form.text, "No brakes")
    user.will_answer(page := tmp_path / "page.html")
    user.click(editor.page_button)
    assert "No brakes" in page.read_text("utf-8")
    assert b'"vy"' in save(user, tmp_path / "mine.nllesson")


@pytest.mark.parametrize("answer", ["No", "Yes"])
def test_a_fits_rows_go_in_only_if_the_teacher_agrees(user, tmp_path, monkeypatch, answer):
    (folder := tmp_path / "private-folder").mkdir()
    rows = "".join(f"{x}.125,{x * x % 17}.71875\n" for x in range(30))
    (table := folder / "doses.csv").write_text(f"dose,effect\n{rows}")
    small = {"population_size": 10, "fine_tune.automatic": False}
    fit = neurolab.with_data("curve-fit", table)
    user.open_preset(neurolab.evolve(fit, generations=1, settings=small).champion)
    user.evolve(2)
    add_step(user, "Doses")
    content = save(user, path := tmp_path / "fit.nllesson", answer)
    assert b"private-folder" not in content
    assert (b".71875" in content) == (answer == "Yes")
    genes = user.genes()

    become_a_student(user, monkeypatch, tmp_path / "student")
    user.open(path)
    until_shown(user)
    assert (user.genes() == genes).all()
    assert user.generations_done == (2 if answer == "Yes" else 0)
    user.press("Choose an Experiment")
    user.window.welcome.learn.all_button.menu().aboutToShow.emit()
    assert "Untitled lesson" in user.window.welcome.learn.all_button.menu().actions()[-1].text()
    neurolab.export(path, page := tmp_path / "page.html")
    assert "71875" not in page.read_text("utf-8")


def test_a_world_in_a_lesson_runs_only_once_the_student_agrees(user, tmp_path, monkeypatch):
    marker = tmp_path / "it ran"
    (world := tmp_path / "heater.py").write_text(f"open({str(marker)!r}, 'w').close()\n{SOURCE}")
    user.open(world)
    user.evolve(2)
    user.show_generation(1)
    user.go_to("Evolve")
    user.seek(7)
    add_step(user, "Heater")
    save(user, path := tmp_path / "heater.nllesson")

    become_a_student(user, monkeypatch, tmp_path / "student")
    marker.unlink()
    monkeypatch.setattr(loading, "_slot", lru_cache(8)(loading._slot.__wrapped__))
    assert read_lesson(path).steps
    with pytest.raises(neurolab.NeurolabError, match="not agreed to run"):
        neurolab.export(path, tmp_path / "page.html")
    user.open(path)
    until_shown(user)
    assert user.is_showing("Code")
    assert not marker.exists()
    user.push("Run This Code", "Code")
    user.until(lambda: not user.is_showing("Code"))
    until_shown(user)
    assert (user.marked_generation, user.find("Time", "World").value()) == (1, 7)
    assert marker.exists()
