"""Empty panels, and what the window shows before its kernels are ready."""

from dataclasses import replace

import pytest

from neurolab.files.bundled import bundled_presets
from neurolab.files.library import load
from neurolab.lab.precompile import Precompilation


def test_an_empty_panel_offers_the_next_step(user):
    user.open_bundled("lander-champion")
    notice = user.panel("Population").notice
    assert "one brain" in notice.text()
    user.click(notice.button)
    user.until(lambda: user.generations_done and not notice.isVisible())
    user.open_bundled("circuit-switch")
    user.click(user.panel("Population").notice.button)
    assert user.window.welcome.isVisible()
    for panel in user.window.docks.panels.values():
        assert user.window.commands[panel.next_step()]


def test_a_world_that_is_still_compiling_has_no_score_and_is_not_flown(user, monkeypatch):
    user.until(lambda: user.verdict)
    with monkeypatch.context() as patch:
        patch.setattr(Precompilation, "progress_of", lambda *_: (0, 9))
        user.start_opening(bundled_presets()["seeker"])
        user.window.tick()
        assert user.verdict == ""
        assert user.panel("Fly").control.yours is None  # that would hold the window up
    user.until(lambda: user.panel("Fly").control.yours)


def test_a_world_that_is_still_compiling_keeps_no_mark_of_the_run_before(user, monkeypatch):
    timeline = user.panel("Fitness")
    user.press("Step")
    user.until(lambda: timeline.plot.marker.isVisible() and not user.window.lab.run.running)
    monkeypatch.setattr(Precompilation, "progress_of", lambda *_: (0, 9))
    user.start_opening(bundled_presets()["seeker"])
    user.until(lambda: not timeline.plot.marker.isVisible(), seconds=2)
    assert timeline.controls.box.text() == "0"
    assert not timeline.controls.pin.isEnabled()


@pytest.mark.parametrize("word", ["lander ", "月"])
def test_a_long_description_is_shortened_with_or_without_spaces(user, word):
    user.open_preset(replace(load("lander"), description=word * 700))
    shown = user.panel("Experiment").description
    user.until(lambda: shown.text().endswith(f"{word.strip()} …"))
    assert 590 < len(shown.text()) < 610
