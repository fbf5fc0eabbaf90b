"""Writing a series of pictures as a GIF or an MP4."""

import errno
import subprocess
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image

from neurolab.core.errors import NeurolabError
from neurolab.figures.printing.colour_table import indexed_frames

FRAMES_PER_SECOND = 25  # a GIF counts in hundredths of a second
# H.264 in yuv420p is what PowerPoint and browsers play, and it needs even sizes. The colours are
# tagged, because players otherwise guess them from the size. The last frame stays for a second.
_MP4_OPTIONS = (
    "-vf crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0,scale=out_color_matrix=bt709,format=yuv420p,"
    "setparams=color_primaries=bt709:color_trc=bt709,tpad=stop_mode=clone:stop_duration=1"
    " -c:v libx264 -preset veryfast -crf 20 -movflags +faststart"
)


def write_gif(path: Path, frames: Iterator[Image.Image], count: int, comment: str) -> None:
    pictures = indexed_frames(frames)
    durations = [1000 // FRAMES_PER_SECOND] * (count - 1) + [1200]
    next(pictures).save(
        path,
        "GIF",
        save_all=True,
        append_images=pictures,
        duration=durations,
        loop=0,
        optimize=False,  # the pictures are already clear wherever they have not changed
        comment=comment.encode(),
    )


def write_mp4(path: Path, frames: Iterator[np.ndarray], comment: str) -> None:
    """Encode RGBA frames with the ffmpeg that is installed with neurolab."""
    program, first = _ffmpeg(), next(frames)
    height, width, _ = first.shape
    source = f"-f rawvideo -pix_fmt rgba -s {width}x{height} -r {FRAMES_PER_SECOND}"
    command = [
        program,
        *f"-v error {source} -i - {_MP4_OPTIONS} -metadata".split(),
        f"comment={comment}",
        f"file:{path}",
    ]
    no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # Windows would open one for ffmpeg
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, creationflags=no_console
    ) as encoder:
        assert encoder.stdin
        for frame in chain([first], frames):
            try:
                encoder.stdin.write(frame.data)
            except OSError as error:
                # ffmpeg has stopped, and will say why. Windows calls a closed pipe EINVAL.
                if error.errno not in (errno.EPIPE, errno.EINVAL):
                    raise
                break
        _, complaint = encoder.communicate()
    if encoder.returncode:
        raise NeurolabError(f"ffmpeg failed: {complaint.decode(errors='replace').strip()}")


def _ffmpeg() -> str:
    try:
        from imageio_ffmpeg import get_ffmpeg_exe

        return str(get_ffmpeg_exe())
    except (ImportError, RuntimeError):
        raise NeurolabError(
            "MP4 needs the package imageio-ffmpeg, which is missing or does not run here."
            " Install neurolab again, or make a GIF."
        ) from None
