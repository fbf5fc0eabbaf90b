"""A file's outline is only a claim, and cannot lift the laboratory's limits."""

import json
import math

import pytest

from neurolab.core.errors import NeurolabError
from neurolab.files.world_file import templates
from neurolab.usercode.sources import Sources
from neurolab.worlds.own.world import OwnWorld


@pytest.mark.parametrize(
    ("name", "forged"),
    [
        ("steps", {"default": 10**12, "high": 10**12}),
        ("steps", {"default": -5, "low": -5}),
        ("steps", {"default": 10**12}),
        ("steps", {"type": "float"}),
        ("episodes", {"default": 0, "low": 0}),
        ("top_speed", {"default": math.nan, "type": "int"}),
        ("top_speed", {"default": math.inf, "high": math.inf, "type": "int"}),
        (None, {"truths": ["unknown"]}),
    ],
)
def test_a_forged_outline_is_refused(name, forged):
    source = templates()["Phototaxis"].read_text("utf-8")
    table = OwnWorld.of_sources(Sources("robot.py", source)).table()
    outline = json.loads(table["outline"])
    parts = {each["name"]: each for each in outline["settings"]} | {None: outline}
    parts[name].update(forged)
    with pytest.raises(NeurolabError, match="outline: is damaged"):
        OwnWorld.parse({"source": source, "file": "robot.py", "outline": json.dumps(outline)})


def test_a_summary_quotes_the_names_of_measures():
    world = OwnWorld.of_sources(Sources("robot.py", templates()["Phototaxis"].read_text("utf-8")))
    summary = world.summary({"arrived": 0.5, "time": 12.0, "turns": 3.25}, 1000)
    assert summary == (
        'scores 50.0% for "arrived", 12 for "time" and 3.25 for "turns" in 1,000 unseen episodes'
    )
