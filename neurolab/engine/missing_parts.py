"""Stand-ins for the parts of plug-ins that are not installed, so that their files still open.

Beside a plug-in's settings, a file stores an outline of the part: its title, and the shapes and
names that reading a genome or a run depends on. A stand-in is built from that outline alone. It
keeps the part's settings unchecked, so the file can be saved again without loss.
"""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, ClassVar, Self, cast

import numpy as np
from pydantic import ConfigDict, ValidationError

from neurolab.brains.base import NO_GENE, Brain, Network, Wiring, wake_silent
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import GeneSpace, Part
from neurolab.core.measures import Measure
from neurolab.core.ports import Ports
from neurolab.core.registry import PLUGIN_KEY, MissingPart
from neurolab.core.settings import Component, Settings, as_table
from neurolab.core.shapes import Outcome, Scene
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.jit.kernels import StepKernel, step_kernel
from neurolab.jit.rows import Floats, Integers, Rows
from neurolab.optimizers.base import Optimizer, Population, Ranking, SearchState, StateArray
from neurolab.worlds.base import Purpose, SteppedWorld, World
from neurolab.worlds.capabilities import MultiAgent, Roster, Task
from neurolab.worlds.environment import Environment
from neurolab.worlds.plain_scenes import notice

_MOST_GENES = 10_000_000  # so that a damaged outline cannot use up the memory
_LARGEST_GENE = float(np.finfo(np.float32).max)


class _Note(Settings):
    """What a saved file records about a plug-in, so that it opens without that plug-in."""

    source: str = ""  # the package or file to name to the user; it is never imported
    outline: str  # JSON


class _WorldOutline(Settings):
    title: str
    version: int
    ports: Ports
    episodes: int
    steps: int
    fixed_training_episodes: int | None
    result_names: tuple[str, ...]
    changeable_state: tuple[str, ...]
    success: str
    measures: tuple[Measure, ...]
    behaviour_measures: tuple[Measure, ...]
    fitness_is_error: bool
    agents: tuple[str, ...] = ()  # empty in a world of one agent
    self_play: bool = False
    has_scripted_player: bool = False


class _BrainOutline(Settings):
    title: str
    parts: dict[str, tuple[int, ...]]  # the shape of each part of a genome
    neurons: tuple[str, ...]
    synapses: list[list[int]]
    inputs: list[list[int]]
    properties: dict[str, list[int]]


class _SearchOutline(Settings):
    title: str
    generation_size: int
    most_parents: int
    state_types: dict[str, str]  # NumPy's character code for each array of the search's state


class _StandIn(MissingPart):
    """Holds a missing part's settings, whatever they are, and writes them back unchanged."""

    note: ClassVar[_Note]

    def table(self) -> dict[str, Any]:
        return super().table() | {PLUGIN_KEY: self.note.table()}

    def changed(self, **changes: Any) -> Self:
        return self.parse(self.model_dump() | changes)


class _AnyWeights(Settings):
    """The weights of a missing world's fitness terms."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, float]


class _MissingWorld(_StandIn, SteppedWorld, Task):
    outline: ClassVar[_WorldOutline]
    fitness_weights = _AnyWeights

    @property
    def ports(self) -> Ports:
        return self.outline.ports

    @property
    def result_names(self) -> tuple[str, ...]:
        return self.outline.result_names

    @property
    def changeable_state(self) -> tuple[str, ...]:
        return self.outline.changeable_state

    @property
    def behaviour_measures(self) -> tuple[Measure, ...]:
        return self.outline.behaviour_measures

    @property
    def why_not_runnable(self) -> str:
        return self.why_missing

    def environment(self) -> Environment:
        raise NeurolabError(self.why_missing)

    def starts(self, key: int, count: int) -> np.ndarray:
        return np.zeros((count, 1))

    def fixed_starts(self, purpose: Purpose) -> np.ndarray | None:
        count = self.outline.fixed_training_episodes
        return None if count is None else np.zeros((count, 0))

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        return notice(self.why_missing)

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        return Outcome("Not played", None)

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        return self.describe_scores(measures)


@step_kernel
def _think_nothing(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    """Fill the place of a missing brain's kernel. Evaluators and policies refuse to run it."""


class _MissingWorldOfAgents(_MissingWorld, MultiAgent):
    """Keeps the agents' names, on which the layout of a run and of saved opponents depends."""

    @property
    def agent_roster(self) -> Roster:
        return Roster(self.outline.agents, self.outline.self_play)

    @property
    def pilot(self) -> StepKernel | None:
        return _think_nothing if self.outline.has_scripted_player else None


class _MissingBrain(_StandIn, Brain):
    outline: ClassVar[_BrainOutline]

    def connect(self, ports: Ports) -> Network:
        outline, count = self.outline, len(self.outline.neurons)
        try:
            if sum(map(math.prod, outline.parts.values())) > _MOST_GENES:
                raise ValueError("too many genes")
            bounds: dict[str, Any] = {"low": -_LARGEST_GENE, "high": _LARGEST_GENE}
            space = GeneSpace(*(Part(*each, **bounds) for each in outline.parts.items()))
            synapses = np.array(outline.synapses, int).reshape(count, count)
            inputs = np.array(outline.inputs, int).reshape(count, len(outline.inputs[0]))
            properties = {
                name: np.array(genes, int).reshape(count)
                for name, genes in outline.properties.items()
            }
            genes = np.concatenate([synapses.flat, inputs.flat, *properties.values()])
            if genes.min() < NO_GENE or genes.max() >= space.size:
                raise ValueError("no such gene")
        except (ValueError, IndexError, OverflowError):
            raise NeurolabError(f"brain.{PLUGIN_KEY}: is damaged, and {self.why_missing}") from None
        if inputs.shape[1] > len(ports.sensors):  # the outline is for another world
            raise NeurolabError(self.why_missing)
        wiring = Wiring(outline.neurons, synapses, inputs, properties)
        return Network(space, wiring, wake_silent, _think_nothing, np.array([count]), count)


class _MissingSearch(_StandIn, Optimizer):
    outline: ClassVar[_SearchOutline]

    @property
    def generation_size(self) -> int:
        return self.outline.generation_size

    @property
    def most_parents(self) -> int:
        return self.outline.most_parents

    def state_arrays(self, space: GeneSpace) -> dict[str, StateArray]:
        types = self.outline.state_types
        return {name: StateArray(np.dtype(code).type) for name, code in types.items()}

    def with_parents(self, state: SearchState, genomes: np.ndarray) -> SearchState:
        raise NeurolabError(self.why_missing)

    def begin(self, space: GeneSpace, ancestor: np.ndarray | None) -> SearchState:
        raise NeurolabError(self.why_missing)

    def ask(self, space: GeneSpace, state: SearchState, key: int, cancel: Cancel) -> Population:
        raise NeurolabError(self.why_missing)

    def tell(self, state: SearchState, population: Population, ranking: Ranking) -> SearchState:
        raise NeurolabError(self.why_missing)


_STAND_INS: dict[str, tuple[type[_StandIn], type[Settings]]] = {
    "world": (_MissingWorld, _WorldOutline),
    "brain": (_MissingBrain, _BrainOutline),
    "optimizer": (_MissingSearch, _SearchOutline),
}


def stand_in(section: str, table: Mapping[str, Any], failure: str = "") -> Any:
    """Return a placeholder for a saved world, brain or optimizer whose plug-in is missing.

    The placeholder keeps the settings in `table`, so that the file opens, but it cannot run.

    Args:
        failure: Why the plug-in could not be loaded, if it is installed.
    """
    values = as_table(table, section)
    note = _Note.parse(values.pop(PLUGIN_KEY), f"{section}.{PLUGIN_KEY}")
    kind = str(values.pop("kind")).lower()
    return _stand_in_class(section, kind, note, failure).parse(values, section)


def plugin_note(part: Component, source: str, network: Network) -> dict[str, Any]:
    """Return the `plugin` table that lets a file open where this part is not installed."""
    outline: Settings
    if isinstance(part, World):
        outline = _outline_of_world(part)
    elif isinstance(part, Optimizer):
        arrays = part.state_arrays(network.space)
        outline = _SearchOutline.model_construct(
            title=part.title,
            generation_size=int(part.generation_size),
            most_parents=int(part.most_parents),
            state_types={name: np.dtype(each.type).char for name, each in arrays.items()},
        )
    else:
        wiring = network.wiring
        outline = _BrainOutline.model_construct(
            title=part.title,
            parts={each.name: tuple(map(int, each.shape)) for each in network.space.parts},
            neurons=tuple(wiring.neurons),
            synapses=wiring.synapses.astype(int).tolist(),
            inputs=wiring.inputs.astype(int).tolist(),
            properties={name: genes.tolist() for name, genes in wiring.properties.items()},
        )
    return _Note(source=source, outline=outline.model_dump_json()).table()


def _outline_of_world(world: World) -> _WorldOutline:
    task, fixed = Task.of(world), world.fixed_starts("training")
    roster = several.agent_roster if (several := MultiAgent.of(world)) else None
    return _WorldOutline.model_construct(
        title=world.title,
        version=world.version,
        ports=world.ports,
        episodes=world.episodes,
        steps=world.steps,
        fixed_training_episodes=None if fixed is None else len(fixed),
        result_names=tuple(world.result_names),
        changeable_state=tuple(world.changeable_state),
        success=task.success if task else "",
        measures=tuple(task.measures) if task else (),
        behaviour_measures=tuple(task.behaviour_measures) if task else (),
        fitness_is_error=bool(task and task.fitness_is_error),
        agents=roster.agents if roster else (),
        self_play=bool(roster and roster.self_play),
        has_scripted_player=bool(roster and world.pilot),
    )


@lru_cache(64)  # two readings of one table must give equal parts, and so the same class
def _stand_in_class(section: str, kind: str, note: _Note, failure: str) -> type[_StandIn]:
    base, outline_class = _STAND_INS[section]
    advice = f"Install or register {note.source!r:.80}" if note.source else "Register its class"
    if note.source.endswith(".py"):
        advice = f"Install it by setting NEUROLAB_PLUGINS to the path of {note.source!r:.80}"
        advice += ", or register its class"
    why_missing = failure or (
        f"the {section} {kind!r:.40} comes from a plug-in that is missing here. {advice}, and"
        " open the file again."
    )
    try:
        outline: Any = outline_class.model_validate_json(note.outline)
    except ValidationError:
        raise NeurolabError(f"{section}.{PLUGIN_KEY}: is damaged, and {why_missing}") from None
    if isinstance(outline, _WorldOutline) and outline.agents:
        base = _MissingWorldOfAgents
    constants = {"kind": kind, "note": note, "outline": outline, "why_missing": why_missing}
    constants["source"] = "" if failure else note.source
    copied = ("title", "version", "episodes", "steps", "success", "measures", "fitness_is_error")
    constants |= {name: getattr(outline, name) for name in copied if hasattr(outline, name)}
    annotations = dict.fromkeys(constants, ClassVar)
    namespace: dict[str, Any] = {
        "__module__": __name__,
        "__annotations__": annotations,
        **constants,
    }
    namespace["model_config"] = ConfigDict(extra="allow")
    return cast(type[_StandIn], type(base.__name__, (base,), namespace))
