import pytest
from PySide6.QtWidgets import QMenu

import neurolab


def test_a_circuit_from_a_file_is_put_in_a_body(user, tmp_path):
    with pytest.warns(UserWarning, match="sensor weights"):
        neurolab.save("walker-champion", path := tmp_path / "legs.ns")
    user.open(path)
    menu = next(menu for menu in user.window.findChildren(QMenu) if "in a Bod" in menu.title())
    menu.aboutToShow.emit()
    offered = {action.text(): action for action in menu.actions()}
    assert "Categoriser" not in offered  # it needs ten neurons
    offered["Walker"].trigger()
    walker = user.saved_preset()
    flight = neurolab.replay(walker)
    assert flight.results["speed"] == neurolab.evaluate("walker-champion")["speed"]
    assert user.episode_fitness() == float(f"{flight.fitness:.4g}")
    assert {"stance", "swing"} <= {name for *_, name in user.panel("State space").view.scene.key}


def test_the_hint_stays_below_the_blend_slider_in_a_short_panel(user):
    user.open_bundled("categoriser-champion")
    view = user.panel("World").view
    view.setFixedSize(600, 150)
    view.grab()
    _, knob = view.to_pixels(view.scene.handles)
    assert knob[1] + 5 < view.hint_top


def test_exporting_a_circuit_says_that_the_sensor_weights_are_left_out(user, tmp_path):
    user.open_bundled("lander-champion")
    user.will_answer(tmp_path / "pilot.ns")
    user.press("Export Brain")
    assert "sensor weights" in user.read_error()
    assert (tmp_path / "pilot.ns").exists()
