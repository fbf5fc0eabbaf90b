"""What is open is always saved, comes back as it was, and never changes the user's own files."""

import shutil
from pathlib import Path

import neurolab
from neurolab.files.run import autosaves
from neurolab.files.run.file import RunFile
from neurolab.files.work.folder import work_folder
from neurolab.usercode import trust
from tests.gui.test_own_worlds import EDITED, SOURCE


def earlier_runs(user):
    return [
        each for each in user.menu_entry("File ▸ Earlier Runs").menu().actions() if each.isEnabled()
    ]


def test_continue_brings_back_all_that_was_open(user):
    assert not user.saved_label
    user.rename("My lander")
    user.evolve(12)
    user.show_generation(5)
    for command in ("Pin", "Keep This Curve"):
        user.press(command)
    user.set_weight("vy -> main", 0)
    user.set("world.gravity", 3)  # no generation runs under it
    user.qtbot.keyClicks(user.find("Notes on this work", "Notes"), "vy is vital")
    user.pick_pace(0)
    user.go_to("Understand")
    user.until(lambda: user.saved_label == "Saved")
    before = user.genes().tobytes(), user.caption, user.pins(), user.progress

    user.kill()
    user.launch()
    user.continue_work()
    assert user.window.header.workspaces["Understand"].isChecked()
    assert (user.genes().tobytes(), user.caption, user.pins(), user.progress) == before
    assert user.title.startswith("My lander") and not user.is_checked("Full Speed")
    assert user.setting("world.gravity") == "3"
    assert len(user.fitness_curves()["Lunar lander, seed 1"]) == 12
    assert user.find("Notes on this work", "Notes").toPlainText() == "vy is vital"
    user.undo()
    user.settle()
    assert user.caption == "Best of generation 5"
    ((name, summary),) = user.listed_work()
    assert name == "My lander (open)" and summary.startswith("Lunar lander: 12 generations")


def test_an_unfinished_drawing_comes_back(user):
    user.press("Draw a Creature")
    user.settle()
    assert not user.saved_label
    user.click_at(user.panel("Draw").view, (0.5, 0.5))
    user.relaunch()
    assert user.is_showing("Draw") and "1 joint, 0 bones" in user.text("Draw")


def test_code_comes_back_unsaved_and_only_agreed_code_runs(user, tmp_path):
    (path := tmp_path / "heater.py").write_text(SOURCE)
    user.open(path)
    ran = tmp_path / "ran"
    trap = f"open({str(ran)!r}, 'w').close()\n"
    user.panel("Code").editor.replace_text(typed := f"{trap}{SOURCE}def broken(")
    user.quit()
    assert path.read_text() == SOURCE
    path.write_text(trap + EDITED)
    user.launch()
    user.continue_work()
    user.play_for(2)
    assert user.panel("Code").editor.toPlainText() == typed
    assert "Another program has changed the file" in user.text("Code")
    assert user.saved_preset().experiment.world.source == SOURCE
    assert not ran.exists()


def test_work_whose_code_is_no_longer_trusted_asks_again(user, tmp_path, home):
    ran = tmp_path / "ran"
    (path := tmp_path / "heater.py").write_text(f"open({str(ran)!r}, 'w').close()\n{SOURCE}")
    user.open(path)
    user.set_weight("too_warm -> heater", 1)
    user.press("Pin")
    user.panel("Code").editor.insertPlainText("# mine\n")
    user.quit()
    ran.unlink()
    shutil.rmtree(home / "trusted")
    trust._agreed.clear()
    user.launch()
    user.continue_work()
    user.press("Evolve")
    assert "not agreed to run" in user.read_error()
    assert not ran.exists()
    user.push("Run This Code", "Code")
    user.until(lambda: "# mine" in user.panel("Code").editor.toPlainText())
    user.press("Show Edited Brain")
    user.until(lambda: user.verdict.startswith("The edited brain"))


def test_edits_to_a_file_that_never_opened_outlive_its_closing(user, tmp_path):
    (path := tmp_path / "broken.py").write_text("def broken(")
    user.start_opening(path)
    user.until(lambda: user.title.startswith("broken.py"))
    user.panel("Code").editor.replace_text("def mended(")
    user.push("Close", "Code")
    user.in_work_list(lambda dialog: (dialog.search.setText("broken.py"), dialog.accept()))
    user.until(lambda: user.title.startswith("broken.py"))
    assert (user.panel("Code").editor.toPlainText(), path.read_text()) == (
        "def mended(",
        "def broken(",
    )


def test_the_users_run_changes_only_when_it_is_saved(user, tmp_path):
    neurolab.evolve("lander", generations=4, out=(path := tmp_path / "mine.nlrun"))
    content = path.read_bytes()
    user.open(path)
    user.show_generation(2)
    assert user.listed_work() == []
    user.evolve()
    user.relaunch()
    user.evolve()
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [content]
    user.will_answer(path, "Yes")
    user.press("Save Run As")
    whole = neurolab.evolve("lander", generations=12).statistics
    assert RunFile.open(path).run.history.statistics.tobytes() == whole.tobytes()


def test_runs_that_were_left_stay_reachable(user):
    user.evolve(4)
    first = user.champion_genes().tobytes()
    for end in (lambda: user.press("New Seed"), lambda: user.set("brain.neurons", 5)):
        end()
        user.evolve()
    user.press("Reset")
    assert len(earlier_runs(user)) == 3
    earlier_runs(user)[-1].trigger()
    user.until(lambda: "earlier run" in user.title)
    assert user.champion_genes().tobytes() == first
    assert len(user.listed_work()) == 1  # it has only been looked at


def test_the_list_renames_duplicates_and_deletes_and_holds_old_autosaves(user):
    autosaves.autosave_folder().mkdir()
    sample = Path(__file__).parents[1] / "samples/f2820c5/lander-elite.nlrun"
    shutil.copy2(sample, autosaves.autosave_folder() / "lunar-lander seed 1 2026-01-01.nlrun")
    user.evolve(2)
    user.open_bundled("seeker")

    def tidy(dialog):
        user.will_answer(lambda asking: (asking.setTextValue("Mine"), asking.accept()))
        user.click(dialog.rename)
        user.click(dialog.duplicate)
        user.will_answer("Yes")
        user.click(dialog.delete)

    user.in_work_list(tidy)
    (mine, summary), (_, old) = user.listed_work()
    length = len(RunFile.open(sample).run.history)
    assert (mine, summary[:13]) == ("Mine copy", "2 generations")
    assert old.startswith(f"{length} generations, seed 1, fitness")
    user.in_work_list(lambda dialog: (dialog.search.setText(old), dialog.accept()))
    user.until(lambda: user.generations_done == length)


def test_a_lesson_neither_changes_nor_crowds_out_the_users_work(user):
    user.evolve(2)
    user.rename("Mine")
    user.press("4. Reading a brain")
    (index,) = work_folder().glob("*/work.json")
    stored = index.read_bytes()
    user.window.lessons.go_on()
    user.until(lambda: user.window.lesson_player.phase == "told")
    assert len(user.listed_work()) == 1
    user.set_weight("main -> main", 1.0)
    user.quit()
    user.launch()
    mine, from_lesson = user.listed_work()
    assert mine[0] == "Mine" and from_lesson[1].endswith("edited brain, from a lesson")
    assert index.read_bytes() == stored


def test_only_a_failing_disk_brings_a_question(user):
    work_folder().write_text("a file in the folder's place")
    user.evolve(2)
    assert "could not be saved" in user.read_error()
    user.until(lambda: user.saved_label == "Not saved")
    for leave in (user.window.close, lambda: user.press("Reset")):
        user.will_answer("Cancel")
        leave()
    assert len(user.saved_history()) == 2
    work_folder().unlink()
    user.relaunch()
    assert user.generations_done == 2
