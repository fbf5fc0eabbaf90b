"""What is shown is what is scored and saved, and nothing is dropped unasked."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest

import neurolab
from neurolab.files import user_library
from neurolab.files.run import autosaves
from neurolab.files.run.file import RunFile
from neurolab.gui.shell import command


def shown(user):
    return user.genes().tobytes()


def saved(path):
    return neurolab.load(path).genes.tobytes()


def test_an_edited_brain_is_the_one_scored_and_saved(user, tmp_path):
    user.evolve(40)
    user.will_answer(tmp_path / "champion.toml")
    user.press("Save Preset")
    champion = shown(user)
    user.select_part("vy")
    user.push("Cut", "Weights")
    user.until(lambda: user.verdict.startswith("The edited brain lands 0.0%"))
    user.will_answer(tmp_path / "edited.toml")
    user.press("Save Preset")
    assert saved(tmp_path / "edited.toml") == shown(user) != champion
    assert "lands 0.0%" in neurolab.load(tmp_path / "edited.toml").origin.test_summary
    user.set_weight("main -> main", 1.0)
    user.press("Save Preset")  # a later version of the same edit, so nothing is asked
    assert saved(tmp_path / "edited.toml") == shown(user)
    assert saved(tmp_path / "champion.toml") == champion == user.champion_genes().tobytes()


def test_save_does_not_replace_a_library_entry_or_a_file_changed_elsewhere(user, tmp_path):
    user.evolve(3)
    user.will_answer(lambda dialog: dialog.accept())
    user.push("Add", "Library")
    (entry,), added = user_library.own_presets(), shown(user)
    user.evolve(30)
    user.will_answer(tmp_path / "later.toml")
    user.press("Save Preset")
    assert saved(entry) == added != saved(tmp_path / "later.toml")
    (tmp_path / "later.toml").write_text("my notes")
    user.will_answer(lambda dialog: dialog.reject())
    user.press("Save Preset")
    assert (tmp_path / "later.toml").read_text() == "my notes"


def test_every_edited_brain_is_offered_even_after_a_fork(user, tmp_path):
    user.evolve(10)
    edited = []
    for generation in (3, 6):
        user.show_generation(generation)
        user.set_weight("main -> main", float(generation))
        edited.append(shown(user))
    user.will_answer(tmp_path / "6.toml")
    user.press("Save Preset")
    user.press("Fork Here")
    user.until(lambda: user.generations_done == 6)
    user.settle()
    user.will_answer("Save", tmp_path / "3.toml", "Cancel")
    assert not user.window.close()
    assert [saved(tmp_path / name) for name in ("3.toml", "6.toml")] == edited


@pytest.mark.parametrize("has_run", [False, True])
def test_an_edited_brain_follows_a_change_of_world(user, tmp_path, has_run):
    user.open_bundled("lander-champion")
    if has_run:
        user.evolve(3)
    user.set_weight("main -> main", 1.0)
    user.set("world.gravity", 3)
    user.settle()
    user.set_weight("left -> main", 1.0)
    user.undo()
    user.will_answer(tmp_path / "moon.toml")
    user.press("Save Preset")
    moon = neurolab.load(tmp_path / "moon.toml")
    assert (moon.genes[0], moon.experiment.world.gravity) == (1, 3)
    assert moon.origin.test_fitness == neurolab.evaluate(moon)["fitness"]


def test_changed_settings_of_the_users_own_file_are_asked_about(user, tmp_path):
    neurolab.save("lander", tmp_path / "mine.toml")
    user.start_opening(tmp_path / "mine.toml")
    user.set("world.gravity", 3)
    user.will_answer("Save", tmp_path / "moon.toml")
    assert user.window.documents.may_drop_work()
    assert neurolab.load(tmp_path / "moon.toml").experiment.world.gravity == 3


def test_a_brain_that_no_longer_fits_says_so_and_the_settings_are_still_saved(user, tmp_path):
    neurolab.save("lander-champion", tmp_path / "mine.toml")
    user.open(tmp_path / "mine.toml")
    user.set_weight("main -> main", 0.5)
    user.set("brain.neurons", 17)
    user.press("Show Edited Brain")
    user.until(lambda: "does not fit the settings" in user.verdict)

    def read_and_save(box):
        questions.append(box.text())
        box.button(box.StandardButton.Save).click()

    questions = []
    user.will_answer("Discard", read_and_save, tmp_path / "large.toml")
    assert user.window.documents.may_drop_work()
    assert questions == ["Your changed settings are not saved. Save them as a preset?"]
    assert neurolab.load(tmp_path / "large.toml").experiment.brain.neurons == 17


def test_a_discarded_edit_is_never_saved_and_a_reopened_file_is_read_afresh(user, tmp_path):
    neurolab.save("lander-champion", path := tmp_path / "mine.toml")
    user.open(path)
    user.set_weight("main -> main", 0.5)
    user.will_answer(path := tmp_path / "edited.toml")
    user.press("Save Preset")
    user.set_weight("main -> main", 0.25)
    user.set("optimizer.mutation_size", 0.3)
    user.will_answer("Discard", "Save", tmp_path / "settings.toml")
    assert user.window.documents.may_drop_work()
    assert neurolab.load(path).genes[0] == 0.5
    user.will_answer("Save")
    user.start_opening(path)
    assert user.genes()[0] == neurolab.load(path).genes[0] == 0.25


def test_the_title_names_what_is_open_around_a_lesson(user, tmp_path, champion):
    neurolab.save("seeker", tmp_path / "mine.toml")
    user.start_opening(tmp_path / "mine.toml")
    user.press("4. Reading a brain")
    user.window.lessons.end()
    user.settle()
    assert user.title.startswith(champion.title)
    user.press("4. Reading a brain")
    user.open(tmp_path / "mine.toml")
    assert user.title.startswith("mine.toml")
    assert not user.window.lessons.isVisible()


def test_labels_do_not_overstate(user):
    user.open_bundled("double-pole")
    assert user.panel("World").view.detail.startswith("Episode 1 of 1")
    user.set("optimizer.kind", "cma")
    user.press("Step")
    user.until(lambda: user.table("Population"))
    assert user.table("Population")[0][3] == "distribution"


@pytest.mark.parametrize("kind", ["matrix", "layered"])
def test_another_brain_on_the_bench_gives_no_message(user, monkeypatch, kind):
    errors = []
    monkeypatch.setattr(user.window.messages, "show_error", errors.append)
    user.open_bundled("circuit-switch")
    user.set("brain.kind", kind)
    for title in user.panel_titles * 2:
        user.panel(title).grab()
        user.qtbot.wait(15)
    assert not errors


def test_a_fault_in_every_frame_is_reported_once_and_stops_no_other_panel(user, monkeypatch):
    errors = []
    monkeypatch.setattr(user.window.messages, "show_error", errors.append)
    user.open_bundled("seeker-champion")
    monkeypatch.setattr(user.panel("Weights"), "refresh", lambda: 1 / 0)
    chart = user.window.docks.panels["Neurons"].chart
    start = chart.frame
    user.until(lambda: chart.frame > start + 40)
    assert [type(error) for error in errors] == [ZeroDivisionError]


def test_an_unwritable_autosave_folder_gives_one_message_and_loses_nothing(user, monkeypatch):
    errors = []
    monkeypatch.setattr(user.window.messages, "show_error", errors.append)
    autosaves.autosave_folder().write_text("a file in the folder's place")
    for _ in range(3):
        user.evolve(2)
        user.will_answer("Discard")
        user.press("Reset")
    user.evolve(2)
    user.until(lambda: user.window.status.speed.text() == "Not autosaved")
    user.will_answer("Cancel")
    user.press("New Seed")
    assert user.generations_done == 2
    assert len(errors) == 1
    assert "Autosave failed" in str(errors[0])


def test_a_run_goes_on_and_pauses_while_another_program_reads_its_file(user, tmp_path):
    user.evolve(3)
    user.will_answer(path := tmp_path / "mine.nlrun")
    user.press("Save Run As")
    with closing(sqlite3.connect(path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM summary").fetchone()
        user.set("run.generations", 100_000)
        user.press("Evolve")
        user.until(lambda: user.generations_done > 100)
        user.press("Pause")
        assert user.title.startswith(path.name)
    user.until(lambda: len(RunFile.open(path).run.history) == user.generations_done)


def test_the_oldest_autosave_opens_and_goes_on_being_saved(user, monkeypatch):
    monkeypatch.setattr(autosaves, "MOST_BYTES", 1)
    for _ in range(3):
        user.evolve(4)
        user.press("New Seed")
    user.evolve(4)
    oldest = autosaves.autosaves()[-1]
    user.will_answer("Discard")
    user.start_opening(oldest)
    user.evolve()
    user.until(lambda: len(RunFile.open(oldest).run.history) == 8)
    whole = neurolab.evolve("lander", generations=8)
    np.testing.assert_array_equal(neurolab.load(oldest).genes, whole.champion.genes)


def test_no_shortcut_is_one_that_macos_keeps(user, monkeypatch):
    monkeypatch.setattr(command.sys, "platform", "darwin")
    keys = [row.shortcut for row in user.window.commands.rows.values() if row.keys]
    assert len(set(keys)) == len(keys)
    assert not {"Ctrl+Tab", "Ctrl+M", "Ctrl+W", "Ctrl+H", "Ctrl+Space", "F11"} & set(keys)
