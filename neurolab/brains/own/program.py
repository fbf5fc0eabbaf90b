"""A user's brain made ready to run with one set of settings: compiled, and compared with Python."""

import ctypes
import itertools
import math
import threading
import warnings
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab.brains.own import kernels
from neurolab.brains.own.kernels import DRIVES, FIRST_NUMBER, OUTPUT, OUTPUTS, START, STEP
from neurolab.brains.own.outline import BrainOutline
from neurolab.brains.own.script import BrainError, BrainScript
from neurolab.core.errors import NeurolabWarning
from neurolab.core.genes import GeneSpace
from neurolab.core.seeding import key_for, uniform
from neurolab.jit.python.kinds import UnsupportedError
from neurolab.usercode.causes import MisuseError
from neurolab.usercode.exact_python import BRAIN_MATHS
from neurolab.usercode.sources import Sources

if TYPE_CHECKING:
    from neurolab.brains.own.compiler import CompiledTask

_CALLBACK = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * 5)
_NEURONS_ON_OPENING, _STEPS_ON_OPENING, _TIME_STEP_ON_OPENING = 16, 60, 0.02
_COST = "It runs as ordinary Python, which is thousands of times as slow."
_UNKNOWN_REASON = "it does something here that only Python itself can do"
_lock = threading.RLock()  # so that two threads do not compile one brain
_differing: dict[str, str] = {}  # by the hash of a brain's files: how its compiled code differed
_tickets = itertools.count(1)


def read(sources: Sources) -> tuple[BrainScript, BrainOutline]:
    """Run a brain's code, once for each version of it. The user must have agreed to that."""
    with _lock:
        return _read(sources)


@lru_cache(16)
def _read(sources: Sources) -> tuple[BrainScript, BrainOutline]:
    script = BrainScript(sources)
    return script, BrainOutline.of(script)


def prepare(
    script: BrainScript, outline: BrainOutline, settings: Mapping[str, Any]
) -> "BrainProgram":
    with _lock:
        return _prepare(script, outline, tuple(settings.items()))


@lru_cache(16)
def _prepare(
    script: BrainScript, outline: BrainOutline, values: tuple[tuple[str, Any], ...]
) -> "BrainProgram":
    return BrainProgram(script, outline, dict(values))


def _array_at(address: int, number: Any, size: int) -> np.ndarray:
    return np.frombuffer((number * size).from_address(address), number)


class BrainProgram:
    """A script, the values of its settings, and its machine code if it has any."""

    def __init__(
        self, script: BrainScript, outline: BrainOutline, settings: dict[str, Any]
    ) -> None:
        self.script, self.outline, self.settings = script, outline, settings
        self._tasks: dict[tuple[int, bool], CompiledTask] = {}
        self._errors: dict[int, BaseException] = {}  # by the ticket that a link's FAULT holds
        self._callback = _CALLBACK(self._take_over)
        self._can_compile, self._notice = outline.compiled, ""
        self._compile(is_double=False)
        if self.is_compiled:
            self._compare_on_opening()

    @property
    def has_differed(self) -> bool:
        return self.script.sources.sha256 in _differing

    @property
    def is_compiled(self) -> bool:
        return self._can_compile and not self.has_differed

    @property
    def notice(self) -> str:
        """A message that says why the brain runs partly or wholly as Python, or an empty string."""
        return _differing.get(self.script.sources.sha256) or self._notice

    def link(
        self, time_step: float, is_double: bool = False, is_tolerant: bool = False
    ) -> np.ndarray:
        """Return the numbers by which kernels reach this code. They are good while it lives.

        With `is_tolerant`, a neuron whose arithmetic fails gets an output of NaN, and no error.
        """
        self._compile(is_double)
        link = np.zeros(kernels.LINK_SIZE, np.int64)
        for (task, is_its_double), compiled in list(self._tasks.items()):
            if self.is_compiled and is_its_double == is_double:
                link[task] = compiled.code.address
        link[kernels.PYTHON] = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        link[[kernels.IS_DOUBLE, kernels.IS_TOLERANT]] = is_double, is_tolerant
        link.view(np.float64)[kernels.TIME_STEP] = time_step
        return link

    def check(self, link: np.ndarray) -> None:
        """Raise the error that the code met while a kernel ran with this link, if it met one."""
        if ticket := int(link[kernels.FAULT]):
            link[kernels.FAULT] = 0
            raise self._errors.pop(ticket)

    def apply(self, link: np.ndarray, task: int, columns: np.ndarray) -> None:
        """Do a task, in place, for the neurons whose numbers are in `columns`."""
        assert columns.flags.c_contiguous and columns.itemsize == 4 + 4 * link[kernels.IS_DOUBLE]
        if columns.size:
            kernels.apply_once(link, task, columns.ctypes.data, columns[0].size)
        self.check(link)

    def started(self, link: np.ndarray, genes: np.ndarray) -> np.ndarray:
        """Return the columns of neurons at the start of an episode, given (genes, neurons)."""
        shape = (FIRST_NUMBER + len(self.outline.numbers), genes.shape[1])
        columns = np.zeros(shape, np.float64 if link[kernels.IS_DOUBLE] else np.float32)
        columns[len(columns) - len(genes) :] = genes
        self.apply(link, START, columns)
        return columns

    def compare(self, genes: np.ndarray, drives: np.ndarray, time_step: float) -> None:
        """Step neurons both compiled and as Python. If they differ, warn and stop compiling.

        `genes` is (genes, neurons), and `drives` is (steps, neurons).
        """
        links = [self.link(time_step, is_tolerant=True) for _ in range(2)]
        links[1][[START, STEP]] = 0
        ours, theirs = (self.started(link, genes) for link in links)
        for step in range(len(drives) + 1):
            if not np.array_equal(ours, theirs, equal_nan=True):
                method = "step" if step else "start"
                if np.array_equal(ours[DRIVES:], theirs[DRIVES:], equal_nan=True):
                    method = "output"
                cause = f"compiled code does not agree with Python here, at step {step}."
                advice = f"None of its compiled scores is reported from now on. {_COST}"
                notice = str(self.script.mistake(self.script.line_of(method), cause, advice))
                _differing[self.script.sources.sha256] = notice
                warnings.warn(notice, NeurolabWarning, stacklevel=2)
                return
            for link, columns in zip(links, (ours, theirs), strict=True):
                if step < len(drives):
                    columns[DRIVES] = drives[step]
                    self.apply(link, STEP, columns)

    def _compare_on_opening(self) -> None:
        key, count = key_for(0, "check"), _NEURONS_ON_OPENING
        genes = np.empty((0, count))
        if parts := [each.part(count) for each in self.outline.genes]:
            genes = GeneSpace(*parts).sample(key, 1).reshape(-1, count)
        # Each drive lasts for a while, so that slow variables move and thresholds are crossed.
        drives = np.repeat(16 * uniform(key, _STEPS_ON_OPENING // 10, count) - 8, 10, axis=0)
        self.compare(genes, drives, _TIME_STEP_ON_OPENING)

    def _compile(self, is_double: bool) -> None:
        """Compile the tasks of episodes or, in double precision, those of analyses."""
        if not self.is_compiled or (STEP, is_double) in self._tasks:
            return
        from neurolab.brains.own.compiler import compile_task  # slow to import

        with _lock:
            try:
                for task in (START, OUTPUT, STEP) if is_double else (START, STEP):
                    if (task, is_double) not in self._tasks:
                        self._tasks[task, is_double] = compile_task(
                            self.script, self.outline, self.settings, task, is_double
                        )
            except UnsupportedError as error:
                self._can_compile = False
                self._tell(f"this brain is not compiled, because {error}.", _COST, error.place)
            except Exception as error:  # Python can still run it, so the user loses only speed
                self._can_compile = False
                fault = f"neurolab's compiler has a fault of its own ({error!r:.100})"
                self._tell(f"this brain is not compiled, because {fault}.", _COST, None)

    @cached_property
    def _exact_script(self) -> BrainScript:
        return self.script.exact_copy(BRAIN_MATHS)

    def _take_over(
        self, link_at: int, task: int, columns_at: int, count: int, failure: int
    ) -> None:
        """Do a task as Python, for a kernel. An error cannot pass through it, and so is kept."""
        link = _array_at(link_at, ctypes.c_int64, kernels.LINK_SIZE)
        try:
            number = ctypes.c_double if link[kernels.IS_DOUBLE] else ctypes.c_float
            size = (FIRST_NUMBER + len(self.outline.numbers)) * count
            columns = _array_at(columns_at, number, size)
            has_finished_any = self._do_all(link, task, columns.reshape(-1, count))
            if failure and has_finished_any and not self._notice:
                place, reason = self._tasks[task, number is ctypes.c_double].failures[failure - 1]
                cause = (
                    f"compiled code cannot finish some steps, because {reason or _UNKNOWN_REASON}."
                )
                self._tell(cause, "Ordinary Python takes those steps, and is much slower.", place)
        except BaseException as error:
            self._errors[ticket := next(_tickets)] = error
            link[kernels.FAULT] = ticket

    def _do_all(self, link: np.ndarray, task: int, columns: np.ndarray) -> bool:
        """Do a task for each neuron that needs it. Return whether any of them succeeded."""
        script = self._exact_script if self.is_compiled else self.script
        fixed = self.settings | {"time_step": float(link.view(np.float64)[kernels.TIME_STEP])}
        is_due = np.isnan(columns[OUTPUTS]) if link[task] else np.ones(columns.shape[1], bool)
        columns[OUTPUTS, is_due] = math.nan
        is_due &= ~np.isnan(columns[DRIVES:]).any(axis=0)
        given = list(map(tuple, columns[DRIVES:, is_due].T.tolist()))
        answers: dict[tuple[float, ...], list[float]] = {}  # lanes are often copies of each other
        with np.errstate(all="ignore"):
            for numbers in dict.fromkeys(given):
                try:
                    with script.guarding():
                        answers[numbers] = self._do_in_python(script, task, fixed, *numbers)
                except BrainError as error:
                    is_arithmetic = isinstance(
                        error.__context__, ArithmeticError | ValueError | MisuseError
                    )
                    if not (link[kernels.IS_TOLERANT] and is_arithmetic):
                        raise
                    answers[numbers] = [math.nan, *numbers]
        if given:
            columns[:, is_due] = np.transpose([answers[numbers] for numbers in given])
        return not np.isnan(columns[OUTPUTS, is_due]).all()

    def _do_in_python(
        self, script: BrainScript, task: int, fixed: dict[str, Any], drive: float, *numbers: float
    ) -> list[float]:
        """Do a task for one neuron, and return its new number in each column."""
        outline = self.outline
        values = dict(zip(outline.numbers, numbers, strict=True))
        if task == START:
            values |= {name: float(first) for name, first in script.defined.state.items()}
            values = {name: each for name, each in values.items() if name not in outline.fixed}
        neuron = script.neuron(fixed | values)
        if task == START:
            script.call(neuron, "start", (*outline.state, *outline.fixed))
            for name in outline.fixed:
                if name not in vars(neuron):
                    cause = f"start sets self.{name} only for some genes."
                    raise script.mistake(script.line_of("start"), cause, "Set it every time.")
        elif task == STEP:
            script.call(neuron, "step", outline.state, drive)
        return [script.output_of(neuron), drive, *(vars(neuron)[name] for name in outline.numbers)]

    def _tell(self, cause: str, advice: str, place: tuple[str, int] | None) -> None:
        code_name, line = place or (None, self.script.line_of("step"))
        self._notice = str(self.script.mistake(line, cause, advice, code_name))
        warnings.warn(self._notice, NeurolabWarning, stacklevel=2)
