from PySide6.QtCore import QPoint

from neurolab.core.genes import genome_sha256


def test_a_study_fills_in_and_a_point_opens_its_run(user, tmp_path):
    user.set("run.generations", 8)
    user.press("Study Layout")
    question, results = user.panel("Study"), user.panel("Study results")
    user.choose(question.keys[0], "optimizer.mutation_size")
    assert question.values[0].text() == "0.3, 0.6, 1.2"
    user.choose(question.keys[1], "brain.kind")
    question.values[1].setText("ctrnn, layred")
    question.seeds.setValue(3)
    user.click(question.start)
    assert "Did you mean layered" in user.read_error()

    question.values[1].setText("ctrnn, layered")
    user.click(question.start)
    user.until(lambda: results.scores.scene and len(results.scores.scene.handles) == 18)
    assert (results.pairs.model().rowCount(), results.map.isVisible()) == (15, True)
    widest = results.pairs.fontMetrics().horizontalAdvance(results.pairs.text(0, 0))
    assert results.pairs.columnWidth(0) >= widest
    user.choose(question.measure, "generations")
    user.until(lambda: "generations" in results.scores.caption)
    user.until(lambda: len(results.scores.scene.handles) == 18)
    user.choose(question.measure, "fitness")
    user.until(lambda: "fitness" in results.scores.caption)
    results.scores.grab()
    user.click(
        results.scores,
        QPoint(
            *results.scores.to_pixels(results.scores.scene.handles[4]).round().astype(int).tolist()
        ),
    )
    user.until(lambda: user.lab.finished)
    assert (
        genome_sha256(user.lab.champion.genes)
        == user.window.study.folder.trials[1, 2]["genome_sha256"]
    )
    assert question.values[1].text() == "ctrnn, layered"

    for button, name in zip(results.exports, ("runs.csv", "figure.pdf"), strict=True):
        user.will_answer(tmp_path / name)
        user.click(button)
    assert len((tmp_path / "runs.csv").read_text("utf-8").splitlines()) == 19
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")


def test_an_example_can_be_stopped(user):
    question = user.panel("Study")
    user.choose(question.examples, "mutation-size")
    user.click(question.start)
    user.until(lambda: question.progress.value() >= 1)
    user.click(question.start)
    assert (question.start.text(), question.progress.maximum()) == ("Start", 100)
