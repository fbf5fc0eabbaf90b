"""The manual's example of relational categorisation is current, and its claims hold."""

import neurolab
from neurolab.studies.design import load_study
from tests.manuals import DOCS

EXAMPLES = DOCS / "examples"


def test_the_presets_carry_the_world_as_it_is_written():
    source = (EXAMPLES / "relational.py").read_text("utf-8")
    assert len(source.splitlines()) < 90
    preset, champion = (
        neurolab.load(EXAMPLES / f"relational{ending}.toml") for ending in ("", "-champion")
    )
    assert preset.experiment.world.source == source
    assert champion.experiment.changed({"run.seed": 1}) == preset.experiment
    assert len(load_study(EXAMPLES / "relational-study.toml").cells) == 2


def test_the_champion_compares_unseen_sizes_and_a_lesion_takes_its_memory():
    champion = neurolab.load(EXAMPLES / "relational-champion.toml")
    neurolab.trust(champion)
    found = neurolab.trials(champion)
    assert found.note.endswith("over 870 test trials")
    assert round(found.scores["correct"].mean(), 2) == 0.98
    lesion = {"lesion_neurons": "n3, n4", "lesion_time": 74}
    assert round(neurolab.evaluate(champion, settings=lesion)["correct"], 2) == 0.51
    in_pause = lesion | {"lesion_duration": 19}
    assert round(neurolab.evaluate(champion, settings=in_pause)["correct"], 2) == 0.71
    intact, lesioned = (
        neurolab.information(champion, "first", neurons="n5", settings=each).bits["n5"][120]
        for each in (None, lesion)
    )
    assert (round(intact, 1), round(lesioned, 1)) == (2.1, 0)
