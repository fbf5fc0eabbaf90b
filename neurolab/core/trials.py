"""A world's list of trials, and the rule that combines their scores into one fitness."""

import warnings
from typing import Annotated, Literal, Self, get_args

import numpy as np
from pydantic import Field, model_validator

from neurolab.core.errors import NeurolabError, NeurolabWarning, suggestion
from neurolab.core.settings import Settings

MAX_TRIALS = 10_000  # for training, and as many again for the test
MAX_TRIAL_VARIABLES = 50
Combine = Literal["mean", "min", "product"]
COMBINES: tuple[str, ...] = get_args(Combine)
TrialValue = bool | int | float | str
_Rows = Annotated[tuple[tuple[TrialValue, ...], ...], Field(max_length=MAX_TRIALS)]
_RULE_WORDS = {"mean": "the mean", "min": "the lowest", "product": "the product"}


class TrialPlan(Settings):
    """The trials of a world. They are numbered from 0, with the training trials first.

    Attributes:
        variables: The names of the values that each trial has.
        training, test: A row of values for each trial. There may be no test trials.
        may_use_chance: Whether two episodes of one trial might differ.
    """

    variables: Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_TRIAL_VARIABLES)]
    training: _Rows
    test: _Rows = ()
    combine: Combine = "mean"
    may_use_chance: bool = False

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        if not self.training:
            raise ValueError("its list of trials is empty")
        if any(len(row) != len(self.variables) for row in self.rows):
            raise ValueError("a trial does not have one value for each variable")
        return self

    @property
    def rows(self) -> tuple[tuple[TrialValue, ...], ...]:
        return self.training + self.test

    @property
    def training_numbers(self) -> np.ndarray:
        return np.arange(len(self.training))

    @property
    def test_numbers(self) -> np.ndarray:
        """The trials on which a brain is tested: the training trials, if there are no others."""
        return (
            len(self.training) + np.arange(len(self.test)) if self.test else self.training_numbers
        )

    @property
    def seen_in_test(self) -> int:
        """How many of the trials on which a brain is tested are also training trials."""
        training = set(self.training)
        return sum(row in training for row in self.test or self.training)

    @property
    def rule_words(self) -> str:
        """How the scores are combined, as in "the lowest" of the trials' scores."""
        return _RULE_WORDS[self.combine]

    def values_of(self, number: int) -> dict[str, TrialValue]:
        first_test = len(self.training)
        row = self.training[number] if number < first_test else self.test[number - first_test]
        return dict(zip(self.variables, row, strict=True))

    def label_of(self, number: int) -> str:
        """Name a trial by its values, as in "first 20, second 25"."""
        values = self.values_of(number).items()
        return ", ".join(f"{name} {value_text(value)}" for name, value in values)

    def column(self, variable: str, numbers: np.ndarray) -> list[TrialValue]:
        """Return one variable's value in each of these trials."""
        if variable not in self.variables:
            hint = suggestion(str(variable), self.variables)
            raise NeurolabError(f"the trials have no variable called {variable!r:.40}. {hint}")
        place, rows = self.variables.index(variable), self.rows
        return [rows[number][place] for number in numbers]

    def combined(self, scores: np.ndarray, numbers: np.ndarray) -> np.ndarray:
        """Combine the scores of episodes into one fitness for each genome.

        A trial that is played several times counts once, with its mean. So the lowest score and
        the product do not fall merely because a test has more episodes.

        Args:
            scores: (genomes, episodes).
            numbers: The trial of each episode.
        """
        means = mean_of_each_trial(scores, numbers)
        if self.combine == "min":
            return means.min(axis=1)
        # Unlike `sum` and `prod`, the running forms work in order, whatever NumPy's version.
        if self.combine == "mean":
            return means.cumsum(axis=1)[:, -1] / means.shape[1]
        if (means < 0).any():
            warnings.warn(
                'combine is "product", but a trial has a negative fitness, and two such trials'
                ' multiply to a good score. Keep the fitness from 0 to 1, or use "min".',
                NeurolabWarning,
                stacklevel=1,
            )
        with np.errstate(over="ignore", invalid="ignore"):
            products = means.cumprod(axis=1)[:, -1]
        if not np.isfinite(products).all():
            raise NeurolabError(
                "the product of the trials' scores is too large a number. Keep each trial's"
                ' fitness from 0 to 1, or set combine to "mean" or "min".'
            )
        return products


def mean_of_each_trial(scores: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Average (rows, episodes) to (rows, trials), in the order of the trials' numbers.

    NaN is left out, so a trial gets NaN only where all of its episodes have it.
    """
    played, places = np.unique(numbers, return_inverse=True)
    applies = ~np.isnan(scores)
    totals, counts = np.zeros((2, len(played), len(scores)))
    np.add.at(totals, places, np.where(applies, scores, 0).T.astype(float))
    np.add.at(counts, places, applies.T.astype(float))
    with np.errstate(invalid="ignore"):
        return (totals / counts).T


def value_text(value: TrialValue) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
