"""Choosing keys for a user's world, from its actuators' names and how its `step` uses them."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from neurolab.core.keyboard import Keyboard
from neurolab.usercode.sources import Sources

_SYMBOLS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
_WORDS = {
    "left": {"left", "west", "port"},
    "right": {"right", "east", "starboard"},
    "up": {"up", "north", "forward", "gas", "throttle", "thrust", "main", "lift", "jump", "flap"},
    "down": {"down", "south", "back", "backward", "reverse", "brake", "duck"},
}
_VERTICAL = {*_WORDS["up"], "y", "dy", "vy", "fy", "ay", "vertical", "speed", "accelerate", "drive"}
_DIGITS = "123456789"


@lru_cache(16)
def keyboard_for(
    sources: Sources, actuators: tuple[str, ...], has_agents: bool = False
) -> Keyboard:
    """Give the actuators the arrow keys that suit them best, and then the digits."""
    two_way = (_two_way_for_agents if has_agents else _two_way_actuators)(sources, actuators)
    free, keys = [*_SYMBOLS, *_DIGITS], dict[str, tuple[str, ...]]()

    def give(name: str, *wanted: str) -> None:
        if name not in keys and all(key in free for key in wanted):
            keys[name] = wanted
            free[:] = [key for key in free if key not in wanted]

    for name in actuators:
        for key, words in _WORDS.items():
            if name not in two_way and words & _words_in(name):
                give(name, key)
        if name in two_way and _VERTICAL & _words_in(name):
            give(name, "down", "up")
    for name in two_way:
        give(name, "left", "right")
        give(name, "down", "up")
    for name in actuators:
        if name not in two_way:
            for key in list(free):
                give(name, key)
        elif len(digits := [key for key in free if key in _DIGITS]) > 1:
            give(name, *digits[:2])
    return Keyboard(
        _hint(actuators, keys),
        {each[-1]: name for name, each in keys.items()},
        {each[0]: name for name, each in keys.items() if len(each) == 2},
    )


def _hint(actuators: Sequence[str], keys: dict[str, tuple[str, ...]]) -> str:
    parts = []
    for name in actuators:
        symbols = [_SYMBOLS.get(key, key) for key in keys.get(name, ())]
        if len(symbols) == 2:
            parts.append(f"{symbols[0]} and {symbols[1]} lower and raise {name:.30}")
        elif symbols:
            parts.append(f"{symbols[0]} is {name:.30}")
    rest = len(actuators) - len(keys)
    return "; ".join(parts) + (f". No key is left for the other {rest}." if rest else ".")


def _words_in(name: str) -> set[str]:
    return set(re.findall(r"[a-z]+", name.lower()))


def _two_way_actuators(sources: Sources, actuators: Sequence[str]) -> list[str]:
    """Return the actuators that `step` centres on zero, as in `push - 0.5` or `2 * push - 1`."""
    for _, text in sources.texts:
        with suppress(SyntaxError, ValueError, RecursionError):
            for node in ast.walk(ast.parse(text)):
                if not (isinstance(node, ast.FunctionDef) and node.name == "step"):
                    continue
                arguments = [each.arg for each in node.args.args[1:]]
                if len(arguments) == len(actuators):
                    used = {ast.unparse(each) for each in ast.walk(node) if _is_difference(each)}
                    pairs = zip(actuators, arguments, strict=True)
                    return [name for name, argument in pairs if _is_centred(argument, used)]
    return []


def _two_way_for_agents(sources: Sources, actuators: Sequence[str]) -> list[str]:
    """Return the actuators that are centred on zero, in a world whose `step` takes one list.

    An action is recognised by its actuator's name, as `actions[agent][0]`, or by the name that it
    is given in a line such as `turn, run = actions[agent]`.
    """
    nodes: list[ast.AST] = []
    for _, text in sources.texts:
        with suppress(SyntaxError, ValueError, RecursionError):
            nodes += ast.walk(ast.parse(text))
    steps = [each for each in nodes if isinstance(each, ast.FunctionDef) and each.name == "step"]
    lists = {argument.arg for each in steps for argument in each.args.args[1:2]}
    spellings = [
        [re.escape(name), *(rf"{each}\[[\w.]+\]\[{at}\]" for each in lists)]
        for at, name in enumerate(actuators)
    ]
    for node in nodes:
        for at, name in enumerate(_names_unpacked(node, lists, len(actuators))):
            spellings[at].append(name)
    used = {ast.unparse(each) for each in nodes if _is_difference(each)}
    pairs = zip(actuators, spellings, strict=True)
    return [name for name, each in pairs if _is_centred(f"({'|'.join(each)})", used)]


def _names_unpacked(node: ast.AST, lists: set[str], count: int) -> list[str]:
    """Return the `count` names into which an assignment or a loop unpacks one agent's actions."""
    match node:
        case ast.Assign([target], source) | ast.For(target, source):
            if lists & {each.id for each in ast.walk(source) if isinstance(each, ast.Name)}:
                for each in ast.walk(target):
                    names = [getattr(item, "id", "") for item in getattr(each, "elts", ())]
                    if len(names) == count and all(names):
                        return names
    return []


def _is_difference(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub)


def _is_centred(name: str, differences: set[str]) -> bool:
    pattern = rf"{name} - 0\.5|(2(\.0)? \* {name}|{name} \* 2(\.0)?) - 1(\.0)?"
    pattern += rf"|0\.5 - {name}|1(\.0)? - 2(\.0)? \* {name}"
    return any(re.fullmatch(pattern, each) for each in differences)
