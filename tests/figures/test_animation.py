import errno
import os
from unittest.mock import MagicMock

import pytest

import neurolab
from neurolab.core.errors import NeurolabError


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL], ids=["posix", "windows"])
def test_an_ffmpeg_that_stops_early_gives_its_own_reason(tmp_path, monkeypatch, code):
    encoder = MagicMock(returncode=1)
    encoder.__enter__.return_value = encoder
    encoder.stdin.write.side_effect = OSError(code, os.strerror(code))
    encoder.communicate.return_value = (None, b"Unknown encoder")
    subprocess = MagicMock(**{"Popen.return_value": encoder})
    monkeypatch.setattr("neurolab.figures.printing.animation.subprocess", subprocess)
    monkeypatch.setattr("shutil.which", lambda name: name)
    with pytest.raises(NeurolabError, match="ffmpeg failed: Unknown encoder"):
        neurolab.export("lander-champion", tmp_path / "e.mp4", resolution=31)
    assert not list(tmp_path.iterdir())
