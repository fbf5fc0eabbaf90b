"""A study whose runs fail says so, and gives the cause."""

import json

import pytest

import neurolab
from neurolab.cli import main
from neurolab.core.errors import NeurolabError

WORLD = """from neurolab import World, setting

class Edge(World):
    sensors, actuators, steps = ("x",), ("move",), 40
    edge: float = setting(5.0, "", 0, 100)

    def start(self):
        self.x = self.random.uniform(-1, 1)

    def sense(self):
        return self.x

    def step(self, move):
        self.x += (2 * move - 1) * 0.2

    def score(self):
        return (100 - abs(self.x)) / int(abs(self.x) < self.edge)
"""


def failing_study(folder, edges):
    """Write a study whose world divides by zero wherever a brain goes past the edge."""
    (folder / "edge.py").write_text(WORLD)
    neurolab.load(folder / "edge.py")
    (folder / "s.toml").write_text(
        f'format = 1\npreset = "edge.py"\nseeds = 4\nset.generations = 3\nvary.edge = {edges}'
    )
    return folder / "s.toml"


def test_the_command_gives_the_statistics_when_no_difference_is_clear(tmp_path, capsys):
    # No brain reaches either edge, so both settings give the same scores.
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["study", str(failing_study(tmp_path, [99, 100])), "--out", str(tmp_path / "out")])
    printed = capsys.readouterr().out
    assert "No difference is clear.\n100 against 99: δ = 0.00 (" in printed
    assert "p = 1\n" in printed


def test_the_command_fails_if_every_run_does(tmp_path, capsys):
    with pytest.raises(SystemExit, match=r"Every run of the study failed.*line 17.*zero"):
        main(["study", str(failing_study(tmp_path, [5, 6])), "--out", str(tmp_path / "out")])
    assert "No difference" not in capsys.readouterr().out
    assert (tmp_path / "out" / "results.csv").read_text("utf-8").count("failed") == 8


def test_a_combination_that_never_ran_is_not_beaten_and_the_others_are_compared(tmp_path, capsys):
    path = failing_study(tmp_path, [5, 50, 60])
    with pytest.raises(NeurolabError, match="Every run of '5' failed") as raised:
        neurolab.study(path, tmp_path / "out", warn=lambda text: None)
    pairs = raised.value.summary["comparisons"]
    assert [(pair["first"], pair["second"]) for pair in pairs] == [("50", "60")]
    with pytest.raises(SystemExit, match="Every run of '5' failed"):
        main(["study", str(path), "--out", str(tmp_path / "out"), "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert [cell["failed"] for cell in printed["cells"]] == [4, 0, 0]
    assert printed["cells"][0]["first_error"] in printed["why_failed"]
