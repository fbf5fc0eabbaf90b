"""The Compare panel: brains side by side, from this run and from files."""

import re

import numpy as np
from PySide6.QtCore import Qt

import neurolab


def menu_of(user, name):
    menu = user.find(name, "Compare").menu()
    menu.aboutToShow.emit()
    actions = menu.actions()
    actions += [inner for each in actions if each.menu() for inner in each.menu().actions()]
    return {each.text(): each for each in actions}


def add_brain(user, entry):
    menu_of(user, "Add a brain")[entry].trigger()
    user.window.tick()


def names(user):
    """Return the name at the head of each column, by its letter."""
    columns = user.panel("Compare").columns
    return {each.letter.text(): each.name.text() for each in columns if each.header.isVisible()}


def worlds(user, letters):
    """Wait until these brains are playing, and return the views of their worlds."""
    user.until(lambda: "".join(names(user)) == letters)
    views = [user.find(f"World of {letter}", "Compare") for letter in letters]
    user.until(lambda: all(view.scene and view.isVisible() for view in views))
    return views


def test_one_click_compares_three_generations_and_another_says_what_changed(user):
    user.evolve(20)
    user.go_to("Compare")
    user.push("Compare early, middle and latest", "Compare")
    views = worlds(user, "ABC")
    assert list(names(user).values()) == ["Generation 1", "Generation 5", "Generation 20"]
    assert len({view.scene.handles.tobytes() for view in views}) == 1  # the start
    heatmaps = [user.find(f"Weights of {letter}", "Compare") for letter in "ABC"]
    assert len({each.limit for each in heatmaps}) == 1
    user.until(lambda: "C is better than A" in user.text("Compare"))
    assert "Lands 0%" in user.text("Compare")
    assert "the same 1,000 test episodes" in user.text("Compare")

    user.push("Show differences", "Compare")
    history = user.saved_history()
    before, after = history.stored_best(1), history.stored_best(20)
    np.testing.assert_array_equal(heatmaps[2]._genome, after - before)
    words = user.text("Compare").replace("−", "-")
    listed = re.search(r"C - A.*\n.*: from (\S+) to (\S+)", words)
    gene = np.abs(after - before)[:128].argmax()  # the rest are time constants
    np.testing.assert_allclose(np.array(listed.groups(), float), (before[gene], after[gene]), 0.05)

    user.click(views[1])
    user.settle()
    assert user.caption == "Best of generation 5"
    user.type(user.find("Name of B", "Compare"), "<b>Wobbly")
    assert user.pins()["B"] == "<b>Wobbly"

    user.press("Frame Back")  # which pauses the comparison's clock
    time, plot = user.find("Time", "Compare"), user.find("Paths in state space", "Compare")
    user.qtbot.keyClick(time, Qt.Key.Key_End)
    user.choose(user.find("Up", "Compare"), "sensor height")
    assert all(view.outcome for view in views)
    assert plot.scene.axes == ("main", "sensor height")
    lines, dots = plot.scene.shapes[::2], plot.moving[1::2]
    assert [line.ink for line in lines] == [dot.ink for dot in dots]
    np.testing.assert_array_equal([line.points[-1] for line in lines], [d.points[0] for d in dots])


def test_brains_come_from_files_and_other_worlds_and_the_user_chooses_four(user, tmp_path):
    heavy = neurolab.load("lander")
    heavy = heavy.with_experiment(heavy.experiment.changed({"world.gravity": 5}))
    neurolab.evolve(heavy, generations=2, out=tmp_path / "heavy.nlrun")
    user.go_to("Compare")
    add_brain(user, "The Brain on Show")
    user.until(lambda: "Add another brain" in user.text("Compare"))
    user.will_answer(tmp_path / "heavy.nlrun")
    add_brain(user, "From a Preset or a Run…")
    for name in ("lander-champion", "seeker-champion"):
        add_brain(user, neurolab.load(name).title)
    worlds(user, "ABCD")
    assert names(user)["B"] == "heavy"
    assert re.search("Tested in A’s world: gravity .*, not 5", user.text("Compare"))
    assert "so not tested with A" in user.text("Compare")
    assert "A, B and C play from the same start" in user.text("Compare")
    user.click(user.find("Show D", "Compare"))
    assert "another world" in user.read_error()

    add_brain(user, neurolab.load("lander-attractors-champion").title)
    worlds(user, "BCDE")
    user.click(user.find("Remove D", "Compare"))
    next(iter(menu_of(user, "Choose pins").values())).trigger()
    worlds(user, "ABCE")

    user.window.resize(800, 740)
    user.push("Summary", "Compare")
    assert user.find("Paths in state space", "Compare").isVisible()
    assert not names(user)
