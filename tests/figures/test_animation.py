import errno
import os
import sys
from unittest.mock import MagicMock

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

import neurolab
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.palette import LIGHT
from neurolab.core.shapes import Disc, Dots, Label, Line, Polygon, Raster, Scene
from neurolab.engine.replay import Replay
from neurolab.figures.printing.canvas import page
from neurolab.figures.printing.encoding import write_gif
from neurolab.figures.printing.painter import LABEL_PLACES
from neurolab.figures.printing.stage import Shot, Stage, draw_shot
from neurolab.figures.printing.style import Style
from tests.films import decoded


def test_an_mp4_needs_no_other_program_and_suits_slides(tmp_path, monkeypatch, champion):
    monkeypatch.setenv("PATH", "")
    brief = champion.with_experiment(champion.experiment.changed({"world.steps": 20}))
    for name in ("e.mp4", "e.gif"):
        neurolab.export(brief, tmp_path / name, width=12.7, resolution=31)  # 155 pixels wide
    about, frames = decoded(tmp_path / "e.mp4")
    assert (about["codec"], about["size"]) == ("h264", (154, 96))
    assert about["pix_fmt"].startswith("yuv420p")
    content = (tmp_path / "e.mp4").read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")  # so that a browser starts at once
    assert b"seed 6" in content
    with Image.open(tmp_path / "e.gif") as gif:
        assert len(frames) == gif.n_frames + 25  # the last frame stays for a second
        assert np.abs(frames[0] - np.asarray(gif.convert("RGB"))[:96, :154]).mean() < 4


@pytest.mark.parametrize("name", ["lander-champion", "creature-champion"])
def test_a_frame_from_kept_pictures_is_the_frame_drawn_afresh(name):
    replay, style = Replay.of(neurolab.load(name).agent(), Cancel()), Style(resolution=40)
    with page(style, 0.5) as figure:
        axes = figure.subplots()
        stage = Stage(figure, Shot({axes: replay.scene(0)}), LIGHT)
        for step in (0, 20, 40, 40, 60):
            kept = np.array(stage.picture_of(Shot({axes: replay.scene(step)})), int)
    with page(style, 0.5) as figure:
        draw_shot(figure, Shot({figure.subplots(): replay.scene(60)}), LIGHT)
        (canvas := FigureCanvasAgg(figure)).draw()
        for label in (axes := figure.axes[0]).texts:  # a film puts these on a fine grid
            place = axes.transData.transform(label.get_position())
            on_grid = np.round(place * LABEL_PLACES) / LABEL_PLACES
            label.set_position(axes.transData.inverted().transform(on_grid))
        figure.set_layout_engine("none")
        canvas.draw()
    assert np.abs(kept - canvas.buffer_rgba()).max() <= 2


@pytest.mark.parametrize("is_log", [False, True])
def test_every_kind_of_shape_is_painted_as_a_still_figure_draws_it(is_log):
    def scene(x):
        zigzag = np.array([(x, 2), (5, 8), (np.nan, np.nan), (6, 3), (12, 5)])
        shapes = [
            Raster(np.array([[0, 1]]), ("good", "bad"), 1.0, (1, 1, 3, x)),
            Polygon(np.array([(x, 1), (8, 2), (4, 7)]), "accent", opacity=0.5),
            Line(zigzag, "text", width=4, opacity=0.7),
            Line(zigzag + 1, "bad", is_dashed=True),
            Disc(x, 6, 1, "flame"),
            Dots(np.array([(x, 8), (7, 7)]), "good"),
            Dots(np.array([(x, 4), (np.nan, 1)]), "bad", 30, 0.6, "ring"),
            Dots(np.array([(x + 4, 5)]), "text", 30, 0.6, "cross"),
            Dots(np.array([(x + 2, 8)]), "accent", 30, 0.6, "diamond"),
            Dots(np.empty((0, 2)), "good"),
            Label(1e300, np.nan, "nowhere", "text"),
        ]
        return Scene((0, 1, 10, 10), shapes, axes=("x", "y"), is_log=is_log)

    with page(Style(resolution=40), 0.5) as figure:
        axes = figure.subplots()
        stage = Stage(figure, Shot({axes: scene(2)}), LIGHT)
        for x in (2, 3, 4):
            painted = np.array(stage.picture_of(Shot({axes: scene(x)})), int)
    with page(Style(resolution=40), 0.5) as figure:
        draw_shot(figure, Shot({(axes := figure.subplots()): scene(4)}), LIGHT)
        figure.set_layout_engine("none")
        (canvas := FigureCanvasAgg(figure)).draw()
        rows, columns = np.indices(painted.shape[:2])
        left, bottom, right, top = axes.bbox.padded(-2).extents  # a film paints over the spines
    rows = len(painted) - rows
    is_inside = (left < columns) & (columns < right) & (bottom < rows) & (rows < top)
    assert np.abs(painted - canvas.buffer_rgba())[is_inside].max() <= 2


def test_overlays_look_the_same_when_their_lines_come_again():
    scene = Scene((0, 0, 1, 1), [])
    with page(Style(resolution=60), 0.5) as figure:
        axes = figure.subplots()
        text = figure.text(0.9, 0.9, "", ha="right", va="top", linespacing=1.5)
        stage = Stage(figure, Shot({axes: scene}, overlays={text: ""}), LIGHT)
        for metres in (1, 22, 1, 333):
            words = f"Distance {metres} m\nSpeed 2 m/s"
            painted = np.array(stage.picture_of(Shot({axes: scene}, overlays={text: words})), int)
        text.set_animated(False)
        figure.canvas.draw()
        assert np.abs(painted - figure.canvas.buffer_rgba()).max() <= 2


def test_a_gif_shows_each_frame_as_its_colours_come_and_go(tmp_path):
    random, frames = np.random.default_rng(1), []
    for number in range(12):
        frame = np.full((100, 100, 4), (200, 220, 240, 255), np.uint8)
        frame[number : number + 10, :10, :3] = random.integers(0, 256, (10, 10, 3))
        frames.append(frame)
    frames[6][..., :2] = np.indices((100, 100)).transpose(1, 2, 0)  # as many as a photograph has
    frames[6][..., 2] = 0
    shown = [*frames[:3], frames[2], *frames[3:]]
    write_gif(tmp_path / "e.gif", map(Image.fromarray, shown), len(shown), "")
    with Image.open(tmp_path / "e.gif") as gif:
        assert gif.n_frames == len(frames)
        for number, frame in enumerate(frames):
            gif.seek(number)
            errors = np.linalg.norm(np.asarray(gif.convert("RGB"), int) - frame[..., :3], axis=2)
            assert errors.max() <= 24
            assert number == 6 or not errors[50:].any()  # a flat colour is exact
            assert gif.info["duration"] == {2: 80, 11: 1200}.get(number, 40)


def test_a_missing_encoder_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    with pytest.raises(NeurolabError, match="needs the package imageio-ffmpeg"):
        neurolab.export("lander-champion", tmp_path / "e.mp4")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL], ids=["posix", "windows"])
def test_an_ffmpeg_that_stops_early_gives_its_own_reason(tmp_path, monkeypatch, code):
    encoder = MagicMock(returncode=1)
    encoder.__enter__.return_value = encoder
    encoder.stdin.write.side_effect = OSError(code, os.strerror(code))
    encoder.communicate.return_value = (None, b"Unknown encoder")
    subprocess = MagicMock(**{"Popen.return_value": encoder})
    monkeypatch.setattr("neurolab.figures.printing.encoding.subprocess", subprocess)
    with pytest.raises(NeurolabError, match="ffmpeg failed: Unknown encoder"):
        neurolab.export("lander-champion", tmp_path / "e.mp4", resolution=31)
    assert not list(tmp_path.iterdir())
