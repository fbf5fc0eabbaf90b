"""Gradient descent, for fine-tuning what evolution found."""

from typing import Literal

import numpy as np

from neurolab.core.settings import MAX_GENERATIONS, Settings, setting
from neurolab.optimizers.base import SearchState

_SQUARES_KEPT = 0.99  # Adam's β₂; the usual 0.999 is slow to speed up as a small error shrinks


class Descent(Settings):
    """The settings of fine-tuning, and the update rule for one gradient step."""

    added_later = ("automatic", "patience", "weight_decay", "averaging")

    automatic: bool = setting(
        False, "Fine-tune as soon as evolution has finished.", label="Follow evolution"
    )
    method: Literal["adam", "sgd"] = setting("adam", "Adam, or plain descent with momentum.")
    steps: int = setting(2000, "How many steps one fine-tuning takes.", 1, MAX_GENERATIONS)
    patience: int = setting(
        500,
        "For a table of your own: stop after this many steps with no better error on the"
        " validation rows. 0 never stops early.",
        0,
        MAX_GENERATIONS,
        rare=True,
        label="Stop if stuck for",
    )
    learning_rate: float = setting(0.01, "The size of a step.", 0, 10)
    momentum: float = setting(
        0.97, "The share of the last step that carries over.", 0, 0.999, rare=True
    )
    batch_size: int = setting(
        128,
        "Rows for each step, drawn at random if there are more.",
        1,
        10_000,
        rare=True,
        label="Rows per step",
    )
    weight_decay: float = setting(
        0.0,
        "Pulls weights towards zero, to keep the fit smooth. The pull is this times the training"
        " error, over the number of training rows: strongest where rows are few and noisy.",
        0,
        1000,
        rare=True,
    )
    averaging: float = setting(
        0.0,
        "Score a running average of the steps, which wanders less. This is the share of it that"
        " carries over.",
        0,
        0.999,
        rare=True,
    )

    def begin(self, genes: np.ndarray) -> SearchState:
        zeros = np.zeros(len(genes))
        return {
            "genes": genes.astype(float),
            "drift": zeros,
            "squares": zeros,
            "unfilled": np.ones(2),
        }

    def step(self, state: SearchState, gradient: np.ndarray) -> SearchState:
        """Return the state after one gradient step, or the old state if the step would overflow."""
        with np.errstate(all="ignore"):
            moved = (self._adam if self.method == "adam" else self._sgd)(state, gradient)
            return moved if np.abs(moved["genes"]).max() < 1e30 else state

    def _sgd(self, state: SearchState, gradient: np.ndarray) -> SearchState:
        drift = self.momentum * state["drift"] + gradient
        return state | {"genes": state["genes"] - self.learning_rate * drift, "drift": drift}

    def _adam(self, state: SearchState, gradient: np.ndarray) -> SearchState:
        """Take a step of Adam (Kingma and Ba, 2015, algorithm 1).

        In the paper's notation, `drift` is m, `squares` is v, and `unfilled` is (β₁ᵗ, β₂ᵗ).
        """
        drift = self.momentum * state["drift"] + (1 - self.momentum) * gradient
        squares = _SQUARES_KEPT * state["squares"] + (1 - _SQUARES_KEPT) * (gradient * gradient)
        unfilled = state["unfilled"] * (self.momentum, _SQUARES_KEPT)
        direction = drift / (1 - unfilled[0]) / (np.sqrt(squares / (1 - unfilled[1])) + 1e-8)
        genes = state["genes"] - self.learning_rate * direction
        return {"genes": genes, "drift": drift, "squares": squares, "unfilled": unfilled}
