"""What is shown is what is scored and saved, and no file is replaced unasked."""

import pytest

import neurolab
from neurolab.files import user_library
from neurolab.gui.shell import command


def shown(user):
    return user.genes().tobytes()


def saved(path):
    return neurolab.load(path).genes.tobytes()


def press_button(dialog, text):
    is_offered = dialog.save_button.text() == text
    dialog.save_button.click()
    assert is_offered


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
    user.will_answer(lambda dialog: press_button(dialog, "Replace"))
    user.press("Save Preset")  # a later version of the same edit, so that file is offered
    assert saved(tmp_path / "edited.toml") == shown(user)
    assert saved(tmp_path / "champion.toml") == champion == user.champion_genes().tobytes()


def test_save_replaces_a_preset_only_by_its_name_and_never_one_changed_elsewhere(user):
    user.evolve(3)
    user.will_answer("First")
    user.press("Save Preset")
    (first,), young = user_library.own_presets(), shown(user)
    user.evolve(30)
    user.will_answer("Second")
    user.press("Save Preset")
    second = first.with_stem("second")
    assert saved(first) == young != saved(second)
    second.write_text("my notes")
    for _ in range(2):  # the suggested name is free, and then is this brain's own
        user.will_answer(lambda dialog: dialog.accept())
        user.press("Save Preset")
    assert (second.read_text(), len(user_library.own_presets())) == ("my notes", 3)
    user.will_answer(lambda dialog: (dialog.name.setText("first"), press_button(dialog, "Replace")))
    user.press("Save Preset")
    assert saved(first) == shown(user)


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


def test_a_brain_that_no_longer_fits_says_so(user, tmp_path):
    neurolab.save("lander-champion", tmp_path / "mine.toml")
    user.open(tmp_path / "mine.toml")
    user.set_weight("main -> main", 0.5)
    user.set("brain.neurons", 17)
    user.press("Show Edited Brain")
    user.until(lambda: "does not fit the settings" in user.verdict)


def test_the_title_names_what_is_open_around_a_lesson(user, tmp_path, champion):
    neurolab.save("seeker", tmp_path / "mine.toml")
    user.start_opening(tmp_path / "mine.toml")
    user.press("4. Reading a brain")
    user.window.lessons.end()
    user.settle()
    assert user.title.startswith(champion.title)
    user.press("4. Reading a brain")
    user.open(tmp_path / "mine.toml")
    assert user.title.startswith("mine")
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


def test_no_shortcut_is_one_that_macos_keeps(user, monkeypatch):
    monkeypatch.setattr(command.sys, "platform", "darwin")
    keys = [row.shortcut for row in user.window.commands.rows.values() if row.keys]
    assert len(set(keys)) == len(keys)
    assert not {"Ctrl+Tab", "Ctrl+M", "Ctrl+W", "Ctrl+H", "Ctrl+Space", "F11"} & set(keys)
