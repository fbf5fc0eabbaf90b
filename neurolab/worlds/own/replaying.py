"""Finding out whether a world plays the same episodes at every launch, and if not, which line.

The world is run afresh with one thing changed at a time: nothing at all, then the clock, and then
the hashes of strings, which decide the order of a set. Only a real difference is reported.
"""

import ast
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from neurolab.usercode.script import SourceLine
from neurolab.worlds.own.script import WorldError, WorldScript
from neurolab.worlds.own.trial import TrialEpisode

Played = list[tuple[list[np.ndarray], list[dict[str, Any]] | None]]  # senses and results
_SEEDS = (1, 2, 3)
_HASH_SEEDS = (1, 2, 3, 4)  # a set of two words has the same order under two seeds half of the time
_CLOCK_SHIFT = 40_000_000.123  # seconds, which changes every field from the year down
_SECONDS_FOR_A_LAUNCH = 120
_GENERATORS = {"default_rng", "Random", "RandomState", "seed", "PCG64", "MT19937", "SeedSequence"}
_ENTROPY = {"SystemRandom", "urandom", "uuid1", "uuid4", "randbelow", "randbits", "getpid", "id"}
_TIMERS = ("time", "perf_counter", "monotonic", "process_time")
_CLOCKS = {*_TIMERS, *(f"{each}_ns" for each in _TIMERS), "now", "utcnow", "today"}
_CHANGING_METHODS = {"append", "extend", "insert", "add", "update", "pop", "remove"}
_LAUNCH = (
    "import sys; sys.path[:] = sys.argv[1:];"
    " from neurolab.worlds.own.replaying import play_for_parent; play_for_parent()"
)


def why_not_replayable(script: WorldScript, settings: Mapping[str, Any]) -> WorldError | None:
    """Return an error that names the line which makes episodes differ, or None if they replay."""
    fresh = script.copy()
    first = _play(fresh, settings)
    unseeded, clocks = _lines_where(script, _is_unseeded), _lines_where(script, _is_clock)
    cause = "the same seed and actions gave another episode"
    advice = "Draw only from self.random, and set all of the state afresh in start."
    if _differ(first, _play(script.copy(), settings)):
        if unseeded:
            cause = "this draws random numbers that no seed decides"
            return _mistake(script, unseeded, cause, "Draw from self.random, in start or step.")
        if clocks:
            return _clock_mistake(script, clocks)
        return _mistake(script, [], cause, advice)
    if _differ(first, _play(fresh, settings)):
        if generators := _lines_where(script, _is_generator, in_functions=False):
            cause = "this generator goes on from one episode to the next"
        elif changes := _lines_that_change_shared_state(script):
            cause = "this changes something that lasts from one episode to the next"
            return _mistake(script, changes, cause, "Keep it on self, and set it afresh in start.")
        return _mistake(script, generators, cause, advice)
    sets = _lines_where(script, _depends_on_hashes)
    for hash_seed in _HASH_SEEDS if sets else ():
        if _differ(first, _launch(script, settings, hash_seed, 0.0)):
            cause = "the order of a set, like the hash of a word, is different at each launch"
            return _mistake(script, sets, cause, "Use a list or a tuple, or loop over sorted(...).")
    if clocks and _differ(first, _launch(script, settings, 1, _CLOCK_SHIFT)):
        return _clock_mistake(script, clocks)
    return None


def play_for_parent() -> None:
    """Play the episodes that `_launch` asks for. This is the whole job of its child process."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what the world prints must not mix with the answer
    sources, settings, shift = pickle.load(sys.stdin.buffer)
    if shift:
        _shift_clocks(shift)
    script = WorldScript(sources)
    for side in ("sensors", "actuators"):
        if isinstance(name := getattr(script.world, side), str):
            setattr(script.world, side, (name,))
    with answers:
        pickle.dump(_play(script, settings), answers)


def _play(script: WorldScript, settings: Mapping[str, Any]) -> Played:
    trials = [TrialEpisode.of(script, settings, seed) for seed in _SEEDS]
    # Steady actions reach parts of a world that random ones, which cancel out, never do.
    steady = [np.full_like(trials[0].actions, level) for level in (0.0, 1.0)]
    trials += [TrialEpisode.of(script, settings, _SEEDS[0], actions) for actions in steady]
    return [(each.senses, each.results if each.is_whole else None) for each in trials]


def _launch(
    script: WorldScript, settings: Mapping[str, Any], hash_seed: int, shift: float
) -> Played:
    """Play the world's episodes in a new process, with this hash seed and its clocks shifted.

    Return an empty list if the process fails, since that says nothing about whether they replay.
    """
    sources = replace(script.sources, folder=script.data_files.folder)
    try:
        finished = subprocess.run(
            [sys.executable, "-P", "-c", _LAUNCH, *map(str, sys.path)],
            input=pickle.dumps((sources, dict(settings), shift)),
            capture_output=True,
            env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
            timeout=_SECONDS_FOR_A_LAUNCH,
            check=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, subprocess.SubprocessError):
        return []
    return pickle.loads(finished.stdout)


def _differ(ones: Played, others: Played) -> bool:
    """Compare episodes as far as both were played, since a slow one is cut short."""
    for (senses, results), (other_senses, other_results) in zip(ones, others, strict=False):
        steps = min(len(senses), len(other_senses))
        if not np.array_equal(senses[:steps], other_senses[:steps]):
            return True
        if results and other_results and repr(results) != repr(other_results):  # NaN equals NaN
            return True
    return False


def _shift_clocks(seconds: float) -> None:
    import datetime
    import time

    def shifted(clock: Callable[[], Any], shift: float) -> Callable[[], Any]:
        return lambda: clock() + shift

    for name in _TIMERS:
        setattr(time, name, shifted(getattr(time, name), seconds))
        setattr(time, f"{name}_ns", shifted(getattr(time, f"{name}_ns"), int(seconds * 1e9)))

    class Later(datetime.datetime):
        """A `datetime` whose `now` follows the shifted `time.time`, and not the system's clock."""

        @classmethod
        def now(cls, tz: Any = None) -> "Later":
            return cls.fromtimestamp(time.time(), tz)

    vars(datetime)["datetime"] = Later


def _mistake(script: WorldScript, lines: list[SourceLine], cause: str, advice: str) -> WorldError:
    others = [f"{script.files[each.code_name].path}:{each}" for each in lines[1:6]]
    if others:
        advice += f" The cause may also be at {', '.join(others)}."
    line = lines[0] if lines else script.line_of("start")
    return script.mistake(line, f"{cause}, so runs cannot be replayed.", advice)


def _clock_mistake(script: WorldScript, lines: list[SourceLine]) -> WorldError:
    advice = "Count the steps yourself: each lasts self.time_step seconds."
    return _mistake(script, lines, "this reads the computer's clock", advice)


def _lines_where(
    script: WorldScript, is_suspect: Callable[[ast.AST], bool], in_functions: bool = True
) -> list[SourceLine]:
    found = []
    for code_name, tree in script.trees.items():
        numbers, waiting = set(), list[ast.AST](tree.body)
        while waiting:
            node = waiting.pop()
            if isinstance(node, ast.expr) and is_suspect(node):
                numbers.add(node.lineno)
            if in_functions or not isinstance(node, ast.FunctionDef):
                waiting += ast.iter_child_nodes(node)
        found += [SourceLine.of(number, code_name) for number in sorted(numbers)]
    return found


def _lines_that_change_shared_state(script: WorldScript) -> list[SourceLine]:
    """Find where functions change a global, a class's attribute or a default argument."""
    changes: set[ast.AST] = set()
    for tree in script.trees.values():
        classes = [each for each in tree.body if isinstance(each, ast.ClassDef)]
        top_level = _names_set_by(tree.body) | {each.name for each in classes}
        on_classes = {f"self.{name}" for each in classes for name in _names_set_by(each.body)}
        for function in (each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef)):
            nodes = list(ast.walk(function))
            parameters = [each.arg for each in function.args.args]
            defaults = zip(reversed(parameters), reversed(function.args.defaults), strict=False)
            shared = (top_level | on_classes) - _names_set_by(nodes) - set(parameters)
            shared |= {name for name, value in defaults if isinstance(value, ast.List | ast.Dict)}
            shared |= {
                name for each in nodes if isinstance(each, ast.Global) for name in each.names
            }
            for changed in filter(None, map(_changed_by, nodes)):
                if any(ast.unparse(each) in shared for each in _owners_of(changed)):
                    changes.add(changed)
    return _lines_where(script, lambda node: node in changes)


def _names_set_by(nodes: Iterable[ast.AST]) -> set[str]:
    assignments = [each for each in nodes if isinstance(each, ast.Assign)]
    return {ast.unparse(target) for each in assignments for target in each.targets}


def _changed_by(node: ast.AST) -> ast.expr | None:
    """Return what a node changes in place, as `count += 1` and `seen.append(x)` do."""
    match node:
        case ast.AugAssign(target):
            return target
        case ast.Call(ast.Attribute(owner, name)) if name in _CHANGING_METHODS:
            return owner
    return None


def _owners_of(node: ast.expr) -> Iterator[ast.expr]:
    """Yield `a.b[0]`, `a.b` and `a` for `a.b[0]`."""
    yield node
    if isinstance(node, ast.Attribute | ast.Subscript):
        yield from _owners_of(node.value)


def _called_name(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", "")


def _is_generator(node: ast.AST) -> bool:
    return _called_name(node) in _GENERATORS - {"seed"}


def _is_unseeded(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return False
    arguments = [*node.args, *(each.value for each in node.keywords)]
    has_seed = any(ast.unparse(each) != "None" for each in arguments)
    is_secret = ast.unparse(node.func).startswith("secrets.")
    name = _called_name(node)
    return is_secret or name in _ENTROPY or (name in _GENERATORS and not has_seed)


def _is_clock(node: ast.AST) -> bool:
    return _called_name(node) in _CLOCKS


def _depends_on_hashes(node: ast.AST) -> bool:
    if isinstance(node, ast.Set):
        return not all(isinstance(getattr(each, "value", ""), int | float) for each in node.elts)
    if isinstance(node, ast.BinOp):  # as in `stock.keys() - used`, which is a set
        return "keys" in (_called_name(node.left), _called_name(node.right))
    return isinstance(node, ast.SetComp) or _called_name(node) in ("set", "frozenset", "hash")
