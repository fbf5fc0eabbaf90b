"""A user's world made ready to run with one set of settings: tried, compiled and compared."""

import threading
import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from neurolab.core.errors import NeurolabWarning
from neurolab.jit.python.kinds import UnsupportedError
from neurolab.worlds.own import kernels
from neurolab.worlds.own.compiling import comparing
from neurolab.worlds.own.compiling.comparing import Play
from neurolab.worlds.own.episode import Episode, replay_closely
from neurolab.worlds.own.layout import StateLayout
from neurolab.worlds.own.outline import Outline
from neurolab.worlds.own.script import WorldScript
from neurolab.worlds.own.trial import TrialEpisode, random_actions

if TYPE_CHECKING:
    from neurolab.worlds.own.compiling.compiler import Compiled

_EPISODES_ON_OPENING = 4
_STEPS_TO_COMPARE = 2000  # further episodes are compared only until there have been so many steps
_COST = "It runs as ordinary Python, which is usually 10 to 100 times as slow."
_UNKNOWN_REASON = "it does something here that only Python itself can do"
_lock = threading.RLock()  # so that two threads do not compile one world
_python_only: dict[str, str] = {}  # by the hash of a world's files: why it may not be compiled
_exact_copies: WeakKeyDictionary[WorldScript, WorldScript] = WeakKeyDictionary()


def prepare(script: WorldScript, outline: Outline, settings: Mapping[str, Any]) -> "WorldProgram":
    with _lock:
        return _prepare(script, outline, tuple(settings.items()))


@lru_cache(16)
def _prepare(
    script: WorldScript, outline: Outline, values: tuple[tuple[str, Any], ...]
) -> "WorldProgram":
    return WorldProgram(script, outline, dict(values))


def keep_to_python(sha256: str, notice: str = "") -> None:
    """Never again compile a world in this process, whatever its settings."""
    _python_only[sha256] = notice


class WorldProgram:
    """A script, the values of its settings, and its machine code if it has any."""

    def __init__(self, script: WorldScript, outline: Outline, settings: dict[str, Any]) -> None:
        self.script, self.outline, self.settings = script, outline, settings
        self.layout = StateLayout.of(script, settings, TrialEpisode.of(script, settings))
        self.constants: np.ndarray | None = None
        self._compiled: Compiled | None = None
        self._notice = ""
        if outline.compiled and script.sources.sha256 not in _python_only:
            self._compile()

    @property
    def is_compiled(self) -> bool:
        return self.constants is not None and self.script.sources.sha256 not in _python_only

    @property
    def notice(self) -> str:
        """A message that says why the world runs partly or wholly as Python, or an empty string.

        Its code may not compile, may disagree with Python, or may fail to finish some episodes.
        There is no message if the user chose Python.
        """
        return _python_only.get(self.script.sources.sha256) or self._notice

    @property
    def script_as_run(self) -> WorldScript:
        """The script that reproduces this world's episodes exactly, compiled or not."""
        return self._exact_script if self.is_compiled else self.script

    @cached_property
    def draws_at_start(self) -> bool:
        """Whether `start` draws a random number. Until a world does, its seed has no effect."""
        return Episode(self._exact_script, self.settings, seed=1).has_met_chance

    def compare(self, plays: Sequence[Play]) -> None:
        """Play episodes both compiled and as Python. If they differ, warn and stop compiling."""
        assert self.constants is not None
        plays, steps = [self._whole(each) for each in plays], 0
        records, failure = comparing.play_compiled(self.constants, plays)
        for play, record in zip(plays, records, strict=True) if not failure else ():
            python = comparing.play_as_python(
                self._exact_script, self.settings, play, self.outline.results
            )
            if difference := comparing.first_difference(record, python):
                method, how = difference
                cause = f"compiled code does not agree with Python here: {how}."
                advice = f"None of its compiled scores is reported from now on. {_COST}"
                notice = str(self.script.mistake(self.script.line_of(method), cause, advice))
                keep_to_python(self.script.sources.sha256, notice)
                warnings.warn(notice, NeurolabWarning, stacklevel=2)
                return
            if (
                steps := steps + len(record.senses) * self.outline.agent_count
            ) >= _STEPS_TO_COMPARE:
                return

    def account_for_failure(self, play: Play) -> None:
        """Replay as Python an episode that failed in compiled code, and raise the error it meets.

        If Python meets none, the episode is only beyond compiled code, and the user is told once.
        """
        reason, place = self._reason_to_give_up([self._whole(play)])
        if not self._notice:
            advice = "Those brains are scored by ordinary Python, which is much slower."
            self._tell(
                f"compiled code cannot finish some episodes, because {reason}.", advice, place
            )

    @property
    def _exact_script(self) -> WorldScript:
        with _lock:
            if self.script not in _exact_copies:
                _exact_copies[self.script] = self.script.exact_copy()
            return _exact_copies[self.script]

    def _compile(self) -> None:
        # The compiler is imported here, since an uncompiled world's workers never need it.
        from neurolab.worlds.own.compiling.compiler import compile_world, constants_of

        outline = self.outline
        try:
            self._compiled = compile_world(self.script, self.layout, outline)
        except UnsupportedError as error:
            self._tell(f"this world is not compiled, because {error}.", _COST, error.place)
            return
        except Exception as error:  # Python can still run the world, so the user loses only speed
            fault = f"neurolab's compiler has a fault of its own ({error!r:.100})"
            self._tell(f"this world is not compiled, because {fault}.", _COST, None)
            return
        self.constants = constants_of(self._compiled, self.layout, outline, self.settings)
        plays = [
            self._whole((seed, np.empty((0, outline.agent_count * len(outline.actuators)))))
            for seed in range(1, _EPISODES_ON_OPENING + 1)
        ]
        if comparing.play_compiled(self.constants, plays)[1]:
            reason, place = self._reason_to_give_up(plays)
            self.constants = None
            self._tell(f"this world is not compiled, because {reason}.", _COST, place)
        else:
            self.compare(plays)

    def _reason_to_give_up(self, plays: Sequence[Play]) -> tuple[str, tuple[str, int] | None]:
        """Return why compiled code fails in these episodes, with the file and line if known.

        If the episode also fails as Python, that error is raised instead.
        """
        assert self._compiled and self.constants is not None
        for play in plays:
            if failure := comparing.play_compiled(self.constants, [play])[1]:
                # A fresh copy is used, in case the episode changes something at module level.
                replay_closely(self.script.exact_copy(), self.settings, *play)
                if failure != kernels.BAD_ANSWER:
                    place, reason = self._compiled.failures[failure - 1]
                    return reason or _UNKNOWN_REASON, place
        return _UNKNOWN_REASON, None

    def _whole(self, play: Play) -> Play:
        """Add random actions to an episode's own, so that there are enough for every step."""
        seed, actions = play
        spare = random_actions(self.script, seed, self.settings["steps"])
        return seed, np.vstack([actions, spare[len(actions) :]])[: len(spare)].astype(float)

    def _tell(self, cause: str, advice: str, place: tuple[str, int] | None) -> None:
        code_name, line = place or (None, self.script.line_of("step"))
        self._notice = str(self.script.mistake(line, cause, advice, code_name))
        warnings.warn(self._notice, NeurolabWarning, stacklevel=2)
