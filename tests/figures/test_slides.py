"""The exports that are made for slides: a ranking of lesions, a comparison and a film of a run."""

import csv
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import neurolab
from neurolab.cli import main
from neurolab.core.cancel import Cancel, no_progress
from neurolab.engine.replay import Replay
from neurolab.figures.exports import export_named
from neurolab.figures.exports.preview import preview_of
from neurolab.figures.exports.record import ExportJob, ExportSource
from neurolab.figures.printing.film_plan import RunFilm
from neurolab.figures.printing.style import Style
from neurolab.files.run.file import RunFile
from tests.films import decoded


def words_in(path):
    texts = ElementTree.parse(path).iterfind(".//{*}text")
    return ["".join(each.itertext()).strip() for each in texts]


@pytest.fixture
def run(tmp_path):
    """The path of a run of eight generations, whose episodes last ten steps."""
    settings = {"world.steps": 10, "population_size": 12}
    neurolab.evolve("lander", generations=8, settings=settings, out=tmp_path / "r.nlrun")
    return tmp_path / "r.nlrun"


def test_a_ranking_gives_the_fitness_that_each_lesion_loses(run, tmp_path):
    neurolab.export(run, tmp_path / "l.csv", what="lesions")
    neurolab.export(run, tmp_path / "l.svg", what="lesions")
    with (tmp_path / "l.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    losses = [float(row["fitness lost"]) for row in rows]
    assert losses == sorted(losses, reverse=True)
    champion = neurolab.load(run)
    row = next(row for row in rows if row["kind"] == "neuron" and row["without"].endswith("main"))
    without = neurolab.evaluate(champion, settings={"lesion_neurons": "main"})["fitness"]
    lost = neurolab.evaluate(champion)["fitness"] - without
    assert float(row["fitness lost"]) == pytest.approx(lost, abs=1e-4)
    assert {row["without"] for row in rows[:20]} <= set(words_in(tmp_path / "l.svg"))


def test_the_command_compares_generations(run, tmp_path):
    options = ["--what", "comparison", "--pin", "2", "--pin", "7", "--differences"]
    with pytest.raises(SystemExit) as stopped:
        main(["export", str(run), str(tmp_path / "c.svg"), *options])
    assert not stopped.value.code
    expected = {"A  Generation 2", "B  Generation 7", "weight", "change from A", "State space"}
    assert expected <= set(words_in(tmp_path / "c.svg"))


def test_a_film_plays_stored_bests_from_one_start_and_ends_with_the_champion(run):
    history = RunFile.open(run).run.history
    film = RunFilm.of(history, 3, [6], Cancel(), no_progress)
    *played, finale = [frame for frame in film.frames if frame.step == 10][::15]
    assert {1, 6} <= {frame.generation for frame in played}
    for frame in played:
        assert (frame.replay.agent.genes == history.stored_best(frame.generation)).all()
    assert (finale.generation, finale.agent.is_champion_of(history)) == (8, True)
    start = neurolab.replay(neurolab.load(run), episode=3).senses[0]
    assert all((frame.replay.trajectory.senses[0] == start).all() for frame in film.frames)
    grown = [frame.generation for frame in film.frames]
    assert grown == sorted(grown)
    best = next(each for each in film.curves_up_to(5).shapes if each.name == "best")
    assert best.points[:, 1].tolist() == history.statistics["best"][:5].tolist()


def test_a_films_weights_change_and_its_curve_grows(run, tmp_path):
    neurolab.export(run, tmp_path / "f.mp4", what="film", resolution=40, title="")
    _, frames = decoded(tmp_path / "f.mp4")
    _, height, width, _ = frames.shape
    weights = frames[:, : height // 3, 2 * width // 3 : 5 * width // 6]
    assert np.abs(weights[0] - weights[3]).mean() < 2 < np.abs(weights[0] - weights[-1]).mean()
    end_of_chart = frames[:, 2 * height // 3 :, 4 * width // 5 :]
    is_blue = end_of_chart[..., 2] - end_of_chart[..., 0] > 40
    assert (is_blue[0].any(), is_blue[-1].any()) == (False, True)


def test_a_preview_is_the_figure_that_is_written(champion, tmp_path):
    source = ExportSource("Lander", Replay.of(champion.agent(), Cancel()))
    job = ExportJob(tmp_path / "w.png", Style(width=12.7, resolution=60), Cancel())
    preview = preview_of(export_named("world"), source, job, width=300)
    assert not list(tmp_path.iterdir())
    export_named("world").write(source, job)
    with Image.open(job.path) as written:
        assert (preview.pixels == np.asarray(written.convert("RGB"))).all()
        assert preview.summary.endswith(f"{written.width} × {written.height} pixels")
    other = replace(job, path=tmp_path / "w.xyz")
    assert "no preview" in preview_of(export_named("world"), source, other, 300).summary


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("f.png", {"what": "comparison", "pins": range(1, 6)}, "at most 4 brains, not 5"),
        ("f.png", {"what": "comparison", "pins": [9]}, "generations 1 to 8, not 9"),
        ("f.mp4", {"what": "film", "pins": [0]}, "generations 1 to 8, not 0"),
        ("f.mp4", {"what": "film", "pins": "5"}, "expected generations' numbers"),
        ("f.png", {"what": "film"}, r"must end in one of \.mp4, \.gif"),
        ("f.png", {"differences": True}, "applies to comparison, not to fitness"),
    ],
)
def test_mistakes_are_named(run, tmp_path, name, options, message):
    with pytest.raises(neurolab.NeurolabError, match=message):
        neurolab.export(run, tmp_path / name, **options)
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize(
    ("name", "kind", "message"),
    [("lander-champion", "comparison", "needs a run"), ("circuit-switch", "lesions", "no test")],
)
def test_a_preset_says_what_it_lacks(tmp_path, name, kind, message):
    with pytest.raises(neurolab.NeurolabError, match=message):
        neurolab.export(name, tmp_path / "f.png", what=kind)


def test_a_run_that_cannot_be_played_here_is_still_filmed_and_compared(tmp_path):
    layers = [{"type": "input", "out_depth": 1}, {"type": "regression", "num_neurons": 1}]
    trainer = neurolab.GATrainer(neurolab.Net(layers), population_size=4)
    for _ in range(2):
        trainer.train(lambda net: float(net.forward([1.0])[0]))
    trainer.save(path := tmp_path / "r.nlrun")
    for kind in ("film", "comparison"):
        neurolab.export(path, tmp_path / f"{kind}.gif", what=kind, resolution=30)
        with Image.open(tmp_path / f"{kind}.gif") as gif:
            assert len(gif.getcolors()) > 50
