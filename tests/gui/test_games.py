"""Games in the window: following an agent, the tournament, a match by keyboard, and a league."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt

import neurolab
from neurolab.engine.tournament import player_of
from neurolab.files.world_file import template_preset
from tests.gui.test_lesson_editor import add_step, save, until_shown
from tests.gui.test_marking import click_row, mark_folder

Key = Qt.Key
SMALL = {"population_size": 8, "world.steps": 300, "generations": 6, "validate_every": 1}


@pytest.fixture
def history(user, tmp_path):
    """The history of a short run of volleyball, which is open in the window."""
    result = neurolab.evolve("volleyball", settings=SMALL, out=tmp_path / "game.nlrun")
    user.open(tmp_path / "game.nlrun")
    return result.history


def watch_cell(user, row, column):
    panel = user.panel("Tournament")
    user.until(lambda: "of 15 pairs" in panel.caption.text())
    user.click_at(panel.plot, (column - 1, row - 1))
    user.settle()
    return panel


def test_a_cell_of_the_tournament_plays_the_matches_that_gave_its_score(user, history, tmp_path):
    assert user.is_showing("Tournament")
    panel = watch_cell(user, 5, 2)
    assert "Generation 5 (left) against generation 2 (right)" in user.text("World")
    np.testing.assert_array_equal(user.genes(), history.stored_best(5))
    assert user.panel("Fitness").controls.box.text() == "5"
    played = []
    for number in range(1, 17):
        user.show_episode(number)
        played.append(user.episode_fitness())
    assert f"scores {np.mean(played):.3g} against generation 2" in panel.detail.text()
    rows = csv.DictReader(user.export(tmp_path / "t.csv", "tournament").splitlines())
    table = {(row["generation"], row["opponent_generation"]): row["fitness"] for row in rows}
    assert (len(table), float(table["5", "2"])) == (36, np.mean(played))
    assert float(table["2", "5"]) == -np.mean(played)  # the same matches, from the other side
    user.qtbot.keyClick(panel, Key.Key_Right)
    user.until(lambda: "against generation 3" in user.text("World"))


def test_the_panels_the_work_and_a_lesson_follow_the_chosen_agent(user, history, tmp_path):
    watch_cell(user, 5, 2)
    user.seek(0)
    left = user.traces("sensors")
    user.set_weight("bias of jump", 1.5)
    user.click_at(user.panel("World").view, (12, 2.2))
    np.testing.assert_array_equal(user.genes(), history.stored_best(2))
    assert "Generation 5, edited (left) against generation 2 (right)" in user.text("World")
    assert user.traces("sensors")["ball_vx"][0] == -left["ball_vx"][0] != 0  # it sees a mirror
    user.press("Follow Next Agent")
    user.until(lambda: user.caption == "Generation 5, edited")
    user.choose(user.find("Agent to follow", "World"), 1)

    assert add_step(user, "").form.title.text() == "Generation 2"
    save(user, tmp_path / "rival.nllesson")
    user.relaunch()
    assert user.find("Agent to follow", "World").currentText() == "right"
    np.testing.assert_array_equal(user.genes(), history.stored_best(2))
    user.start_opening(tmp_path / "rival.nllesson")
    until_shown(user)
    assert "(left) against generation 2 (right)" in user.text("World")
    np.testing.assert_array_equal(user.genes(), history.stored_best(2))


def test_a_person_plays_a_point_by_keyboard_against_any_generation(user, history):
    user.push("Play It Yourself", "World")
    panel = user.panel("Play")
    user.choose(panel.opponent, "generation")
    user.type(panel.generation, 3)
    user.until(lambda: panel.view.caption == "You (left) against generation 3")
    assert panel.view.headline.score == "0 : 0"
    control = panel.control
    np.testing.assert_array_equal(
        control.yours.agent.lineup.players[1].genes, player_of(history, 3).genes
    )
    control.cursor.speed = 4
    for key in (Key.Key_Left, Key.Key_Up):
        user.qtbot.keyPress(panel, key)
    user.until(lambda: control.cursor.frame > 20)
    for key in (Key.Key_Left, Key.Key_Up):
        user.qtbot.keyRelease(panel, key)
    user.until(lambda: panel.view.headline.score != "0 : 0")
    match = control.yours.trajectory
    assert match["left_x"][10] == pytest.approx(-12 - 10 * 17.5 / 30, abs=1e-4)
    assert match["left_y"][10] > 3
    scored = np.flatnonzero(match["left_points"] + match["right_points"])[0]
    assert panel.view.headline.score == ("0 : 1" if match["ball_x"][scored - 1] < 0 else "1 : 0")
    control.cursor.speed = 100
    user.until(lambda: "Space starts another match" in panel.advice.text())
    lead = match["left_points"][-1] - match["right_points"][-1]
    assert (
        panel.tally.text() == f"Won {int(lead > 0)}, drawn {int(lead == 0)}, lost {int(lead < 0)}"
    )
    user.qtbot.keyClick(panel, Key.Key_Space)
    user.until(lambda: panel.view.headline and panel.view.headline.score == "0 : 0")


def test_a_class_plays_a_league_whose_matches_can_be_watched(user, tmp_path):
    for seed in (2, 3, 4):
        result = neurolab.evolve("volleyball", settings=SMALL | {"generations": 1}, seed=seed)
        neurolab.save(result, tmp_path / f"Team {seed}.toml")
    user.open_bundled("volleyball")
    user.press("Mark a Class")
    mark_folder(user, tmp_path)
    table = user.table("Marking")
    for _, _, points, won, drawn, lost, *_ in table:
        assert (int(points), int(won) + int(drawn) + int(lost)) == (3 * int(won) + int(drawn), 2)
    first, second, last = (row[1] for row in table)
    click_row(user, last)
    view = user.find("The selected entry", "Marking")
    user.until(lambda: view.caption == f"{last} (left) against {first} (right)")
    assert view.headline.score.startswith("Lost by")
    user.choose(user.find("Opponent", "Marking"), 1)
    user.until(lambda: view.caption == f"{last} (left) against {second} (right)")


def test_the_timeline_shows_the_prey_of_each_generation_once_it_is_followed(user, tmp_path):
    game, settings = template_preset("Hunter and prey"), {"population_size": 6}
    result = neurolab.evolve(game, settings=settings, generations=4, out=tmp_path / "pond.nlrun")
    user.open(tmp_path / "pond.nlrun")
    user.show_episode(2)  # in which a script plays the prey
    user.choose(user.find("Agent to follow", "World"), 2)
    user.show_generation(3)
    assert user.caption == "The prey of generation 3"
    np.testing.assert_array_equal(user.genes(), player_of(result.history, 3, "prey").genes)
    plot = user.panel("Tournament").plot
    user.until(lambda: plot.scene and plot.scene.axes[1] == "Generation of the prey")
