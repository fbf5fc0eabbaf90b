"""A setting of a user's world may be a word from a list of choices."""

import pytest

import neurolab
from neurolab import NeurolabError
from neurolab.cli.arguments import parse_assignments
from neurolab.files.preset import format_preset, parse_preset

WORLD = """\
from typing import Literal
from neurolab import World, setting

class Road(World):
    sensors, actuators, steps, episodes, compiled = ("x",), ("push",), 2, 1, False
    {declaration}

    def start(self):
        assert type(self.ground) is str
        self.grip = {grip}

    def sense(self):
        return 0

    def step(self, push):
        pass

    def score(self):
        return self.grip
"""
DECLARATION = 'ground = setting("sand", "Underfoot.", choices=["sand", "Thin ice", "none", "2"])'
GRIP = '{"sand": 10, "Thin ice": 20, "none": 30, "2": 40}[self.ground]'


def write(folder, declaration=DECLARATION, grip=GRIP):
    (folder / "road.py").write_text(WORLD.format(declaration=declaration, grip=grip))
    return folder / "road.py"


def fitness_with(path, assignment):
    champion = neurolab.evolve(
        path, generations=1, settings=parse_assignments([assignment])
    ).champion
    return neurolab.evaluate(parse_preset(format_preset(champion)), episodes=2)["fitness"]


@pytest.mark.parametrize(("word", "grip"), [("thin ICE", 20), ("none", 30), ("2", 40)])
def test_a_typed_word_reaches_the_world_and_its_preset(tmp_path, word, grip):
    assert fitness_with(write(tmp_path), f"ground={word}") == grip


def test_a_literal_annotation_gives_the_choices(tmp_path):
    path = write(tmp_path, 'ground: Literal["sand", "none"] = setting("sand")')
    assert fitness_with(path, "ground=none") == 30


def test_another_word_is_refused_with_the_choices(tmp_path):
    with pytest.raises(NeurolabError, match=r"world.ground: must be 'sand', 'Thin ice'.*not 'mud'"):
        fitness_with(write(tmp_path), "ground=mud")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ('"sand"', "needs a list of words"),
        ('"sand", choices="sand"', "needs a list of words"),
        ("1, choices=[1, 2]", "needs a list of words"),
        ('"mud", choices=["sand"]', "not one of its choices"),
    ],
)
def test_a_bad_declaration_gets_its_line(tmp_path, arguments, cause):
    with pytest.raises(NeurolabError, match=f"road.py, line 6: .*{cause}"):
        neurolab.load(write(tmp_path, f"ground = setting({arguments})"))


@pytest.mark.filterwarnings("ignore:Too few seeds")
def test_a_study_varies_a_word(tmp_path):
    write(tmp_path)
    neurolab.load(tmp_path / "road.py")
    study = 'format = 1\npreset = "road.py"\nseeds = 1\n[set]\ngenerations = 1\n[vary]\n'
    (tmp_path / "study.toml").write_text(study + 'ground = ["Thin ice", "none"]')
    neurolab.study(tmp_path / "study.toml", out=tmp_path / "out")
    rows = (tmp_path / "out/results.csv").read_text().splitlines()
    column = rows[0].split(",").index("fitness")
    assert [float(row.split(",")[column]) for row in rows[1:]] == [20, 30]


def test_the_data_file_of_every_choice_is_part_of_the_world(tmp_path):
    for name in ("sand", "ice"):
        (tmp_path / f"{name}.txt").write_text("1")
    declaration = 'ground = setting("sand", choices=["sand", "ice"])'
    path = write(tmp_path, declaration, 'float(open(self.ground + ".txt").read())')
    before = neurolab.load(path).experiment.world
    (tmp_path / "ice.txt").write_text("22")
    assert neurolab.load(path).experiment.world != before
    assert fitness_with(path, "ground=ice") == 22
