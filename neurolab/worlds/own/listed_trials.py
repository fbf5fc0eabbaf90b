"""Reads `trials`, `test_trials` and `combine` from a user's class, and checks their form.

A world may use these names for settings or state of its own. They then mean nothing here.
"""

import ast
import math
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from enum import Enum
from numbers import Integral, Real
from typing import Any, cast
from weakref import WeakKeyDictionary

import numpy as np

from neurolab.core.trials import (
    COMBINES,
    MAX_TRIAL_VARIABLES,
    MAX_TRIALS,
    Combine,
    TrialPlan,
    TrialValue,
    value_text,
)
from neurolab.worlds.own.script import WorldScript

_EXAMPLE = '[{"size": 20}, {"size": 30}]'
_DEEPEST = 4  # of the tuples and lists within one value
_found: "WeakKeyDictionary[WorldScript, ListedTrials | None]" = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class ListedTrials:
    """A class's trials, as the user wrote them and as the plan that files store."""

    dicts: list[dict[str, Any]]  # the training trials, and then the test trials
    plan: TrialPlan

    def for_seed(self, seed: int) -> dict[str, Any]:
        """Return a copy of the trial that an episode plays, which its seed's remainder chooses."""
        return deepcopy(self.dicts[seed % len(self.dicts)])


def trials_of(script: WorldScript) -> ListedTrials | None:
    """Return the trials of a script's world, or None. Raise WorldError for a bad form."""
    if script not in _found:
        _found[script] = _read(script)
    return _found[script]


def _read(script: WorldScript) -> ListedTrials | None:
    world = script.world
    read, assigned = attributes_used(script)
    own = assigned | world._declared.keys()
    given = {
        name: getattr(world, name)
        for name in ("trials", "test_trials", "combine")
        if hasattr(world, name) and name not in own
    }
    has_own_trial = "trial" in own or hasattr(world, "trial")
    if "trials" not in given or has_own_trial:
        if not (hasattr(world, "trials") or has_own_trial or "trials" in own):
            _refuse_strays(script, {name: given[name] for name in given.keys() - read})
        return None
    if "trial" not in read and ("trials" in read or not _looks_like_trials(given["trials"])):
        return None
    training = _checked_list(script, "trials", given["trials"])
    test = given.get("test_trials")
    test = [] if test is None else _checked_list(script, "test_trials", test)
    combine = given.get("combine", "mean")
    if "combine" in read and not isinstance(combine, str):  # such as a method of that name
        combine = "mean"
    if not (isinstance(combine, str) and combine in COMBINES):
        advice = 'Write "mean", "min" or "product", in quotes.'
        raise script.mistake(script.line_of("combine"), f"combine is {combine!r:.40}.", advice)
    variables = tuple(training[0])
    plan = TrialPlan(
        variables=variables,
        training=tuple(_rows(script, "trials", training, variables)),
        test=tuple(_rows(script, "test_trials", test, variables)),
        combine=cast(Combine, combine),
        may_use_chance=_mentions_random(script),
    )
    return ListedTrials([{key: each[key] for key in variables} for each in training + test], plan)


def attributes_used(script: WorldScript) -> tuple[set[str], set[str]]:
    """Return the attributes that the code may read from its world, and those that it may set."""
    classes = {each.__name__ for each in script.world.__mro__}
    read, assigned = set[str](), set[str]()
    waiting: list[tuple[ast.AST, bool]] = [(tree, True) for tree in script.trees.values()]
    while waiting:
        node, self_is_world = waiting.pop()
        if isinstance(node, ast.ClassDef):
            self_is_world = node.name in classes
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            is_stored = isinstance(node.ctx, ast.Store)
            # `Compare.trials = ...` after the class is still a class attribute.
            is_on_class = is_stored and node.value.id in classes and node.attr != "trial"
            if (self_is_world or node.value.id != "self") and not is_on_class:
                (assigned if is_stored else read).add(node.attr)
        waiting += [(child, self_is_world) for child in ast.iter_child_nodes(node)]
    return read, assigned


def _mentions_random(script: WorldScript) -> bool:
    """Return whether the code names `random`. Playing could miss a draw that few brains meet."""
    nodes = (node for tree in script.trees.values() for node in ast.walk(tree))
    names = (getattr(node, part, None) for node in nodes for part in ("attr", "name", "module"))
    return any(isinstance(name, str) and "random" in name.split(".") for name in names)


def _looks_like_trials(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(each, dict) for each in value)


def _refuse_strays(script: WorldScript, unused: dict[str, Any]) -> None:
    """Raise for a `test_trials` or a `combine` that would otherwise be ignored in silence."""
    for name, value in sorted(unused.items()):
        is_rule = isinstance(value, str) and value in ("min", "product")
        if is_rule if name == "combine" else _looks_like_trials(value):
            cause = f"{name} is given, but the world has no list of trials."
            raise script.mistake(script.line_of(name), cause, f"Add one: trials = {_EXAMPLE}")


def _checked_list(script: WorldScript, name: str, trials: Any) -> list[dict[str, Any]]:
    line, advice = script.line_of(name), f"Write it as: {name} = {_EXAMPLE}"
    if not isinstance(trials, list | tuple):
        cause = f"{name} must be a list of dicts, not of the type {type(trials).__name__}."
        raise script.mistake(line, cause, advice)
    if not trials:
        advice = f"List at least one trial, as in {name} = {_EXAMPLE}, or remove the line."
        raise script.mistake(line, f"{name} is an empty list, so there is nothing to play.", advice)
    if len(trials) > MAX_TRIALS:
        raise script.mistake(
            line, f"there are {len(trials):,} {name}. The limit is {MAX_TRIALS:,}."
        )
    for place, trial in enumerate(trials):
        is_dict = isinstance(trial, dict) and len(trial) > 0
        if not (is_dict and all(type(key) is str and key.strip() for key in trial)):
            cause = f"{name}[{place}] is {trial!r:.60}, not a dict of named values."
            raise script.mistake(line, cause, advice)
        if len(trial) > MAX_TRIAL_VARIABLES:
            cause = f"{name}[{place}] has too many values. The limit is {MAX_TRIAL_VARIABLES}."
            raise script.mistake(line, cause)
    return list(trials)


def _rows(
    script: WorldScript, name: str, trials: list[dict[str, Any]], variables: tuple[str, ...]
) -> Iterator[tuple[TrialValue, ...]]:
    for place, trial in enumerate(trials):
        if trial.keys() != set(variables):
            cause = (
                f"{name}[{place}] has {', '.join(trial):.100}, but the first trial has"
                f" {', '.join(variables):.100}."
            )
            raise script.mistake(script.line_of(name), cause, "Give every trial the same names.")
        row = []
        for variable in variables:
            try:
                row.append(_plain(trial[variable]))
            except (ValueError, OverflowError):
                cause = f"{name}[{place}] has {trial[variable]!r:.40} for {variable}."
                advice = "Use a finite number, a word, True, False, None, or a tuple of those."
                raise script.mistake(script.line_of(name), cause, advice) from None
        yield tuple(row)


def _plain(value: Any, depth: int = 0) -> TrialValue:
    """Return a trial's value as a file stores it. A tuple or a list is stored as its text."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, bool | str):
        return value
    if isinstance(value, Real) and math.isfinite(value):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, list | tuple) and depth < _DEEPEST:
        return f"({', '.join(value_text(_plain(each, depth + 1)) for each in value)})"
    if value is None:
        return "None"
    raise ValueError
