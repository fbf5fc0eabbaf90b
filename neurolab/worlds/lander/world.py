"""The lander's settings, starts and outcomes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.keyboard import Keyboard
from neurolab.core.measures import Measure, penalty
from neurolab.core.ports import Ports
from neurolab.core.rounding import percent
from neurolab.core.seeding import uniform
from neurolab.core.settings import Settings, setting
from neurolab.core.shapes import Dots, Label, Line, Outcome, Polygon, Scene
from neurolab.core.trajectory import Ghosts, Poke, Trajectory
from neurolab.worlds.base import (
    CompiledWorld,
    Purpose,
    episodes_setting,
    shove,
    steps_setting,
    time_step_setting,
)
from neurolab.worlds.capabilities import (
    Controller,
    Flyable,
    HasCounterpart,
    Headline,
    Miniature,
    Pokable,
    Powered,
    Task,
)
from neurolab.worlds.lander import drawing, physics
from neurolab.worlds.lander.counterpart import LunarLanderAdapter

_ENDINGS = {
    physics.LANDED: "Landed at {speed:.1f} m/s",
    physics.TOO_FAST: "Crashed at {speed:.1f} m/s",
    physics.TILTED: "Toppled at {degrees:.0f}°",
    physics.MISSED_PAD: "Missed the pad",
    physics.FLEW_AWAY: "Flew away",
    physics.TUMBLED: "Tumbled",
    physics.OUT_OF_TIME: "Out of time",
}
# The ranges of pyribs' tutorial, ±1 and -3 to 0 in Gymnasium's units of 10 m and 7.5 m/s.
_TOUCHDOWN = (
    Measure("touchdown_x", "place of touchdown", "m", low=-10, high=10, only_if="touched_down"),
    Measure(
        "touchdown_vy",
        "vertical speed at touchdown",
        "m/s",
        low=-22.5,
        high=0,
        only_if="touched_down",
    ),
)


class LanderWeights(Settings):
    """The terms of a lander's fitness."""

    landed: float = setting(3.0, "Reward for a slow, upright touchdown on the pad.", -100, 100)
    speed: float = setting(1.0, "Penalty for each m/s of speed at the end.", -100, 100)
    angle: float = setting(
        3.0, "Penalty for each radian of tilt at the end.", -100, 100, label="Tilt"
    )
    spin: float = setting(0.5, "Penalty for each rad/s of spin at the end.", -100, 100)
    fuel: float = setting(2.0, "Reward for the share of fuel that is left.", -100, 100)
    distance: float = setting(1.0, "Penalty for each metre from the pad's centre.", -100, 100)
    overspeed: float = setting(
        2.0,
        "Penalty for each m/s over the limit at the gate.",
        -100,
        100,
        rare=True,
        label="Over the speed limit",
    )


class Lander(CompiledWorld, Task, Flyable, Pokable, Powered, Miniature, HasCounterpart):
    """Touch down on the pad, slowly and upright, before the fuel runs out."""

    kind = "lander"
    title = "Lunar lander"
    version = 1
    added_later = ("wind", "time_step", "one_start")
    mechanics = physics.MECHANICS
    fitness_weights = LanderWeights
    measures = (
        Measure("landed", "share landed"),
        penalty("speed", "speed at the end", "m/s"),
        penalty("angle", "tilt at the end", "rad"),
        penalty("spin", "spin at the end", "rad/s"),
        Measure("fuel", "share of fuel left", is_reported=False),
        penalty("distance", "distance from the pad", "m"),
        penalty("overspeed", "speed over the limit", "m/s"),
    )
    success = "landed"
    poking_hint = "Drag the start, or click to shove the ship that way."
    default_plot_sensors = (1, 3)  # height and vy
    first_success = "First landing"
    usual_probe = ("x=-9:9:19", "y=2:30:15")
    named_changes = {"Shove it sideways": "vx = vx + 3", "Empty the tank": "fuel = 0"}
    counterpart_id = "LunarLander-v3"
    counterpart_options = {"continuous": True}

    episodes: int = episodes_setting(16)
    steps: int = steps_setting(500)
    gravity: float = setting(10.0, "The pull towards the ground.", 0, 50, "m/s²")
    thrust: float = setting(17.5, "The main engine at full power.", 0, 100, "m/s²")
    fuel_seconds: float = setting(
        5.0, "How long the fuel lasts at full power.", 0.1, 2000, "s", label="Fuel lasts"
    )
    wind: float = setting(
        0.0, "A steady push to the right, or if negative the left.", -20, 20, "m/s²"
    )
    pad_half_width: float = setting(
        2.0, "From the pad's centre to its edge.", 0.1, 10, "m", rare=True
    )
    safe_speed: float = setting(1.5, "The fastest touchdown that counts.", 0.1, 20, "m/s")
    safe_angle: float = setting(
        0.2, "The most tilt that counts as upright.", 0.01, 1.5, "rad", rare=True, label="Safe tilt"
    )
    start_height: float = setting(
        9.5, "Starts are within 1.5 m of this height.", 2, 100, "m", rare=True
    )
    start_offset: float = setting(
        3.0, "Starts are up to this far to either side.", 0, 9, "m", rare=True
    )
    start_speed: float = setting(
        4.0, "The most speed at the start, on each axis.", 0, 20, "m/s", rare=True
    )
    entry_speed: float = setting(
        0.0, "Downward speed that is added at the start.", 0, 50, "m/s", rare=True
    )
    one_start: bool = setting(
        False, "Every episode starts upright above the pad, so that none is unseen.", rare=True
    )
    gate_height: float = setting(0.0, "Where the speed limit is checked.", 0, 100, "m", rare=True)
    speed_limit: float = setting(
        100.0, "The fastest fall through the gate.", 0, 100, "m/s", rare=True
    )
    on_off_engine: bool = setting(
        False, "The main engine gives full power or none.", rare=True, label="Engine only on or off"
    )
    dropout: float = setting(
        0.0,
        "The share of each second in which all sensors read 0.",
        0,
        0.9,
        rare=True,
        label="Sensor blackouts",
    )
    time_step: float = time_step_setting(physics.TIME_STEP)

    @property
    def keyboard_controls(self) -> Keyboard:
        return Keyboard(
            "↑ fires the main engine; ← and → lean the ship.",
            {"up": "main", "right": "left", "left": "right"},
        )

    @property
    def fuel_per_step(self) -> float:
        return float(np.float32(self.time_step) / np.float32(self.fuel_seconds))

    @property
    def turn_per_step(self) -> float:
        return self.time_step * physics.SIDE_TURN

    @property
    def ports(self) -> Ports:
        return Ports(physics.Senses.names, physics.Engines.names, self.time_step, ("height",))

    @property
    def behaviour_measures(self) -> tuple[Measure, ...]:
        return _TOUCHDOWN

    @property
    def validates_on_training(self) -> bool:
        return self.one_start

    def fixed_starts(self, purpose: Purpose) -> np.ndarray | None:
        if not self.one_start:
            return None
        return self.new_states(1, y=self.start_height, vy=0.0 - self.entry_speed, fuel=1.0)

    def starts(self, key: int, count: int) -> np.ndarray:
        spans = (self.start_offset, 1.5, self.start_speed, self.start_speed, 0.1, 0.5)
        x, y, vx, vy, angle, spin = ((2 * uniform(key, count, 6) - 1) * spans).T
        clock = uniform(~key, count) if self.dropout else 0.0
        return self.new_states(
            count,
            x=x,
            y=y + self.start_height,
            vx=vx,
            vy=vy - self.entry_speed,
            clock=clock,
            angle=angle,
            spin=spin,
            fuel=1.0,
        )

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        speed, degrees = -results["speed"], -np.degrees(results["angle"])
        text = _ENDINGS[int(results["ending"])].format(speed=speed, degrees=degrees)
        return Outcome(text, good=results["landed"] > 0)

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        if self.one_start:
            score = "Lands" if scores["landed"] else "Fails to land"
            return Headline(score, self.tested_in(1, "start", "from"))
        score = f"Lands {percent(scores['landed'])}"
        return Headline(score, self.tested_in(episodes, "start", "of"))

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        if self.one_start:
            return f"{'lands' if measures['landed'] else 'fails'} from the one training start"
        return f"lands {measures['landed']:.1%} of {episodes:,} unseen starts"

    def effort(self, trajectory: Trajectory) -> np.ndarray:
        return np.r_[trajectory["burn"][1:], trajectory["burn"][-1]]

    def poked(
        self, trajectory: Trajectory, frame: int, handle: int | None, x: float, y: float
    ) -> list[Poke]:
        if handle is None:
            return shove(trajectory.at(frame), frame, x, y, speed=2.0)
        edge = 0.98 * physics.FIELD_HALF_WIDTH
        return [Poke(0, "x", min(max(x, -edge), edge)), Poke(0, "y", max(y - drawing.MIDDLE, 0.2))]

    def check_counterpart(self, env: Any) -> None:
        if type(env.unwrapped).__name__ != "LunarLander" or not env.unwrapped.continuous:
            raise NeurolabError(
                'a lander flies only in gymnasium.make("LunarLander-v3", continuous=True)'
            )

    def counterpart_adapter(self, brain: Controller) -> Controller:
        return LunarLanderAdapter(brain, self.fuel_seconds, self.on_off_engine)

    def miniature_scenery(self) -> Scene:
        return drawing.miniature_scenery(self.pad_half_width, self.start_height + 4.0)

    def miniatures(self, everyone: Ghosts, frame: int) -> list[Line | Polygon | Dots]:
        return drawing.miniatures(everyone, frame)

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        ceiling = self.start_height + 4.0
        scene = drawing.scene(
            trajectory, frame, ghosts, self.pad_half_width, self.safe_speed, ceiling
        )
        ship = trajectory.at(frame)
        if self.gate_height:
            scene.shapes.extend(drawing.gate(self.gate_height, self.speed_limit, ship))
        if self.wind:
            words = f"wind {abs(self.wind):g} m/s² {'→' if self.wind > 0 else '←'}"
            scene.shapes.append(Label(-6.0 * np.sign(self.wind), 4.0, words, "text"))
        if ship["clock"] < self.dropout:
            scene.shapes.append(Label(ship["x"], ship["y"] + 2.4, "sensors out", "bad"))
        return scene
