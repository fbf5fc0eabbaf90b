from pathlib import Path

import numpy as np
import pytest

ROWS = [(i % 5, i / 4, 100 + 3 * (i % 5) - i) for i in range(30)]


@pytest.fixture
def fit(command):
    Path("t.csv").write_text("a,b,price\n" + "".join("{},{},{}\n".format(*row) for row in ROWS))
    return command.json(
        "evolve", "curve-fit", "--data", "t.csv", "--fine-tune", 200, "--champion", "fit.toml"
    )


def test_a_fit_carries_its_data_and_predicts_in_its_units(command, fit):
    predictions = command.json("predict", "fit.toml", "t.csv")["predictions"]
    assert np.mean((predictions - np.array(ROWS)[:, 2]) ** 2) == pytest.approx(fit["mse"], rel=1e-3)
    Path("t.csv").unlink()
    assert command.json("evaluate", "fit.toml")["mse"] == fit["mse"] < 0.5


def test_predict_takes_named_columns_or_else_the_first(command, fit):
    expected = command.json("predict", "fit.toml", "t.csv")["predictions"][6]
    for content in ("note;B;A\nhello;1,5;1", "1,1.5,999", "u,v\n1,1.5"):
        Path("new.csv").write_text(content)
        assert command.json("predict", "fit.toml", "new.csv")["predictions"] == [expected]
    Path("new.csv").write_text("a,c\n1,1.5")
    assert "has no column 'b'" in command.error("predict", "fit.toml", "new.csv")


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
