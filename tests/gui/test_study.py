import csv
import shutil
from pathlib import Path

from neurolab.core.genes import genome_sha256
from tests.studies.test_failures import failing_study


def test_a_study_fills_in_and_a_point_opens_its_run(user, tmp_path):
    user.set("run.generations", 8)
    user.find_command("Study")
    question, results = user.panel("Study"), user.panel("Study results")
    assert (question.values[0].text(), question.seeds.value()) == ("elite, climber", 7)
    assert not question.caution.isVisible()  # so few runs can still give a verdict
    user.choose(question.keys[0], "optimizer.mutation_size")
    assert question.values[0].text() == "0.3, 0.6, 1.2"
    user.choose(question.keys[1], "brain.kind")
    question.values[1].setText("ctrnn, layred")
    question.seeds.setValue(3)
    user.click(question.start)
    assert "Did you mean layered" in user.read_error()

    question.values[1].setText("ctrnn, layered")
    user.until(lambda: "needs at least 7, and this study has 3" in question.caution.text())
    assert question.caution.isVisible()
    user.click(question.start)
    user.until(lambda: results.scores.chart.axes and len(results.scores.chart.handles) == 18)
    assert (results.pairs.model().rowCount(), results.map.isVisible()) == (15, True)
    assert results.pairs.text(0, 0) == "too few seeds to tell"
    assert results.scores.chart.axes[0] == "Mutation size, Kind of brain"
    assert results.map.chart.axes == ("Mutation size", "Kind of brain")
    widest = results.pairs.fontMetrics().horizontalAdvance(results.pairs.text(0, 1))
    assert results.pairs.columnWidth(1) >= widest
    assert results.pairs.columnWidth(0) < results.pairs.viewport().width()
    user.choose(question.measure, "generations")
    user.until(lambda: "generations" in results.scores.caption)
    user.until(lambda: len(results.scores.chart.handles) == 18)
    user.choose(question.measure, "fitness")
    user.until(lambda: "fitness" in results.scores.caption)
    user.click_at(results.scores, results.scores.chart.handles[4])
    user.until_finished()
    assert not user.is_checked("Full Speed")
    assert (
        genome_sha256(user.champion_genes())
        == user.window.study.folder.trials[1, 2]["genome_sha256"]
    )
    assert question.values[1].text() == "ctrnn, layered"

    for button, name in zip(results.exports, ("runs.csv", "figure.pdf"), strict=True):
        user.will_answer(tmp_path / name)
        user.click(button)
    assert len((tmp_path / "runs.csv").read_text("utf-8").splitlines()) == 19
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")


def test_an_older_folder_opens_whole_but_not_under_edited_settings(user, tmp_path):
    folder = shutil.copytree(
        Path(__file__).parents[1] / "samples" / "37768b5" / "study", tmp_path / "study"
    )
    user.find_command("Study")
    question, results = user.panel("Study"), user.panel("Study results")
    user.will_answer(folder / "study.toml")
    user.click(question.open)
    user.until(lambda: results.scores.chart.axes and len(results.scores.chart.handles) == 5)
    user.will_answer(tmp_path / "runs.csv")
    user.click(results.exports[0])
    assert (tmp_path / "runs.csv").read_text("utf-8").count("not run") == 3

    base = folder / "base.toml"
    base.write_text(base.read_text("utf-8").replace("gravity = 10.0", "gravity = 5.0"), "utf-8")
    user.will_answer(folder / "study.toml")
    user.click(question.open)
    assert "made with other settings" in user.read_error()
    assert not user.window.study.folder.trials


def test_curves_are_shown_for_one_fitness_function_at_a_time(user):
    user.set("run.generations", 2)
    user.find_command("Study")
    question, results = user.panel("Study"), user.panel("Study results")
    user.choose(question.keys[0], "fitness.fuel")
    user.choose(question.measure, "landed")
    question.seeds.setValue(1)
    user.click(question.start)
    user.until(results.weights.isVisible)
    user.choose(results.weights, "fuel weight 4")
    user.until(lambda: [label for _, _, label in results.curves.chart.key] == ["4"])


def test_an_example_can_be_stopped(user):
    question = user.panel("Study")
    user.choose(question.examples, "mutation-size")
    user.click(question.start)
    user.until(lambda: question.progress.value() >= 1)
    user.click(question.start)
    assert (question.start.text(), question.progress.maximum()) == ("Start", 100)


def test_named_variants_are_compared_by_any_measure(user):
    user.set("run.generations", 2)
    user.find_command("Study")
    question, results = user.panel("Study"), user.panel("Study results")
    user.click(question.variants.add)
    question.variants.rows[1].settings.setText("sensors_off=x, vx, fitness.fuel=9")
    question.seeds.setValue(2)
    user.click(question.start)
    assert "fitness cannot be compared" in user.read_error()

    user.choose(question.measure, "speed")
    assert question.is_lower_better.isChecked()
    user.click(question.start)
    user.until(lambda: results.scores.chart.axes and len(results.scores.chart.handles) == 4)
    assert results.pairs.text(0, 1) == "default against mine"
    assert user.window.study.folder.study.cells[1].experiment.conditions.sensors_off == "x, vx"


def test_a_stored_study_that_dropped_a_setting_says_so(user, tmp_path):
    samples = Path(__file__).parents[1] / "samples" / "f2820c5"
    folder = shutil.copytree(samples / "study-dropped-variant", tmp_path / "study")
    user.find_command("Study")
    question, results = user.panel("Study"), user.panel("Study results")
    user.will_answer(folder / "study.toml")
    user.click(question.open)
    user.until(lambda: results.caution.isVisible() and len(results.scores.chart.handles) == 4)
    assert "ran without optimizer.population_size = 10" in results.caution.text()


def test_set_still_holds_when_the_form_of_an_opened_study_is_edited(user, tmp_path):
    (tmp_path / "s.toml").write_text(
        'format = 1\npreset = "lander"\nseeds = 1\n'
        "set = { generations = 1, population_size = 10 }\n"
        'vary.optimizer.kind = ["elite", "neat"]'
    )
    user.find_command("Study")
    question, results = user.panel("Study"), user.panel("Study results")
    user.will_answer(tmp_path / "s.toml")
    user.click(question.open)
    question.values[0].setText("neat, cma, elite")
    user.click(question.start)
    user.until(lambda: results.scores.chart.axes and len(results.scores.chart.handles) == 3)
    user.will_answer(tmp_path / "runs.csv")
    user.click(results.exports[0])
    with (tmp_path / "runs.csv").open(encoding="utf-8-sig") as file:
        assert len({row["episodes"] for row in csv.DictReader(file)}) == 1


def test_a_population_that_was_typed_in_holds_for_every_kind_of_search(user, tmp_path):
    user.set("run.generations", 1)
    user.set("optimizer.population_size", 10)
    user.set("optimizer.mutation_size", 0.2)  # CMA-ES has none, so this stays the GA's own
    user.find_command("Study")
    question, results = user.panel("Study"), user.panel("Study results")
    question.values[0].setText("elite, cma, neat")
    question.seeds.setValue(1)
    user.click(question.start)
    user.until(lambda: results.scores.chart.axes and len(results.scores.chart.handles) == 3)
    user.will_answer(tmp_path / "runs.csv")
    user.click(results.exports[0])
    with (tmp_path / "runs.csv").open(encoding="utf-8-sig") as file:
        assert [row["episodes"] for row in csv.DictReader(file)] == ["160"] * 3


def test_runs_that_all_fail_give_their_cause_and_no_verdict(user, tmp_path):
    user.find_command("Study")
    question, results = user.panel("Study"), user.panel("Study results")
    user.will_answer(failing_study(tmp_path, [5, 6]))
    user.click(question.open)
    user.click(question.start)
    user.until(lambda: "Every run of the study failed" in results.caution.text())
    assert results.caution.isVisible()
    assert "line 17" in results.caution.text()
    assert results.pairs.model().rowCount() == 0
