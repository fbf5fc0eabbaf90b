"""What an exported page holds, and what it leaves out."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest

import neurolab
from neurolab.cli import main
from neurolab.core.cancel import Cancel
from neurolab.core.shapes import Line, Scene
from neurolab.core.trajectory import Trajectory
from neurolab.engine.replay import Replay
from neurolab.figures.web.numbers import numbers_as_text
from neurolab.figures.web.page import Page
from neurolab.figures.web.player import Clip, Player
from neurolab.figures.web.reel import reel_of, steps_to_record
from tests.web.pages import data_in, numbers_in

SECRET = "Zqxprivate"
TINY = {"population_size": 8}
WORLD = f'''\
from neurolab import World


class Heater(World):
    """{SECRET} in the docstring."""

    sensors, actuators, steps, compiled = ("too_warm",), ("heater",), 3, False

    def start(self):
        self.degrees = 15.0

    def sense(self):
        return self.degrees - 20

    def step(self, heater):
        self.degrees += heater

    def score(self):
        return -abs(self.degrees - 20)

    def draw(self):
        return self.{SECRET}
'''


def everything_in(path):
    return path.read_text("utf-8") + json.dumps(data_in(path))


def test_code_and_paths_stay_off_a_page_unless_asked_for(tmp_path):
    (folder := tmp_path / SECRET).mkdir()
    (folder / "heater.py").write_text(WORLD)
    settings = TINY | {"brain.neurons": 1}
    result = neurolab.evolve(folder / "heater.py", generations=1, settings=settings)
    neurolab.export(result, page := tmp_path / "page.html")
    assert SECRET not in everything_in(page)  # not even in the message about its mistake in `draw`
    with pytest.raises(neurolab.NeurolabError, match="already exists"):
        neurolab.export(result, page, include_code=True)
    neurolab.export(result, page, include_code=True, force=True)
    assert f"return self.{SECRET}" in everything_in(page)
    assert str(tmp_path) not in everything_in(page)


@pytest.mark.parametrize("columns", ["x,y", "x,z,y", "x,z,sort"])
def test_a_tables_rows_stay_off_a_page_unless_asked_for(tmp_path, columns):
    names, lines = columns.split(","), [columns]
    for row in range(40):
        cells = {"x": row * 7 % 40 + 0.5, "z": row * 3 % 17 + 0.5, "y": row * 5 % 13 + 0.5}
        lines.append(",".join(str(cells.get(name, "ab"[row % 2])) for name in names))
    (table := tmp_path / "sizes.csv").write_text("\n".join(lines))
    fit = neurolab.with_data("curve-fit", table)
    result = neurolab.evolve(fit, generations=1, fine_tune=0, settings=TINY)
    page = Page("", [Player([Clip(Replay.of(result.champion.agent(), Cancel()))])])
    for includes_rows in (False, True):
        replace(page, includes_rows=includes_rows).write(path := tmp_path / "page.html")
        _, episode = data_in(path)
        kinds = {style["kind"] for style in episode["reel"]["styles"]}
        assert bool(kinds - {"line", "raster", "label"}) == includes_rows
        assert any("heights" in trace for trace in episode["traces"]) == includes_rows
        assert ("rows are left out" in episode["note"]) != includes_rows


@pytest.mark.parametrize(
    ("options", "message"),
    [({"include_rows": True}, "only to a fit"), ({"include_code": True}, "only to a world")],
)
def test_there_must_be_something_to_include(tmp_path, options, message):
    with pytest.raises(neurolab.NeurolabError, match=message):
        neurolab.export("lander-champion", tmp_path / "page.html", **options)


def test_a_large_brain_is_cut_short_and_the_page_says_so(tmp_path):
    settings = TINY | {"brain.neurons": 50, "world.steps": 3}
    neurolab.export(
        neurolab.evolve("lander", generations=1, settings=settings), tmp_path / "p.html"
    )
    outline, champion, *lesions = data_in(tmp_path / "p.html")
    assert len(outline["lesions"]) == len(lesions) == 48 + 7
    assert len(champion["weights"]["rows"]) == 48
    assert "first 48 of its 50 neurons" in champion["note"]


def test_a_long_episode_is_thinned_and_its_trail_is_stored_once():
    path = np.c_[np.arange(20_001), np.sin(np.arange(20_001))]

    def scene_at(step):
        return Scene((0, -1, 20_000, 1), [Line(path[: step + 1], "accent")])

    steps = steps_to_record(scene_at, len(path), 50)
    assert (steps[0], steps[-1]) == (0, 20_000) and 800 < len(steps) <= 900
    reel = reel_of(map(scene_at, [*steps[::20], 20_000]), Cancel())
    assert len(numbers_in(reel["points"])) == path.size


def test_a_trail_that_loses_its_oldest_points_is_stored_once():
    path = np.c_[np.arange(100), np.arange(100) % 7]
    scenes = (Scene((0, 0, 2048, 8), [Line(path[at : at + 10], "accent")]) for at in range(91))
    reel = reel_of(scenes, Cancel())
    assert np.array_equal(np.reshape(numbers_in(reel["points"]), (-1, 2)).cumsum(axis=0), path)
    _, starts, corners, _ = (np.cumsum(numbers_in(column)).tolist() for column in reel["shapes"])
    assert (starts, corners) == (list(range(91)), [10] * 91)


def test_numbers_are_written_as_the_digits_of_an_encoded_polyline():
    assert numbers_as_text([3850000, -12020000]) == "_p~iF~ps|U"  # the format's usual example
    numbers = [0, -1, 15, 16, -16, -17, 511, 512, 4 * 10**7, -(4 * 10**7)]
    assert numbers_in(numbers_as_text(numbers)) == numbers
    assert numbers_as_text([]) == ""


def test_the_race_command_writes_a_page(tmp_path):
    words = ["race", "creature-champion", "creature-worm-champion", str(tmp_path / "none.toml")]
    with pytest.raises(SystemExit) as ending:
        main([*words, "--set", "world.steps=30", "--page", str(path := tmp_path / "race.html")])
    assert not ending.value.code
    text, (_, lanes) = everything_in(path), data_in(path)
    assert "1 entry could not run" in text and str(tmp_path) not in text
    assert lanes["outcome"][0].endswith(" wins") and lanes["steps"][-1] == 30


def test_what_a_notebook_shows_can_still_be_pickled():
    result = neurolab.evolve("lander", generations=2, settings=TINY)
    flight = neurolab.replay(result)
    assert pickle.loads(pickle.dumps(result)).test.fitness == result.test.fitness
    assert type(copy := pickle.loads(pickle.dumps(flight))) is Trajectory
    assert np.array_equal(copy.states, flight.states)
