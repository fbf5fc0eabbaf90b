"""The commands and the Python API do the same things."""

import pytest

import neurolab
from neurolab.cli import COMMANDS

FOR_THE_DESKTOP = {"open", "manual", "desktop"}  # these open a window or edit the system's menu
OTHER_NAMES = {"convert": "save"}


@pytest.mark.parametrize("name", sorted(set(COMMANDS) - FOR_THE_DESKTOP))
def test_every_command_has_its_function(name):
    assert callable(getattr(neurolab, OTHER_NAMES.get(name, name)))


def test_race_returns_what_the_command_prints(command):
    entries = "creature-champion", "creature-worm-champion", "missing.toml"
    found = neurolab.race(*entries, settings={"task": "jump"})
    assert [each["place"] for each in found["order"]] == [1, 2]
    assert found == command.json("race", *entries, "--set", "task=jump")


def test_race_takes_presets_and_refuses_those_that_cannot_run():
    champion, brainless, lander = map(
        neurolab.load, ("creature-champion", "creature", "lander-champion")
    )
    found = neurolab.race("creature-champion", champion, brainless, lander)
    assert [each["place"] for each in found["order"]] == [1, 1]
    assert [each["name"] for each in found["refused"]] == [brainless.title, lander.title]
    with pytest.raises(neurolab.NeurolabError, match=r"no entry could run.\n.*has no brain"):
        neurolab.race(brainless)
    with pytest.raises(neurolab.NeurolabError, match="expected one name, path, preset or result"):
        neurolab.race([champion, lander])
