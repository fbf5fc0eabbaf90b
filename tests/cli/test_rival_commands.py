"""Choosing an opponent and an agent from the command line."""

from pathlib import Path

import neurolab


def test_evaluate_and_export_take_an_opponent_and_an_agent(command):
    command.text("evolve", "volleyball", "--generations", 1, "--out", "weak.nlrun")
    match = "volleyball-champion", "--against", "weak.nlrun"
    assert command.json("evaluate", *match, "--episodes", 32)["won"] == 1
    assert command.json("evaluate", *match, "--episodes", 32, "--agent", "right")["lost"] == 1
    command.text("export", *match, "traces.csv", "--what", "traces", "--agent", "right")
    lost = neurolab.replay("volleyball-champion", against="weak.nlrun", agent="right")
    assert lost.fitness < 0 and len(Path("traces.csv").read_text().splitlines()) == len(lost) + 1
    assert "played by a script" in command.error("evaluate", match[0], "--agent", "right")
    assert "has no rivals" in command.error("evaluate", "lander-champion", "--against", "script")
