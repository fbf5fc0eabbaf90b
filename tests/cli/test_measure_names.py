"""A world's measures never replace neurolab's own keys, or repeat its columns."""

import csv
import json

import pytest

import neurolab
from neurolab.cli import main
from neurolab.core.cancel import Cancel
from neurolab.core.measures import measure_keys
from neurolab.lab.lessons.readings import take_readings

NAMES = [
    *("steps", "seconds", "evaluations", "stopped_by", "coverage", "total_quality"),  # of evolve
    *("values", "varied", "written", "synapses", "neurons", "before"),  # of probe and simplify
    *("seed", "status", "success", "error", "gravity", "world.gravity"),  # of tables
    *("rank", "row", "world_steps", "harmless"),
]
# Each measure has a number of its own, by which it can be found under any name.
MEASURES = {name: 7001.0 + index for index, name in enumerate(NAMES)}
WORLD = f"""from neurolab import World, setting

class Namesake(World):
    sensors, actuators, steps, episodes = ("x",), ("move",), 5, 2
    gravity: float = setting(1.0, "", 0, 10)
    variant: int = setting(0, "", 0, 10)

    def start(self):
        self.x = self.random.uniform(-1, 1)

    def sense(self):
        return self.x

    def step(self, move):
        self.x += self.gravity * (move - 0.5)

    def score(self):
        return {{"fitness": -abs(self.x), {str(MEASURES)[1:-1]}}}
"""


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command in a folder that holds the world, and return the JSON that it prints."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "w.py").write_text(WORLD)

    def run(words):
        with pytest.raises(SystemExit) as ending:
            main([*words.split(), "--json"])
        assert not ending.value.code
        return json.loads(capsys.readouterr().out)

    return run


def renamed(figures):
    """Return the measures that have another key. Each must be there exactly once."""
    keys = {
        name: [
            key for key, value in figures.items() if value in (number, [number] * 2, str(number))
        ]
        for name, number in MEASURES.items()
    }
    assert {len(found) for found in keys.values()} == {1}
    return {name: found[0] for name, found in keys.items() if found != [name]}


def first_row(path):
    with open(path, encoding="utf-8-sig") as file:
        header, row, *_ = csv.reader(file)
    assert len(set(header)) == len(header) == len(row)
    return dict(zip(header, row, strict=True))


def test_a_measure_that_is_free_keeps_its_name_even_if_another_would_like_it():
    keys = measure_keys(["steps", "world_steps", "speed"], {"steps"})
    assert keys == ["world_world_steps", "world_steps", "speed"]


def test_commands_keep_both_their_keys_and_the_measures(command):
    evolved = command("evolve w.py --generations 2 --champion c.toml")
    assert set(renamed(evolved)) == {"steps", "seconds", "evaluations", "stopped_by"}
    assert (evolved["stopped_by"], evolved["world_seconds"]) == ("generations", MEASURES["seconds"])
    assert renamed(command("evaluate c.toml")) == {}
    assert neurolab.replay("c.toml").results.items() >= MEASURES.items()

    probed = command("probe c.toml --vary gravity=1:2:2 --out p.csv")
    assert set(renamed(probed)) == {"values", "varied", "written"}
    assert (probed["values"], probed["written"]) == ([1, 2], "p.csv")
    assert set(renamed(first_row("p.csv"))) == {"world.gravity"}

    small = command("simplify c.toml --out small.toml")
    assert renamed(small) == renamed(small["before"])
    assert set(renamed(small)) == {"synapses", "neurons", "before", "written"}

    readings = take_readings(neurolab.load("c.toml").agent(), None, (), Cancel())
    assert (set(renamed(readings)), readings["steps"]) == ({"steps"}, 5)


def test_a_maps_figures_and_tables_keep_both(command):
    search = "--set optimizer.kind=map-elites --set across=row --set up=rank"
    evolved = command(f"evolve w.py --generations 2 {search} --out r.nlrun")
    assert {"coverage", "total_quality"} < set(renamed(evolved))
    assert 0 < evolved["coverage"] <= 1
    for what, name in (("map", "row"), ("explored", "rank")):
        command(f"export r.nlrun {what}.csv --what {what}")
        assert float(first_row(f"{what}.csv")[f"world_{name}"]) == MEASURES[name]


def test_a_studys_table_keeps_its_columns_the_measures_and_the_varied_settings(command, tmp_path):
    command("check w.py")
    head = 'format = 1\npreset = "w.py"\nseeds = 1\n'
    (tmp_path / "a.toml").write_text(
        head + 'set = { optimizer.kind = "map-elites", across = "row", up = "rank" }\n'
        "vary = { gravity = [2.0], generations = [3] }"
    )
    command("study a.toml --out a")
    row = first_row("a/results.csv")
    assert set(renamed(row)) == {
        "seed",
        "status",
        "success",
        "error",
        "stopped_by",
        "coverage",
        "world.gravity",
    }
    assert (row["world.gravity"], row["run.generations"], row["generations"]) == ("2.0", "3", "3")
    assert (row["seed"], row["status"], row["error"]) == ("1", "done", "")
    assert 0 < float(row["coverage"]) <= 1

    (tmp_path / "b.toml").write_text(
        head + 'set.generations = 1\nvary.variant = [7]\nvariant = [{ name = "mine" }]'
    )
    (cell,) = command("study b.toml --out b")["cells"]
    assert cell["settings"] == {"variant": "mine", "world.variant": 7}
    assert first_row("b/results.csv").items() >= {"variant": "mine", "world.variant": "7"}.items()


def test_a_study_of_a_table_has_one_column_called_error(command, tmp_path):
    (tmp_path / "s.toml").write_text(
        'format = 1\npreset = "curve-fit"\nseeds = 1\nvary.run.generations = [2]'
    )
    command("study s.toml --out out")
    row = first_row("out/results.csv")
    assert (row["error"], float(row["world_error"]) > 0) == ("", True)
