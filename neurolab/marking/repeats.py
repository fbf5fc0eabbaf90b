"""Evolves an entry's run again from its seed, to check that it gives the brain handed in."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import CancelledError, NeurolabError
from neurolab.engine.history import History
from neurolab.files.hand_in import episodes_used
from neurolab.marking.entries import ClassEntry
from neurolab.marking.rules import Rules

USUAL_SECONDS = 60.0  # the time limit for repeating one run
_SECONDS_BETWEEN_CHECKS = 0.02

Verdict = Literal["confirmed", "differs", "over budget", "unconfirmed"]


@dataclass(frozen=True)
class RunCheck:
    """What repeating a run showed. "unconfirmed" means that it showed nothing either way."""

    verdict: Verdict
    text: str
    episodes: int | None = None  # that the repeated run used


def repeat_run(entry: ClassEntry, rules: Rules, seconds: float, cancel: Cancel) -> RunCheck:
    """Repeat an entry's run with its own settings, within the budget and a time limit."""
    work, budget = entry.work, rules.assignment.budget
    if not work.spans:
        return RunCheck("unconfirmed", "The brain was handed in without a run to repeat.")
    if not all(code.is_trusted for span in work.spans for code in span.experiment.needing_consent):
        return RunCheck(
            "unconfirmed",
            "The run used the student's own code, which you have not agreed to run. To repeat it,"
            " open the student's file, read the code, and run it there first.",
        )
    try:
        with _time_limit(seconds, cancel) as limited:
            history = work.repeat(budget, cancel=limited)
    except CancelledError:
        cancel.check()
        text = f"Repeating the run was stopped after {seconds:g} s, which is the time limit."
        return RunCheck("unconfirmed", text)
    except (NeurolabError, MemoryError) as error:
        return RunCheck("unconfirmed", f"The run cannot be repeated: {error or 'out of memory'}")
    if len(history) < work.generations:
        text = (
            f"The budget of {budget:,} episodes ran out after {len(history):,} of the run's"
            f" {work.generations:,} generations."
        )
        return RunCheck("over budget", text)
    return _compare(entry, rules, history)


def _compare(entry: ClassEntry, rules: Rules, history: History) -> RunCheck:
    work, episodes, origin = entry.work, episodes_used(history), entry.work.preset.origin
    found = (
        history.champion.genes if history.champion else None,
        history.stored_best(len(history)),
    )
    if any(genes is not None and np.array_equal(genes, entry.genes) for genes in found):
        if not rules.assignment.allows_ancestor(work.ancestor):
            text = "The run repeats, but it began from a brain whose own run is not in the file."
            return RunCheck("unconfirmed", text, episodes)
        text = f"Seed {entry.seed} evolves this very brain, in {episodes:,} episodes."
        return RunCheck("confirmed", text, episodes)
    differs = f"Seed {entry.seed} and the settings in the file evolve another brain"
    if not all(era.is_exact for era in history.eras):
        text = (
            f"{differs} here. That proves nothing, since CMA-ES and worlds that are not compiled"
            " can give other results on another computer."
        )
        return RunCheck("unconfirmed", text, episodes)
    if entry.kind == "preset" and (origin is None or origin.note):
        note = f' Its note says: "{origin.note:.200}"' if origin else ""
        text = f"{differs}, but a preset does not record all that was done in a run.{note}"
        return RunCheck("unconfirmed", text, episodes)
    return RunCheck(
        "differs", f"{differs}, so this one was edited or came from elsewhere.", episodes
    )


@contextmanager
def _time_limit(seconds: float, cancel: Cancel) -> Iterator[Cancel]:
    """Yield a request to stop that is set after `seconds`, or as soon as `cancel` is.

    A thread sets it, because a single generation can take longer than the limit.
    """
    limited, has_ended, deadline = Cancel(), threading.Event(), time.monotonic() + seconds

    def watch() -> None:
        while not has_ended.wait(_SECONDS_BETWEEN_CHECKS):
            if cancel.flag.item() or time.monotonic() >= deadline:
                limited.set()
                return

    watcher = threading.Thread(target=watch, name="time limit", daemon=True)
    watcher.start()
    try:
        yield limited
    finally:
        has_ended.set()
        watcher.join()
