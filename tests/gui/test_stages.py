"""Stages in the window, and opening a study's champion."""

import numpy as np

import neurolab
from neurolab.studies.design import load_study

SMALL = {"population_size": 12, "generations": 6, "episodes": 4, "steps": 30}


def test_stages_are_edited_run_marked_and_saved(user):
    lander = neurolab.load("lander")
    user.open_preset(lander.with_experiment(lander.experiment.changed(SMALL)))

    def add_stage(dialog):
        dialog.add.click()
        (stage,) = dialog.rows
        stage.name.setText("Moon")
        user.qtbot.keyClicks(stage.settings, "gravity=1.6")
        stage.until["generations"].clear()
        dialog.apply.click()
        problems.append(dialog.problem.text())
        user.qtbot.keyClicks(stage.until["generations"], "3")
        dialog.apply.click()

    problems = []
    user.will_answer(add_stage)
    user.press("Stages")
    assert "can never end" in problems[0]
    user.until(lambda: "“Moon”, with gravity=1.6 until 3" in user.text("Experiment"))
    user.undo()
    user.until(lambda: "Moon" not in user.text("Experiment"))
    user.redo()
    user.evolve()
    user.until(lambda: "Final stage" in user.text("Experiment"))
    plot = user.panel("Fitness").plot
    user.until(lambda: [event.text for event in plot.chart.events] == ["Moon", "Final stage"])
    user.show_generation(2)
    saved = user.saved_preset()
    assert saved.experiment.world == lander.experiment.changed(SMALL).world
    assert saved.origin.test_fitness is None  # the score on show is the stage's
    assert np.array_equal(neurolab.evolve(saved).champion.genes, user.champion_genes())


def test_a_runs_champion_opens_from_the_studys_results(user, tmp_path):
    folder = tmp_path / "two"
    neurolab.study({"preset": "lander", "seeds": 2, "set": SMALL}, folder, workers=1)
    user.open_bundled("xor")
    user.window.study.show(load_study(folder / "study.toml"), folder)
    results = user.panel("Study results")
    user.until(lambda: results.champions.model().rowCount() == 2)
    results.tables.setCurrentIndex(2)
    results.champions.selectRow(1)
    user.click(results.open_champion)
    user.until(lambda: "seed 2 champion" in user.title)
    user.settle()
    assert np.array_equal(user.genes(), neurolab.ensemble(folder)[1].champion.genes)
