"""The timeline under every workspace: its controls, its pins, and what it plots."""

import csv

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

import neurolab
from tests.gui.driver import LEFT
from tests.gui.test_compare import names, worlds


def test_three_generations_are_pinned_and_compared_in_four_actions(user):
    """An action is one click, double click or key, or the typing of one short text."""
    user.set_all({"optimizer.population_size": 10, "world.episodes": 2})
    user.evolve(200)
    user.until(user.window.isActiveWindow)
    qtbot, plot, focused = user.qtbot, user.panel("Fitness").plot, QApplication.focusWidget

    def double_click(generation):
        place = user.pixel(plot, (generation, np.mean(plot.chart.view[1::2])))
        qtbot.mouseDClick(plot.viewport(), LEFT, pos=place)

    by_both = [
        lambda: user.click(user.find("Generation", "Fitness")),
        lambda: qtbot.keyClicks(focused(), "5, 50, 200"),
        lambda: user.push("Pin", "Fitness"),
        lambda: user.push("Compare 3 pins ›", "Fitness"),
    ]
    by_keyboard = [
        lambda: qtbot.keyClick(focused(), Qt.Key.Key_J, Qt.KeyboardModifier.ControlModifier),
        lambda: qtbot.keyClicks(focused(), "5 50 200"),
        lambda: qtbot.keyClick(focused(), Qt.Key.Key_Return),
        lambda: qtbot.keyClick(focused(), Qt.Key.Key_4, Qt.KeyboardModifier.AltModifier),
    ]
    by_mouse = [
        lambda: double_click(5),
        lambda: double_click(50),
        lambda: double_click(200),
        lambda: user.go_to("Compare"),
    ]
    for actions in (by_both, by_keyboard, by_mouse):
        assert not user.pins() and not user.is_showing("Compare")
        for act in actions:
            act()
            user.window.tick()
        assert user.is_showing("Compare")
        views = worlds(user, "ABC")
        assert list(names(user).values()) == ["Generation 5", "Generation 50", "Generation 200"]
        first, second, third = (view.mapToGlobal(QPoint()) for view in views)
        assert first.x() < second.x() < third.x() and first.y() == second.y() == third.y()
        for _ in "ABC":
            user.undo()
        user.go_to("Evolve")


def test_one_button_evolves_and_pauses(user):
    assert "Press Evolve" in user.text("Fitness")
    user.pick("Pace", "10 min a run")
    user.push("Evolve", "Fitness")
    user.until(lambda: user.generations_done == 1)
    user.push("Pause", "Fitness")
    assert user.button("Evolve", "Fitness")
    assert user.progress == "Generation 1 of 200, paused"
    user.open_bundled("circuit-switch")
    assert "nothing to evolve" in user.text("Fitness")
    assert not user.button("Evolve", "Fitness").isEnabled()


def test_generations_are_typed_and_their_pins_named_and_removed(user):
    user.evolve(20)
    box = user.find("Generation", "Fitness")
    user.type(box, 12)
    user.settle()
    assert (user.caption, user.marked_generation) == ("Best of generation 12", 12)
    user.click(user.find("Earlier", "Fitness"))
    assert box.text() == "11"
    user.click(box)
    user.qtbot.keyClicks(box, "x5")
    user.push("Pin", "Fitness")
    plot = user.panel("Fitness").plot
    user.qtbot.mouseDClick(plot.viewport(), LEFT, pos=user.pixel(plot, (15, plot.chart.view[3])))
    assert user.pins() == {"A": "Generation 5", "B": "Generation 15"}

    first = user.find("Pin A", "Fitness")
    assert abs(first.geometry().center().x() - user.pixel(plot, (5, 0)).x()) <= 2
    user.click(first)
    user.settle()
    assert user.caption == "Best of generation 5"
    user.will_answer(lambda dialog: (dialog.setTextValue("<b>Crashes"), dialog.accept()))
    user.qtbot.mouseDClick(first, LEFT)
    user.press("Next Pin")
    assert (first.shown_name, user.marked_generation) == ("<b>Crashes", 15)
    user.push("Unpin", "Fitness")
    user.qtbot.keyClick(first, Qt.Key.Key_Delete)
    assert user.pins() == {}
    user.undo()
    user.press("New Seed")
    assert user.pins() == {"A": "<b>Crashes"}
    assert not plot.isAncestorOf(user.find("Pin A", "Fitness"))


def test_any_measure_is_plotted_and_exported_in_place_of_fitness(user, tmp_path):
    user.evolve(16)
    assert set(user.fitness_curves()) == {"best", "median"}
    run = neurolab.evolve("lander", generations=16)
    user.pick("What to plot", "Share of successes")
    shares = user.fitness_curves()["best brain, on training episodes"]
    assert np.array_equal(shares[:, 1], run.statistics["success"])

    user.pick("What to plot", "Speed at the end (m/s)")
    name = "best brain, on validation episodes"
    user.until(lambda: len(user.fitness_curves()[name]) == 16)
    speeds = user.fitness_curves()[name]
    assert speeds[0, 1] > speeds[-1, 1] > 0
    header, *rows = csv.reader(user.export(tmp_path / "speed.csv", "fitness").splitlines())
    assert header == ["generation", "speed at the end (m/s) of the best on validation episodes"]
    assert np.array_equal(np.array(rows, float), speeds)

    user.pick("What to plot", "Fitness")
    user.enlarge_timeline()
    assert {"validation", "scripted controller"} < set(user.fitness_curves())


def test_a_pinned_random_brain_is_the_one_that_is_saved(user):
    pinned = user.genes()
    user.press("Pin")
    user.press("New Seed")
    assert user.genes().tolist() != pinned.tolist()
    user.press("Next Pin")
    assert user.genes().tolist() == pinned.tolist()
    assert user.saved_preset().genome().tolist() == pinned.tolist()
