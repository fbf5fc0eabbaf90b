"""Telling the user when much of a run could not give its champion."""

import numpy as np

from neurolab.engine.history import History

_NOTABLE_SHARE = 0.25  # of a run's generations


def unvalidated_ending(history: History) -> str:
    """Return a warning if a large part of a run came after its last validation, or else ""."""
    validated = np.flatnonzero(~np.isnan(history.statistics["validation"]))
    if not len(validated) or history.fine_tuning_steps:
        return ""
    last, length = int(validated[-1]) + 1, len(history)
    every = history.era_of(length).experiment.run.validate_every
    if every == 1 or length - last <= _NOTABLE_SHARE * length:
        return ""
    return (
        f"No generation after {last:,} could become the champion, because this run is validated"
        f" only every {every:,} generations. Evolve it to generation"
        f" {length + -length % every:,}, or set validate_every to 1."
    )
