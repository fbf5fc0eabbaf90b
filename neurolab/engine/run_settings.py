"""The `[run]` section of an experiment."""

from neurolab.core.seeding import MAX_SEED
from neurolab.core.settings import MAX_EPISODES, MAX_GENERATIONS, Settings, setting


class RunSettings(Settings):
    """A run's seed and length, and how its champion is chosen."""

    added_later = ("validate_first", "confirming_episodes", "step_cost")

    seed: int = setting(1, "One seed always gives the same run.", 0, MAX_SEED)
    generations: int = setting(200, "How long to evolve.", 1, MAX_GENERATIONS)
    stagnation: int | None = setting(
        None,
        "Stop after this many generations with no new champion.",
        1,
        MAX_GENERATIONS,
        label="Stop if stuck for",
    )
    max_seconds: float | None = setting(
        None,
        "Stop after evolving for this long in all. How far a run gets depends on the machine.",
        0.001,
        10_000_000,
        "s",
        label="Time limit",
    )
    max_steps: int | None = setting(
        None,
        "Stop before the run has simulated this many steps in all, those of validation included.",
        1,
        10**15,
        rare=True,
        label="Step limit",
    )
    validation_episodes: int = setting(
        128,
        "Fixed episodes, never bred on, that choose the champion.",
        1,
        MAX_EPISODES,
        rare=True,
        label="Tries to pick champion",
    )
    validate_every: int = setting(
        1,
        "Generations between validations, after the first few.",
        1,
        1000,
        rare=True,
        label="Pick champion every",
    )
    validate_first: int | None = setting(
        None,
        "Generations at the start that are all validated. None takes five times validate_every.",
        1,
        MAX_GENERATIONS,
        rare=True,
        label="Pick in all of the first",
    )
    confirming_episodes: int = setting(
        0,
        "A validation that reaches the target is replaced by the score in up to this many fresh"
        " episodes, so that luck does not end the run.",
        0,
        MAX_EPISODES,
        rare=True,
        label="Tries to confirm target",
    )
    step_cost: float = setting(
        0.0,
        "Taken from an individual's fitness for each step, only to rank it. It cancels a reward for"
        " merely staying alive. Novelty search, MAP-Elites and NSGA-II ignore it.",
        -1e6,
        1e6,
        rare=True,
        label="Ranking cost per step",
    )

    def validates(self, generation: int) -> bool:
        first = self.validate_first or 5 * self.validate_every
        return generation <= first or generation % self.validate_every == 0
