"""Eight foods, of which a different four are poisonous in each life."""

import numpy as np

from neurolab.core.measures import Measure
from neurolab.core.ports import Ports
from neurolab.core.seeding import uniform
from neurolab.core.settings import MAX_STEPS, setting
from neurolab.core.shapes import Scene
from neurolab.core.trajectory import Ghosts, Poke, Trajectory
from neurolab.worlds.base import Mechanics, World, episodes_setting
from neurolab.worlds.foods import drawing
from neurolab.worlds.foods.meals import (
    COUNT,
    FOODS,
    Constants,
    Life,
    Results,
    advance,
    score,
    sense,
)
from neurolab.worlds.lives import TIME_UNIT, LearningTask, seeds_of_lives

_STEPS_IN_ROUND = 2 * COUNT
_POISONS = tuple(f"poison_{food}" for food in FOODS)


class Foods(LearningTask):
    """Eat the good foods and leave the poisonous ones, which only tasting can tell apart."""

    kind = "foods"
    title = "Eight foods"
    version = 1
    mechanics = Mechanics(Constants, Life, Results, sense, advance, score)
    measures = (
        Measure("reward", "reward", low=0, high=1),
        Measure("solved", "share of lives that ate well"),
        Measure("poison_eaten", "poisonous meals eaten", is_lower_better=True),
    )
    reward_format = "z.2f"
    replay_speed = 4.0
    default_plot_sensors = (0, COUNT)
    poking_hint = "Click a food to poison it, or to make it good again."
    named_changes = {
        "Poison the apple": "poison_apple = 1",
        "Swap good and bad": ", ".join(f"{name} = 1 - {name}" for name in _POISONS),
    }

    episodes: int = episodes_setting(16)
    rounds: int = setting(
        10,
        "The length of a life. Each round offers every food once, in a random order.",
        1,
        MAX_STEPS // _STEPS_IN_ROUND,
    )
    changing: bool = setting(
        True,
        "Whether the poisons differ from life to life. If not, a brain can be born knowing them.",
        label="World changes",
    )

    @property  # type: ignore[misc]  # the length follows from other settings
    def steps(self) -> int:  # type: ignore[override]
        return _STEPS_IN_ROUND * self.rounds

    @property
    def ports(self) -> Ports:
        return Ports((*FOODS, "taste"), ("eat",), 1.0, unsigned=FOODS, time_unit=TIME_UNIT)

    def starts(self, key: int, count: int) -> np.ndarray:
        """Draw lives in pairs with opposite poisons, so that no fixed diet gains by luck."""
        pairs, lives = -(-count // 2), np.arange(count)
        draws = uniform(~key, pairs, COUNT + 1)[lives // 2]
        poisons = draws[:, 1:].argsort(axis=1, kind="stable") < COUNT // 2
        poisons ^= lives[:, None] % 2 == 1
        seeds = seeds_of_lives(key, pairs)[lives // 2]
        if not self.changing:
            draws, seeds = uniform(~key, count, 1), seeds_of_lives(key, count)
            poisons[:] = np.arange(COUNT) % 2
        named = dict(zip(_POISONS, poisons.T, strict=True))
        return self.new_states(count, food=np.floor(COUNT * draws[:, 0]), seed=seeds, **named)

    def lengthened(self, factor: int) -> World:
        return self.changed().model_copy(update={"rounds": factor * self.rounds})

    def poked(
        self, trajectory: Trajectory, frame: int, handle: int | None, x: float, y: float
    ) -> list[Poke]:
        if (food := drawing.food_at(x, y)) is None:
            return []
        return [Poke(frame, _POISONS[food], float(trajectory.at(frame)[_POISONS[food]] <= 0.5))]

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        return drawing.scene(trajectory, frame, self.rounds)
