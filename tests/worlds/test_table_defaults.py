"""A user's table gets its own defaults, and is judged beside a straight line."""

import numpy as np
import pytest

import neurolab
from neurolab.files.preset import format_preset
from neurolab.files.tables.fitting import with_dataset
from neurolab.studies.trial import run_trial
from neurolab.worlds.curve import Dataset, Variable
from neurolab.worlds.curve.split import TEST


@pytest.fixture(scope="module")
def preset():
    random = np.random.default_rng(0)
    x = random.uniform(-2, 2, (300, 2))
    y = 1000 + 50 * (x[:, 0] ** 2 + x[:, 1] + random.normal(0, 0.1, 300))
    return with_dataset(
        neurolab.load("curve-fit"),
        Dataset.of_variables([*map(Variable, "aby")], np.c_[x, y]),
        "Bowl",
    )


@pytest.fixture(scope="module")
def fit(preset):
    return neurolab.evolve(preset)


def test_r2_and_the_line_are_those_of_numpy(preset, fit):
    data, figures = preset.experiment.world.data, fit.figures()
    seen, unseen = data.rows[data.uses != TEST], data.rows[data.uses == TEST]
    slopes = np.linalg.lstsq(np.c_[seen[:, :2], np.ones(len(seen))], seen[:, 2])[0]
    guesses = {
        "": neurolab.predict(fit, unseen[:, :2]),
        "line_": unseen[:, :2] @ slopes[:2] + slopes[2],
    }
    for prefix, guess in guesses.items():
        error = np.mean((guess - unseen[:, 2]) ** 2)
        assert figures[f"{prefix}rmse"] == pytest.approx(error**0.5, rel=1e-4)
        assert figures[f"{prefix}r2"] == pytest.approx(1 - error / unseen[:, 2].var(), rel=1e-4)
    assert figures["r2"] > 0.95 > 0.7 > figures["line_r2"]


def test_a_study_and_a_resumed_run_fine_tune_as_evolve_does(preset, fit, tmp_path):
    assert run_trial(format_preset(preset))["genome_sha256"] == fit.figures()["genome_sha256"]

    def interrupt(generation, total, best):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        neurolab.evolve(preset, out=tmp_path / "bowl.nlrun", progress=interrupt)
    for _ in range(2):
        assert (
            neurolab.resume(tmp_path / "bowl.nlrun").statistics.tobytes()
            == fit.statistics.tobytes()
        )


def test_fine_tuning_can_be_declined(preset):
    assert neurolab.evolve(preset, fine_tune=0).fine_tune_steps == 0


def test_a_users_own_settings_stay(preset):
    mine = neurolab.load("curve-fit")
    mine = mine.with_experiment(mine.experiment.changed({"layers": "3 tanh", "generations": 7}))
    experiment = with_dataset(mine, preset.experiment.world.data, "Bowl").experiment
    assert (experiment.brain.layers, experiment.run.generations) == ("3 tanh", 7)
    assert experiment.fine_tune.automatic
