"""The places where someone who has no manual looks first."""

from PySide6.QtWidgets import QDialog


def test_a_brain_is_saved_from_the_brain_menu_and_found_from_the_welcome_screen(user):
    welcome = user.window.welcome
    user.press("Choose an Experiment")
    user.until(lambda: user.title.startswith("Welcome"))
    assert not (welcome.saved_button.isVisible() or welcome.back_button.isVisible())
    user.click(welcome.cards[0].watch)
    user.settle()
    user.will_answer(QDialog.accept)
    user.menu_entry("Brain ▸ Save This Brain").trigger()

    user.press("Choose an Experiment")
    user.click(welcome.back_button)
    user.until(lambda: user.title.startswith("Lunar lander"))
    user.press("Choose an Experiment")
    user.click(welcome.saved_button)
    user.until(lambda: user.is_showing("Library"))
    assert not welcome.isVisible()
