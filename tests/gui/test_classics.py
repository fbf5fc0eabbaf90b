import numpy as np
from PySide6.QtCore import QPoint, Qt

import neurolab
from neurolab.engine.assessment import assess
from neurolab.files.run.file import RunFile


def test_the_seeker_marks_its_switch_and_plays_its_best(user, tmp_path):
    user.set("world.kind", "seeker")
    user.evolve(30)
    user.until(lambda: "Variations" in user.milestones())
    user.press("Play Best")
    user.show_episode(1)
    assert user.caption.startswith("Champion")
    run = neurolab.evolve("seeker", generations=30)
    assert user.episode_fitness() == float(f"{neurolab.replay(run).fitness:.4g}")
    assert {"+dx ▲", "n32 ●"} <= {trace.name for trace in user.panel("Neurons").chart.traces}
    user.will_answer(tmp_path / "mine.brain")
    user.press("Export Brain")
    assert neurolab.load(tmp_path / "mine.brain").genes.tobytes() == run.champion.genes.tobytes()


def test_evolve_then_fine_tune_matches_the_command(user):
    user.open_bundled("curve-fit")
    user.evolve()
    assert user.progress.endswith("reached the target")
    user.set("fine_tune.steps", 300)
    user.press("Fine-tune")
    user.until_finished()
    assert (
        user.champion_genes().tobytes()
        == neurolab.evolve("curve-fit", fine_tune=300).champion.genes.tobytes()
    )
    user.until(lambda: "Fine-tuning" in user.milestones())


def test_points_are_added_dragged_and_deleted(user):
    user.open_bundled("curve-fit")
    user.evolve(20)
    view = user.panel("World").view

    def last_point():
        return user.saved_preset().experiment.world.data.rows[-1].round().tolist()

    user.click_at(view, (0, -3))
    assert last_point() == [0, -3]
    user.drag(view, (0, -3), (1, -2))
    assert last_point() == [1, -2]
    user.click_at(view, (1, -2), Qt.MouseButton.RightButton)
    assert user.saved_preset().experiment.world == neurolab.load("curve-fit").experiment.world
    assert user.generations_done == 20


def test_a_table_opens_with_chosen_columns(user, tmp_path):
    (tmp_path / "t.csv").write_text(
        "a;b;c;d\n" + "".join(f"{i};{i % 3};{i * i};0,5\n" for i in range(12))
    )

    def choose(dialog):
        dialog.target.show_value(2)
        dialog.target.edited.emit(2)
        assert dialog.columns.item(3, 2).text() == "Left out, as it never changes"
        dialog.accept()

    user.will_answer(tmp_path / "t.csv", choose)
    user.press("Open Table")
    user.evolve(5)
    assert user.saved_preset().experiment.world.data.columns == ("a", "b", "c")
    assert user.panel("World").view.scene.axes == ("actual c", "predicted c")


def test_the_columns_dialog_asks_about_what_is_ambiguous(user, tmp_path):
    rows = "".join(f"0{i}/01/2020,{i % 2},{i},{-999 if i == 3 else i}\n" for i in range(1, 9))
    (tmp_path / "t.csv").write_text("day,zone,x,y\n" + rows)

    def choose(dialog):
        dialog.accept()
        assert "row 3, column 1 (day): 02/01/2020 could have" in dialog.problem.text()
        dialog.date_order.edited.emit("day")
        assert "-999 looks like a code" in dialog.problem.text()
        dialog.missing.setText("-999")
        dialog.uses[1].edited.emit("category")
        dialog.uses[2].edited.emit("left out")
        dialog.accept()

    user.will_answer(tmp_path / "t.csv", choose)
    user.press("Open Table")
    assert user.saved_preset().experiment.world.data.columns == ("day", "zone = 0", "zone = 1", "y")
    assert "Skipped 1 of 8 rows (row 4: y is missing)" in user.text("Experiment")


def test_a_tables_error_is_named_and_its_fine_tuning_stops(user, tmp_path):
    np.savetxt(tmp_path / "t.csv", np.random.default_rng(0).normal(size=(30, 2)))
    user.will_answer(tmp_path / "t.csv", lambda dialog: dialog.accept())
    user.press("Open Table")
    user.set("fine_tune.patience", 20)
    user.evolve(5)
    view = user.panel("World").view
    assert user.progress.endswith("no longer improving")
    run = user.save_run()
    assert len(RunFile.open(run).run.history) < 500  # the default patience
    champion = neurolab.load(run).agent()
    error = assess(champion.evaluator, champion.genes).measures["mse"]
    user.until(lambda: view.headline.score == f"Typical error {error**0.5:.2g}")
    assert view.headline.basis.startswith("(RMSE) on 6 unseen rows")
    user.until(lambda: f"RMSE {error**0.5:.3g} on 6 unseen rows" in user.verdict)
    user.show_generation(3)
    user.until(lambda: view.detail.endswith("on training rows"))


def test_placed_points_can_be_undone_and_are_kept(user):
    user.open_bundled("curve-fit")
    view = user.panel("World").view
    user.click(view, view.rect().center() + QPoint(0, 40))
    user.undo()
    user.settle()
    assert len(view.scene.handles) == 20
    user.redo()
    user.open_bundled("lander")
    user.continue_work()
    assert len(view.scene.handles) == 21
