"""Writing an episode or a race as a GIF or an MP4."""

import errno
import shutil
import subprocess
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Bitmap, Outcome, Scene
from neurolab.engine.experiment import Experiment
from neurolab.engine.race import Finisher, Race
from neurolab.engine.replay import Replay
from neurolab.figures.printing.canvas import clean_texts, page
from neurolab.figures.printing.printer import draw_scene
from neurolab.figures.printing.provenance import provenance
from neurolab.figures.printing.style import Style
from neurolab.files.disk import replacing
from neurolab.worlds.capabilities import Task

Progress = Callable[[int, int], None]
FRAMES_PER_SECOND = 25  # a GIF counts in hundredths of a second
MOST_FRAMES = 600  # a longer episode plays faster
_MOST_GIF_PIXELS = 1.5e9  # over all frames, because Pillow holds each pixel in a byte of memory
_ASPECT = 0.625
_NOTE_HEIGHT = 0.05  # as a share of the page's
_HEADROOM = 0.14  # of a picture's height, for the heading


@dataclass(frozen=True)
class _Clip:
    """What a GIF or MP4 is written from: a function that makes each scene, and the captions."""

    experiment: Experiment
    scene: Callable[[int], Scene]
    last_frame: int
    heading: str
    ending: Outcome
    last_heading: str = ""  # in place of the heading, on the last frame
    note: str = ""  # in small type, under the picture

    @property
    def frame_count(self) -> int:
        seconds = self.last_frame / self.experiment.world.replay_speed
        return min(max(round(seconds * FRAMES_PER_SECOND), 1), MOST_FRAMES) + 1


def write_animation(
    path: Path,
    replay: Replay,
    style: Style,
    cancel: Cancel,
    progress: Progress,
    title: str | None = None,
) -> None:
    experiment, trajectory = replay.agent.experiment, replay.trajectory
    task = Task.of(experiment.world)
    ending = task.outcome(trajectory.results) if task else Outcome("", good=True)
    heading = replay.agent.label if title is None else title
    clip = _Clip(experiment, replay.scene, len(trajectory) - 1, heading, ending)
    _write(path, clip, style, cancel, progress)


def write_race(
    path: Path,
    race: Race,
    style: Style,
    cancel: Cancel,
    progress: Progress,
    chosen: Sequence[Finisher] = (),
) -> None:
    """Film a race, with a lane for each entry that is `chosen`, or else for the best entries."""
    clip = _Clip(
        race.rules,
        lambda frame: race.scene(frame, chosen),
        race.frames - 1,
        race.world.race_rules,
        Outcome("", good=True),  # words in the middle would cover a lane
        last_heading=f"{race.world.race_rules}: {race.verdict}",
        note=race.lanes_note,
    )
    _write(path, clip, style, cancel, progress)


def _write(path: Path, clip: _Clip, style: Style, cancel: Cancel, progress: Progress) -> None:
    is_gif = path.suffix.lower() == ".gif"
    if not is_gif and not shutil.which("ffmpeg"):
        raise NeurolabError(
            f"{path}: MP4 needs ffmpeg, which is not installed. A GIF needs nothing."
        )
    if is_gif:
        _check_gif_size(path, clip.frame_count, style)
    frames, record = _frames(clip, style, cancel, progress), provenance(clip.experiment)
    with replacing(path) as temporary, closing(frames):
        if is_gif:
            _write_gif(temporary, frames, clip.frame_count, record)
        else:
            _write_mp4(temporary, frames, record)


def _check_gif_size(path: Path, frame_count: int, style: Style) -> None:
    """Refuse a GIF that would not fit in memory, and name the resolution that would."""
    square_inches = frame_count * _ASPECT * (style.width / 2.54) ** 2
    highest, asked = int((_MOST_GIF_PIXELS / square_inches) ** 0.5), style.dpi(is_film=True)
    if asked > highest:
        raise NeurolabError(
            f"{path}: a GIF of {frame_count} frames, {style.width:g} cm wide at {asked} dpi, needs"
            f" too much memory. Ask for at most {highest} dpi, or make an MP4."
        )


def _frames(
    clip: _Clip, style: Style, cancel: Cancel, progress: Progress
) -> Generator[Image.Image, None, None]:
    last, count, colours = clip.last_frame, clip.frame_count, style.palette
    with page(style, _ASPECT, is_film=True, layout=None) as figure:
        canvas, is_plot = FigureCanvasAgg(figure), clip.scene(0).axes is not None
        foot = _NOTE_HEIGHT if clip.note else 0
        axes = figure.add_axes((0.12, 0.14, 0.85, 0.74) if is_plot else (0, foot, 1, 1 - foot))
        heading = figure.text(
            0.02, 0.97, clip.heading, va="top", fontweight="bold", fontsize="large"
        )
        figure.text(0.02, foot / 2, clip.note, va="center", fontsize="small")
        gauges = figure.text(0.98, 0.97, "", va="top", ha="right", linespacing=1.5)
        ending = figure.text(0.5, 0.62, "", ha="center", fontweight="bold", fontsize="x-large")
        for done, frame in enumerate(np.linspace(0, last, count).round().astype(int).tolist(), 1):
            cancel.check()
            scene = _with_headroom(clip.scene(frame))
            draw_scene(axes, scene, colours, _ASPECT * (1 - foot))
            gauges.set_text("\n".join(f"{gauge.label} {gauge.reading}" for gauge in scene.gauges))
            if done == count and clip.last_heading:
                heading.set_text(clip.last_heading)
            if done == count and not is_plot:
                ending.set(text=clip.ending.text, color=colours.ink(clip.ending.ink))
            clean_texts(figure)
            canvas.draw()
            yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
            progress(done, count)


def _with_headroom(scene: Scene) -> Scene:
    """Leave room for the heading above a picture that has no sky to write on."""
    if scene.axes or scene.has_horizon or isinstance(next(iter(scene.shapes), None), Bitmap):
        return scene
    left, bottom, right, top = scene.view
    return replace(scene, view=(left, bottom, right, top + _HEADROOM * (top - bottom)))


def _write_gif(path: Path, frames: Iterator[Image.Image], count: int, record: str) -> None:
    pictures = (
        frame.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        for frame in frames
    )
    durations = [1000 // FRAMES_PER_SECOND] * (count - 1) + [1200]
    next(pictures).save(
        path,
        "GIF",
        save_all=True,
        append_images=pictures,
        duration=durations,
        loop=0,
        comment=record.encode(),
    )


def _write_mp4(path: Path, frames: Iterator[Image.Image], record: str) -> None:
    # MP4 needs even sizes.
    frames = (frame.crop((0, 0, frame.width & ~1, frame.height & ~1)) for frame in frames)
    first = next(frames)
    source = f"-f rawvideo -pix_fmt rgb24 -s {first.width}x{first.height} -r {FRAMES_PER_SECOND}"
    encoding = "-vf tpad=stop_mode=clone:stop_duration=1 -pix_fmt yuv420p -metadata"
    command = [
        *f"ffmpeg -v fatal {source} -i - {encoding}".split(),
        f"comment={record}",
        f"file:{path}",
    ]
    no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # Windows would open one for ffmpeg
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, creationflags=no_console
    ) as encoder:
        assert encoder.stdin
        for frame in chain([first], frames):
            try:
                encoder.stdin.write(frame.tobytes())
            except OSError as error:
                # ffmpeg has stopped, and will say why. Windows calls a closed pipe EINVAL.
                if error.errno not in (errno.EPIPE, errno.EINVAL):
                    raise
                break
        _, complaint = encoder.communicate()
    if encoder.returncode:
        raise NeurolabError(f"ffmpeg failed: {complaint.decode(errors='replace').strip()}")
