"""A new export is one record, which the API and the command pick up with no other edit."""

import subprocess
import sys

import numpy as np
import pytest

import neurolab
from neurolab.cli import main
from neurolab.core.shapes import Line
from neurolab.figures.axes import chart
from neurolab.figures.exports import all_exports, register_export
from neurolab.figures.exports.record import Export


def steps(source):
    return np.c_[1 : len(source.run) + 1, source.run.statistics["steps"]]


EFFORT = Export(
    "effort",
    scenes=lambda source, _: [
        chart([Line(steps(source), "accent")], ("generation", "steps taken"))
    ],
    table=lambda source, _: (["generation", "steps"], steps(source).tolist()),
    needs_run=True,
)


@pytest.fixture
def registered(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    register_export(EFFORT)


def test_the_api_and_the_command_write_it(registered, tmp_path):
    result = neurolab.evolve("lander", generations=3, out="r.nlrun")
    neurolab.export("r.nlrun", "effort.svg", what="effort")
    assert "steps taken" in (tmp_path / "effort.svg").read_text("utf-8")
    with pytest.raises(SystemExit) as stopped:
        main(["export", "r.nlrun", "effort.csv", "--what", "effort"])
    assert not stopped.value.code
    table = np.loadtxt("effort.csv", delimiter=",", skiprows=1, encoding="utf-8-sig")
    assert table[:, 1].tolist() == result.statistics["steps"].tolist()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("f.png", {"what": "effort"}, "effort needs a run"),
        ("f.png", {"what": "efort"}, "Did you mean effort"),
        ("f.gif", {"what": "effort"}, r"one of \.png, \.svg, \.pdf, \.csv$"),
        ("f.png", {"what": "effort", "vary": "vy"}, "applies to bifurcation, not to effort"),
    ],
)
def test_mistakes_are_named_from_its_record(registered, name, options, message):
    with pytest.raises(neurolab.NeurolabError, match=message):
        neurolab.export("lander-champion", name, **options)


def test_it_can_be_registered_again_but_not_under_a_built_in_name(registered):
    register_export(EFFORT)  # as when a notebook's cell is run again
    with pytest.raises(neurolab.NeurolabError, match="a built-in export called 'fitness'"):
        register_export(Export("fitness"))


def test_a_listed_file_can_register_it(registered, monkeypatch, tmp_path):
    (file := tmp_path / "my_exports.py").write_text(
        "from neurolab.figures.exports import record, register_export\n"
        "register_export(record.Export('one', table=lambda *_: (['one'], [[1]])))"
    )
    monkeypatch.setenv("NEUROLAB_PLUGINS", str(file))
    neurolab.export("lander-champion", "one.csv", what="one")
    assert (tmp_path / "one.csv").read_text("utf-8-sig").split() == ["one", "1"]


def test_the_help_lists_every_record():
    script = (
        "from neurolab.cli import main\n"
        "from neurolab.figures.exports import register_export\n"
        "from neurolab.figures.exports.record import Export\n"
        "register_export(Export('effort'))\n"
        "main(['export', '--help'])"
    )
    shown = subprocess.check_output([sys.executable, "-c", script], text=True)
    listed = "".join(shown.partition("One of:")[2].partition(".")[0].split()).split(",")
    assert listed == [*(record.name for record in all_exports()), "effort"]
