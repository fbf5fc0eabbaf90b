"""A walker's picture, above its footfall diagram."""

import numpy as np

from neurolab.core.outlines import capsules
from neurolab.core.shapes import Disc, Dots, Gauge, Label, Line, Polygon, Scene, Shape, box, mixed
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.worlds.walker.leg import BEST_SPEED, LEG_LENGTH, MOST_TRAIL
from neurolab.worlds.walker.six_legs import HIPS, LEGS

BRISK_GAIT = 3.0  # the speed of six legs that fills a gauge
_STANCE, _SWING = "flame", "accent"  # as in the state space
_GHOST = mixed("sky", "text", 0.25)
_KEY = (("▆", _STANCE, "stance: the foot is down"), ("━", _SWING, "swing"))
_HIP_HEIGHT = LEG_LENGTH
_SHOWN_FRAMES = 2200  # of the footfall diagram, which then scrolls
_TRACK_Y = -40.0
_TURNS = np.linspace(0, 2 * np.pi, 40)


def one_leg(trajectory: Trajectory, frame: int, ghosts: Ghosts, time_step: float) -> Scene:
    """Draw the one-legged walker from the side, with a camera that follows its body."""
    me = trajectory.at(frame)
    holds = me["planted"] and me["lead"] >= -MOST_TRAIL
    hip = _HIP_HEIGHT - (0.0 if holds else 1.5)  # it sags when nothing holds it up
    foot = (me["lead"], 0.0 if me["planted"] else 3.0)
    ink = _STANCE if me["planted"] else _SWING
    shapes: list[Shape] = [Polygon(box(-999, -7, 999, 0), "ground")]
    marks = _marks(me["x"], 10)
    shapes.append(Line([[(mark - me["x"], y) for y in (0, -1.5)] for mark in marks], "faint"))
    shapes += [
        Label(mark - me["x"], -4, str(mark), "text", 0.7) for mark in marks if mark % 20 == 0
    ]
    if ghosts:
        others = ghosts.at(frame)["x"] - me["x"]
        shapes.append(Dots(np.c_[others, np.full(len(others), 26.0)], _GHOST, 8.0))
    shapes += [
        Polygon(_oval(0, hip + 3, 13, 4.5), "body"),
        Disc(14, hip + 5, 3.6, "body"),
        Disc(15.3, hip + 5.8, 0.9, "sky"),
        Line([(14.5, hip + 8), (16, hip + 11.5), (19.5, hip + 12.5)], "body", 1.5),
        Line([(0, hip), foot], ink, 4.0),
        Disc(0, hip, 1.2, ink),
        Disc(*foot, 1.3, ink),
        *_footfalls(trajectory, frame, {"foot": "planted"}, (-42, -18, 48, -12), time_step),
    ]
    speed = _mean_speed(me, time_step)
    gauges = (
        Gauge("Speed", f"{me['speed']:z.2f}", me["speed"] / 1.25),
        Gauge("Mean", f"{speed:z.3f}", speed / BEST_SPEED, "good"),
    )
    return Scene((-54, -26, 54, 40), shapes, gauges, key=_KEY)


def six_legs(trajectory: Trajectory, frame: int, ghosts: Ghosts, time_step: float) -> Scene:
    """Draw the six-legged walker from above, with the support polygon of its planted feet."""
    me, reach = trajectory.at(frame), 24.0
    lattice = [(mark - me["x"], y) for mark in _marks(me["x"], 20) for y in (-32, -16, 0, 16, 32)]
    shapes: list[Shape] = [Dots(lattice, "faint", 2.5, 0.35)]
    legs: list[Shape] = []
    outline = []
    for side, names in ((1, LEGS[:3]), (-1, LEGS[3:])):
        planted = []
        for hip, name in zip(HIPS, names, strict=True):
            is_down = me[f"{name}_planted"]
            foot = (hip + me[f"{name}_lead"], side * (reach if is_down else reach - 4))
            ink = _STANCE if is_down else _SWING
            legs += [
                Polygon(capsules([(hip, side * 4), foot], (1.6, 0.8)), ink),
                Disc(*foot, 2.4 if is_down else 1, ink),
            ]
            if is_down:
                planted.append(foot)
        outline += sorted(planted, reverse=side < 0)
    if len(outline) > 2:
        shapes.append(Polygon(outline, "bad" if me["fallen"] else "good", 0.2))
    if ghosts:
        others = ghosts.at(frame)["x"] - me["x"]
        shapes.append(Dots(np.c_[others, np.full(len(others), 37.0)], _GHOST, 8.0))
    body = "bad" if me["fallen"] else "body"
    rows = {name: f"{name}_planted" for name in LEGS}
    shapes += [
        *legs,
        Polygon(_oval(0, 0, 40, 8), body),
        Disc(43, 0, 7, body),
        *(Disc(46, side * 3.2, 1.4, "sky") for side in (-1, 1)),
        Line([[(48, side * 3), (55, side * 6), (59, side * 12)] for side in (-1, 1)], body, 1.5),
        Disc(0, 0, 1.6, "sky"),
        *_footfalls(trajectory, frame, rows, (-95, -94, 108, -40), time_step),
    ]
    speed = _mean_speed(me, time_step)
    gauges = (
        Gauge("Speed", f"{me['speed']:z.2f}", me["speed"] / BRISK_GAIT),
        Gauge("Mean", f"{speed:z.3f}", speed / BRISK_GAIT, "good"),
    )
    key = (*_KEY, ("▆", "good", "support"), ("▆", "bad", "fallen"))
    return Scene((-115, -108, 115, 62), shapes, gauges, key=key)


def miniature_scenery() -> Scene:
    """Draw a track, on which a dot will show how far the body has come."""
    return Scene((-50, -50, 50, 40), [Line([(-45, _TRACK_Y), (45, _TRACK_Y)], "faint")])


def one_leg_miniatures(everyone: dict[str, np.ndarray], goal: float) -> list[Line | Polygon | Dots]:
    feet = np.c_[1.8 * everyone["lead"], np.where(everyone["planted"], -28, -14)]
    return [_limbs((0, 0), feet), *_miniature_bodies(everyone["x"] / goal, 26)]


def six_leg_miniatures(everyone: dict[str, np.ndarray], goal: float) -> list[Line | Polygon | Dots]:
    """Draw each six-legged walker from above, with its lifted legs shortened."""
    legs = []
    for name, hip, side in zip(LEGS, 2 * HIPS, (1, 1, 1, -1, -1, -1), strict=True):
        reach = np.where(everyone[f"{name}_planted"], 28, 12)
        legs.append(_limbs((hip, 0), np.c_[hip + everyone[f"{name}_lead"], side * reach]))
    return [*legs, *_miniature_bodies(everyone["x"] / goal, 40)]


def _limbs(hip: tuple[float, float], feet: np.ndarray) -> Line:
    return Line(np.stack([np.broadcast_to(hip, feet.shape), feet], axis=1), _STANCE, 1.5)


def _miniature_bodies(progress: np.ndarray, half_length: float) -> list[Polygon | Dots]:
    bodies = np.tile(_oval(0, 0, half_length, 7)[::3], (len(progress), 1, 1))
    places = np.c_[90 * progress.clip(0, 1) - 45, np.full(len(progress), _TRACK_Y)]
    return [Polygon(bodies, "body"), Dots(places, "good", 5.0)]


def _footfalls(
    trajectory: Trajectory,
    frame: int,
    rows: dict[str, str],
    extent: tuple[float, float, float, float],
    time_step: float,
) -> list[Shape]:
    """Draw a bar for each stance so far. `rows` maps each leg's label to its state variable."""
    left, bottom, right, top = extent
    shown = max(min(len(trajectory) - 1, _SHOWN_FRAMES), 1)
    first, height, margin = max(frame - shown, 0), (top - bottom) / len(rows), (right - left) / 18
    scale = (right - left) / shown
    shapes: list[Shape] = []
    for row, (name, state) in enumerate(rows.items()):
        low, high = top - (row + 0.88) * height, top - (row + 0.12) * height
        changes = np.diff(trajectory[state][first : frame + 1], prepend=0, append=0)
        stances = left + scale * np.flatnonzero(changes).reshape(-1, 2)
        shapes += [
            Polygon(box(left, low, right, high), "faint", 0.15),
            Label(left - margin, (low + high) / 2, name, "text"),
        ]
        if len(stances):
            shapes.append(Polygon([box(start, low, end, high) for start, end in stances], _STANCE))
    now = left + scale * (frame - first)
    words = f"footfalls, from time {first * time_step:.0f} to {(first + shown) * time_step:.0f}"
    return [
        *shapes,
        Line([(now, bottom), (now, top)], "text"),
        Label((left + right) / 2, bottom - 0.7 * margin, words, "faint"),
    ]


def _mean_speed(me: dict[str, float], time_step: float) -> float:
    return me["x"] / (max(me["clock"], 1) * time_step)


def _marks(x: float, spacing: int) -> range:
    nearest = spacing * round(x / spacing)
    return range(nearest - 12 * spacing, nearest + 13 * spacing, spacing)


def _oval(x: float, y: float, half_width: float, half_height: float) -> np.ndarray:
    return np.c_[x + half_width * np.cos(_TURNS), y + half_height * np.sin(_TURNS)]
