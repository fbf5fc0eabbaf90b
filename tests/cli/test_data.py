import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import neurolab
from neurolab.cli.predict import _grouped_notes
from neurolab.core.errors import NeurolabWarning
from neurolab.worlds.curve.split import TEST, TRAINING

ROWS = [(i % 5, i / 4, 100 + 3 * (i % 5) - i) for i in range(30)]


@pytest.fixture
def fit(command):
    Path("t.csv").write_text("a,b,price\n" + "".join("{},{},{}\n".format(*row) for row in ROWS))
    return command.json(
        "evolve", "curve-fit", "--data", "t.csv", "--fine-tune", 200, "--champion", "fit.toml"
    )


def test_a_fit_refers_to_its_table_and_predicts_in_its_units(command, fit):
    predictions = command.json("predict", "fit.toml", "t.csv")["predictions"]
    errors = (predictions - np.array(ROWS)[:, 2]) ** 2
    uses = neurolab.load("fit.toml").experiment.world.data.split
    assert (fit["train_rows"], fit["unseen_rows"]) == (18, 6)
    assert errors[uses == TEST].mean() == pytest.approx(fit["mse"], rel=1e-3)
    assert errors[uses == TRAINING].mean() == pytest.approx(fit["train_mse"], rel=1e-3)
    assert fit["mse_low"] < fit["mse"] < fit["mse_high"]
    assert command.json("evaluate", "fit.toml")["mse"] == fit["mse"] < np.var(ROWS, axis=0)[2] / 20
    Path("t.csv").rename("moved.csv")
    assert "--data TABLE in evaluate" in command.error("evaluate", "fit.toml")
    again = command.json("evaluate", "fit.toml", "--data", "moved.csv")
    assert (again["mse"], again["split"]) == (fit["mse"], "random")


def test_predictions_are_saved_with_the_decimal_mark_of_their_table(command, fit):
    for content, separator, mark in (("a;b\n1;1,5", ";", ","), ("a;b\n1;1.5", ",", ".")):
        Path("new.csv").write_text(content)
        found = command.json("predict", "fit.toml", "new.csv", "--out", "out.csv", "--force")
        row = Path("out.csv").read_text("utf-8-sig").splitlines()[1].split(separator)
        assert row == ["1", f"1{mark}5", str(found["predictions"][0]).replace(".", mark), ""]


def test_predict_takes_named_columns_or_with_no_header_the_first(command, fit):
    expected = command.json("predict", "fit.toml", "t.csv")["predictions"][6]
    for content in ("note;B;A\nhello;1,5;1", "1,1.5,999", "1,1.5"):
        Path("new.csv").write_text(content)
        assert command.json("predict", "fit.toml", "new.csv")["predictions"] == [expected]
    for header, missing in [("a,c", "'b'"), ("u,v", "'a', 'b'"), ("price,c", "'a', 'b'")]:
        Path("new.csv").write_text(f"{header}\n1,1.5")
        assert f"has no column {missing}." in command.error("predict", "fit.toml", "new.csv")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("b,a\n1,2,3", "'b, a', does not name its 3 columns"),
        ("u\n1,5\n2,5", "the line 'u' does not name its 2 columns"),
    ],
)
def test_predict_never_slips_to_another_column(command, content, message):
    Path("t.csv").write_text("a,b,y\n1,2,3\n2,1,5")
    neurolab.save(
        neurolab.evolve(neurolab.with_data("curve-fit", "t.csv"), generations=1), "f.toml"
    )
    Path("new.csv").write_text(content)
    assert message in command.error("predict", "f.toml", "new.csv")


@pytest.mark.parametrize("columns", [["T", "t", "y"], ["T", "t (2)", "y"]])
def test_names_that_differ_only_in_case_are_two_columns(command, columns):
    Path("t.csv").write_text("T,t,y\n1,2,3\n2,1,5")
    table = neurolab.with_data("curve-fit", "t.csv")
    assert table.experiment.world.data.columns == ("T", "t", "y")
    fit = neurolab.evolve(table, generations=1, settings={"world.columns": columns})
    expected = neurolab.predict(fit, [[1, 2], [2, 1]]).tolist()
    assert neurolab.predict(fit, "t.csv").tolist() == expected
    if "t" in columns:
        Path("t.csv").write_text("t,T\n2,1\n1,2")
        assert neurolab.predict(fit, "t.csv").tolist() == expected
    Path("t.csv").write_text("T,u\n1,2")
    with pytest.raises(neurolab.NeurolabError, match="has no column 't"):
        neurolab.predict(fit, "t.csv")


def test_a_kept_genome_takes_its_columns_by_name(command, fit):
    def kept(header, order, **choice):
        rows = "".join(",".join(str(row[i]) for i in order) + "\n" for row in ROWS)
        Path("new.csv").write_text(header + "\n" + rows)
        return neurolab.with_data("fit.toml", "new.csv", keep_genome=True, **choice)

    for same in (
        kept("price,B,a", (2, 1, 0)),
        kept("a,b,price,extra", (0, 1, 2, 0)),
        kept("a,b,price", (0, 1, 2), inputs=["b", "a"]),
        kept("", (0, 1, 2)),
        kept("cost,v,u", (2, 1, 0), inputs=["u", "v"], target="cost"),
    ):
        assert neurolab.evaluate(same)["mse"] == fit["mse"]
    for header, choice, message in [
        ("u,v,cost", {}, "has no column 'a', 'b', 'price'"),
        ("a,b,cost", {}, "has no column 'price'"),
        ("a,v,price", {"inputs": ["v", "a"]}, "'a' would take the place of 'b'"),
        ("a,b,price", {"inputs": ["a", "price"], "target": "b"}, "'price' would take the place"),
        ("a,b,price", {"inputs": ["a"]}, "gives 2 columns, and this network needs 3"),
    ]:
        with pytest.raises(neurolab.NeurolabError, match=message):
            kept(header, (0, 1, 2), **choice)


@pytest.mark.parametrize(
    ("count", "options", "words"),
    [(19, [], "19 training rows; too few"), (30, ["--all-rows"], "30 training rows; no rows")],
)
def test_with_no_unseen_rows_there_is_no_mse(command, count, options, words):
    Path("t.csv").write_text("".join("{},{},{}\n".format(*row) for row in ROWS[:count]))
    fitting = ["evolve", "curve-fit", "--data", "t.csv", "--generations", 3, *options]
    figures = command.json(*fitting)
    assert (figures["mse"], figures["unseen_rows"]) == (None, 0)
    assert f"{figures['train_mse']:.4g} on its {words}" in command.text(*fitting)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_piped_output_is_utf_8(tmp_path, encoding):
    (tmp_path / "δ.csv").write_text("δ,y\n1,2\n2,3\n", "utf-8")
    words = ["evolve", "curve-fit", "--data", "δ.csv", "--generations", "1", "--champion", "δ.toml"]
    done = subprocess.run(
        [sys.executable, "-m", "neurolab", *words],
        capture_output=True,
        check=True,
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": encoding},
    )
    assert "Saved as δ.toml" in done.stdout.decode()
    assert "Predicts y from δ." in done.stderr.decode()


def test_one_named_column_may_have_decimal_commas(command):
    command.text("evolve", "curve-fit", "--generations", 2, "--champion", "c.toml")
    Path("points.csv").write_text("x\n1.5\n-2")
    Path("commas.csv").write_text("x\n1,5\n-2")
    assert command.text("predict", "c.toml", "points.csv") == command.text(
        "predict", "c.toml", "commas.csv"
    )


def test_convert_and_its_refusals(command):
    command.text("convert", "seeker-champion", "brain")
    assert command.json("evaluate", "brain") == command.json("evaluate", "seeker-champion")
    assert "only a layered network" in command.error("convert", "seeker-champion", "net.json")
    assert "must end in one of" in command.error("convert", "seeker-champion", "net.xyz")
    assert "needs gradients" in command.error("evolve", "lander", "--fine-tune", 5)
    assert "does not fit data" in command.error("predict", "lander-champion", "brain")


def test_a_note_that_many_rows_share_does_not_hide_the_others():
    notes = ["x is outside the range"] * 30 + ["", "x is missing"]
    assert _grouped_notes(range(2, 34), notes) == [
        "Rows 2, 3, 4, 5, 6 and 25 more: x is outside the range",
        "Row 33: x is missing",
    ]


def test_classes_are_predicted_with_notes_and_saved_as_text(command):
    rows = [f"{i},{'ab'[i % 2]},{'=1+1' if i < 20 else 'oak'}\n" for i in range(40)]
    Path("t.csv").write_text("x,soil,kind\n" + "".join(rows))
    fit = command.json("evolve", "curve-fit", "--data", "t.csv", "--champion", "fit.toml")
    assert (fit["inputs"], fit["target"]) == (["x", "soil"], "kind")
    Path("new.csv").write_text("soil,x\nA,-5\nb,30\nc,3\na,\n")
    found = command.json("predict", "fit.toml", "new.csv", "--out", "out.csv")
    assert found["predictions"] == ["=1+1", "oak", None, None]
    assert [chance and chance > 0.5 for chance in found["probabilities"]] == [1, 1, None, None]
    assert found["notes"][0].startswith("x is outside the range trained on")
    assert found["notes"][1:] == [
        "",
        "soil: 'c' is not a category that the fit knows",
        "x is missing",
    ]
    saved = Path("out.csv").read_text("utf-8-sig").splitlines()
    assert saved[0] == "soil,x,predicted kind,chance,note"
    assert saved[1].startswith("A,-5,'=1+1,")
    assert "already exists" in command.error("predict", "fit.toml", "new.csv", "--out", "out.csv")
    assert neurolab.predict("fit.toml", [[2, "a"], [35, "b"]]).tolist() == ["=1+1", "oak"]
    assert neurolab.policy("fit.toml")([35, "b"]).argmax() == 1
    with pytest.warns(NeurolabWarning, match="No prediction for 2 of 4 rows"):
        neurolab.predict("fit.toml", "new.csv")
    Path("more.csv").write_text("x,soil,kind\n" + "".join(rows) + "3,c,oak\n")
    kept = neurolab.with_data("fit.toml", "more.csv", keep_genome=True)
    assert kept.experiment.world.data.skipped_rows == 1
    assert neurolab.evaluate(kept)["accuracy"] == fit["accuracy"]


@pytest.mark.parametrize("styles", [("{}%", "0.{}"), ("0.{}", "{}%")])
def test_a_percentage_never_meets_a_fraction_silently(command, styles):
    for name, style in zip(("t.csv", "new.csv"), styles, strict=True):
        Path(name).write_text("p,y\n" + "".join(f"{style.format(i)},{i}\n" for i in (12, 34, 56)))
    command.text("evolve", "curve-fit", "--data", "t.csv", "--generations", 1, "--champion", "f")
    assert "row 2, column 1 (p)" in command.error("predict", "f", "new.csv")
