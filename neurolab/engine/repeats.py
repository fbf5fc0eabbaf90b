"""Finding out, from the episodes themselves, whether a test repeats what training has met."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators.base import Evaluator
from neurolab.worlds.capabilities import HasTrials, Supervised, Task

_FEWEST_COMPARED = 16  # a world with a handful of starts must repeat one among so many
# Now and then two episodes agree in any world, as when both end before anything has happened.
_LEAST_SHARE_DIFFERENT = 0.9


@dataclass(frozen=True)
class Repeats:
    """A finding that a brain's test episodes repeat those of training, and so are not unseen.

    Of the `compared` test episodes, only `different` were distinct.
    """

    different: int
    compared: int
    training_trials: int = 0  # in a world with trials, how many of the tested ones were bred on
    trial_words: str = ""  # and what the test was on, such as "6 training trials"

    @property
    def is_one_episode(self) -> bool:
        return self.different == 1

    def describe(self, episodes: int) -> str:
        """Return a phrase for a report that counts the test episodes and warns that they repeat.

        It takes the place of a phrase such as "1,000 unseen episodes".
        """
        if self.trial_words:
            return self.trial_words
        if self.is_one_episode:
            return "one episode only (every episode is the training episode)"
        noun = "episode" if episodes == 1 else "episodes"
        return (
            f"{episodes:,} {noun} (only {self.different:,} in {self.compared:,} differ, so the test"
            " repeats training episodes)"
        )


def find_repeats(
    evaluator: Evaluator,
    genes: np.ndarray,
    episodes: int | None = None,
    seed: int = 0,
    cancel: Cancel | None = None,
    held: Mapping[int, float] | None = None,
) -> Repeats | None:
    """Check whether a genome's test episodes repeat its training episodes.

    Return a count of the distinct ones if they do, or None if the test episodes are unseen.

    A table's rows are not judged here: its split says which of them are unseen. Trials are judged
    by their values.
    """
    world, cancel = evaluator.world, cancel or Cancel()
    if (task := Task.of(world)) is None or Supervised.of(world):
        return None
    if with_trials := HasTrials.of(world):
        count, seen = (
            len(evaluator.test_episodes(episodes, seed)),
            with_trials.trial_plan.seen_in_test,
        )
        return Repeats(count, count, seen, with_trials.describe_test(count)) if seen else None
    tests = evaluator.test_episodes(max(episodes or world.test_episodes, _FEWEST_COMPARED), seed)
    if world.starts_are_seeds:
        different = _count_by_playing(evaluator, genes, tests, cancel, held)
    elif evaluator.experiment.conditions.sensor_noise and task.tests_are_unseen:
        different = len(set(tests.keys.tolist()))
    else:
        different = task.count_different(tests.starts)
    if task.tests_are_unseen and different >= _LEAST_SHARE_DIFFERENT * len(tests):
        return None
    return Repeats(different, len(tests))


def _count_by_playing(
    evaluator: Evaluator,
    genes: np.ndarray,
    tests: Episodes,
    cancel: Cancel,
    held: Mapping[int, float] | None,
) -> int:
    """Count the different episodes. If a sample has no two alike, all are taken to differ."""
    if evaluator.play_if_repeated(genes[None], tests, cancel, held) is not None:
        return 1
    sample, rest = np.split(tests.starts, [max(_FEWEST_COMPARED, len(tests) // 16)])
    found = evaluator.fingerprints(genes, Episodes(sample), cancel, held)
    if len(found) == len(sample):
        return len(tests)
    return len(found | evaluator.fingerprints(genes, Episodes(rest), cancel, held))
