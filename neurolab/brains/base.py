"""The interface that every brain implements, and the description of its wiring."""

import inspect
import re
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np

from neurolab.brains.guard import Guard
from neurolab.brains.normaliser import Normaliser
from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.genes import GeneSpace, Part
from neurolab.core.listing import Assignment, Listing
from neurolab.core.ports import Ports
from neurolab.core.settings import Component, Description, setting
from neurolab.core.systems import Rule
from neurolab.core.text_lists import Pairs, TextList
from neurolab.jit.kernels import Kernel, StepKernel, inline, step_kernel
from neurolab.jit.rows import Floats, Integers, Rows

NO_GENE = -1
SEED_MASK = 2**24 - 1  # the bits of an episode's key that fit in `Network.seed_row`
MOST_HELD = 1e6  # the largest output that a neuron can be pinned to
SIGN_MARKS = {1: "▲", -1: "●"}  # as neuroscience draws excitatory and inhibitory cells
HAND_WIRING = ("neuron_names", "wiring", "constraints", "symmetric")  # settings of every brain
_NONE_HELD = np.zeros(1, np.float32)
_UNITS = {"τ": "s", "gain": "×"}
RuleMaker = Callable[[Mapping[str, np.ndarray], Mapping[int, float]], Rule]
# Builds one step's listing from a genome's parts, the held neurons and the memory after `wake`.
ListingMaker = Callable[[Mapping[str, np.ndarray], Mapping[int, float], np.ndarray], Listing]


@dataclass(frozen=True)
class Element:
    """A part of a brain that can be selected, edited or lesioned."""

    kind: Literal["gene", "neuron", "sensor"]
    index: int


@dataclass(frozen=True, eq=False)
class Block:
    """A group of columns in the heatmap of a genome, with a row for each neuron."""

    title: str  # empty for a property of the neurons themselves
    columns: tuple[str, ...]
    genes: np.ndarray
    unit: str = ""  # values with a unit are not weights, and have a scale of their own

    def values(self, genome: np.ndarray) -> np.ndarray:
        """Return a genome's values for this block of its heatmap, with NaN where no gene is."""
        return np.where(self.genes == NO_GENE, np.nan, genome[self.genes])

    def name(self, neuron: str, column: int) -> str:
        source = self.columns[column]
        return f"{source} → {neuron}" if self.title else f"{source} of {neuron}"


@dataclass(frozen=True, eq=False)
class Wiring:
    """A network's neurons, and which gene of the genome holds each weight or neuron property.

    The arrays hold indices into the genome, or NO_GENE where there is no connection.
    """

    neurons: tuple[str, ...]
    synapses: np.ndarray  # [to][from]
    inputs: np.ndarray  # [to][sensor]; no columns where sensors are neurons themselves
    properties: dict[str, np.ndarray] = field(default_factory=dict)  # such as bias, a neuron each
    signs: tuple[int, ...] = ()  # where a whole neuron excites (1) or inhibits (-1)
    sensory: tuple[int, ...] = ()  # the sensor that each of the first neurons stands for
    # A synapse's further genes, such as a learning rate, each laid out like `weights`. Wiring by
    # hand sets all the genes of an absent synapse to 0, which the kernels must treat as no synapse.
    synapse_properties: dict[str, np.ndarray] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)  # of properties, beside the usual ones
    modulators: tuple[int, ...] = ()  # neurons that act by gating learning, and not by synapses
    _names: dict[tuple[str, ...], dict[Element, str]] = field(default_factory=dict, repr=False)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The neurons' names, marked where they excite or inhibit."""
        marks = [f" {SIGN_MARKS[sign]}" for sign in self.signs] or [""] * len(self.neurons)
        return tuple(name + mark for name, mark in zip(self.neurons, marks, strict=True))

    @property
    def weights(self) -> np.ndarray:
        """The gene of each weight, as [to neuron][from], with the sensors' columns first."""
        return np.hstack([self.inputs, self.synapses])

    @property
    def connections(self) -> np.ndarray:
        """The indices of the genes that are connection weights."""
        genes = self.weights
        return genes[genes != NO_GENE]

    def matches(self, other: "Wiring") -> bool:
        """Return whether both wirings have the same neurons, and the same gene in each place."""
        ours, theirs = (
            [each.synapses, each.inputs, *each.properties.values()] for each in (self, other)
        )
        return self is other or (
            self.neurons == other.neurons
            and len(ours) == len(theirs)
            and all(map(np.array_equal, ours, theirs))
        )

    def genes_of_sensor(self, sensor: int) -> np.ndarray:
        """Return the genes of the weights that carry a sensor's signal into the network."""
        genes = (
            self.synapses[:, np.flatnonzero(np.equal(self.sensory, sensor))]
            if self.sensory
            else self.inputs[:, sensor]
        )
        return genes[genes != NO_GENE]

    def names(self, sensors: tuple[str, ...]) -> dict[Element, str]:
        """Return the display name of every sensor, neuron and gene."""
        if sensors not in self._names:
            names = {Element("sensor", index): name for index, name in enumerate(sensors)}
            names |= {Element("neuron", index): name for index, name in enumerate(self.neurons)}
            for block in self.blocks(sensors):
                for neuron, genes in zip(self.labels, block.genes.tolist(), strict=True):
                    names |= {
                        Element("gene", gene): block.name(neuron, at)
                        for at, gene in enumerate(genes)
                        if gene != NO_GENE
                    }
            for name, further in self.synapse_properties.items():
                pairs = zip(further.ravel().tolist(), self.weights.ravel().tolist(), strict=True)
                names |= {
                    Element("gene", gene): f"{name} of {names[Element('gene', weight)]}"
                    for gene, weight in pairs
                    if NO_GENE not in (gene, weight)
                }
            self._names[sensors] = names
        return self._names[sensors]

    def find(self, name: str, sensors: tuple[str, ...]) -> Element:
        """Return the element with a name that a user typed, such as "vy -> main".

        If a sensor and a neuron are both called x, "neuron x" finds the neuron.
        """
        known = {plain_name(words): each for each, words in reversed(self.names(sensors).items())}
        known |= {
            f"neuron {plain_name(words)}": Element("neuron", i)
            for i, words in enumerate(self.neurons)
        }
        if plain_name(name) not in known:
            spellings = [*self.names(sensors).values(), *(f"neuron {n}" for n in self.neurons)]
            hint = suggestion(name, spellings, spelling=plain_name)
            raise NeurolabError(f"this brain has nothing called {name!r:.60}. {hint}".strip())
        return known[plain_name(name)]

    def blocks(self, sensors: tuple[str, ...]) -> list[Block]:
        """Return the blocks of the genome's heatmap, from left to right."""
        blocks = [
            Block("from sensor", sensors[: self.inputs.shape[1]], self.inputs),
            Block("from neuron", self.labels, self.synapses),
            *(
                Block("", (name,), genes[:, None], (_UNITS | self.units).get(name, ""))
                for name, genes in self.properties.items()
            ),
        ]
        return [block for block in blocks if block.columns]


def plain_name(name: str) -> str:
    """Return a name in the one spelling by which it is looked up."""
    spaced = re.sub("→|->", " -> ", re.sub("[▲●]", "", name))
    return " ".join(spaced.replace("−", "-").lower().split())


@dataclass(frozen=True, eq=False)
class SparseKernels:
    """A network's compiled step functions, in versions that skip weights of zero.

    Their results are identical, bit for bit, to those of the ordinary versions.
    """

    wake: StepKernel
    think: StepKernel
    extra_rows: int  # of memory
    skippable: np.ndarray  # the genes of those weights


@dataclass(frozen=True, eq=False)
class Plasticity:
    """How a network's weights change within an episode. Its channel "weights" records them.

    A synapse whose weight gene is 0 must never learn, because that is how a lesion cuts it.
    """

    limit: float  # no weight grows beyond ± this
    rates: Callable[[np.ndarray], np.ndarray]  # a genome's, laid out like `Wiring.weights`
    frozen: "Callable[[Network, int], Network]"  # the network that stops learning at a step


@dataclass(frozen=True, eq=False)
class Network:
    """A brain sized for a world's sensors and actuators: its genes, wiring and kernels."""

    space: GeneSpace
    wiring: Wiring
    wake: StepKernel  # (genes, sizes, time step, memory), before each episode
    think: StepKernel  # (genes, sizes, held, senses, memory, actions), at each step
    sizes: np.ndarray  # int64; the first is the number of neurons
    memory_rows: int  # the first rows are the neurons' outputs
    gradient: Kernel | None = None  # (genes, sizes, examples), of the mean loss
    rule: RuleMaker | None = None  # its dynamics, from a genome's parts and the held neurons
    listing: ListingMaker | None = None  # describes `think` exactly, for exported code
    # Whether the kernels can also run with a different genome in each SIMD lane.
    runs_across_genomes: bool = False
    sparse: SparseKernels | None = None
    forward: Callable[..., np.ndarray] | None = None  # (genes, sizes, rows) to outputs, in float64
    # Set if genomes differ in topology. It returns a network with one genome's wiring, rule and
    # listing, which still runs any genome. The unspecialised wiring has every possible neuron.
    of_genome: "Callable[[np.ndarray], Network] | None" = None
    normaliser: Normaliser | None = None  # set if the engine is to measure its sensors in a run
    guard: Guard | None = None  # set if its kernels call a user's code
    # Further variables that a shown episode records, each as an array of rows of memory.
    channels: Mapping[str, np.ndarray] = field(default_factory=dict)
    plasticity: Plasticity | None = None  # set if it learns
    seed_row: int | None = None  # a row of memory that is given the episode's seed before `wake`
    has_signed_outputs: bool = False  # whether its `rule` rescales outputs of ±1 to run from 0 to 1

    def system_outputs(self, activity: np.ndarray) -> np.ndarray:
        """Return recorded outputs on the scale of the dynamical system that `rule` gives."""
        return (activity + 1) / 2 if self.has_signed_outputs else activity

    def sizes_for_one_call(self) -> np.ndarray:
        """Return the `sizes` to give the kernels. Pass them to `check` once those have run."""
        return self.guard.ready(self.sizes) if self.guard else self.sizes

    def check(self, sizes: np.ndarray) -> None:
        """Raise any error that a user's code met while the kernels ran with these `sizes`."""
        if self.guard:
            self.guard.check(sizes)

    @classmethod
    def scripted(cls, think: StepKernel, numbers: int, sizes: np.ndarray) -> "Network":
        """Wrap a scripted controller as a network with no wiring and `numbers` genes."""
        wiring = Wiring((), np.empty((0, 0)), np.empty((0, 0)))
        space = GeneSpace(Part("script", (numbers,)))
        return cls(space, wiring, wake_silent, think, sizes.astype(np.int64), int(sizes[0]))


class Brain(Component):
    """The settings of one kind of network."""

    is_exact: ClassVar[bool] = True  # whether it gives the same bits on every computer
    can_be_wired: ClassVar[bool] = True  # False if its genomes differ in shape

    neuron_names: TextList = setting(
        None, "Names for the hidden neurons, in order, as in: AIY, AIZ.", rare=True
    )
    wiring: TextList = setting(
        None,
        "The only synapses that exist, as in: vy -> main, * -> n4. None allows them all.",
        rare=True,
        label="Synapses",
    )
    constraints: TextList = setting(
        None,
        "Genes that are fixed, bounded or tied, as in: vy -> main < 0, bias of n4 = bias of n5.",
        rare=True,
    )
    symmetric: Pairs = setting(
        False,
        "Pairs that mirror each other and share genes, as in: left <-> right, x <-> -x.",
        rare=True,
        label="Left mirrors right",
    )

    @property
    def hand_wiring(self) -> dict[str, Any]:
        """The settings of wiring by hand that are in use, by name.

        A kind of brain that declares one of them again deals with any value of it but a list.
        """
        values = {name: getattr(self, name) for name in HAND_WIRING}
        return {
            name: value
            for name, value in values.items()
            if isinstance(value, tuple) or (value is True and name not in self._own_names())
        }

    @classmethod
    def describe(cls) -> tuple[Description, ...]:  # type: ignore[override]
        """Describe the settings of this kind of brain, and then those of wiring by hand."""
        own, found = cls._own_names(), []
        for each in super().describe():
            is_list = each.name in HAND_WIRING and bool(cls.model_fields[each.name].metadata)
            if each.name in own or cls.can_be_wired:
                found.append(replace(each, type=tuple) if is_list else each)
        return tuple(sorted(found, key=lambda each: own.get(each.name, len(own))))

    def table(self) -> dict[str, Any]:
        own, table = {"kind": -1} | self._own_names(), super().table()
        if table.get("symmetric") is False and "symmetric" not in own:
            del table["symmetric"]
        table |= {name: list(table[name]) for name in self.hand_wiring if table[name] is not True}
        return dict(sorted(table.items(), key=lambda item: own.get(item[0], len(own))))

    @classmethod
    def _own_names(cls) -> dict[str, int]:
        """Return the place of each name that this kind of brain declares, in order."""
        below = [each for each in reversed(cls.__mro__) if each not in Brain.__mro__]
        names = dict.fromkeys(name for each in below for name in inspect.get_annotations(each))
        return {name: place for place, name in enumerate(n for n in names if n != "kind")}

    @abstractmethod
    def connect(self, ports: Ports) -> Network:
        """Build the network for a world's sensors and actuators, or raise NeurolabError."""

    @property
    def why_not_runnable(self) -> str:
        """The reason that this brain cannot take a step on this machine, or "" if it can."""
        return ""

    def public_table(self) -> dict[str, Any]:
        """Return the settings without any code, for files that people publish."""
        return self.table()

    def with_room_for(self, ports: Ports) -> "Brain":
        """Return these settings, with neurons added if a world's sensors and actuators need it."""
        return self

    def import_circuit(
        self, other: "Brain", parts: Mapping[str, np.ndarray], ports: Ports
    ) -> tuple["Brain", dict[str, np.ndarray]]:
        """Return settings and genes that make a circuit built without a world control one.

        `other` and `parts` are that circuit's settings and named arrays of genes. `ports` has the
        world's sensors and actuators. By default, raise NeurolabError.
        """
        raise NeurolabError(
            f"a {other.title} circuit cannot take the place of a {self.title} brain"
        )


@step_kernel
def wake_silent(genes: Floats, sizes: Integers, time_step: float, outputs: Rows) -> None:
    for neuron in range(sizes[0]):
        outputs[neuron] = 0.0


@inline
def hold(held: Floats, outputs: Rows) -> None:
    """Overwrite the outputs of the neurons that are held at fixed values, as in a lesion.

    `held` is a count, followed by that many pairs of a neuron's index and its value.
    """
    for pair in range(int(held[0])):
        outputs[int(held[1 + 2 * pair])] = held[2 + 2 * pair]


def holding(held: Mapping[int, float], outputs: str) -> list[Assignment]:
    """Return the statements with which exported code sets the `held` neurons to fixed outputs."""
    return [
        Assignment(f"{outputs}[{neuron}] = {float(value)!r}", comment="A held neuron.")
        for neuron, value in held.items()
    ]


def pack_held(held: Mapping[int, float] | None, network: Network) -> np.ndarray:
    """Pack held neurons and their outputs into the array that `hold` reads."""
    if not held:
        return _NONE_HELD
    if not all(0 <= neuron < len(network.wiring.neurons) for neuron in held):
        raise ValueError(f"no such neurons: {list(held)}")
    return np.array([len(held), *np.ravel(list(held.items()))], np.float32)
