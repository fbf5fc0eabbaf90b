"""A genome's results on a world's test episodes."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.measures import with_measures
from neurolab.core.trajectory import Trajectory
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evaluators.scores import Scores
from neurolab.engine.lineups import opponents_in_words
from neurolab.engine.repeats import Repeats, find_repeats
from neurolab.worlds.capabilities import Headline, Programmed, Supervised, Task


@dataclass(frozen=True)
class Assessment:
    """How one genome did in the test episodes."""

    episodes: int
    fitness: float
    success: float  # the share of episodes that went well
    measures: dict[str, float]
    summary: str  # such as "lands 99.8% of 1,000 unseen starts"
    unreported: dict[str, float] = field(default_factory=dict)  # the world's other measures
    repeats: Repeats | None = None  # set where the test episodes are not unseen
    headline: Headline | None = None  # the summary at a glance, where the world has a task

    def __repr__(self) -> str:
        return f"<Assessment: fitness {self.fitness:.4g}; {self.summary}>"

    def scores(self) -> dict[str, float]:
        """Return the fitness and the reported measures, each by its own name."""
        return {"fitness": self.fitness, **self.measures}

    def figures(self) -> dict[str, float]:
        """Return the fitness and the reported measures by name, as a report gives them.

        If the test repeats training episodes, `different_episodes` says how many were distinct.
        If it has trials that were bred on, `training_trials` says how many.
        """
        if self.repeats is None:
            return self.scores()
        ours = {"different_episodes": self.repeats.different}
        if self.repeats.training_trials:
            ours["training_trials"] = self.repeats.training_trials
        return with_measures(ours, self.scores())


def assess(
    evaluator: Evaluator,
    genes: np.ndarray,
    episodes: int | None = None,
    seed: int = 0,
    cancel: Cancel | None = None,
    held: Mapping[int, float] | None = None,
) -> Assessment:
    """Score one genome in the test episodes, with its world's measures and a summary in words."""
    world, tests = evaluator.world, evaluator.test_episodes(episodes, seed)
    programmed = Programmed.of(world) if world.is_compiled else None
    guard = evaluator.network.guard if evaluator.experiment.brain.is_exact else None
    sample = _sample_of(evaluator, genes, tests, cancel, held) if programmed or guard else []
    if programmed:
        programmed.compare_with_python(sample)
    if guard:
        guard.compare_with_python(genes, sample)
    scores = evaluator.score(genes[None], tests, cancel, held)
    fitness = float(scores.fitness[0])
    if (task := Task.of(world)) is None:
        return Assessment(len(tests), fitness, 0.0, {}, "has no task")
    reported = {measure.name for measure in task.reported_measures}
    measured = task.measured(scores.results(0))
    measures = {name: value for name, value in measured.items() if name in reported}
    if supervised := Supervised.of(world):
        on_training = evaluator.score_each(
            genes[None], evaluator.training_episodes(1), cancel, held
        )
        on_tests = evaluator.score_each(genes[None], tests, cancel, held)
        measures |= supervised.fit_measures(_by_name(on_training), _by_name(on_tests))
    success = float(evaluator.successes(scores)[0])
    unreported = {name: value for name, value in measured.items() if name not in measures}
    repeats = find_repeats(evaluator, genes, episodes, seed, cancel, held)
    count = 1 if repeats and repeats.is_one_episode else len(tests)
    headline = task.headline({**measures, "fitness": fitness}, count)
    if repeats and task.tests_are_unseen:  # the world's own summary would call them unseen
        summary = f"{task.describe_scores(measures)} in {repeats.describe(count)}"
        headline = headline._replace(basis=f"in {repeats.describe(count)}")
    else:
        summary = task.summary(measures, count)
    if opponents := opponents_in_words(tests.lineups):
        roster = evaluator.experiment.roster
        if roster and not roster.self_play:  # the sides differ, so say whose score this is
            summary += f' as "{roster.agents[tests.lineups[0].watched]}"'
        summary += f" against {opponents}"
        headline = headline._replace(basis=f"{headline.basis}, against {opponents}")
    return Assessment(count, fitness, success, measures, summary, unreported, repeats, headline)


def _sample_of(
    evaluator: Evaluator,
    genes: np.ndarray,
    tests: Episodes,
    cancel: Cancel | None,
    held: Mapping[int, float] | None,
) -> list[Trajectory]:
    """Record a few test episodes, with the best and the worst, where a fault would show most."""
    fitness = evaluator.score_each(genes[None], tests, cancel, held).fitness[0]
    places = dict.fromkeys(
        [int(fitness.argmax()), int(fitness.argmin()), *range(min(len(tests), 4))]
    )
    return evaluator.record(genes[None], tests.part(list(places)), cancel, held)


def _by_name(scores: Scores) -> dict[str, np.ndarray]:
    return {name: scores[name][0] for name in scores.result_names}
