"""What a lesson's text says is on the screen, and Evolve keeps to the lesson."""

from PySide6.QtWidgets import QTableView


def begin(user, lesson, step=0):
    user.press(lesson)
    user.window.lesson_player.go_to(step)
    user.settle()
    return user.window.lessons


def test_evolve_waits_for_a_guess_and_then_runs_only_the_step(user):
    bar = begin(user, "1. From crashes to landings")
    user.press("Evolve")
    assert "guess first" in bar.answer.text()
    assert not user.is_evolving
    user.press("Evolve")
    user.until(lambda: bar.answer.text().startswith("The answer: Never."))
    assert user.generations_done == 1


def test_a_paused_step_goes_on_by_clicker(user):
    bar = begin(user, "1. From crashes to landings", 1)
    user.click(bar.choices[2])
    user.until(lambda: user.generations_done)
    user.press("Pause")
    user.press("Forward")
    user.until(lambda: bar.answer.text().startswith("Right"))
    assert user.generations_done == 40


def test_a_hundred_brains_are_on_show_where_the_text_says_so(user):
    playback = user.window.lab.playback
    for lesson in ("7. Who lives, and who breeds", "1. From crashes to landings"):
        bar = begin(user, lesson)
        user.until(lambda: user.caption == "100 random brains")
        assert len(playback.replay.ghosts) == 99
    user.click(bar.choices[0])
    user.until(lambda: bar.forward_button.text() == "Next")
    user.settle()
    assert len(playback.replay.ghosts) == 99


def test_the_projector_shows_the_lesion_table_and_the_crash_together(user):
    bar, window = begin(user, "4. Reading a brain", 2), user.window
    user.press("Projector")
    window.showNormal()  # as on a screen of this size, whatever this one's is
    window.theme.set_scale(768 / 560)
    window.resize(1366, 768)
    user.press("Forward")
    user.until(lambda: bar.forward_button.text() == "Finish", seconds=90)
    user.stop_clock()
    world = window.docks.panels["World"].view
    user.play_until(lambda: world.outcome)
    table = window.docks.panels["Surgery"].findChild(QTableView)
    assert world.outcome.text.startswith("Crashed")
    assert window.height() == 768
    assert world.visibleRegion().boundingRect().height() > 250
    assert table.viewport().visibleRegion().boundingRect().height() > 3 * table.rowHeight(0)


def test_a_score_does_not_give_the_answer_away(user):
    bar = begin(user, "11. Telling circles from diamonds", 3)
    user.until_scored()
    assert user.verdict == ""
    assert user.panel("World").view.headline is None
    assert "Fitness" not in user.text("Surgery")
    user.click(bar.choices[0])
    user.until(lambda: "0.0%" in user.verdict)
    user.until(lambda: "Fitness" in user.text("Surgery"))
