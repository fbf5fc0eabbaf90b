"""The spans of a run that each have one set of settings."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from neurolab.engine.experiment import Experiment
from neurolab.engine.fine_tuning import FineTuning
from neurolab.engine.normalising import normalisation_arrays
from neurolab.engine.rivalry import with_rivals_arrays
from neurolab.engine.stages import FINAL_STAGE
from neurolab.optimizers.base import Optimizer, StateArray
from neurolab.worlds.capabilities import HasTrials


@dataclass(frozen=True, eq=False)
class Picks:
    """The individuals that a user picked by hand to be the parents of the next generation."""

    ranks: np.ndarray  # int64, ascending
    genomes: np.ndarray  # (parents, genes)


@dataclass(frozen=True, eq=False)
class Era:
    """A span of generations under one set of settings, beginning at generation `first`."""

    first: int
    experiment: Experiment  # the settings in force
    fine_tuning: bool = False
    restarts: bool = True  # the search begins anew, from `ancestor` if there is one
    ancestor: np.ndarray | None = None
    rescores: bool = True  # earlier scores mean something else, and are never ranked with these
    picks: Picks | None = None  # the parents of its first generation
    stage: int | None = None  # the index of one of the stages that `staged_from` lists
    staged_from: Experiment | None = None

    @classmethod
    def opening(
        cls, chosen: Experiment, fine_tuning: bool = False, ancestor: np.ndarray | None = None
    ) -> "Era":
        """Return a run's first era, which is in the first stage if there are any."""
        stage = 0 if chosen.stages and not fine_tuning else None
        return cls(1, chosen, fine_tuning, ancestor=ancestor).under(chosen, stage)

    def under(self, chosen: Experiment, stage: int | None) -> "Era":
        """Return a copy with the settings of an experiment, or of one of its stages."""
        source = None if stage is None else chosen
        return replace(self, experiment=chosen.in_stage(stage), stage=stage, staged_from=source)

    @property
    def chosen(self) -> Experiment:
        """The experiment as the user gave it, with its own settings and all of its stages."""
        return self.staged_from or self.experiment

    @property
    def stage_name(self) -> str:
        return FINAL_STAGE if self.stage is None else self.chosen.stages[self.stage].name

    @cached_property
    def search(self) -> Optimizer | FineTuning:
        return FineTuning(self.experiment) if self.fine_tuning else self.experiment.optimizer

    @property
    def state_arrays(self) -> dict[str, StateArray]:
        """Every array that the search's state may hold, with those that the engine adds."""
        own = self.arrays_of_one_population
        return with_rivals_arrays(self.experiment, own) if self.experiment.has_rivals else own

    @property
    def arrays_of_one_population(self) -> dict[str, StateArray]:
        network = self.experiment.network
        return self.search.state_arrays(network.space) | normalisation_arrays(network)

    @property
    def offers_mean(self) -> bool:
        """Whether the search's mean stands for each generation, in place of its best individual.

        It does not where a run ends at its first success, or that success would be lost.
        """
        if self.fine_tuning or not self.experiment.optimizer.offers_mean:
            return False
        return not self.experiment.task.ends_on_success

    @property
    def candidate_name(self) -> str:
        return "Mean" if self.offers_mean else "Best"

    @property
    def episodes_per_genome(self) -> int:
        world = self.experiment.world
        # A list of starts is played against each rival, where random starts are shared out.
        rivals = self.experiment.rivals.opponents if self.experiment.has_rivals else 1
        if with_trials := HasTrials.of(world):
            return rivals * with_trials.episodes_in_training
        fixed = world.fixed_starts("training")
        return world.episodes if fixed is None else rivals * max(len(fixed), 1)

    @property
    def most_parents(self) -> int:
        """The most parents that may be picked by hand for the era's first generation."""
        return 0 if self.restarts or self.fine_tuning else self.experiment.optimizer.most_parents

    @cached_property
    def is_exact(self) -> bool:
        """Whether the era's generations come out the same on every machine."""
        experiment = self.experiment
        return experiment.scores_exactly and (self.fine_tuning or experiment.optimizer.is_exact)


def era_at(eras: list[Era], generation: int) -> Era:
    return eras[bisect_right(eras, generation, key=lambda era: era.first) - 1]


def without_unrun_settings(eras: list[Era], generations: int) -> list[Era]:
    """Drop the last span of a run (`Era`) if its new settings have yet to run a generation.

    An era that only picks parents, or begins a stage or fine-tuning, has no new settings. It stays.
    """
    *earlier, last = eras
    if not earlier or last.first <= generations:
        return eras
    return eras if last.chosen.breeds_like(earlier[-1].chosen) else earlier
