"""The picture of a user's world, from its own `draw`."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.palette import LIGHT
from neurolab.core.shapes import Disc, Dots, Gauge, Label, Line, Polygon, Shape
from neurolab.core.time_limit import give_up_if_late
from neurolab.core.trajectory import Trajectory
from neurolab.usercode.randomness import not_disturbing
from neurolab.worlds.own.episode import Episode
from neurolab.worlds.own.program import WorldProgram
from neurolab.worlds.own.script import WorldError
from neurolab.worlds.own.trial import actions_in

MAX_SHAPES = 5000
_INKS = "text, faint, sky, ground, body, accent, flame, good or bad"
_FRAMES_FOR_VIEW = 12
# All the ghosts together may take this long to play their episodes and draw a dozen frames each.
_SECONDS_FOR_GHOSTS = 0.25
View = tuple[float, float, float, float]


class _Rerun(threading.local):
    """An episode that is played again to be drawn, and the last frame that was drawn from it.

    Each thread has its own, since an export and the window draw different frames at the same time.
    """

    episode: Episode | None = None
    drawn_frame: float = math.inf
    shapes: Sequence[Any] = ()


class EpisodePicture:
    """Draws the frames of one recorded episode.

    Only a world's numbers are recorded. If it also holds something else, such as a growing list,
    its episode is played again as Python, up to the frame that is to be drawn.
    """

    def __init__(self, program: WorldProgram, trajectory: Trajectory, seed: int) -> None:
        self._program, self._seed = program, seed
        self._states = trajectory.states[:, 1 : 1 + len(program.layout.names)]
        self._actions = actions_in(trajectory)
        self._rerun = _Rerun()
        self._view: View | None = None
        self._seconds_for_view = 0.0  # of processor time
        self._mistake = ""  # the error that finding the view met

    def shapes(self, frame: int) -> Sequence[Any]:
        """Return a frame's shapes and gauges. Raise WorldError for a mistake in `draw`.

        If a `time_limit` runs out first, return those of the nearest frame that is at hand.
        """
        frame, rerun = min(frame, len(self._states) - 1), self._rerun
        if frame != rerun.drawn_frame:
            reached = self._play_towards(frame, give_up_if_late)
            if frame - reached < abs(frame - rerun.drawn_frame):
                rerun.shapes, rerun.drawn_frame = self._draw(reached), reached
        return rerun.shapes

    def view(self, cancel: Cancel | None = None) -> View:
        """Return bounds that hold the whole episode, so that the picture does not jump."""
        if self._mistake:  # finding it again at every frame would mean playing the episode again
            raise WorldError(self._mistake)
        if self._view is None:
            began = time.thread_time()
            try:
                view = self._find_view(cancel or Cancel())
            except WorldError as error:
                self._mistake = str(error)
                raise
            self._seconds_for_view, self._view = time.thread_time() - began, view
        return self._view

    def most_ghosts(self, cancel: Cancel) -> int:
        """Return how many other episodes like this one the picture can keep up with."""
        self.view(cancel)
        return int(_SECONDS_FOR_GHOSTS / max(self._seconds_for_view, 1e-6))

    def _find_view(self, cancel: Cancel) -> View:
        frames = np.unique(np.linspace(0, len(self._states) - 1, _FRAMES_FOR_VIEW).astype(int))
        corners = [np.empty((0, 2))]
        for frame in frames.tolist():
            self._play_towards(frame, must_stop=lambda: bool(cancel.flag[0]))
            cancel.check()
            corners += map(_corners, self._draw(frame))
        points = np.vstack(corners)
        low, high = (points.min(0), points.max(0)) if len(points) else (np.zeros(2),) * 2
        margin = 0.1 * (high - low).max() or 1.0
        return low[0] - margin, low[1] - margin, high[0] + margin, high[1] + margin

    def _play_towards(self, frame: int, must_stop: Callable[[], bool]) -> int:
        """Play the episode again up to a frame, unless stopped. Return the frame it reached."""
        program, layout, episode = self._program, self._program.layout, self._rerun.episode
        if episode is None or (episode.length > frame and not layout.is_complete):
            # Watching for endless loops makes Python many times slower. These steps have ended once
            # already, so it is kept for code that could go on for ever if it went another way now.
            script = program.script_as_run
            episode = Episode(script, program.settings, self._seed, script.has_open_ended_loop)
            self._rerun.episode = episode
        while episode.length < frame and not layout.is_complete:
            # A poke or a lesion may have changed the state, which only the record shows.
            layout.bring_into_line(episode.world, self._states[episode.length])
            episode.readings()
            episode.step(self._actions[episode.length].astype(float))
            if episode.length < frame and must_stop():
                return episode.length
        return frame

    def _draw(self, frame: int) -> list[Any]:
        """Return the shapes of the frame that the episode has just been played to."""
        assert self._rerun.episode
        script, world = self._program.script, self._rerun.episode.world
        self._program.layout.bring_into_line(world, self._states[frame])
        with script.running(), not_disturbing(world.random):
            drawn = world.draw()
            shapes = list(drawn) if isinstance(drawn, Iterable) else [drawn]
        try:
            if len(shapes) > MAX_SHAPES:
                raise ValueError(f"it returns more than the limit of {MAX_SHAPES:,} shapes")
            return [_checked(each) for each in shapes]
        except (TypeError, ValueError) as error:
            advice = 'Return a list such as [shapes.Disc(x, y, radius, "body")].'
            cause = f"draw cannot be shown: {error}."
            raise script.mistake(script.return_line("draw"), cause, advice) from None


def ghosts_of(others: list[Sequence[Any]], own: Sequence[Any]) -> list[Shape]:
    """Return faint copies of other episodes' shapes, omitting those that the main episode has too.

    A shape that several ghosts share is drawn once, or it would add up to a solid one.
    """
    scenery = {_identity(each) for each in own}
    distinct = {
        _identity(each): each
        for shapes in others
        for each in shapes
        if not isinstance(each, Gauge | Label)
    }
    return [
        replace(each, ink="faint", opacity=0.13 * each.opacity)
        for identity, each in distinct.items()
        if identity not in scenery
    ]


def _identity(shape: Any) -> bytes:
    return _corners(shape).tobytes()


def _corners(shape: Any) -> np.ndarray:
    if isinstance(shape, Disc):
        return np.add([shape.x, shape.y], [[-shape.radius], [shape.radius]])
    if isinstance(shape, Label):
        return np.array([[shape.x, shape.y]])
    return np.reshape(getattr(shape, "points", ()), (-1, 2))


def _checked(shape: Any) -> Any:
    """Return a shape with plain numbers and text, so that no painter can fail on it."""
    if not isinstance(shape, Disc | Dots | Line | Polygon | Label | Gauge):
        raise TypeError(f"{shape!r:.40} is not a Disc, Line, Polygon, Dots, Label or Gauge")
    try:
        bytes.fromhex(LIGHT.ink(shape.ink)[1:7])[2]
    except (AttributeError, IndexError, TypeError, ValueError):
        cause = f'the colour {shape.ink!r:.30} is not {_INKS}, or such as "#2080ff"'
        raise ValueError(cause) from None
    fields = vars(shape).items()
    return replace(shape, **{name: _PLAIN[name](each) for name, each in fields if name in _PLAIN})


def _finite(value: Any) -> float:
    if not abs(number := float(value)) < 1e15:
        raise ValueError(f"{number} is not a place or a size")
    return number


def _points(value: Any) -> np.ndarray:
    points = np.array(value, float)
    if points.ndim != 2 or points.shape[1] != 2 or not (abs(points) < 1e15).all():
        raise ValueError("points must be pairs of finite numbers, such as [(0, 0), (1, 2)]")
    return points


# How each field of a shape is made plain.
_PLAIN: dict[str, Callable[[Any], Any]] = {
    "points": _points,
    **dict.fromkeys(("text", "label", "reading", "name"), str),
    **dict.fromkeys(("x", "y", "radius", "width", "size", "opacity", "fill"), _finite),
}
