"""A user's brain as the engine sees it. Its source is inert text until the user trusts it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any, ClassVar

import numpy as np
from pydantic import ValidationError, create_model

from neurolab.brains.base import HAND_WIRING, Brain, Network, Wiring
from neurolab.brains.guard import Guard
from neurolab.brains.own import kernels
from neurolab.brains.own.dynamics import OwnRule, drives_in, genes_by_neuron
from neurolab.brains.own.outline import BrainOutline
from neurolab.brains.own.program import BrainProgram, prepare, read
from neurolab.brains.own.script import BrainError
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import GeneSpace, Part
from neurolab.core.ports import Ports
from neurolab.core.settings import as_table, setting
from neurolab.core.trajectory import Trajectory
from neurolab.usercode.carried import UserCode
from neurolab.usercode.sources import Sources
from neurolab.usercode.trust import trust

_NEURON_STEPS_TO_COMPARE = 10_000  # in one test of a champion
_STORED_KEYS = ("file", "source", "sha256", "outline", "imported_modules", "data_sha256", "plugin")
_NEEDS_FILE = (
    "a Python brain needs its code. Give its .py file with --brain, or in a preset file write"
    ' file = "my_brain.py" under [brain].'
)


class OwnBrain(UserCode, Brain):
    """A brain whose neuron is a plain Python class that a user wrote.

    Each source gets its own subclass, which has that class's settings.
    """

    kind = "python"
    title = "Your own neuron"
    is_offered = False
    outline: ClassVar[BrainOutline]

    neurons: int = setting(8, "How many neurons. Each actuator needs one of its own.", 1, 256)
    weight_scale: float = setting(
        1.0, "Scales how weights between neurons are drawn and mutated.", 0.01, 100, rare=True
    )
    sensor_scale: float = setting(
        1.0, "Scales how weights from sensors are drawn and mutated.", 0.01, 100, rare=True
    )

    @classmethod
    def of_sources(cls, sources: Sources) -> "OwnBrain":
        """Run a brain's code, which the user must have chosen to do. Raise for any mistake."""
        trust(sources.code)
        script, outline = read(sources)
        for each in outline.settings:
            if fault := _name_fault(each.name):
                raise script.mistake(script.line_of(each.name), fault, "Choose another name.")
        return _class_for(replace(sources, folder=None), outline)()

    @classmethod
    def parse(cls, values: Any, section: str = "brain") -> Any:
        values = as_table(values, section)
        if cls is not OwnBrain:
            return super().parse(values, section)
        if not all(isinstance(values.get(key), str) for key in ("source", "file", "outline")):
            raise NeurolabError(f"{section}: {_NEEDS_FILE}")
        sources = Sources.take_from(values, section)
        values.pop("sha256", None)  # only for people to read; trust depends on the code itself
        if sources.data:
            raise NeurolabError(f"{section}.data_sha256: a brain has no data files")
        try:
            outline = BrainOutline.model_validate_json(values.pop("outline"))
        except ValidationError as error:
            cause = error.errors()[0]["msg"]
            raise NeurolabError(f"{section}.outline: is damaged: {cause}") from None
        return _class_for(sources, outline).parse(values, section)

    def table(self) -> dict[str, Any]:
        code = {"file": self.file, "outline": self.outline.model_dump_json()}
        return self.public_table() | code | self.source_files.table()

    def public_table(self) -> dict[str, Any]:
        return super().table() | {"sha256": self.source_files.sha256}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OwnBrain) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def with_settings_of(self, other: Brain) -> "OwnBrain":
        """Return this brain with the settings that were changed in another, where it has them.

        A number of neurons that the user's class states replaces that of a built-in brain, unless
        that brain is wired by hand, since the wiring names its neurons.
        """
        new = self
        if getattr(other, "symmetric", False) is True:  # only a CTRNN chooses its own pairs
            other = other.changed(symmetric=False)
        changes = other.model_dump(exclude_defaults=True)
        script, _ = read(self.source_files)
        if script.states_neurons and not (isinstance(other, OwnBrain) or other.hand_wiring):
            changes.pop("neurons", None)
        for name, value in changes.items():
            with suppress(NeurolabError):  # it has no such setting, or does not allow this value
                new = new.changed(**{name: value})
        return new

    def with_room_for(self, ports: Ports) -> Brain:
        return self.changed(neurons=max(self.neurons, len(ports.actuators)))

    @property
    def would_compile(self) -> bool:
        return "_prepared" not in vars(self) and self.is_trusted

    @property
    def compiling_notice(self) -> str:
        return "" if self.would_compile or self.why_not_runnable else self.program.notice

    @property
    def why_not_runnable(self) -> str:
        if not self.is_trusted:
            return self._request_for_consent("brain")
        return str(self._prepared) if isinstance(self._prepared, BrainError) else ""

    @property
    def is_exact(self) -> bool:  # type: ignore[override]
        is_unknown = not self.outline.compiled or self.why_not_runnable
        return self.outline.compiled if is_unknown else self.program.is_compiled

    @property
    def program(self) -> BrainProgram:
        """The brain made ready to run. The first use compiles it."""
        if not self.is_trusted:
            raise NeurolabError(self.why_not_runnable)
        if isinstance(self._prepared, BrainError):
            raise self._prepared
        return self._prepared

    def connect(self, ports: Ports) -> Network:
        if not ports.has_time:
            raise NeurolabError(
                "brain.kind: your own brain acts over time, so it cannot fit data. Use layered."
            )
        count, sensors, actuators = self.neurons, len(ports.sensors), len(ports.actuators)
        if count < actuators:
            raise NeurolabError(
                f"brain.neurons: this world has {actuators} actuators, so it needs at least"
                f" {actuators} neurons, not {count}"
            )
        own, inner, outer = self.outline.genes, self.weight_scale, self.sensor_scale
        space = GeneSpace(
            Part("weights", (count, count), spread=inner, step=inner),
            Part("sensor_weights", (count, sensors), spread=outer, step=outer),
            *(each.part(count) for each in own),
        )
        genes, motors, numbers = space.indices, list(range(actuators)), len(self.outline.numbers)
        wiring = Wiring(
            (*ports.actuators, *(f"n{i + 1}" for i in range(actuators, count))),
            genes["weights"],
            genes["sensor_weights"],
            {each.name: genes[each.name] for each in own},
            units={each.name: each.unit for each in own},
        )
        return Network(
            space,
            wiring,
            kernels.wake,
            kernels.think,
            kernels.sizes_for(count, sensors, motors, numbers, len(own)),
            memory_rows=(kernels.FIRST_NUMBER + numbers) * count,
            rule=partial(OwnRule, lambda: self.program, ports, motors),
            runs_across_genomes=True,
            guard=_OwnGuard(self, space, ports.time_step),
            channels={
                f"state {name}": (kernels.FIRST_NUMBER + column) * count + np.arange(count)
                for column, name in enumerate(self.outline.state)
            },
        )

    @property
    def _identity(self) -> tuple[object, ...]:
        return self.source_files.sha256, self.outline.genes, *self.model_dump().items()

    @cached_property
    def _prepared(self) -> BrainProgram | BrainError:
        assert self.is_trusted
        try:
            script, outline = read(self.source_files)
            if not outline.runs_like(self.outline):
                cause = "has other genes, state or settings than this file says."
                raise script.mistake(None, cause, "Give the .py file itself, with --brain.")
            return prepare(
                script, outline, {s.name: getattr(self, s.name) for s in outline.settings}
            )
        except BrainError as error:
            return error


class _OwnGuard(Guard):
    """Links the shared kernels to one brain's program, which it keeps alive."""

    def __init__(self, brain: OwnBrain, space: GeneSpace, time_step: float) -> None:
        self._brain, self._space, self._time_step = brain, space, time_step

    def ready(self, sizes: np.ndarray) -> np.ndarray:
        link = self._brain.program.link(self._time_step)
        return np.concatenate([sizes[: -len(link)], link])

    def check(self, sizes: np.ndarray) -> None:
        if sizes[kernels.FAULT - kernels.LINK_SIZE]:
            self._brain.program.check(sizes[-kernels.LINK_SIZE :])

    def compare_with_python(self, genes: np.ndarray, trajectories: Sequence[Trajectory]) -> None:
        program, parts = self._brain.program, self._space.split(genes)
        own = genes_by_neuron(program.outline, parts)
        first = program.started(program.link(self._time_step), own)[kernels.OUTPUTS]
        steps_left = _NEURON_STEPS_TO_COMPARE // len(first)
        for trajectory in trajectories:
            if program.is_compiled and steps_left > 0:
                drives = drives_in(trajectory, parts, first)[:steps_left]
                program.compare(own, drives, self._time_step)
                steps_left -= len(drives)

    @property
    def has_differed(self) -> bool:
        return self._brain.program.has_differed


def _name_fault(name: str) -> str:
    is_taken = name in (*_STORED_KEYS, "source_files", "time_step", "state", "self", *HAND_WIRING)
    if is_taken or name.startswith("model_") or hasattr(OwnBrain, name):
        return f"a setting cannot be called {name}, which the laboratory uses."
    return "" if name == name.lower() else f"a setting's name is in lower case, unlike {name}."


@lru_cache(64)
def _class_for(sources: Sources, outline: BrainOutline) -> type[OwnBrain]:
    fields: dict[str, Any] = {}
    for each in outline.settings:
        if fault := _name_fault(each.name):
            raise NeurolabError(f"brain.outline: {fault}")
        fields[each.name] = each.field()
    made = create_model("OwnBrain", __base__=OwnBrain, __module__=__name__, **fields)
    made.source_files, made.source, made.file = sources, sources.main, sources.file
    made.outline, made.title = outline, outline.title
    return made
