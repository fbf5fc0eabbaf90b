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
from neurolab.engine.replay import Replay
from neurolab.figures.printing.canvas import page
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
    assert np.abs(kept - canvas.buffer_rgba()).max() <= 2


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
