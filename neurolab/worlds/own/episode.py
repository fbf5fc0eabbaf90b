"""One episode of a user's world as ordinary Python, with every answer checked."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from types import FrameType
from typing import Any

import numpy as np

from neurolab.core.chance import has_generator
from neurolab.usercode.causes import did_you_mean
from neurolab.usercode.randomness import Random, playing
from neurolab.usercode.weighing import weight_of
from neurolab.worlds.own.base import World
from neurolab.worlds.own.listed_agents import ASK_SCRIPT, agents_of, has_scripted_player
from neurolab.worlds.own.listed_trials import trials_of
from neurolab.worlds.own.script import WorldError, WorldScript

LARGEST = 1e30  # of a sense or a result, which a brain holds as float32
_NUMBERS = (Real, np.bool_)
# Asking whether a value is `Real` takes longer than a simple step, so the usual types go first.
_USUAL_NUMBERS = frozenset({float, int, bool, np.float64, np.float32, np.int64, np.bool_})
_MOST_BYTES_COPIED = 1_000_000
_USUAL_SIZE = 1e15  # below this, a whole number is exactly a float
_WRITES_NAN = re.compile(r"^[^#]*\bnan\b", re.IGNORECASE)  # as in math.nan or float("NaN")
_Agent = tuple[int, ...]  # the arguments of `sense` and `score`: an agent's number, or nothing


def as_numbers(value: Any) -> np.ndarray | None:
    """Copy a number, or a list or array of them, as an array. Return None for anything else.

    A very large value counts as something else, since a trial copies its state at every step.
    """
    if not isinstance(value, (*_NUMBERS, np.ndarray, list, tuple)):
        return None
    if type(value) not in _USUAL_NUMBERS and weight_of(value) > _MOST_BYTES_COPIED:
        return None
    try:
        array = np.array(value)
    except ValueError:  # rows of several lengths
        return None
    return array if array.dtype.kind in "biuf" else None


def new_world(script: WorldScript, settings: Mapping[str, Any], seed: int) -> World:
    """Create an instance of the user's class. Its own `__init__`, if any, is given no seed."""
    world = script.world.__new__(script.world)
    World.__init__(world, seed)
    vars(world).update(settings)  # not as keywords, since one of them may be called seed
    if trials := trials_of(script):
        world.trial = trials.for_seed(seed)
    if script.world.__init__ is not World.__init__:
        first_random = playing.random = world.random
        with script.running():
            script.world.__init__(world)
        world.random = Random(seed)
        world.random._chances = first_random._chances
    return world


class Episode:
    """One episode of a user's world. Creating it calls the world's `start`.

    An endless loop is stopped only if `is_watched` is true. If the world lists agents, a step's
    senses are one flat row, agent after agent, and so are its actions.
    """

    def __init__(
        self,
        script: WorldScript,
        settings: Mapping[str, Any],
        seed: int,
        is_watched: bool = True,
        after_line: Callable[[FrameType, int], None] | None = None,
        seeds_modules: bool = True,
    ) -> None:
        self._script, self._is_watched, self._after_line = script, is_watched, after_line
        self.world, self.length = new_world(script, settings, seed), 0
        self._random, self._sensor_count = self.world.random, len(script.world.sensors)
        self._roster = agents_of(script)
        self._module_random = self._random if seeds_modules else None
        self.has_ended = False
        self._call("start")

    @property
    def has_met_chance(self) -> bool:
        """Whether another seed might have made the episode go differently so far."""
        return self._random._chances > 0 or has_generator(vars(self.world).values())

    @property
    def state(self) -> dict[str, Any]:
        state = vars(self.world).copy()
        if trials_of(self._script):
            state.pop("trial", None)  # the seed decides it
        return {name: value for name, value in state.items() if not isinstance(value, Random)}

    def sense(self) -> np.ndarray:
        return np.array(self.readings(), float)

    def readings(self) -> Sequence[float]:
        """Return the same numbers as `sense`, without the cost of making an array."""
        if self._roster is None:
            return self._readings_of(())
        agents = range(len(self._roster.agents))
        return [number for agent in agents for number in self._readings_of((agent,))]

    def _readings_of(self, agent: _Agent) -> Sequence[float]:
        answer = self._call("sense", agent)
        kind = type(answer)
        if kind is tuple:
            numbers = answer
        elif kind is list:
            numbers = tuple(answer)  # the world may change its list in `step`
        elif kind is np.ndarray and answer.ndim == 1 and answer.dtype.kind in "biuf":
            numbers = answer.tolist()
        else:
            numbers = (answer,)
        if len(numbers) == self._sensor_count and _USUAL_NUMBERS.issuperset(map(type, numbers)):
            try:
                if math.hypot(*numbers) < _USUAL_SIZE:  # which is false if any of them is NaN
                    return numbers
            except OverflowError:  # a whole number that no float can hold
                pass
        return self._checked_numbers("sense", "sensors", answer, agent).tolist()

    def _checked_numbers(self, method: str, side: str, answer: Any, agent: _Agent) -> np.ndarray:
        """Return a method's answer as an array, or raise an error that says what is wrong.

        It must have a number for each of the "sensors" or the "actuators", as `side` says.
        """
        numbers, names = as_numbers(answer), getattr(self._script.world, side)
        advice = f"Return one number for each of the {side}: {', '.join(names):.200}."
        if numbers is None or numbers.ndim > 1:
            raise self._bad_answer(method, agent, f"returns {_described(answer)}.", advice)
        if numbers.size != len(names):
            count = "1 number" if numbers.size == 1 else f"{numbers.size} numbers"
            cause = f"returns {count}, but `{side}` names {len(names)}."
            raise self._bad_answer(method, agent, cause, advice)
        numbers = numbers.astype(float).ravel()
        if not abs(numbers).max() < LARGEST:
            self._check_finite(method, agent, dict(zip(names, numbers, strict=True)))
        return numbers

    def step(self, actions: np.ndarray) -> None:
        """Take one step. Each action is held between 0 and 1, and NaN counts as 0."""
        if self._roster is None:
            self._call("step", _held_in_range(actions.tolist()))
        else:
            rows = actions.reshape(len(self._roster.agents), -1).tolist()
            self._call("step", ([self._actions_of(*each) for each in enumerate(rows)],))
        self.length += 1
        done = self.world.done
        if type(done) not in _USUAL_NUMBERS and not isinstance(done, _NUMBERS):
            cause = f"self.done is {_described(done)}."
            raise self._script.mistake(
                self._script.line_of("step"), cause, "Make it True or False."
            )
        self.has_ended = True if done else self.length >= self.world.steps

    def _actions_of(self, agent: int, numbers: list[float]) -> tuple[float, ...]:
        """Return what `step` is given for an agent: its brain's numbers, or else the script's."""
        if numbers[0] == ASK_SCRIPT and has_scripted_player(self._script):
            answer = self._call("scripted", (agent,))
            numbers = self._checked_numbers("scripted", "actuators", answer, (agent,)).tolist()
        return tuple(_held_in_range(numbers))

    def scores(self) -> list[dict[str, Any]]:
        """Return each agent's fitness, and then its measures. One that does not apply is NaN."""
        if self._roster is None:
            return [self._score_of(())]
        scores = [self._score_of((agent,)) for agent in range(len(self._roster.agents))]
        for agent, each in enumerate(scores):
            if each.keys() != scores[0].keys():
                cause = f"returns {', '.join(each):.100}, but score(0) returns"
                cause += f" {', '.join(scores[0]):.100}."
                advice = "Return the same names for every agent. Give math.nan where one does not"
                raise self._bad_answer("score", (agent,), cause, f"{advice} apply.")
        return scores

    def _score_of(self, agent: _Agent) -> dict[str, Any]:
        answer = self._call("score", agent)
        results = dict(answer) if isinstance(answer, Mapping) else {"fitness": answer}
        advice = 'Return a number, or a dict such as {"fitness": -distance, "arrived": True}.'
        for name, value in results.items():
            is_number = type(value) in _USUAL_NUMBERS or isinstance(value, _NUMBERS)
            if not (isinstance(name, str) and is_number):
                where = f" for {name!r}" if isinstance(answer, Mapping) else ""
                cause = f"returns {_described(value)}{where}."
                raise self._bad_answer("score", agent, cause, advice)
        if "fitness" not in results:
            hint = did_you_mean("fitness", results) and "Check its spelling. "
            raise self._bad_answer("score", agent, 'returns no "fitness".', hint + advice)
        applicable = {name: value for name, value in results.items() if value == value}
        self._check_finite("score", agent, {"fitness": results["fitness"]} | applicable)
        return {"fitness": results["fitness"]} | results

    def _call(self, method: str, arguments: Sequence[Any] = ()) -> Any:
        playing.random = self._module_random
        if self._is_watched:
            with self._script.running(self._after_line):
                return getattr(self.world, method)(*arguments)
        try:
            return getattr(self.world, method)(*arguments)
        except BaseException:  # entering the context for every call would double a step's time
            with self._script.explaining():
                raise

    def _check_finite(self, method: str, agent: _Agent, numbers: Mapping[str, float]) -> None:
        for name, value in numbers.items():
            if not abs(value) < LARGEST:
                words = "NaN (not a number)" if math.isnan(value) else "too large a number"
                advice = "Limit what it is computed from, or use a smaller time_step."
                raise self._bad_answer(method, agent, f"returns {words} for {name}.", advice)

    def _bad_answer(self, method: str, agent: _Agent, cause: str, advice: str) -> WorldError:
        """Return an error whose cause begins with the call, as in "sense" or "sense(2)"."""
        call = f"{method}({agent[0]})" if agent else method
        error = self._script.mistake(self._script.return_line(method), f"{call} {cause}", advice)
        error.has_earlier_cause = True
        return error


def replay_closely(
    script: WorldScript, settings: Mapping[str, Any], seed: int, actions: np.ndarray
) -> None:
    """Play an episode that failed again, and raise for the line at which it first went wrong.

    A line that spells out NaN probably marks a measure that does not apply. It is blamed only if
    it is part of `step`, and no other line is at fault.
    """
    lines = script.source.split("\n")
    meant: set[str] = set()  # the variables that such lines have made NaN
    suspects: list[WorldError] = []
    is_stepping = False

    def after_line(frame: FrameType, line: int) -> None:
        values = dict(frame.f_locals)
        for world in [each for each in values.values() if isinstance(each, World)]:
            values |= {f"self.{name}": value for name, value in vars(world).items()}
        for name, value in values.items():
            if isinstance(value, int | float) and value == value:
                meant.discard(name)
                continue
            if isinstance(value, complex):
                advice = "A negative number has no real root. Take abs() of it first."
                raise script.mistake(line, f"{name} becomes a complex number.", advice)
            if name in meant or (numbers := as_numbers(value)) is None:
                continue
            if np.isnan(numbers).any():
                cause = f"{name} becomes NaN (not a number)."
                if not _WRITES_NAN.match(lines[line - 1]):
                    advice = "Look for 0 / 0, the root of a negative number, or endless growth."
                    raise script.mistake(line, cause, advice)
                meant.add(name)
                if is_stepping:
                    advice = "A measure may be NaN, but the fitness and the sensors may not."
                    suspects[:] = [script.mistake(line, cause, advice)]

    def play(watch: Callable[[FrameType, int], None] | None) -> None:
        nonlocal is_stepping
        with np.errstate(divide="raise", over="raise", invalid="raise"):
            episode = Episode(script, settings, seed, after_line=watch)
            for row in actions:
                episode.sense()
                is_stepping = True
                episode.step(row)
                is_stepping = False
                if episode.has_ended:
                    episode.scores()
                    return

    try:
        play(None)  # first, since watching every line is slow
    except WorldError as error:
        if not error.has_earlier_cause:
            raise
    is_stepping = False
    try:
        play(after_line)
    except WorldError as error:
        raise (suspects[0] if suspects and error.has_earlier_cause else error) from None


def _held_in_range(actions: list[float]) -> list[float]:
    for index, action in enumerate(actions):
        if not 0.0 <= action <= 1.0:
            actions[index] = 1.0 if action > 1.0 else 0.0
    return actions


def _described(value: Any) -> str:
    if value is None:
        return "nothing"
    return "text" if isinstance(value, str) else f"{' '.join(repr(value).split()):.60}"
