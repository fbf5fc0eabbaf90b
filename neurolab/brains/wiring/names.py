"""Finding the sensors, neurons and genes that a user names, and naming them in return."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from neurolab.brains.base import NO_GENE, Wiring, plain_name
from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.ports import Ports

_ARROW = re.compile("->|→")
_PROPERTY_SPELLINGS = {"tau": "τ", "time constant": "τ", "time_constant": "τ"}
_RESERVED = re.compile(r"[*=<>≤≥→↔,;#()▲●]|^[-−+]|^(sensor|neuron) | of |^all$", re.IGNORECASE)
_LONGEST_NAME = 40
_Parsed = TypeVar("_Parsed")


def hidden_neurons(wiring: Wiring, ports: Ports) -> list[int]:
    """Return the neurons that a user may name. The others are named after the world's ports."""
    taken = {*ports.sensors, *ports.actuators}
    return [
        neuron
        for neuron, name in enumerate(wiring.neurons)
        if neuron >= len(wiring.sensory) and name not in taken
    ]


def with_names(wiring: Wiring, names: tuple[str, ...], ports: Ports) -> Wiring:
    """Return a wiring whose first hidden neurons have these names."""
    hidden, neurons = hidden_neurons(wiring, ports), list(wiring.neurons)
    if len(names) > len(hidden):
        raise NeurolabError(
            f"there are more names ({len(names)}) than hidden neurons ({len(hidden)}). The neurons"
            " of sensors and actuators keep the world's names. Give the brain more neurons."
        )
    for neuron, name in zip(hidden, names, strict=False):
        neurons[neuron] = name
    taken = [plain_name(name) for name in (*ports.sensors, *neurons)]
    for name in names:
        if _RESERVED.search(name) or len(name) > _LONGEST_NAME or not name.isprintable():
            raise NeurolabError(
                f"{name!r:.50} cannot be a name. Use up to {_LONGEST_NAME} letters, digits and"
                ' spaces, without the words "sensor", "neuron", "of" and "all".'
            )
        if taken.count(plain_name(name)) > 1:
            raise NeurolabError(f"{name!r} is also the name of another neuron or of a sensor")
    return replace(wiring, neurons=tuple(neurons), _names={})


def split_at(
    separator: re.Pattern[str], text: str, parse: Callable[[str, str, str], _Parsed], example: str
) -> _Parsed:
    """Split `text` at a separator, and return `parse(left, separator, right)`.

    Each place is tried in turn, because a name that comes from a table may contain a separator.
    """
    errors = []
    for match in separator.finditer(text):
        try:
            return parse(text[: match.start()].strip(), match[0], text[match.end() :].strip())
        except NeurolabError as error:
            errors.append(error)
    raise errors[0] if errors else NeurolabError(f"write it as in {example}")


class Names:
    """The names of one wiring's parts.

    Sensors and neurons are numbered together as nodes, with the sensors first. `genes` holds the
    gene of each synapse as [to neuron][from node].
    """

    def __init__(self, wiring: Wiring, ports: Ports) -> None:
        self.wiring, self.genes = wiring, wiring.weights
        self.first_neuron = first = wiring.inputs.shape[1]
        self._node_names = (*ports.sensors[:first], *wiring.neurons)
        self._known = (*wiring.neurons, *ports.sensors)
        # Where sensors are neurons themselves, one sensor may have several.
        sensors = [[sensor] if sensor < first else [] for sensor in range(len(ports.sensors))]
        for neuron, sensor in enumerate(wiring.sensory):
            sensors[sensor].append(first + neuron)
        neurons = [[first + neuron] for neuron in range(len(wiring.neurons))]
        self._nodes = {
            "sensor": _by_name(ports.sensors, sensors),
            "neuron": _by_name(wiring.neurons, neurons),
        }

    def meanings(self, text: str) -> dict[str, list[int]]:
        """Return the nodes that a name means as a "sensor", and those that it means as a "neuron".

        A name may begin with one of those two words, to have only that meaning.
        """
        kind, _, rest = text.partition(" ")
        for name, kinds in ((text, self._nodes), (rest.strip(), {kind.lower()} & {*self._nodes})):
            for key in (name, plain_name(name)):
                if found := {k: self._nodes[k][key] for k in kinds if key in self._nodes[k]}:
                    return found
        hint = suggestion(text[:60], self._known)
        raise NeurolabError(f"there is no neuron or sensor {text!r:.60}. {hint}".strip())

    def neurons(self, text: str) -> list[int]:
        if "neuron" not in (found := self.meanings(text)):
            raise NeurolabError(f"{text} is a sensor, and a neuron is needed there")
        return [node - self.first_neuron for node in found["neuron"]]

    def synapses(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        """Return the target neurons and the source nodes of the synapses that "a -> b" names."""
        return split_at(_ARROW, text, self._synapses_between, '"sensor -> neuron"')

    def find_genes(self, text: str) -> np.ndarray:
        """Return the genes that a text such as "a -> b", "bias of *" or "rate of a -> b" names."""
        word, of, owner = text.partition(" of ")
        word = _property_key(word)
        wiring, owner = self.wiring, owner.strip()
        of_neurons = {_property_key(name): genes for name, genes in wiring.properties.items()}
        of_synapses = {
            _property_key(name): genes for name, genes in wiring.synapse_properties.items()
        }
        if of and word in of_synapses and _ARROW.search(owner):
            found = of_synapses[word][self.synapses(owner)]
        elif of and word in of_neurons:
            found = of_neurons[word][self.neurons(owner)]
        elif _ARROW.search(text):
            found = self.genes[self.synapses(text)]
        else:
            forms = ["a -> b", *(f"{name} of a" for name in wiring.properties)]
            forms += [f"{name} of a -> b" for name in wiring.synapse_properties]
            raise NeurolabError(
                f"{text!r:.60} names no gene. This brain's genes are written as: {', '.join(forms)}"
            )
        if not len(found := found[found != NO_GENE]):
            raise NeurolabError(f"this brain has no {text}")
        return np.asarray(found)

    def of_node(self, node: int) -> str:
        """Return the shortest name that means this node and no other."""
        is_sensor, name = node < self.first_neuron, self._node_names[node]
        kind = "sensor" if is_sensor else "neuron"
        for text in (name, f"{kind} {name}") if name == name.strip() != "" else ():
            if list(self.meanings(text).values()) == [[node]]:
                return text
        return f"{kind} #{node + 1 - (0 if is_sensor else self.first_neuron)}"

    def of_synapse(self, target: int, source: int) -> str:
        return f"{self.of_node(source)} -> {self.of_node(self.first_neuron + target)}"

    def of_gene(self, gene: int) -> str:
        """Return the text for which `find_genes` gives this gene."""
        of_synapses = {f"{name} of ": each for name, each in self.wiring.synapse_properties.items()}
        for prefix, genes in ({"": self.genes} | of_synapses).items():
            if len(places := np.argwhere(genes == gene)):
                return prefix + self.of_synapse(*places[0].tolist())
        for name, genes in self.wiring.properties.items():
            if len(neurons := np.flatnonzero(genes == gene)):
                return f"{name} of {self.of_node(self.first_neuron + int(neurons[0]))}"
        return f"gene {gene + 1}"

    def _synapses_between(self, source: str, _: str, target: str) -> tuple[np.ndarray, np.ndarray]:
        meanings, targets = list(self.meanings(source).values()), np.array(self.neurons(target))
        if source == "*":
            meanings = [sorted({node for nodes in meanings for node in nodes})]
        for nodes in meanings:  # a sensor comes before a neuron of the same name
            sources = np.array(nodes, int)
            rows, columns = np.nonzero(self.genes[targets[:, None], sources] != NO_GENE)
            if len(rows):
                return targets[rows], sources[columns]
        raise NeurolabError(
            f"this brain has no synapse from {source} to {target}. Its kind or structure may not"
            " allow one, or brain.wiring may leave it out."
        )


def _property_key(name: str) -> str:
    """Return one spelling for a neuron's gene, which a user's brain may call "tau" and ours "τ"."""
    return _PROPERTY_SPELLINGS.get(plain_name(name), plain_name(name))


def _by_name(names: tuple[str, ...], nodes: list[list[int]]) -> dict[str, list[int]]:
    """Map each spelling to its nodes: the exact name, the name in lower case, "#3" and "*"."""
    named = list(zip(names, nodes, strict=True))[::-1]  # the first of equal names wins
    return (
        {plain_name(name): each for name, each in named}
        | dict(named)
        | {f"#{number}": each for number, each in enumerate(nodes, 1)}
        | {"*": [node for each in nodes for node in each]}
    )
