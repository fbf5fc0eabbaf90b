"""Reads `agents` and `self_play` from a user's class, and checks their form.

A world may use these names for settings or state of its own. They then mean nothing here.
"""

import ast
import inspect
from typing import Any
from weakref import WeakKeyDictionary

from neurolab.core.errors import NeurolabError
from neurolab.usercode.script import SourceLine
from neurolab.worlds.capabilities.agents import MAX_AGENTS, Roster
from neurolab.worlds.own.base import World
from neurolab.worlds.own.listed_trials import attributes_used
from neurolab.worlds.own.script import WorldScript

# A scripted player is a method of the world, so only the world can call it. What the engine seats
# in place of a brain gives this number as its first action, which asks the world to do so. The
# number is exact in float32, and far outside the range of an actuator.
ASK_SCRIPT = -13_579_753.0
LONGEST_NAME = 40
EXAMPLE = 'agents = ("hunter", "prey", "prey")'
_found: "WeakKeyDictionary[WorldScript, Roster | None]" = WeakKeyDictionary()


def agents_of(script: WorldScript) -> Roster | None:
    """Return the agents that a script's world lists, or None. Raise WorldError for a bad form."""
    if script not in _found:
        _found[script] = _read(script) if _has_agents(script) else None
    return _found[script]


def has_scripted_player(script: WorldScript) -> bool:
    return bool(agents_of(script)) and inspect.isfunction(getattr(script.world, "scripted", None))


def agent_count(script: WorldScript) -> int:
    return len(roster.agents) if (roster := agents_of(script)) else 1


def accepts(method: Any, count: int) -> bool:
    """Return whether a method can be called with `count` arguments beside self."""
    try:
        inspect.signature(method).bind(*range(count + 1))
    except (TypeError, ValueError):
        return False
    return True


def _has_agents(script: WorldScript) -> bool:
    """Return whether the class means its `agents` as a list of agents for neurolab to play."""
    world = script.world
    if not hasattr(world, "agents") or "agents" in world._declared:
        return False
    methods = [each for each in ("sense", "score") if getattr(world, each) != getattr(World, each)]
    if not all(accepts(getattr(world, each), 0) for each in methods):
        return True  # a world of one agent could not run like this
    # Names that the code never uses can only be meant for neurolab.
    return _are_names(world.agents) and not _is_used(script, "agents")


def _is_used(script: WorldScript, name: str) -> bool:
    read, assigned = attributes_used(script)
    nodes = (node for tree in script.trees.values() for node in ast.walk(tree))
    loaded = (each for each in nodes if isinstance(each, ast.Name) and type(each.ctx) is ast.Load)
    return name in read | assigned or any(each.id == name for each in loaded)


def _are_names(value: Any) -> bool:
    is_list = isinstance(value, list | tuple) and len(value) > 0
    return is_list and all(isinstance(each, str) and each.strip() for each in value)


def _read(script: WorldScript) -> Roster:
    agents, line = script.world.agents, script.line_of("agents")
    if not _are_names(agents):
        cause = f"agents must list a name for each agent, but it is {agents!r:.60}."
        advice = f'Write it as {EXAMPLE}, or for eight of a kind, agents = ("ant",) * 8'
        raise script.mistake(line, cause, advice)
    if len(agents) > MAX_AGENTS:
        raise script.mistake(line, f"there are {len(agents):,} agents. The limit is {MAX_AGENTS}.")
    if max(map(len, agents)) > LONGEST_NAME:
        raise script.mistake(line, f"an agent's name can have at most {LONGEST_NAME} characters.")
    _refuse_names_for_numbers(script)
    self_play = _self_play(script)
    try:
        return Roster(tuple(map(str.__str__, agents)), self_play)
    except NeurolabError as error:
        raise script.mistake(script.line_of("self_play"), str(error)) from None


def _refuse_names_for_numbers(script: WorldScript) -> None:
    """Raise for a test such as `agent == "hunter"`, which would always be false in silence."""
    for name in ("sense", "score", "scripted"):
        method: Any = getattr(script.world, name, None)
        definition = script.definition_of(method)
        if not (definition and len(definition.args.args) > 1):
            continue
        agent, nodes = definition.args.args[1].arg, list(ast.walk(definition))
        names = (each for each in nodes if isinstance(each, ast.Name))
        if any(each.id == agent and isinstance(each.ctx, ast.Store) for each in names):
            continue  # it may have become a name, as in `agent = self.agents[agent]`
        for node in nodes:
            match node:
                case ast.Compare(ast.Name(left), _, [ast.Constant(str(word))]) if left == agent:
                    raise script.mistake(
                        SourceLine.of(node.lineno, method.__code__.co_filename),
                        f"{agent} is the agent's number, so it is never {word!r:.40}.",
                        f"For its name, write self.agents[{agent}].",
                    )


def _self_play(script: WorldScript) -> bool:
    world, line = script.world, script.line_of("self_play")
    value = getattr(world, "self_play", False)
    if isinstance(value, bool) and "self_play" not in world._declared:
        return value
    if _is_used(script, "self_play"):  # it is a setting or a value of the world's own
        return False
    cause = "self_play must be True or False, and cannot be a setting."
    raise script.mistake(line, cause, "Write: self_play = True")
