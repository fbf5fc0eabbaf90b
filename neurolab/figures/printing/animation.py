"""Animations: what one is made from, writing it as a GIF or an MP4, and those of one scene."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from neurolab.core.cancel import Cancel, Progress
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Bitmap, Outcome, Scene
from neurolab.engine.experiment import Experiment
from neurolab.engine.race import Finisher, Race
from neurolab.engine.replay import Replay
from neurolab.figures.printing.canvas import page
from neurolab.figures.printing.encoding import FRAMES_PER_SECOND, write_gif, write_mp4
from neurolab.figures.printing.provenance import provenance
from neurolab.figures.printing.stage import Shot, Stage
from neurolab.figures.printing.style import Style
from neurolab.files.disk import replacing
from neurolab.worlds.capabilities import Task

Shots = Callable[[int], Shot]  # gives the shot of each frame, counted from 0
MOST_FRAMES = 600  # a longer episode plays faster
NO_OUTCOME = Outcome("", good=None)
_MOST_GIF_PIXELS = 1.5e9  # over all frames, because Pillow holds each pixel in a byte of memory
_ASPECT = 0.625
_NOTE_HEIGHT = 0.05  # as a share of the page's
_HEADROOM = 0.14  # of a picture's height, for the heading


@dataclass(frozen=True)
class Clip:
    """An animation that has not been drawn yet.

    Attributes:
        experiment: What the file's metadata describes.
        arrange: Puts axes and texts on a blank figure, and returns what each frame shows on them.
        typical_frame: The frame that a preview shows, and for which the figure is laid out.
        aspect: The picture's height divided by its width.
    """

    experiment: Experiment
    arrange: Callable[[Figure], Shots]
    frame_count: int
    typical_frame: int
    aspect: float = _ASPECT

    @property
    def seconds(self) -> float:
        return self.frame_count / FRAMES_PER_SECOND

    def write(self, path: Path, style: Style, cancel: Cancel, progress: Progress) -> None:
        """Write a GIF or an MP4, as the ending of `path` asks."""
        suffix, record = path.suffix.lower(), provenance(self.experiment)
        if suffix == ".gif":
            self._check_gif_size(path, style)
        frames = self._frames(style, suffix, cancel, progress)
        with replacing(path) as temporary, closing(frames):
            if suffix == ".gif":
                write_gif(temporary, map(Image.fromarray, frames), self.frame_count, record)
            else:
                write_mp4(temporary, frames, record)

    def still(self, style: Style, cancel: Cancel) -> Image.Image:
        """Return the typical frame as a picture."""
        with self._staged(style, ".mp4", cancel) as picture_of:
            return Image.fromarray(picture_of(self.typical_frame)).convert("RGB")

    @contextmanager
    def _staged(
        self, style: Style, suffix: str, cancel: Cancel
    ) -> Iterator[Callable[[int], np.ndarray]]:
        with page(style, self.aspect, suffix, cancel) as figure:
            shots = self.arrange(figure)
            stage = Stage(figure, shots(self.typical_frame), style.palette)
            yield lambda frame: stage.picture_of(shots(frame))

    def _frames(
        self, style: Style, suffix: str, cancel: Cancel, progress: Progress
    ) -> Generator[np.ndarray, None, None]:
        with self._staged(style, suffix, cancel) as picture_of:
            for frame in range(self.frame_count):
                cancel.check()
                yield picture_of(frame)
                progress(frame + 1, self.frame_count)

    def _check_gif_size(self, path: Path, style: Style) -> None:
        """Refuse a GIF that would not fit in memory, and name the resolution that would."""
        square_inches = self.frame_count * self.aspect * (style.width / 2.54) ** 2
        highest, asked = int((_MOST_GIF_PIXELS / square_inches) ** 0.5), style.dpi(".gif")
        if asked > highest:
            raise NeurolabError(
                f"{path}: a GIF of {self.frame_count} frames, {style.width:g} cm wide at {asked}"
                f" dpi, needs too much memory. Ask for at most {highest} dpi, or make an MP4."
            )


def steps_to_film(last_step: int, experiment: Experiment, most: int = MOST_FRAMES) -> list[int]:
    """Return the step of an episode that each frame shows, in real time if `most` frames allow."""
    seconds = last_step / experiment.world.replay_speed
    count = min(max(round(seconds * FRAMES_PER_SECOND), 1), most) + 1
    return list(np.linspace(0, last_step, count).round().astype(int).tolist())


def outcome_of(replay: Replay) -> Outcome:
    """Return how an episode ended. A fit, or a world with no task, has no words for that."""
    task = Task.of(replay.agent.experiment.world)
    if task is None or not replay.agent.is_animated:
        return NO_OUTCOME
    return task.outcome(replay.trajectory.results)


def gauge_readings(scene: Scene) -> str:
    return "\n".join(f"{gauge.label} {gauge.reading}" for gauge in scene.gauges)


def episode_clip(replay: Replay, title: str | None = None) -> Clip:
    heading = replay.agent.label if title is None else title
    experiment, last = replay.agent.experiment, len(replay.trajectory) - 1
    return _scene_clip(experiment, replay.scene, last, (heading, heading), outcome_of(replay))


def write_race(
    path: Path,
    race: Race,
    style: Style,
    cancel: Cancel,
    progress: Progress,
    chosen: Sequence[Finisher] = (),
) -> None:
    """Film a race, with a lane for each entry that is `chosen`, or else for the best entries."""
    rules = race.world.race_rules
    _scene_clip(
        race.rules,
        lambda step: race.scene(step, chosen),
        race.frames - 1,
        (rules, f"{rules}: {race.verdict}"),
        NO_OUTCOME,  # words in the middle would cover a lane
        race.lanes_note,
    ).write(path, style, cancel, progress)


def _scene_clip(
    experiment: Experiment,
    scene_at: Callable[[int], Scene],
    last_step: int,
    headings: tuple[str, str],
    ending: Outcome,
    note: str = "",
) -> Clip:
    """Animate one scene that fills the picture, above a note in small type.

    The second of the `headings` is for the last frame, which also shows the `ending`.
    """
    steps = steps_to_film(last_step, experiment)

    def arrange(figure: Figure) -> Shots:
        figure.set_layout_engine("none")
        is_plot, foot = scene_at(0).axes is not None, _NOTE_HEIGHT if note else 0
        axes = figure.add_axes((0.12, 0.14, 0.85, 0.74) if is_plot else (0, foot, 1, 1 - foot))
        heading = figure.text(0.02, 0.97, "", va="top", fontweight="bold", fontsize="large")
        figure.text(0.02, foot / 2, note, va="center", fontsize="small")
        gauges = figure.text(0.98, 0.97, "", va="top", ha="right", linespacing=1.5)
        middle = figure.text(0.5, 0.62, "", ha="center", fontweight="bold", fontsize="x-large")

        def shot(frame: int) -> Shot:
            scene, is_last = with_headroom(scene_at(steps[frame])), frame == len(steps) - 1
            return Shot(
                {axes: scene},
                overlays={
                    heading: headings[is_last],
                    gauges: gauge_readings(scene),
                    middle: ending if is_last and not is_plot else "",
                },
            )

        return shot

    return Clip(experiment, arrange, len(steps), typical_frame=len(steps) // 2)


def with_headroom(scene: Scene) -> Scene:
    """Leave room for the heading above a picture that has no sky to write on."""
    if scene.axes or scene.has_horizon or isinstance(next(iter(scene.shapes), None), Bitmap):
        return scene
    left, bottom, right, top = scene.view
    return replace(scene, view=(left, bottom, right, top + _HEADROOM * (top - bottom)))
