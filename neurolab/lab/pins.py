"""Pins: the brains that the user has marked, to come back to and to compare."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from string import ascii_uppercase
from typing import NamedTuple

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Ink, series
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.history import History
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.replay import Agent
from neurolab.lab.jobs import BackgroundJob
from neurolab.lab.part import LabPart, PartState
from neurolab.lab.run_control import RunControl
from neurolab.lab.stored_brains import agent_from, state_of_agent
from neurolab.lab.undo import Edit, UndoHistory
from neurolab.worlds.capabilities import Programmed

LETTERS = ascii_uppercase
LONGEST_NAME = 60
_SERIES = (1, 2, 3, 4, 6, 7)  # the palette's colours, without the two blues of the accent


class PinOrigin(NamedTuple):
    """The generation that a pinned brain came from. The checksum tells one run from another."""

    generation: int
    checksum: int

    def is_in(self, history: History | None) -> bool:
        if history is None or not 1 <= self.generation <= len(history):
            return False
        return int(history.statistics["checksum"][self.generation - 1]) == self.checksum


@dataclass(frozen=True, eq=False)
class Pin:
    """A pinned brain. A pin is replaced whole when it changes, and only its letter stays."""

    letter: str
    agent: Agent
    default_name: str
    given_name: str = ""  # the name that the user typed, if any
    origin: PinOrigin | None = None  # None for an edited brain, or one from a file

    @property
    def generation(self) -> int | None:
        """The pin's place on the timeline, or None if the brain is not from the open run."""
        return self.agent.generation

    @property
    def name(self) -> str:
        return self.given_name or self.default_name + self._run_suffix

    @property
    def agent_to_show(self) -> Agent:
        """The pinned brain, with a label that cannot be taken for a generation of the open run."""
        suffix = self._run_suffix
        return replace(self.agent, label=self.agent.label + suffix) if suffix else self.agent

    @property
    def ink(self) -> Ink:
        """The name of the pin's colour, for `Palette.ink`."""
        return series(_SERIES[LETTERS.index(self.letter) % len(_SERIES)])

    @property
    def _run_suffix(self) -> str:
        return " (earlier run)" if self.origin and self.generation is None else ""


class Pins(LabPart):
    """The pins of the open work, in the order of their letters.

    A pin outlives the run that it came from. It has a place on the timeline whenever the open run
    contains its generation, as a fork or a repeat with the same seed does.
    """

    reports_every_refusal = True
    stored_as, stores_brains = "pins", True

    def __init__(self, run: RunControl, undo_history: UndoHistory) -> None:
        self._run, self._undo_history = run, undo_history
        self._recall: BackgroundJob[Agent] = BackgroundJob("pin")
        self._past: PastGenerations | None = None
        self.all: tuple[Pin, ...] = ()  # replaced whole at every change
        self.awaited: tuple[int, ...] = ()  # generations that will be pinned once they are recalled

    def __iter__(self) -> Iterator[Pin]:
        return iter(self.all)

    def __len__(self) -> int:
        return len(self.all)

    def lettered(self, letter: str) -> Pin | None:
        return next((pin for pin in self.all if pin.letter == letter), None)

    def holding(self, agent: Agent | None) -> Pin | None:
        """Return the pin of this brain, if it has one.

        A brain that stays the best for several generations can be pinned at each of them.
        """
        if agent is None:
            return None
        origin = self._origin_of(agent)
        same = [pin for pin in self.all if pin.agent.identity == agent.identity]
        return next((pin for pin in same if origin is None or pin.origin == origin), None)

    def add(self, agent: Agent, name: str = "") -> Pin:
        """Pin a brain, and return its pin. A brain that is already pinned keeps the pin it has.

        The pin is called `name`, or else after the brain's generation or label.
        """
        if existing := self.holding(agent):
            return existing
        letter = next((each for each in LETTERS if not self.lettered(each)), None)
        if letter is None:
            raise NeurolabError(f"there can be at most {len(LETTERS)} pins. Remove one first.")
        if agent.is_placeholder:  # Save leaves a placeholder out, but the user has chosen this one
            agent = replace(agent, is_placeholder=False, label="A random brain")
        origin = self._origin_of(agent)
        default_name = name or self._name_for(agent, origin)
        self._edit(f"Pin {default_name}", letter, Pin(letter, agent, default_name, origin=origin))
        return next(pin for pin in self.all if pin.letter == letter)

    def add_generation(self, number: int) -> None:
        """Pin the best brain of a generation. If it was not stored, the pin appears later."""
        past = self._past_generations()
        if past is None:
            raise NeurolabError("there are no generations to pin yet. Press Evolve first.")
        past.check(number)
        world = Programmed.of(past.history.era_of(number).experiment.world)
        genes = past.history.stored_best(number)
        if genes is None or self.awaited or (world and world.would_compile):
            self.awaited = tuple(dict.fromkeys((*self.awaited, number)))
        else:
            self.add(past.agent(number, genes))

    def rename(self, pin: Pin, name: str) -> None:
        """Give a pin a name. An empty name brings back the default one."""
        name = " ".join(name.split())[:LONGEST_NAME]
        if (current := self.lettered(pin.letter)) and name != current.name:
            self._edit(f"Rename Pin {pin.letter}", pin.letter, replace(current, given_name=name))

    def remove(self, pin: Pin) -> None:
        if self.lettered(pin.letter):
            self._edit(f"Remove Pin {pin.letter}", pin.letter, None)

    def restore(self, pins: Iterable[Pin]) -> None:
        """Replace all the pins with those of saved work, with no step of Undo."""
        self.all = tuple(sorted(map(self._placed, pins), key=lambda pin: pin.letter))

    @property
    def work_summary(self) -> str:
        return {0: "", 1: "1 pin"}.get(len(self), f"{len(self)} pins")

    def stored_state(self) -> PartState:
        return {"pins": [vars(pin) | {"agent": state_of_agent(pin.agent)} for pin in self.all]}

    def restore_state(self, state: PartState) -> None:
        self.restore(
            Pin(
                LETTERS[LETTERS.index(each["letter"])],
                agent_from(each["agent"], self._run.generations_done),
                str(each["default_name"]),
                str(each["given_name"]),
                each["origin"] and PinOrigin(*map(int, each["origin"])),
            )
            for each in state["pins"]
        )

    def renew(self) -> None:
        """Give each pinned brain a new evaluator if the user now trusts its code."""
        self._past = None
        for pin in self.all:
            experiment = pin.agent.experiment
            if experiment.needing_consent and all(
                code.is_trusted for code in experiment.needing_consent
            ):
                agent = pin.agent.under(evaluator_for(experiment), anew=True)
                self._put(pin.letter, replace(pin, agent=agent))

    def open(self) -> None:
        self._recall.cancel()
        self.all, self.awaited, self._past = (), (), None

    def tick(self, seconds: float) -> None:
        if any(self._placed(pin) is not pin for pin in self.all):
            self.restore(self.all)
        past = self._past_generations()
        if not (past and self.awaited):
            return
        if not self._recall.busy:
            self._recall.start(partial(_best_of, past, self.awaited[0]))
        try:
            agent = self._recall.take()
        finally:
            if not self._recall.busy:
                self.awaited = self.awaited[1:]
        if agent:
            self.add(agent)

    def close(self) -> None:
        self._recall.close()

    def _past_generations(self) -> PastGenerations | None:
        """Return the open run's generations, and forget those awaited from any other run."""
        history = self._run.history if self._run.has_begun else None
        if history is not (self._past.history if self._past else None):
            self._recall.cancel()
            self.awaited, self._past = (), PastGenerations(history) if history else None
        return self._past

    def _origin_of(self, agent: Agent) -> PinOrigin | None:
        history, number = self._run.history, agent.generation
        if not (history and number) or number > len(history) or agent.edits:
            return None
        return PinOrigin(number, int(history.statistics["checksum"][number - 1]))

    def _name_for(self, agent: Agent, origin: PinOrigin | None) -> str:
        if origin and self._run.history:
            name = self._run.history.name_of(origin.generation).capitalize()
            return f"{name}, rank {agent.rank + 1}" if agent.rank else name
        name = agent.label.removesuffix(": press Evolve")
        names = {pin.name for pin in self.all}
        numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
        return next(each for each in numbered if each not in names)

    def _placed(self, pin: Pin) -> Pin:
        """Return the pin with its place in the open run, or with none if it is from another."""
        origin = pin.origin
        number = origin.generation if origin and origin.is_in(self._run.history) else None
        if number == pin.generation:
            return pin
        return replace(pin, agent=replace(pin.agent, generation=number))

    def _edit(self, name: str, letter: str, pin: Pin | None) -> None:
        before, put = self.lettered(letter), partial(self._put, letter)
        put(pin)
        self._undo_history.record(Edit("pins", name, ("pin", letter), before, pin, put))

    def _put(self, letter: str, pin: Pin | None) -> None:
        others = [each for each in self.all if each.letter != letter]
        self.restore([*others, pin] if pin else others)


def _best_of(past: PastGenerations, number: int, cancel: Cancel) -> Agent:
    return past.agent(number, past.best(number, cancel))
