"""A study's champions, and analyses over all of them."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import neurolab
from neurolab.cli.running import run
from neurolab.core.errors import NeurolabError, NeurolabWarning
from neurolab.core.genes import genome_sha256
from tests.analysis.test_information import copying_brain

SMALL = {"population_size": 12, "generations": 3, "episodes": 4, "steps": 30, "neurons": 3}
RUNS = [(gravity, seed) for gravity in (2.0, 3.0) for seed in (1, 2)]
SAMPLES = Path(__file__).parents[1] / "samples" / "f2820c5"


def quiet(text):
    pass


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("ensemble") / "results"
    design = {
        "preset": neurolab.load("lander"),
        "seeds": np.int64(2),
        "set": SMALL,
        "vary": {"gravity": np.arange(2.0, 4.0)},
    }
    neurolab.study(design, path, workers=1, warn=quiet)
    return path


def test_each_champion_is_the_one_that_its_run_evolves(folder):
    champions = neurolab.ensemble(folder)
    assert [(each.settings["gravity"], each.seed) for each in champions] == RUNS
    alone = [neurolab.evolve("lander", seed=s, settings=SMALL | {"gravity": g}) for g, s in RUNS]
    for member, result in zip(champions, alone, strict=True):
        assert np.array_equal(member.champion.genes, result.champion.genes)
        assert member.champion.experiment == result.champion.experiment
    assert champions.table()["fitness"].tolist() == [each.test.fitness for each in alone]
    best = max(alone[2:], key=lambda result: np.nanmax(result.statistics["validation"]))
    assert np.array_equal(champions.where({"gravity": 3}).best().genes, best.champion.genes)
    with pytest.raises(NeurolabError, match="different rules"):
        champions.best()


def test_named_analyses_agree_with_their_functions(folder):
    one = neurolab.ensemble(folder).where({"gravity": 3, "seed": 2})
    brain = one[0].champion
    probed = one.table(neurolab.probe, "gravity=1:2:2", episodes=8)
    assert probed.columns.tolist()[:4] == ["gravity", "seed", "world.gravity", "fitness"]
    expected = neurolab.probe(brain, "gravity=1:2:2", episodes=8).scores["fitness"]
    assert probed["fitness"].tolist() == expected.tolist()
    neuron = next(row for row in one.rows("lesions", episodes=8) if row["kind"] == "neuron")
    intact, without = (
        neurolab.evaluate(brain, episodes=8, settings=settings)["fitness"]
        for settings in (None, {"lesion_neurons": neuron["without"]})
    )
    assert neuron["fitness_lost"] == pytest.approx(intact - without)
    checks = neurolab.robustness(brain, episodes=8).checks
    assert [row["holds"] for row in one.rows("robustness", episodes=8)] == [c.holds for c in checks]


def test_attractors_and_simplify_agree_with_their_functions(folder):
    one = neurolab.ensemble(folder).where({"gravity": 2, "seed": 1})
    (row,), found = one.rows("attractors"), neurolab.analyze(one[0].champion)
    kinds = [each["kind"] for each in found["equilibria"]]
    assert (row["equilibria"], row["stable_equilibria"]) == (len(kinds), kinds.count("stable"))
    assert row["equilibria"] % 2 == 1  # as in any CTRNN that is not at a bifurcation
    (row,), small = one.rows("simplify"), neurolab.simplify(one[0].champion).preset
    for name, brain in (("synapses", small), ("synapses_before", one[0].champion)):
        parts = neurolab.genome_parts(brain)
        assert row[name] == sum(map(np.count_nonzero, (parts["weights"], parts["sensor_weights"])))


def test_the_command_measures_information_about_the_variable_that_is_named(tmp_path, capsys):
    only_b = {"wiring": ["b -> n2"], "constraints": ["b -> n2 = 3", "bias of n2 = 0"]}
    design = {"preset": copying_brain(), "seeds": 1, "set": only_b | {"generations": 1}}
    neurolab.study(design, tmp_path, workers=1, warn=quiet)
    for variable, bits in (("a", 0), ("b", 1)):
        with pytest.raises(SystemExit):
            run(["ensemble", str(tmp_path), "information", "--variable", variable, "--json"])
        rows = json.loads(capsys.readouterr().out)["rows"]
        assert max(row["bits"] for row in rows if row["source"] == "n2") == pytest.approx(bits)


@pytest.mark.parametrize(
    ("result", "rows"),
    [
        (np.float32(0.5), [{"value": 0.5}]),
        ({"seed": 7, "word": "a"}, [{"result_seed": 7, "word": "a"}]),
        (np.array([4, 5]), [{"index": 0, "value": 4}, {"index": 1, "value": 5}]),
        (
            pd.DataFrame({"t": [1, 2], "v": [3, 4]}).set_index("t"),
            [{"t": 1, "v": 3}, {"t": 2, "v": 4}],
        ),
    ],
)
def test_a_users_function_gives_rows(folder, result, rows):
    expected = [{"gravity": g, "seed": s} | row for g, s in RUNS for row in rows]
    assert neurolab.ensemble(folder).rows(lambda brain: result) == expected


def test_mistakes_are_named(folder, tmp_path):
    champions = neurolab.ensemble(folder)
    for attempt, message in (
        (lambda: champions.rows("lesion"), "Did you mean lesions"),
        (lambda: champions.rows("robustness", episods=3), "unexpected keyword argument 'episods'"),
        (lambda: champions.rows(lambda brain: {"genes": brain.genes}), r"2\.0, seed 1: .* ndarray"),
        (lambda: champions.where({"gravty": 2}), "Did you mean gravity"),
        (lambda: neurolab.ensemble(tmp_path), "holds no study"),
        (lambda: neurolab.study({"preset": "lander", "seed": 3}, tmp_path), "Did you mean seeds"),
    ):
        with pytest.raises(NeurolabError, match=message):
            attempt()


def test_the_command_writes_the_table(folder, tmp_path, capsys):
    out = tmp_path / "wind.csv"
    with pytest.raises(SystemExit) as ended:
        run(["ensemble", str(folder), "--set", "wind=1", "--episodes", "8", "--out", str(out)])
    assert not ended.value.code
    assert capsys.readouterr().out.split()[:3] == ["gravity", "seed", "fitness"]
    written = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    expected = neurolab.ensemble(folder).rows(episodes=8, settings={"wind": 1})
    assert [float(row["fitness"]) for row in written] == [row["fitness"] for row in expected]


def test_the_command_says_which_analyses_take_an_option(folder):
    with pytest.raises(SystemExit, match=r"--set is for evaluate, lesions, .* not for simplify"):
        run(["ensemble", str(folder), "simplify", "--set", "wind=1"])
    with pytest.raises(SystemExit, match=r"--vary is for probe, and not for evaluate"):
        run(["ensemble", str(folder), "--vary", "wind=0:1:2"])


def test_a_damaged_champion_is_evolved_again(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    record = json.loads((path := copy / "runs" / "cell-1-seed-1.json").read_text())
    record["result"]["champion"]["genes"] = record["result"]["champion"]["genes"][:-8]
    path.write_text(json.dumps(record))
    with pytest.warns(NeurolabWarning, match="no stored champion"):
        again = neurolab.ensemble(copy)[0].champion
    assert np.array_equal(again.genes, neurolab.ensemble(folder)[0].champion.genes)


def test_a_released_study_gives_the_champions_that_it_recorded(tmp_path):
    copy = shutil.copytree(SAMPLES / "study-variants", tmp_path / "old")
    with pytest.warns(NeurolabWarning):
        champions = neurolab.ensemble(copy)
    recorded = csv.DictReader((copy / "results.csv").read_text("utf-8-sig").splitlines())
    hashes = [row["genome_sha256"] for row in recorded]
    assert [genome_sha256(each.champion.genes) for each in champions] == hashes


def test_a_study_compares_stages_with_none_and_counts_the_runs_that_are_stuck(tmp_path):
    stuck = {"name": "Moon", "set": {"gravity": 1.6}, "until": {"fitness": 1e6}}
    design = {
        "preset": "lander",
        "seeds": 1,
        "set": SMALL | {"stages": [stuck]},
        "variant": [{"name": "staged"}, {"name": "at once", "set": {"stages": []}}],
    }
    assert "1 of the 2 runs ended before" in neurolab.study(design, tmp_path, warn=quiet)["caveat"]
    assert pd.read_csv(tmp_path / "results.csv")["last_stage"].fillna("").tolist() == ["Moon", ""]
    with pytest.warns(NeurolabWarning, match="before the final stage"):
        champions = neurolab.ensemble(tmp_path)
    assert champions.best() is champions[1].champion
