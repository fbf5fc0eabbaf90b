"""A maze's settings, picture and editing."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field

from neurolab.core.errors import NeurolabError
from neurolab.core.measures import Measure
from neurolab.core.ports import Ports
from neurolab.core.settings import Settings, setting
from neurolab.core.shapes import (
    Disc,
    Dots,
    Gauge,
    Label,
    Line,
    Outcome,
    Polygon,
    Scene,
    Shape,
    placed,
)
from neurolab.core.trajectory import Axis, Ghosts, Trajectory
from neurolab.jit.rows import aligned_rows
from neurolab.worlds.base import CompiledWorld, Purpose, steps_setting, time_step_setting
from neurolab.worlds.capabilities import Editable, Headline, Miniature, Task
from neurolab.worlds.maze import physics, walls
from neurolab.worlds.maze.physics import GOAL_RADIUS, RADIUS
from neurolab.worlds.maze.walls import FARTHEST, HARD, Point, Walls, checked

_TIME_STEP = 0.1  # s. The paper counts steps alone; this sets the pace of a CTRNN's neurons.
_PLACES = ("start", "goal")  # the first handles
_NOSE = [(RADIUS, 0.0), (-0.4 * RADIUS, 0.6 * RADIUS), (-0.4 * RADIUS, -0.6 * RADIUS)]
_LABEL_OFFSETS = GOAL_RADIUS * np.array([(4, 0), (-4, 0), (0, 3), (0, -3)])
_TILE_LABEL = 0.4  # room above a miniature, as a share of the maze's height


def _coordinate(default: float, text: str) -> Any:
    return setting(default, text, -FARTHEST, FARTHEST, rare=True)


class MazeWeights(Settings):
    """The terms of a maze robot's fitness."""

    nearness: float = setting(
        1.0,
        "Reward for 300 less the straight distance from the end to the goal.",
        0.001,
        100,
        label="Nearness to the goal",
    )


class Maze(CompiledWorld, Task, Editable, Miniature):
    """Drive a robot to the goal, where the straight way leads into dead ends."""

    kind = "maze"
    title = "Maze"
    version = 1
    added_later = ("time_step",)
    mechanics = physics.MECHANICS
    fitness_weights = MazeWeights
    measures = (
        Measure("solved", "share solved"),
        Measure("distance", "distance from the goal", is_lower_better=True),
    )
    success = "solved"
    first_success = "Solved"
    ends_on_success = True
    default_plot_sensors = (2, 4)  # front and left
    replay_speed = 100.0
    design_settings = ("start_x", "start_y", "goal_x", "goal_y")
    editing_hint = "Drag to draw a wall, or to move a handle. Right-click deletes."

    episodes: int = Field(1, ge=1, le=1, exclude=True)
    steps: int = steps_setting(400)
    start_x: float = _coordinate(36.0, "Where the robot starts, facing right.")
    start_y: float = _coordinate(184.0, "Where the robot starts.")
    goal_x: float = _coordinate(31.0, "Where the goal is.")
    goal_y: float = _coordinate(20.0, "Where the goal is.")
    time_step: float = time_step_setting(_TIME_STEP)
    walls: Annotated[Walls, BeforeValidator(checked)] = Field(HARD, validate_default=True)

    @property
    def ports(self) -> Ports:
        senses = physics.Senses.names
        return Ports(senses, physics.Motors.names, self.time_step, unsigned=senses)

    @property
    def validates_on_training(self) -> bool:
        return True

    @property
    def behaviour_measures(self) -> tuple[Measure, ...]:
        left, bottom, right, top = self._extent
        return (
            Measure("end_x", "x at the end", low=left, high=right),
            Measure("end_y", "y at the end", low=bottom, high=top),
        )

    def check(self) -> None:
        super().check()
        gaps = walls.distances_to(self.walls, (self.start_x, self.start_y))
        if (gaps < RADIUS).any():
            raise NeurolabError(
                f"world: the start, ({self.start_x:g}, {self.start_y:g}), is inside wall"
                f" {gaps.argmin() + 1}. It is {gaps.min():.3g} away, and the robot's radius is"
                f" {RADIUS:g}. Move the start or the wall."
            )

    def constants(self) -> np.ndarray:
        ends = walls.ends_of(self.walls)
        each_wall = np.c_[ends[:, 0], ends[:, 1] - ends[:, 0]]
        share = self.time_step / _TIME_STEP
        values = np.r_[len(ends), self.goal_x, self.goal_y, share, each_wall.ravel()]
        rows = aligned_rows(len(values))
        rows[:] = values[:, None]
        return rows

    def starts(self, key: int, count: int) -> np.ndarray:
        return self.new_states(count, x=self.start_x, y=self.start_y)

    def fixed_starts(self, purpose: Purpose) -> np.ndarray:
        return self.starts(0, 1)

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        if results["solved"]:
            return Outcome("Reached the goal", good=True)
        return Outcome(f"Ended {results['distance']:.0f} from the goal", good=False)

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        short = f"Ends {scores['distance']:.0f} from the goal"
        score = "Reaches the goal" if scores["solved"] else short
        return Headline(score, self.tested_in(1, "start", "from"))

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        short = f"ends {measures['distance']:.1f} from the goal"
        return f"{'reaches the goal' if measures['solved'] else short}, from the one training start"

    def timeline(self, trajectory: Trajectory) -> Axis:
        return Axis("step", "", np.arange(len(trajectory)))

    def brush_draws_lines(self, brush: int) -> bool:
        return True

    def with_line(self, start: Point, end: Point, brush: int = 0) -> dict[str, Any]:
        return {"walls": (*self.walls, tuple(round(each, 1) for each in (*start, *end)))}

    def edited(self, handle: int | None, place: Point | None, brush: int = 0) -> dict[str, Any]:
        if handle is None:
            raise NeurolabError("drag to draw a wall")
        if handle >= len(_PLACES):
            return {"walls": walls.with_handle(self.walls, handle - len(_PLACES), place)}
        name = _PLACES[handle]
        if place is None:
            raise NeurolabError(f"a maze needs its {name}. Drag it to move it.")
        return {f"{name}_x": round(place[0], 1), f"{name}_y": round(place[1], 1)}

    def name_edited_part(self, changes: dict[str, Any]) -> str:
        return next((name.title() for name in _PLACES if f"{name}_x" in changes), "Wall")

    def behaviour_scenery(self) -> Scene:
        left, bottom, right, top = self._extent
        shapes: list[Shape] = [
            Line(walls.ends_of(self.walls), "text", 2.0),
            Dots([(self.start_x, self.start_y)], "faint", 10.0, symbol="ring"),
            Disc(self.goal_x, self.goal_y, GOAL_RADIUS, "good"),
        ]
        return Scene(
            (left - 5, bottom - 5, right + 5, top + 5), shapes if self.walls else shapes[1:]
        )

    def miniature_scenery(self) -> Scene:
        whole = self.behaviour_scenery()
        thin: list[Shape] = [Line(walls.ends_of(self.walls), "faint")] if self.walls else []
        left, bottom, right, top = whole.view
        top += _TILE_LABEL * (top - bottom)
        return Scene((left, bottom, right, top), [*thin, whole.shapes[-1]])

    def miniatures(self, everyone: Ghosts, frame: int) -> list[Line | Polygon | Dots]:
        robots = everyone.at(frame)
        return [Dots(np.c_[robots["x"], robots["y"]], "flame", 6.0)]

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        scenery, robot = _scenery_of(self), trajectory.at(frame)
        x, y, heading = robot["x"], robot["y"], np.radians(robot["heading"])
        reach = physics.SIGHT * trajectory.senses[frame, : len(physics.BEARINGS)].clip(0, 1)
        angles = heading + np.radians(physics.BEARINGS)
        tips = np.c_[x + reach * np.cos(angles), y + reach * np.sin(angles)]
        shapes = list(scenery.shapes)
        if ghosts:
            others = ghosts.at(frame)
            shapes.append(Dots(np.c_[others["x"], others["y"]], "text", 9.0, 0.2))
        shapes += [
            Line(trajectory.path("x", "y")[: frame + 1], "accent", 1.5),
            Line(np.stack([np.broadcast_to((x, y), tips.shape), tips], 1), "flame", 1.0, 0.6),
            Disc(x, y, RADIUS, "body"),
            Polygon(placed(_NOSE, x, y, heading), "accent"),
        ]
        distance = float(np.hypot(x - self.goal_x, y - self.goal_y))
        gauge = Gauge("To goal", f"{distance:.0f}", distance / physics.BEST_FITNESS)
        return Scene(scenery.view, shapes, (gauge,), handles=scenery.handles)

    def _scenery(self) -> Scene:
        """Draw the walls, the start and the goal, with the points by which they can be dragged."""
        plain, corners = self.behaviour_scenery(), walls.handles_of(self.walls)
        marks: list[Shape] = [
            Dots(corners, "faint", 5.0),
            Label(*self._label_place, "goal", "good"),
        ]
        return Scene(plain.view, [*plain.shapes, *marks], handles=np.r_[self._places, corners])

    @property
    def _label_place(self) -> Point:
        """The place for the goal's label, on the side of the goal that is furthest from a wall."""
        sides = [(self.goal_x + x, self.goal_y + y) for x, y in _LABEL_OFFSETS]
        return max(sides, key=lambda side: walls.distances_to(self.walls, side).min(initial=np.inf))

    @property
    def _places(self) -> np.ndarray:
        return np.array([(self.start_x, self.start_y), (self.goal_x, self.goal_y)])

    @property
    def _extent(self) -> tuple[float, float, float, float]:
        """The bounding box of the walls, the start and the goal: left, bottom, right and top."""
        places = self._places
        points = np.r_[walls.ends_of(self.walls).reshape(-1, 2), places - RADIUS, places + RADIUS]
        (left, bottom), (right, top) = points.min(0).tolist(), points.max(0).tolist()
        return left, bottom, right, top


_scenery_of = lru_cache(8)(Maze._scenery)  # the window does not repaint the same objects
