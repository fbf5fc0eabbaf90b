# In the manner of a tidy hobbyist's tank game: type hints, dataclasses, an enum and degrees.
from __future__ import annotations

import math
import random
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from neurolab import World, setting, shapes

ARENA_RADIUS = 20.0
SHELL_SPEED = 2.0


class Gun(Enum):
    READY = auto()
    RELOADING = auto()


class Point(NamedTuple):
    x: float
    y: float

    def moved(self, degrees: float, distance: float) -> Point:
        angle = math.radians(degrees)
        return Point(self.x + distance * math.cos(angle), self.y + distance * math.sin(angle))


BASE = Point(0, 0)


@dataclass
class Mover:
    position: Point
    heading: float
    speed: float = SHELL_SPEED
    alive: bool = True

    @property
    def distance(self) -> float:
        return math.hypot(*self.position)

    def advance(self) -> None:
        self.position = self.position.moved(self.heading, self.speed)


@dataclass
class Turret:
    angle: float = 90.0
    gun: Gun = Gun.READY
    cooldown: int = 0
    shells: list[Mover] = field(default_factory=list)


class TankDefence(World):
    """Turn the turret and shoot the enemies before they arrive."""

    sensors = ("bearing", "distance", "loaded")
    actuators = ("turn", "fire")
    steps = 200

    reload_steps: int = setting(5, "Steps between shots.", 1, 30)

    def start(self) -> None:
        self.turret = Turret()
        self.enemies: list[Mover] = [self._spawn() for _ in range(3)]
        self.kills = 0
        self.aim = 0.0

    def _spawn(self) -> Mover:
        side = random.randrange(0, 360, 10)
        speed = max(0.08, random.gauss(0.18, 0.04))
        return Mover(BASE.moved(side, ARENA_RADIUS), heading=side + 180, speed=speed)

    def _target(self) -> tuple[float, float]:
        enemy = sorted(self.enemies, key=lambda e: e.distance)[0]
        direction = math.degrees(math.atan2(enemy.position.y, enemy.position.x))
        return (direction - self.turret.angle + 180) % 360 - 180, enemy.distance

    def sense(self) -> tuple[float, ...]:
        bearing, distance = self._target()
        loaded = self.turret.gun is Gun.READY
        return math.tanh(bearing / 45), distance / ARENA_RADIUS, float(loaded)

    def step(self, turn: float, fire: float) -> None:
        turret = self.turret
        turret.angle = (turret.angle + 30 * (turn - 0.5)) % 360
        match turret.gun:
            case Gun.READY if fire > 0.5:
                turret.shells.append(Mover(BASE, turret.angle))
                turret.gun, turret.cooldown = Gun.RELOADING, self.reload_steps
            case Gun.RELOADING:
                turret.cooldown -= 1
                if turret.cooldown <= 0:
                    turret.gun = Gun.READY

        for mover in self.enemies + turret.shells:
            mover.advance()
        for shell in turret.shells:
            for enemy in self.enemies:
                if enemy.alive and math.dist(shell.position, enemy.position) < 1.5:
                    shell.alive = enemy.alive = False
                    self.kills += 1
                    break
        turret.shells = [s for s in turret.shells if s.alive and s.distance < ARENA_RADIUS]
        self.enemies = [e if e.alive else self._spawn() for e in self.enemies]

        bearing, _ = self._target()
        self.aim += 1 - abs(bearing) / 180
        self.done = any(e.distance < 1.5 for e in self.enemies)

    def score(self) -> dict[str, float]:
        return {"fitness": self.kills + self.aim / 50, "kills": self.kills}

    def draw(self) -> list:
        return [
            shapes.Disc(*BASE, 1.2, "body"),
            shapes.Line([BASE, BASE.moved(self.turret.angle, 2.5)], "body", width=4),
            *(shapes.Disc(*e.position, 1.0, "bad") for e in self.enemies),
            *(shapes.Disc(*s.position, 0.25, "flame") for s in self.turret.shells),
        ]
