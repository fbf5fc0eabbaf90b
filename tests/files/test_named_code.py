"""A hand-written preset that names its world's file."""

import pytest

import neurolab
from neurolab import NeurolabError
from neurolab.files.assignment import parse_assignment

WORLD = """\
from pathlib import Path

from neurolab import World, setting

GOAL = float(Path("goal.txt").read_text())


class Hold(World):
    sensors, actuators, steps, compiled = ("one",), ("push",), 3, False
    prize: float = setting(1.0, "What the goal is multiplied by.", 0, 9)

    def start(self):
        self.push = 0.0

    def sense(self):
        return 1.0

    def step(self, push):
        self.push = push

    def score(self):
        return self.prize * GOAL
"""
PRESET = """\
format = 1
[world]
file = "{}"
prize = 3
[brain]
neurons = 1
wiring = ["one -> push"]
"""


def test_a_world_runs_once_it_is_checked_and_follows_its_file(tmp_path):
    (folder := tmp_path / "worlds").mkdir()
    (world := folder / "hold.py").write_text(f"{WORLD}# {tmp_path.name}\n")
    (folder / "goal.txt").write_text("2")
    (path := tmp_path / "hold.toml").write_text(PRESET.format("worlds/hold.py"))
    for source, fitness in ((world.read_text(), 6), (WORLD.replace("* GOAL", "+ GOAL"), 5)):
        world.write_text(source)
        with pytest.raises(NeurolabError, match=r"world\.file: .* neurolab check hold\.py"):
            neurolab.load(path)
        neurolab.check(world)
        brain = neurolab.with_genes(path, {"one -> push": 1})
        assert neurolab.evaluate(brain, episodes=2)["fitness"] == fitness
        assert " ended" not in neurolab.replay(brain).to_frame()
        assert brain.experiment.world.source == source  # so a saved champion carries it


@pytest.mark.parametrize(
    ("name", "message"), [("lander", "set world.kind"), ("missing.py", r"missing\.py")]
)
def test_a_wrong_name_is_explained(tmp_path, name, message):
    (path := tmp_path / "hold.toml").write_text(PRESET.format(name))
    with pytest.raises(NeurolabError, match=rf"world\.file: .*{message}"):
        neurolab.load(path)


def test_an_assignment_must_carry_its_code():
    with pytest.raises(NeurolabError, match=r"world\.file: .* must carry the code"):
        parse_assignment(f'brief = "Hold it."\n{PRESET.format("hold.py")}')
