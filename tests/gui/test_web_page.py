"""Share ▸ Web Page."""

from tests.web.pages import data_in


def share(user, path, subject):
    """Write a page, and return the subject that the dialog offered first."""
    offered = []

    def fill_in(dialog):
        offered.append(dialog.subject.currentData())
        assert not (dialog.code.isVisible() or dialog.rows.isVisible())
        user.choose(dialog.subject, subject)
        dialog.accept()

    user.will_answer(fill_in, path)
    user.press("Web Page")
    user.until(lambda: not user.window.exporter.task.busy)
    return offered[0]


def test_pins_are_on_a_runs_page_and_can_be_compared_on_another(user, tmp_path):
    user.open_bundled("lander")
    user.set_all({"world.steps": 10})
    user.evolve(12)
    for generation in (7, 10):
        user.show_generation(generation)
        user.press("Pin")
    assert share(user, tmp_path / "run.html", "run") == "run"
    outline = data_in(tmp_path / "run.html")[0]
    stops = outline["timeline"]["stops"]
    assert {stop["generation"]: stop["letter"] for stop in stops if stop["letter"]} == {
        7: "A",
        10: "B",
    }
    assert stops[outline["first"]]["generation"] == 10

    user.go_to("Compare")
    assert share(user, tmp_path / "both.html", "comparison") == "comparison"
    outline, *episodes = data_in(tmp_path / "both.html")
    assert outline["labels"] == ["A: Generation 7", "B: Generation 10"]
    assert episodes[0]["weights"]["scale"] == episodes[1]["weights"]["scale"]
    assert "on the same 1,000 test episodes" in (tmp_path / "both.html").read_text("utf-8")
