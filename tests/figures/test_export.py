import csv
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import neurolab
from neurolab.core.cancel import Cancel
from neurolab.core.errors import CancelledError, NeurolabError
from neurolab.engine.replay import Replay
from neurolab.figures.exports import EXPORTS, export_named
from neurolab.figures.exports.record import ExportJob, ExportSource
from neurolab.figures.printing.style import Style


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def svg_text(path):
    return [
        "".join(element.itertext()) for element in ElementTree.parse(path).iterfind(".//{*}text")
    ]


# The exports that need another search, brain or world than the classics have, and what they say.
NEVER_OFFERED = {
    "map": "no map",
    "coverage": "no map",
    "species": "no species",
    "search": "no search",
    "probe": "no probe",
    "front": "no front",
    "hypervolume": "no front",
    "learning": "does not learn",
    "trials": "lists no trials",
    "information": "lists no trials",
    "tournament": "needs a world with rivals",
}


@pytest.mark.parametrize("name", ["lander", "seeker", "curve-fit"])
def test_every_figure_has_its_size_page_and_record(tmp_path, name):
    neurolab.evolve(name, seed=9, generations=4, out=tmp_path / "r.nlrun")
    for kind in EXPORTS:
        if kind == "lesions" or ".png" not in export_named(kind).suffixes:
            continue  # ranking takes seconds, and has a test of its own
        if kind in NEVER_OFFERED:
            with pytest.raises(neurolab.NeurolabError, match=NEVER_OFFERED[kind]):
                neurolab.export(tmp_path / "r.nlrun", tmp_path / "f.png", what=kind, force=True)
            continue
        if kind == "confusion" or (kind == "residuals" and name != "curve-fit"):
            with pytest.raises(neurolab.NeurolabError, match=r"does not fit data|no confusion"):
                neurolab.export(tmp_path / "r.nlrun", tmp_path / "f.png", what=kind, force=True)
            continue
        if name == "curve-fit" and kind in ("dynamics", "bifurcation"):
            with pytest.raises(neurolab.NeurolabError, match="no dynamics"):
                neurolab.export(tmp_path / "r.nlrun", tmp_path / "f.png", what=kind, force=True)
            continue
        neurolab.export(
            tmp_path / "r.nlrun",
            tmp_path / "f.png",
            what=kind,
            width=12.7,
            resolution=60,
            force=True,
        )
        with Image.open(tmp_path / "f.png") as picture:
            assert (picture.width, picture.getpixel((0, picture.height - 1))[:3]) == (
                300,
                (255, 255, 255),
            )
            assert (
                f"neurolab {neurolab.__version__}, seed 9\n[world]" in picture.text["Description"]
            )
            assert len(picture.getcolors(10**6)) > 50
    neurolab.export(tmp_path / "r.nlrun", tmp_path / "f.pdf")
    assert (tmp_path / "f.pdf").read_bytes().startswith(b"%PDF")


def test_tables_hold_the_numbers(tmp_path):
    result = neurolab.evolve("lander", generations=5, out=tmp_path / "r.nlrun")
    for kind in ("fitness", "weights", "traces"):
        neurolab.export(tmp_path / "r.nlrun", tmp_path / f"{kind}.csv", what=kind)
    header, *rows = read_csv(tmp_path / "fitness.csv")
    assert [float(row[header.index("best")]) for row in rows] == result.statistics["best"].tolist()
    header, *rows = read_csv(tmp_path / "weights.csv")
    assert (rows[0][0], np.float32(rows[0][header.index("from neuron n6")])) == (
        "neuron main",
        result.champion.genes[5],
    )
    header, *rows = read_csv(tmp_path / "traces.csv")
    column = np.array([row[header.index("neuron n4")] for row in rows], np.float32)
    np.testing.assert_array_equal(column, neurolab.replay(result).activity[:, 3])


@pytest.mark.parametrize("text", ["<b>x</b>", "$x^$", "=1+1", "_x"])
def test_a_users_text_stays_text(tmp_path, text):
    (tmp_path / "t.csv").write_text(f"{text},y\n1,2\n2,5\n3,4")
    fit = replace(
        neurolab.evolve(
            neurolab.with_data("curve-fit", tmp_path / "t.csv"), generations=1
        ).champion,
        title=text,
    )
    for kind in ("world", "weights", "traces"):
        neurolab.export(fit, tmp_path / "f.svg", what=kind, force=True)
        assert [words.strip() for words in svg_text(tmp_path / "f.svg")].count(text) >= 2
    neurolab.export(fit, tmp_path / "f.csv", what="traces")
    assert read_csv(tmp_path / "f.csv")[0][0] == ("'=1+1" if text == "=1+1" else text)


@pytest.mark.parametrize("letter", ["\0", "\x07", "\x1b", "\uffff", "\udce9"])
def test_a_control_character_in_a_title_breaks_no_format(tmp_path, champion, letter):
    brief = champion.with_experiment(champion.experiment.changed({"world.steps": 2}))
    for name in ("f.svg", "f.pdf", "f.png", "f.gif"):
        neurolab.export(brief, tmp_path / name, what="world", title=f"a{letter}b", resolution=30)
    assert "a b" in svg_text(tmp_path / "f.svg")
    with Image.open(tmp_path / "f.png") as picture:
        assert picture.text["Title"] == "a b"


def test_a_control_character_in_a_column_name_breaks_no_svg(tmp_path):
    (tmp_path / "fit.toml").write_text(
        'format = 1\n[brain]\nkind = "layered"\n[world]\nkind = "curve"\n'
        'columns = ["a\\u0007b", "y"]\nrows = [[1, 2], [2, 5], [3, 4]]'
    )
    fit = neurolab.evolve(tmp_path / "fit.toml", generations=1)
    for kind in ("world", "weights", "traces", "network"):
        neurolab.export(fit, tmp_path / "f.svg", what=kind, force=True)
        assert "a b" in [words.strip() for words in svg_text(tmp_path / "f.svg")]


@pytest.mark.parametrize(("resolution", "pixels"), [(None, 500), (31, 155), (300, 1500)])
def test_a_gif_has_the_resolution_that_was_asked_for(tmp_path, champion, resolution, pixels):
    brief = champion.with_experiment(champion.experiment.changed({"world.steps": 2}))
    neurolab.export(brief, tmp_path / "e.gif", width=12.7, resolution=resolution)  # five inches
    with Image.open(tmp_path / "e.gif") as gif:
        assert gif.width == pixels


def test_a_gif_lasts_as_long_as_the_episode(tmp_path, champion):
    neurolab.export(champion, tmp_path / "e.gif", resolution=30)
    with Image.open(tmp_path / "e.gif") as gif:
        assert gif.n_frames == pytest.approx(len(neurolab.replay(champion)) / 2, abs=3)
        assert b"seed 6" in gif.info["comment"]


def test_a_cancelled_export_leaves_the_old_file(tmp_path, champion):
    (path := tmp_path / "e.gif").write_text("old")
    cancel, material = Cancel(), ExportSource("", Replay.of(champion.agent(), Cancel()), 0)
    with pytest.raises(CancelledError):
        export_named("world").write(
            material, ExportJob(path, Style(), cancel, lambda done, total: cancel.set())
        )
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("f.png", {"what": "fitness"}, "needs a run"),
        ("f.png", {"what": "wieghts"}, "Did you mean weights"),
        ("f.c", {}, "use convert"),
        ("f.gif", {"what": "weights"}, "must end in one of .png"),
        ("f.png", {"width": 500}, "width: must be from 4 to 50 cm"),
        ("f.gif", {"width": 50, "resolution": 600}, r"too much memory. Ask for at most \d+ dpi"),
    ],
)
def test_mistakes_are_named(tmp_path, name, options, message):
    with pytest.raises(NeurolabError, match=message):
        neurolab.export("lander-champion", tmp_path / name, **options)
