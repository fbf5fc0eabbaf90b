"""Reading back an MP4 that a test has written."""

import numpy as np
from imageio_ffmpeg import read_frames


def decoded(path):
    """Return what ffmpeg says about a film, and its frames as (frame, down, across, RGB)."""
    about, *frames = read_frames(str(path))
    width, height = about["size"]
    pixels = np.frombuffer(b"".join(frames), np.uint8).reshape(-1, height, width, 3)
    return about, pixels.astype(np.int16)
