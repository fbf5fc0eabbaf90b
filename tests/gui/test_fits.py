"""Fitting a table in the window: judging the fit, drawing classes, and predicting."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt

import neurolab
from neurolab.files.foreign import convnetjs
from neurolab.files.library import load
from neurolab.files.preset import Preset
from neurolab.files.tables.fitting import opened_over, with_dataset
from neurolab.files.tables.plan import Plan
from neurolab.files.tables.reader import read_table
from neurolab.gui.dialogs.columns import ColumnsDialog
from neurolab.worlds.curve import Dataset, Variable


def open_table(user, all_rows=False, **settings):
    size, region = np.linspace(10, 20, 150), np.arange(150) % 2
    variables = [Variable("size"), Variable("region", "category", ("<b>n", "=1+1")), Variable("y")]
    values = np.c_[size, region, 3 * size + 40 * region]
    data = Dataset.of_variables(variables, values, all_rows, 4, [("id", "as it counts")])
    user.open_preset(with_dataset(load("curve-fit"), data, "Table"))
    user.set_all({"run.generations": 5, "fine_tune.steps": 400} | settings)
    user.settle()


def scores(user):
    panel = user.panel("Fit")
    user.until(lambda: panel.report and np.array_equal(panel.report.agent.genes, user.genes()))
    return [[cell.text() for cell in cells] for cells in panel.cells]


def test_the_fit_panel_comes_up_for_a_table_and_says_why_it_is_empty_otherwise(user):
    assert "no table to fit" in user.panel("Fit").notice.text()
    open_table(user)
    panel = user.window.docks.panels["Fit"]
    assert panel.isVisible()
    assert not panel.notice.isVisible()
    user.evolve()
    heading, r2, _ = scores(user)
    assert heading == ["30 unseen rows", "network", "a straight line"]
    assert float(r2[1]) > 0.98
    assert r2[2] == "1.000"
    assert "4 skipped" in panel.notes.text()
    assert "id: left out, as it counts." in panel.notes.text()
    assert "region (2 categories)" in panel.notes.text()
    open_table(user, all_rows=True)
    assert scores(user)[0][0] == "150 training rows"
    assert "No rows are unseen" in panel.caveat.text()
    user.open_bundled("lander")
    assert not panel.isVisible()


def test_points_of_either_class_are_drawn_deleted_and_undone(user):
    user.open_bundled("two-spirals-champion")
    accuracy = neurolab.evaluate("two-spirals-champion")["accuracy"]
    assert scores(user)[1][:2] == ["Accuracy", f"{accuracy:.1%}"]
    panel = user.panel("World")

    def rows():
        return user.saved_preset().experiment.world.data.rows

    for brush, x in ((1, -4.5), (0, 4.5)):
        user.choose(panel.brush, brush)
        user.click_at(panel.view, (x, 4))
        assert np.allclose(rows()[-1], [x, 4, 1 - brush, brush], atol=0.1)
    user.click_at(panel.view, (-4.5, 4), Qt.MouseButton.RightButton)
    assert len(rows()) == 201
    for count in (202, 201, 200):
        user.undo()
        assert len(rows()) == count


def test_typed_values_and_a_second_table_are_predicted(user, tmp_path):
    open_table(user)
    assert "Press Evolve" in user.panel("Predict").notice.text()
    user.evolve()
    panel = user.panel("Predict")
    user.until(lambda: panel.brain.text().startswith("Champion"))
    size, region = panel.fields
    user.type(size, 12)
    region.setCurrentText("=1+1")
    assert abs(float(panel.answer.text().removeprefix("y: ")) - 76) < 4
    assert not panel.warning.text()
    user.type(size, 99)
    assert "outside the range" in panel.warning.text()
    user.type(size, "big")
    assert panel.answer.text() == "No prediction"

    (tmp_path / "new.csv").write_text("region,size\n=1+1,12\nmoon,15\n<b>n,99\n")
    (tmp_path / "other.csv").write_text("width,height\n1,2\n")
    panel.tabs.setCurrentIndex(1)
    user.will_answer(tmp_path / "other.csv")
    user.push("Open…", "Predict")
    user.until(lambda: "has no column 'size'" in panel.summary.text())
    assert not panel.save.isEnabled()
    user.will_answer(tmp_path / "new.csv")
    user.push("Open…", "Predict")
    user.until(lambda: panel.predicted)
    assert panel.table.text(1, 1) == ""
    assert "moon" in panel.table.text(1, 2)
    assert "no prediction: 1; outside the trained range: 1" in panel.summary.text()
    user.will_answer(tmp_path / "out.csv")
    user.push("Save…", "Predict")
    user.until(lambda: "Saved" in panel.summary.text())
    first = next(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert first["region"] == "'=1+1"
    assert f"{float(first['predicted y']):.4g}" == panel.table.text(0, 1)


def test_gradients_follow_evolve_but_not_pause_step_or_opening(user):
    open_table(user, **{"run.generations": 30, "fine_tune.steps": 20})

    def rest():
        """Wait for the run to stop. Return its length, and whether it ended in fine-tuning."""
        user.until(lambda: not user.is_evolving)
        user.qtbot.wait(100)
        last = max(points[-1][0] for points in user.fitness_curves().values() if len(points))
        return int(last), user.progress.startswith("Gradient step")

    user.press("Evolve")
    user.until(lambda: user.generations_done)
    user.press("Pause")
    done, is_tuning = rest()
    assert done < 30
    assert not is_tuning
    user.press("Full Speed")
    user.set("run.generations", done + 1)
    assert rest() == (done, False)
    user.press("Step")
    assert rest() == (done + 1, False)
    path = user.save_run()
    user.open(path)
    assert rest() == (done + 1, False)
    user.press("Evolve")
    assert rest() == (done + 21, True)
    user.until(lambda: "Fine-tuning" in user.milestones())
    user.press("Evolve")
    assert rest() == (2 * (done + 1) + 40, True)


def open_file(user, path, text):
    path.write_text(text)
    user.will_answer(path, lambda dialog: dialog.accept())
    user.press("Open Table")
    return user.saved_preset()


def test_a_table_opened_over_the_spirals_has_the_settings_for_tables(user, tmp_path):
    user.open_bundled("two-spirals")
    rows = "".join(f"{n},{'abbb'[n % 4]},{n * n}\n" for n in range(40))
    fit = open_file(user, tmp_path / "t.csv", "size,soil,y\n" + rows)
    assert fit.experiment == neurolab.with_data("curve-fit", tmp_path / "t.csv").experiment
    user.set("fine_tune.steps", 10)
    user.evolve(2)
    panel = user.panel("Predict")
    user.until(lambda: panel.fields)
    assert panel.fields[1].currentText() == "b"  # the commonest


def test_a_network_with_no_data_is_kept_for_a_table_that_suits_it(user, tmp_path):
    layers = [(3, "relu"), (1, "linear")]
    experiment = convnetjs.experiment_for(layers, convnetjs.default_data(2, layers[-1]))
    network = Preset("Net", "", experiment, np.linspace(-1, 1, 13, dtype=np.float32))
    user.open_preset(network)
    fit = open_file(user, tmp_path / "t.csv", "a,b,c\n1,5,2\n2,3,7\n4,4,1\n")
    assert np.array_equal(fit.genes, network.genes)
    assert len(fit.experiment.world.data.rows) == 3

    (tmp_path / "narrow.csv").write_text("a,c\n1,2\n2,7\n4,1\n")
    plan = Plan(read_table(tmp_path / "narrow.csv"))
    fresh = opened_over(network, plan, plan.dataset(), all_rows=False)
    assert fresh.genes is None
    assert "gives 2 columns, and this network needs 3" in fresh.notice


def saved_fit_without_its_table(tmp_path):
    """Save a fit whose table needed many choices, and delete the table. Return both."""
    rows = [f"{n * n % 37},{n % 3},{n * 7 % 11},{n / 4},{n // 5}" for n in range(60)]
    text = "\n".join(["y,grade,spare,size,plot", "-200,1,1,1,1", *rows]) + "\n"
    (tmp_path / "t.csv").write_text(text)
    columns = {"inputs": ["grade", "size"], "target": "y", "categories": ["grade"], "group": "plot"}
    table = neurolab.with_data("curve-fit", tmp_path / "t.csv", missing=-200, **columns)
    fit = neurolab.evolve(table, generations=2, fine_tune=0).champion
    data = fit.experiment.world.data.with_row(None, (1, 0, 0, 2.125, 5.5)).with_row(3, None)
    fit = fit.with_experiment(fit.experiment.changed({"world.data": data}))
    neurolab.save(fit, tmp_path / "fit.toml")
    (tmp_path / "t.csv").unlink()
    return fit, text


def test_a_fit_is_whole_again_once_its_moved_table_is_opened(user, tmp_path):
    fit, text = saved_fit_without_its_table(tmp_path)
    user.open(tmp_path / "fit.toml")
    (tmp_path / "renamed.csv").write_text(text)
    user.will_answer(tmp_path / "renamed.csv")
    user.press("Open Table")
    opened = user.saved_preset()
    assert np.array_equal(opened.genes, fit.genes)
    assert opened.experiment == fit.experiment
    assert opened.experiment.world.data.link.path.name == "renamed.csv"


def test_an_edited_table_opens_with_the_fits_choices_and_keeps_its_network(user, tmp_path):
    fit, text = saved_fit_without_its_table(tmp_path)
    user.open(tmp_path / "fit.toml")
    (tmp_path / "t.csv").write_text(text + "3,1,1,20,12\n")
    shown = []

    def look_and_accept(dialog):
        fields = (dialog.target, dialog.split_column, *dialog.uses[1:3])
        shown.extend([dialog.missing.text(), *(field.currentText() for field in fields)])
        dialog.accept()

    user.will_answer(tmp_path / "t.csv", look_and_accept)
    user.press("Open Table")
    user.settle()
    assert shown == ["-200", "y", "by plot", "Input, as categories", "Left out"]
    opened = user.saved_preset()
    assert np.array_equal(opened.genes, fit.genes)
    assert opened.experiment.world.data.link.drawn_rows == [[1, 0, 0, 2.125, 5.5]]


@pytest.mark.parametrize(
    ("cells", "advice"),
    [
        (("AA", "Aa", "aa", "BB"), "(set its Use to “Input, as categories”)"),
        (("1", "2", "3", "-999"), "(type -999 beside Missing)"),
    ],
)
def test_a_question_about_a_table_names_the_control_that_answers_it(user, tmp_path, cells, advice):
    (tmp_path / "t.csv").write_text("x,y\n" + "".join(f"{cells[n % 4]},{n}\n" for n in range(40)))
    assert advice in ColumnsDialog(user.window, tmp_path / "t.csv").problem.text()
