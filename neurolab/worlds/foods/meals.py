"""The kernels of the foods world. A meal has two steps: seeing a food, and then tasting it."""

from neurolab.jit.kernels import inline, step_kernel
from neurolab.jit.lanes import Lanes, any_lane, floor, splat, where
from neurolab.jit.rows import Rows
from neurolab.worlds.base import State
from neurolab.worlds.lives import draw

FOODS = ("apple", "banana", "carrot", "cheese", "cherry", "grape", "mushroom", "pear")
COUNT = len(FOODS)
SOLVED = 0.8  # tasting each poison twice in ten rounds gives this


class Constants(Rows):
    """The settings that the kernels read."""

    rounds: Lanes


class Life(State):
    """Which foods are poisonous, the meal in hand, and what has been eaten."""

    poison_apple: Lanes  # 1 if it is poisonous, and else 0
    poison_banana: Lanes
    poison_carrot: Lanes
    poison_cheese: Lanes
    poison_cherry: Lanes
    poison_grape: Lanes
    poison_mushroom: Lanes
    poison_pear: Lanes
    food: Lanes  # the number of the food on offer
    is_tasting: Lanes  # 1 in the second step of a meal
    earned: Lanes  # the taste: 1 for good, -1 for poison, and 0 if nothing was eaten
    good_eaten: Lanes
    poison_eaten: Lanes
    meals: Lanes  # finished so far
    offered: Lanes  # the sum of 2 ** food over this round's earlier meals
    seed: Lanes
    chance: Lanes  # the latest random number


class Results(Rows):
    """How well a life ate."""

    reward: Lanes
    solved: Lanes
    poison_eaten: Lanes


_POISONS, _MEALS, _SEED, _CHANCE = map(
    Life.names.index, ("poison_apple", "meals", "seed", "chance")
)


@inline
def _is_on_offer(life: Life, food: int) -> Lanes:
    return abs(life.food - food) < 0.5


@step_kernel
def sense(world: Constants, life: Life, senses: Rows) -> None:
    for food in range(COUNT):
        senses[food] = where(_is_on_offer(life, food), 1.0, 0.0)
    senses[COUNT] = life.earned


@step_kernel
def advance(world: Constants, life: Life, actions: Rows) -> None:
    if any_lane(life.is_tasting > 0.0):  # every lane is at the same point of its meal
        life.is_tasting, life.earned = 0.0, 0.0
        life.meals += 1.0
        _offer_next(life)
        return
    poison = splat(0.0)
    for food in range(COUNT):
        poison = where(_is_on_offer(life, food), life[_POISONS + food], poison)
    life.is_tasting = 1.0
    life.earned = where(actions[0] > 0.5, where(poison > 0.5, -1.0, 1.0), 0.0)
    life.good_eaten += where(life.earned > 0.0, 1.0, 0.0)
    life.poison_eaten += where(life.earned < 0.0, 1.0, 0.0)


@inline
def _offer_next(life: Life) -> None:
    """Choose at random among the foods that this round has not offered yet."""
    served = life.meals - COUNT * floor(life.meals / COUNT)
    for food in range(COUNT):
        life.offered += where(_is_on_offer(life, food), 1 << food, 0.0)
    life.offered = where(served > 0.0, life.offered, 0.0)
    draw(life + _SEED, life + _MEALS, life + _CHANCE)
    to_skip, bits = floor(life.chance * (COUNT - served)), life.offered
    for food in range(COUNT):
        higher_bits = floor(0.5 * bits)
        is_waiting = bits <= 2.0 * higher_bits
        life.food = where(is_waiting & (abs(to_skip) < 0.5), food, life.food)
        to_skip, bits = to_skip - where(is_waiting, 1.0, 0.0), higher_bits


@step_kernel
def score(world: Constants, life: Life, results: Results) -> None:
    results.reward = (life.good_eaten - life.poison_eaten) / (0.5 * COUNT * world.rounds)
    results.solved = where(results.reward >= SOLVED, 1.0, 0.0)
    results.poison_eaten = life.poison_eaten
