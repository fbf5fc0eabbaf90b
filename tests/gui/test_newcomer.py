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

    user.press("Choose an Experiment")
    user.click(welcome.make.maze)
    user.until(lambda: user.panel("World").view.detail.startswith("Drag to draw a wall"))
    assert user.window.docks.widgets["Library"].visibleRegion().isEmpty()


def test_typing_after_a_click_on_the_name_replaces_it(user):
    user.until(user.window.isActiveWindow)
    user.click(name := user.window.header.name)
    user.qtbot.keyClicks(name, "Mine")
    user.until(lambda: user.title.startswith("Mine"))
    assert name.text() == "Mine"


def test_the_light_theme_is_found_by_its_name(user):
    for _ in range(2):
        user.find_command("light")
        assert not user.window.theme.is_dark
