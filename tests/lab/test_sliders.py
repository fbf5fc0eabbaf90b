"""The three sliders that a preset chooses."""

import random

import pytest

from neurolab.core.errors import NeurolabError
from neurolab.core.settings import Description
from neurolab.files.bundled import bundled_presets, table_of
from neurolab.files.library import load
from neurolab.files.preset import format_preset, parse_preset
from neurolab.lab.sliders import _stops_around, sliders_for

LANDER = 'format = 1\nsliders = %s\n[world]\nkind = "lander"\n[brain]\nkind = "ctrnn"\n'
LANDER += '[optimizer]\nkind = "elite"\n'


def keys_of(preset):
    return [each.key for each in sliders_for(preset, preset.experiment)]


def test_every_bundled_preset_has_three_sliders_whose_stops_are_all_valid():
    for name, path in bundled_presets().items():
        if name.endswith("-champion") or name.startswith("circuit"):
            continue
        preset = load(path)
        sliders = sliders_for(preset, preset.experiment)
        assert len(sliders) == 3
        assert table_of(path).get("sliders", keys_of(preset)) == keys_of(preset)
        for slider in sliders:
            assert len(slider.stops) >= 8, (name, slider.key)
            for stop in (slider.stops[0], slider.stops[-1]):
                preset.experiment.changed({slider.key: stop})


def test_a_preset_chooses_its_sliders_and_keeps_them_when_saved():
    preset = parse_preset(LANDER % '["Wind", "world.thrust", "no_such_setting"]')
    assert keys_of(preset) == ["world.wind", "world.thrust", "optimizer.population_size"]
    assert parse_preset(format_preset(preset)).sliders == ("world.wind", "world.thrust")
    with pytest.raises(NeurolabError, match="sliders: must list up to 3"):
        parse_preset(LANDER % '"wind"')


def test_a_champion_has_the_sliders_of_its_world_and_another_search_brings_its_own():
    champion = load("lander-champion")
    assert keys_of(champion) == keys_of(load("lander"))
    climbing = champion.with_experiment(champion.experiment.changed({"optimizer": "climber"}))
    assert keys_of(climbing)[:2] == ["world.gravity", "optimizer.variations"]


def test_stops_are_few_and_within_any_bounds():
    rng = random.Random(1)
    for _ in range(500):
        kind = rng.choice([int, float])
        numbers = [rng.choice([-1, 0, 1, 1]) * 10 ** rng.uniform(-6, 9) for _ in range(3)]
        low, centre, high = sorted(map(kind, numbers))
        bounds = rng.choice([low, None]), rng.choice([high, None])
        stops = _stops_around(centre, Description("x", kind, 0, "", "", *bounds, (), False))
        assert len(stops) <= 151
        assert all(type(stop) is kind for stop in stops)
        assert bounds[0] is None or all(stop >= low for stop in stops)
        assert bounds[1] is None or all(stop <= high for stop in stops)
