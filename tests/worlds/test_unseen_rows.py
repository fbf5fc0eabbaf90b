"""A fit's error is on rows that played no part in making it."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import neurolab
from benchmarks.noise import LEAST_SHARE, error_shares
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Dots
from neurolab.engine.replay import Replay
from neurolab.files.preset import format_preset, parse_preset
from neurolab.files.tables.fitting import with_dataset
from neurolab.worlds.curve import Dataset, Variable
from neurolab.worlds.curve.split import TEST, TRAINING, VALIDATION, fingerprints


def noise(rows, columns=2, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def table_of(rows):
    return Dataset.of_variables([*map(Variable, "abcdefghijk"[: rows.shape[1]])], rows)


def preset_of(data):
    return with_dataset(neurolab.load("curve-fit"), data, "Table")


def rows_for(data, *uses):
    return {tuple(row) for row in data.rows[np.isin(data.uses, uses)].tolist()}


@pytest.mark.parametrize(("rows", "inputs", "steps"), [(30, 3, 300), (60, 10, 0)])
def test_noise_is_reported_as_noise(tmp_path, rows, inputs, steps):
    shares = [
        error_shares(tmp_path, rows, inputs, seed, generations=150, fine_tune=steps)
        for seed in range(1, 10)
    ]
    assert np.median([each.reported for each in shares]) >= LEAST_SHARE


def test_unseen_rows_change_nothing_in_the_fit():
    data = table_of(noise(40, 3))
    rows = np.where((data.split == TEST)[:, None], 100 * noise(40, 3, seed=1), data.rows)
    other = replace(data, rows=rows).scaled_to_fit()
    first, second = (
        neurolab.evolve(preset_of(each), generations=30, fine_tune=50) for each in (data, other)
    )
    assert first.champion.genes.tobytes() == second.champion.genes.tobytes()
    assert first.figures()["train_mse"] == second.figures()["train_mse"]
    assert second.figures()["mse"] > 100 * first.figures()["mse"]
    np.testing.assert_allclose(data.centres, data.rows[data.split == TRAINING].mean(0))


def test_copies_share_a_use_and_order_does_not_matter():
    rows = noise(50)
    rows[0] = 0.0
    repeated = np.random.default_rng(0).permutation(np.vstack([rows, rows, rows[:9], -rows[:1]]))
    once, often = table_of(rows), table_of(repeated)
    assert np.bincount(once.split).tolist() == [30, 10, 10]
    for use in (TRAINING, VALIDATION, TEST):
        assert rows_for(once, use) == rows_for(often, use)
    assert not table_of(np.tile(rows[:19], (5, 1))).split.any()


def test_a_sorted_table_is_tested_along_its_length():
    data = table_of(np.c_[np.arange(1000.0), np.arange(1000.0)])
    counts, _ = np.histogram(np.flatnonzero(data.split == TEST), 4, (0, 1000))
    assert counts.min() > 30  # 50 are expected in each quarter


def test_fingerprints_are_those_that_presets_store():
    def plain(row, bits=0):
        for value in row.view(np.uint64).tolist():
            bits = (bits + 0x9E3779B97F4A7C15) % 2**64 ^ value
            bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
            bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
            bits ^= bits >> 31
        return bits >> 12

    rows = noise(5, 3)
    assert fingerprints(rows).tolist() == [plain(row) for row in rows]


def test_no_edit_of_points_moves_a_row_to_another_use():
    random, data = np.random.default_rng(3), table_of(noise(40))
    met = dict(zip(map(tuple, data.rows.tolist()), data.split, strict=True))
    for _ in range(150):
        place = list(met)[random.integers(len(met))] if random.random() < 0.5 else random.random(2)
        index = int(random.integers(len(data.rows)))
        data = data.with_row(*[(None, place), (index, place), (index, None)][random.integers(3)])
        for row, use in zip(map(tuple, data.rows.tolist()), data.split, strict=True):
            assert met.setdefault(row, use) == use
    assert data.with_row(None, (7, 7)).split[-1] == TRAINING


def test_a_kept_genome_is_never_tested_on_rows_that_it_saw(tmp_path):
    rows, fit, seen = noise(150), "curve-fit", set()
    for part in (rows[:12], rows[:50], rows[:50], rows[60:100], rows):
        np.savetxt(tmp_path / "t.csv", part)
        preset = neurolab.with_data(fit, tmp_path / "t.csv", keep_genome=True)
        data = preset.experiment.world.data
        seen |= rows_for(data, TRAINING, VALIDATION)
        assert not seen & rows_for(data, TEST)
        result = neurolab.evolve(preset, generations=2, from_genome=preset.genes is not None)
        neurolab.save(result, fit := tmp_path / f"{len(list(tmp_path.iterdir()))}.toml")
    assert result.figures()["unseen_rows"] == 8 + 8 + 12


def test_a_fit_with_no_split_has_seen_all_its_rows(tmp_path):
    np.savetxt(tmp_path / "t.csv", Dataset.x_sin_x().rows)
    kept = neurolab.with_data("curve-fit-champion", tmp_path / "t.csv", keep_genome=True)
    assert np.isnan(neurolab.evaluate(kept)["mse"])


def test_a_genome_does_not_carry_over_to_a_split_that_it_has_seen():
    data = table_of(noise(30))
    fit = neurolab.evolve(preset_of(data), generations=2).champion

    def genes_with(other):
        return fit.with_experiment(fit.experiment.changed({"world.data": other})).genes

    assert genes_with(data.with_row(0, (5, 5))) is fit.genes
    assert genes_with(replace(data, split=data.split[::-1])) is None


def test_fine_tuning_stops_when_validation_rows_stop_improving(tmp_path):
    preset, run = preset_of(table_of(noise(40, 4))), tmp_path / "r.nlrun"
    options = {"generations": 20, "fine_tune": 400}
    fit = neurolab.evolve(preset, settings={"patience": 50}, out=run, **options)
    best = int(fit.statistics["validation"].argmax()) + 1
    assert fit.champion.origin.generation == best
    assert len(fit.statistics) == max(best, 20) + 50 < 420
    assert len(neurolab.resume(run).statistics) == len(fit.statistics)
    assert neurolab.resume(run, generations=25).figures()["generations"] == 25
    assert neurolab.evolve(preset, settings={"patience": 0}, **options).fine_tune_steps == 400


def test_memorising_the_training_rows_does_not_reach_the_target():
    fit = neurolab.evolve(
        preset_of(table_of(noise(25, 10))), generations=300, settings={"target_fitness": -0.5}
    )
    assert fit.statistics["best"].max() > -0.5
    assert not fit.reached_target


def test_fits_with_no_split_keep_their_error_and_say_where_it_is():
    champion = neurolab.load("curve-fit-champion")
    figures = neurolab.evaluate(champion)
    assert (figures["mse"], figures["unseen_rows"]) == (0.029819236174216713, 0)
    assert champion.origin.test_summary.endswith("on its 20 training rows")
    settings = {"held_out": 0.2, "patience": 1}
    fit = neurolab.evolve("curve-fit", generations=5, fine_tune=40, settings=settings)
    assert fit.test.summary.endswith("on its 20 training and validation rows")
    assert fit.fine_tune_steps == 40


@pytest.mark.parametrize(("rows", "is_rough"), [(30, True), (300, False)])
def test_the_summary_says_how_sure_the_error_is(rows, is_rough):
    summary = neurolab.evolve(preset_of(table_of(noise(rows))), generations=2).test.summary
    assert "(a straight line: R² " in summary
    assert f"on {rows // 5} unseen rows" in summary
    assert ("too few to be sure" in summary) == is_rough


def test_the_interval_is_chi_squares_and_widens_for_an_outlier():
    world = preset_of(
        Dataset.unscaled("xy", noise(50)).with_rows(noise(50, seed=1))
    ).experiment.world

    def interval(errors):
        measures = world.fit_measures({"error": -errors}, {"error": -errors})
        return measures["mse_low"], measures["mse_high"]

    assert interval(np.full(10, 3.0)) == pytest.approx(30 / stats.chi2.ppf([0.975, 0.025], 10))
    low, high = interval(np.r_[30.0, np.zeros(9)])
    assert (low, high) == pytest.approx(6 / stats.chi2.ppf([0.975, 0.025], 2))
    draws = [interval(errors**2) for errors in noise(400, 10)]
    assert np.mean([low < 1 < high for low, high in draws]) > 0.93


@pytest.mark.parametrize("columns", [2, 4])
def test_the_plot_rings_the_unseen_rows(columns):
    data = table_of(noise(30, columns))
    fit = neurolab.evolve(preset_of(data), generations=2).champion
    scene = Replay.of(fit.agent(), Cancel()).scene(0)
    (rings,) = (each for each in scene.shapes if isinstance(each, Dots) and each.symbol == "ring")
    across = 0 if columns == 2 else -1
    assert set(rings.points[:, 0]) == set(data.rows[data.split == TEST, across])
    assert [name for _, _, name in scene.key] == ["training", "validation", "unseen"]


def test_a_preset_keeps_the_split():
    preset = preset_of(table_of(noise(30)).with_row(3, None))
    assert parse_preset(format_preset(preset)).experiment == preset.experiment


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"split": [0, 1]}, "world.split: has 2 numbers, but needs 3"),
        ({"split": [0, 0, 3]}, "world.split: each must be 0"),
        ({"split": [1, 1, 2]}, "world.split: leaves no row to train on"),
        ({"split": [0, 2, 0]}, "world.split: row 2 is a copy"),
        ({"former_rows": [[0.5, 1]]}, "world.former_rows: each must be"),
    ],
)
def test_a_bad_split_is_named(changes, message):
    world = {"rows": [[1, 2], [1, 2], [3, 4]], **changes}
    with pytest.raises(NeurolabError, match=message):
        neurolab.load("curve-fit").experiment.changed(
            {f"world.{key}": value for key, value in world.items()}
        )
