"""Saving a genome by name, finding it in the Library, and evolving on from it."""

import re
import shutil

import pytest
from PySide6.QtCore import Qt

import neurolab
from neurolab.files import user_library

Key = Qt.Key


def rows(user):
    cards = user.panel("Library").cards
    return [cards.item(row).text() for row in range(cards.count())]


def click_card(user, title):
    cards = user.panel("Library").cards
    user.until(lambda: title in rows(user))
    cards.scrollToItem(item := cards.item(rows(user).index(title)))
    user.click(cards.viewport(), cards.visualItemRect(item).center())


def first_scores(user):
    """Return the timeline's best fitness in generation 1, as a list that may still be empty."""
    return [fitness for _, fitness in user.fitness_curves().get("best", [])[:1]]


def shown_fitness(user):
    user.until(lambda: "with fitness" in user.verdict)
    return float(re.search(r"with fitness (\S+)", user.verdict)[1])


def test_a_genome_is_saved_found_in_the_library_opened_and_evolved_on(user):
    user.evolve(40)
    score, genes = shown_fitness(user), user.genes().tobytes()
    user.will_answer("Soft touch")
    user.qtbot.keyClick(user.window, Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    user.until(lambda: rows(user)[:2] == ["Yours", "Soft touch"])

    user.quit()
    user.launch()
    search = user.find("Search the library", "Library")
    user.qtbot.keyClicks(search, "SOFT TOUCH")
    user.until(lambda: rows(user)[:2] == ["Yours", "Soft touch"])
    assert user.panel("Library").cards.current.score.startswith("Lands")
    user.qtbot.keyClick(search, Key.Key_Return)
    user.until(lambda: user.title.startswith("Soft touch"))
    assert (user.genes().tobytes(), shown_fitness(user)) == (genes, score)

    user.qtbot.keyClick(user.window, Key.Key_F5)
    user.until(lambda: len(first_scores(user)))
    (first,) = first_scores(user)
    assert first > score - 0.05 * abs(score)  # it is scored on other episodes than the test's
    user.pick("More", "Start from Random Brains")
    user.until(lambda: user.generations_done)
    user.press("Pause")
    unaided = neurolab.evolve("lander", generations=1).statistics["best"][0]
    user.until(lambda: first_scores(user) == pytest.approx([unaided]))
    assert unaided < first


def test_the_library_duplicates_renames_and_deletes(user):
    click_card(user, title := neurolab.load("lander-champion").title)
    assert not user.button("Delete", "Library").isEnabled()
    user.push("Duplicate", "Library")
    click_card(user, f"{title} copy")
    (path,) = user_library.own_presets()
    path.write_text(path.read_text("utf-8") + "# my note\n", "utf-8")
    user.will_answer(lambda dialog: (dialog.setTextValue('<b>"x"</b> \\1'), dialog.accept()))
    user.push("Rename", "Library")
    click_card(user, '<b>"x"</b> \\1')
    assert "# my note" in path.read_text("utf-8")
    assert "&lt;b&gt;" in user.panel("Library").cards.currentItem().toolTip()
    user.will_answer("Yes")
    user.push("Delete", "Library")
    user.until(lambda: "appear here" in rows(user)[1])
    assert not path.exists()


def test_a_preset_saved_elsewhere_is_listed_and_its_file_is_left_alone(user, tmp_path):
    (folder := tmp_path / "gone").mkdir()
    for path in (folder / "Lost.toml", kept := tmp_path / "Moon.toml"):
        user.will_answer(path)
        user.press("Save Preset As")
    shutil.rmtree(folder)
    click_card(user, "Moon")
    assert "Lost" not in rows(user)
    assert not user.button("Rename", "Library").isEnabled()
    user.will_answer("Yes")
    user.push("Delete", "Library")
    user.until(lambda: "Moon" not in rows(user))
    assert neurolab.load(kept).title == "Moon"
