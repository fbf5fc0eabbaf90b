"""The evolution loop that the window, the commands and the Python API all use."""

import threading
import time
import warnings
from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np
import psutil

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError, NeurolabWarning
from neurolab.engine.coevolution import breeder_for
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evaluators.threads import default_threads
from neurolab.engine.experiment import Experiment
from neurolab.engine.generation import Breeder, Generation
from neurolab.engine.history import Era, History, Picks
from neurolab.engine.stage_progress import era_after, upcoming_era
from neurolab.engine.stopping import StopReason, StopRules
from neurolab.jit.kernels import seconds_waited
from neurolab.worlds.capabilities import Programmed, Task
from neurolab.worlds.environment import Environment

_POPULATIONS_ALIVE = 4  # the one bred, its parents, the last one, and the one on screen


class Evolution:
    """Extends a run's history: it evolves through any stages, and then fine-tunes if that is due.

    One thread at a time may evolve or steer a run. Any thread may read it.
    """

    def __init__(
        self, history: History, threads: int | None = None, environment: Environment | None = None
    ) -> None:
        """Continue `history`. An `environment`, if given, replaces a stepped world's own."""
        self.history, self._environment = history, environment
        self.latest: Generation | None = None
        self.seconds, self.steps = 0.0, 0  # since this object was made
        self.planned_fine_tuning = 0  # steps to follow evolution, in place of any automatic ones
        self.until = 0  # the generation that the latest call of `run` was to reach
        self._threads = threads or default_threads()
        self._current_breeder: Breeder | None = None
        self._final_evaluator: Evaluator | None = None  # made only while a stage is in force
        self._tester: tuple[object, Evaluator | None] = None, None  # of a champion with rivals
        self._breeder_lock = threading.Lock()
        self._stop_rules: StopRules | None = None

    @classmethod
    def start(
        cls,
        experiment: Experiment,
        threads: int | None = None,
        ancestor: np.ndarray | None = None,
        environment: Environment | None = None,
    ) -> "Evolution":
        Task.require(experiment.world)
        check_memory(experiment)
        _warn_of_assumed_pairs(experiment)
        return cls(History([Era.opening(experiment, ancestor=ancestor)]), threads, environment)

    @property
    def era(self) -> Era:
        return self.history.eras[-1]

    @property
    def experiment(self) -> Experiment:
        """The latest settings that the user chose. In a stage, `era` has the ones in force."""
        return self.era.chosen

    @property
    def evaluator(self) -> Evaluator:
        """The evaluator that tests a champion, under the experiment's own settings."""
        evaluator, champion = self._evaluator_of_final_stage, self.history.champion
        if not (champion and evaluator.experiment.has_rivals):
            return evaluator
        with self._breeder_lock:
            made_for, tester = self._tester
            # New judges make a new champion, so the champion alone says when they have changed.
            if tester is None or made_for != (evaluator, champion):
                tester = evaluator.against(self.history.lineups_of(champion.generation))
                self._tester = (evaluator, champion), tester
            return tester

    @property
    def _evaluator_of_final_stage(self) -> Evaluator:
        breeder = self._breeder
        if breeder.era.stage is None:
            return breeder.evaluator
        with self._breeder_lock:
            final, chosen = self._final_evaluator, breeder.era.chosen
            if final is None or final.experiment != chosen:
                final = evaluator_for(chosen, self._threads, environment=self._environment)
                self._final_evaluator = final
            return final

    @property
    def breeding_evaluator(self) -> Evaluator:
        """The evaluator with the settings in force, which are a stage's while one lasts."""
        return self._breeder.evaluator

    @property
    def steps_per_second(self) -> float:
        return self.steps / self.seconds if self.seconds else 0.0

    @property
    def has_target(self) -> bool:
        return StopRules(self.era).has_target

    @property
    def reached_target(self) -> bool:
        return "target" in self._early_stops()

    @property
    def has_stalled(self) -> bool:
        """Whether fine-tuning has gone too many steps without a better validation score."""
        return self.era.fine_tuning and "stagnation" in self._early_stops()

    @property
    def has_stagnated(self) -> bool:
        """Whether evolution has gone `run.stagnation` generations with no new champion."""
        return not self.era.fine_tuning and "stagnation" in self._early_stops()

    @property
    def is_out_of_time(self) -> bool:
        return "time" in self._early_stops()

    @property
    def is_out_of_steps(self) -> bool:
        return "steps" in self._early_stops()

    @property
    def stopped_early(self) -> bool:
        return bool(self._early_stops())

    @property
    def stopped_by(self) -> StopReason | None:
        """The reason that the run has ended, or None if it has not.

        It may have reached its target, stagnated, run out of time or steps, or done all of its
        generations or fine-tuning steps.
        """
        stops = self._early_stops()
        if self.is_out_of_time and self._tunes_next:
            return "time"
        if self.is_out_of_steps and self._tunes_next:
            return "steps"
        if len(self.history) >= self.history.goal and "target" not in stops:
            return "fine_tune_steps" if self.era.fine_tuning else "generations"
        return stops[0] if stops else None

    @property
    def is_due_for_tuning(self) -> bool:
        """Whether evolution has finished, and planned or automatic fine-tuning is still to come."""
        if not self._tunes_next or self.is_out_of_time or self.is_out_of_steps:
            return False
        return self.era.fine_tuning or self.stopped_by is not None

    def is_complete_at(self, goal: int) -> bool:
        """Return whether the run has reached `goal` or stalled, with no fine-tuning due."""
        return (len(self.history) >= goal or self.has_stalled) and not self.is_due_for_tuning

    def check_runnable(self) -> None:
        if self._environment is None and (reason := self.experiment.why_not_evolvable):
            raise NeurolabError(reason)
        if reason := self.experiment.missing_plugins:
            raise NeurolabError(reason)

    def steer(self, experiment: Experiment, fine_tuning: bool = False) -> None:
        """Use other settings from the next generation.

        A new kind of search starts from the champion.
        """
        history = self.history
        if not experiment.can_follow(self.experiment):
            problem = "the brain, the seed and the kind of world cannot change during a run"
            search = experiment.optimizer
            if experiment.has_rivals:
                problem += ", and neither can the agents that it follows"
            if search.needs_brain and search.needs_brain != self.experiment.brain.kind:
                problem += f", and {search.title} needs the {search.needs_brain} brain"
            raise NeurolabError(f"{problem}. Start a new run.")
        if fine_tuning:
            experiment.check_fine_tunable()
        check_memory(experiment)
        eras = [era for era in history.eras if era.first <= len(history)]
        last = eras[-1] if eras else None
        if last is None or history.champion is None:
            eras = [Era.opening(experiment, fine_tuning, history.eras[0].ancestor)]
        elif following := era_after(history, last, experiment, fine_tuning):
            eras.append(following)
        elif experiment != last.chosen:  # only the length of the run differs
            eras[-1] = last.under(experiment.against(last.chosen.lineups), last.stage)
        if self.era.first > len(history) and (picks := self.era.picks):
            eras = self._with_picks(eras, picks)
        history.eras = eras

    def resume_with(self, experiment: Experiment) -> None:
        """Carry on with other settings. More generations after fine-tuning return to evolving."""
        wants_more = experiment.run.generations > self.experiment.run.generations
        evolves_again = wants_more and self.is_complete_at(self.history.goal)
        self.steer(experiment, self.era.fine_tuning and not evolves_again)

    def begin_fine_tuning(self, experiment: Experiment | None = None) -> int:
        """Switch to gradient descent from the champion, and return the generation to run to."""
        experiment = experiment or self.experiment
        if self.planned_fine_tuning:
            experiment = experiment.changed({"fine_tune.steps": self.planned_fine_tuning})
        self.steer(experiment, fine_tuning=True)
        self.planned_fine_tuning = 0
        return len(self.history) + experiment.fine_tune.steps

    @property
    def most_parents(self) -> int:
        """How many parents may be picked by hand for the next generation."""
        return self._next_era(self.history.eras).most_parents

    def pick_parents(self, generation: Generation, ranks: Collection[int]) -> None:
        """Breed the next generation from the individuals with these ranks in the latest one."""
        order, chosen = generation.ranking.order, np.array(sorted(set(ranks)), np.int64)
        if generation.number != len(self.history):
            raise NeurolabError("parents must be of the latest generation. Fork here first.")
        if not len(chosen) or chosen[0] < 0 or chosen[-1] >= len(order):
            raise NeurolabError(f"pick one or more of the generation's {len(order):,} individuals")
        picks = Picks(chosen, generation.population.genomes[order[chosen]])
        self.history.eras = self._with_picks(self.history.eras, picks)

    def step(self, cancel: Cancel | None = None) -> None:
        """Breed, score and record one generation. A cancelled step records none."""
        if (upcoming := upcoming_era(self.history)) is not self.era:  # a stage has ended
            self.history.eras = [*self.history.eras, upcoming]
        history, breeder, cancel = self.history, self._breeder, cancel or Cancel()
        began, before = time.perf_counter() - seconds_waited(), history.checkpoint
        generation, state = breeder.breed(before.generation + 1, before.state, cancel)
        statistics = breeder.statistics_of(generation, cancel)
        stored = None if breeder.era.is_exact else generation.arrays_to_store()
        if breeder.libraries:
            history.note_libraries(breeder.libraries)
        history.append(statistics, generation.team, state, generation.population.stage, stored)
        self.latest = generation
        self.steps += statistics.steps
        seconds = time.perf_counter() - seconds_waited() - began
        self.seconds += seconds
        history.seconds += seconds

    def run(
        self,
        until: int,
        cancel: Cancel | None = None,
        after_each: Callable[[], None] = lambda: None,
    ) -> None:
        """Evolve up to generation `until`, or until a stopping rule newly applies."""
        overruled, cancel = set(self._early_stops()), cancel or Cancel()
        history, self.until = self.history, until
        while history.checkpoint.generation < until and overruled.issuperset(self._early_stops()):
            self.step(cancel)
            after_each()

    def finish(
        self, cancel: Cancel | None = None, after_each: Callable[[], None] = lambda: None
    ) -> None:
        """Evolve to the end, and then fine-tune if that is planned or automatic."""
        while self.is_due_for_tuning or not self.stopped_by:
            if self.is_due_for_tuning:
                self.begin_fine_tuning()
            self.run(self.history.goal, cancel, after_each)

    def _next_era(self, eras: list[Era]) -> Era:
        """Return a span of the run (`Era`) from the next generation, with the latest settings."""
        last, first = eras[-1], len(self.history) + 1
        if last.first == first:
            return last
        return era_after(self.history, last, last.chosen, last.fine_tuning) or replace(
            last, first=first, restarts=False, ancestor=None, rescores=False, picks=None
        )

    def _with_picks(self, eras: list[Era], picks: Picks) -> list[Era]:
        era = self._next_era(eras)
        if len(picks.ranks) > era.most_parents:
            raise NeurolabError(
                f"parents picked by hand: {len(picks.ranks):,}, but with these settings the next"
                f" generation can have {era.most_parents or 'none'}"
            )
        return [*(each for each in eras if each.first < era.first), replace(era, picks=picks)]

    def _early_stops(self) -> list[StopReason]:
        rules, era = self._stop_rules, self.history.eras[-1]
        if rules is None or rules.era is not era:
            rules = self._stop_rules = StopRules(era)
        return rules.reasons_met(self.history)

    @property
    def _tunes_next(self) -> bool:
        experiment = self.experiment
        is_automatic = experiment.fine_tune.automatic and experiment.can_fine_tune
        return self.planned_fine_tuning > 0 or (is_automatic and not self.era.fine_tuning)

    @property
    def _breeder(self) -> Breeder:
        with self._breeder_lock:
            breeder, era = self._current_breeder, self.history.eras[-1]
            if breeder is None or breeder.era is not era:
                breeder = self._current_breeder = breeder_for(era, self._threads, self._environment)
            return breeder


def _warn_of_assumed_pairs(experiment: Experiment) -> None:
    """Warn that `symmetric = true` assumes an order of sensors that a user's world may not have."""
    if experiment.brain.symmetric is True and Programmed.of(experiment.world):
        sensors = experiment.world.ports.sensors
        warnings.warn(
            "brain.symmetric = true pairs the sensors, and the actuators, from the outside in:"
            f" {sensors[0]} with {sensors[-1]}, and so on. To choose the pairs, list them, as in"
            ' symmetric = ["left <-> right"].',
            NeurolabWarning,
            stacklevel=3,
        )


def check_memory(experiment: Experiment) -> None:
    individuals = max(each.optimizer.generation_size for each in (experiment, *experiment.staged))
    individuals *= experiment.roster.populations if experiment.roster else 1
    genes = experiment.network.space.size
    needed, free = _POPULATIONS_ALIVE * individuals * genes * 4, psutil.virtual_memory().available
    if needed > free:
        raise NeurolabError(
            f"{individuals:,} individuals of {genes:,} genes need {needed / 1e9:.1f} GB of memory,"
            f" and {free / 1e9:.1f} GB is free. Use fewer individuals or fewer neurons."
        )
