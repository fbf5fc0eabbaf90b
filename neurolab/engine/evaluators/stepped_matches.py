"""Running a world that is a Python object and has several agents, one step at a time."""

import math
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace

import numpy as np

from neurolab.brains.base import Network
from neurolab.core.cancel import Cancel
from neurolab.engine.conditions import disturbed
from neurolab.engine.evaluators.matches import MatchEvaluator, Seat, is_own_brain
from neurolab.engine.evaluators.scores import LENGTH, RESULTS, Request
from neurolab.engine.evaluators.stepped import SteppedEvaluator
from neurolab.engine.experiment import Experiment
from neurolab.engine.lineups import Player
from neurolab.engine.stepper import BrainStepper
from neurolab.worlds.environment import Environment

_Brains = list[tuple[Seat, BrainStepper]]  # one for each agent


class SteppedMatches(MatchEvaluator, SteppedEvaluator):
    """Steps a Python `Environment`, and a brain's kernel for each of its agents."""

    def __init__(
        self,
        experiment: Experiment,
        threads: int = 1,
        network: Network | None = None,
        environment: Environment | None = None,
    ) -> None:
        super().__init__(experiment, threads, network, environment)
        self._widen_frames()

    def _play_in_workers(self, recipe: bytes, request: Request) -> None:
        """Send the line-ups with the episodes. A worker knows only the experiment's own brain."""
        episodes = self._with_lineups(request.episodes)
        portable = {each: each.without_brains() for each in dict.fromkeys(episodes.lineups)}
        players = (player for lineup in portable for player in lineup.opponents)
        if not all(is_own_brain(each.brain, self.experiment) for each in players):
            self._play_here(request)
            return
        episodes = episodes.against([portable[each] for each in episodes.lineups])
        super()._play_in_workers(recipe, replace(request, episodes=episodes))

    def _play_here(self, request: Request) -> None:
        episodes = self._with_lineups(request.episodes)
        frames, cancel = request.frames, request.cancel
        seats = self._seats(episodes, request.held)
        needs_keys = any(seat.needs_key for seat in seats.values())
        steppers: dict[tuple[int, Player | None], BrainStepper] = {}
        with (
            self._environment() as environment,
            environment.in_worker() if self._is_in_worker else nullcontext(),
        ):
            for index, genes in enumerate(request.genomes):
                for episode, lineup in enumerate(episodes.lineups):
                    cancel.check()
                    players = [lineup.players[name] for name in self.roster.name_numbers]
                    brains = self._brains_of(players, seats, genes, steppers)
                    record = frames[index * len(episodes) + episode] if len(frames) else None
                    key = int(episodes.keys[episode]) if needs_keys else 0
                    outcome = request.outcomes[index, episode]
                    with self._episode(environment, episodes.starts[episode], genes, request):
                        outcome[LENGTH] = self._play_match(
                            environment, brains, lineup.watched, key, cancel, record
                        )
                        results = environment.score_agents()
                    own = [
                        each for each, player in zip(results, players, strict=True) if not player
                    ]
                    outcome[RESULTS:] = [_mean_of(name, own) for name in self.result_names]

    def _brains_of(
        self,
        players: Sequence[Player | None],
        seats: Mapping[Player | None, Seat],
        scored: np.ndarray,
        steppers: dict[tuple[int, Player | None], BrainStepper],
    ) -> _Brains:
        """Return each agent's brain. `steppers` keeps the brains for later episodes."""
        brains = []
        for agent, player in enumerate(players):
            seat = seats[player]
            genes = scored if seat.genes is None else seat.genes
            if (brain := steppers.get((agent, player))) is None:
                brain = steppers[agent, player] = BrainStepper(
                    seat.network, self.world.ports, genes
                )
            brain.load(genes)
            brain.hold(seat.held)
            brains.append((seat, brain))
        return brains

    def _play_match(
        self,
        environment: Environment,
        brains: _Brains,
        watched: int,
        key: int,
        cancel: Cancel,
        record: np.ndarray | None,
    ) -> int:
        """Play one episode, and return its length. `record` also gets the frame after the last."""
        for _, brain in brains:
            brain.reset(key)
        steps, length, has_ended = self.world.steps, 0, False
        while not has_ended or record is not None:
            for step, change in self._state_changes:
                if step == length:
                    environment.change(change)
            senses = np.array(environment.sense(), float).reshape(len(brains), -1)
            actions = np.empty((len(brains), len(self.world.ports.actuators)))
            for agent, (seat, brain) in enumerate(brains):
                if length == seat.silent_from and seat.held_later:
                    brain.hold(seat.held_later)
                if length == seat.silent_until and seat.held_later:
                    brain.hold(seat.held)
                if len(seat.faults):
                    senses[agent] = disturbed(senses[agent], seat.faults, key ^ agent, length)
                actions[agent] = brain(senses[agent])
            if record is not None:
                own = actions[watched], senses[watched], brains[watched][1].memory
                frame = np.concatenate([environment.state(), actions.ravel(), [watched], *own])
                record[length] = frame[: record.shape[1]]
                if has_ended:
                    break
            cancel.check()
            length += 1
            has_ended = environment.step(actions) or length == steps
        return length


def _mean_of(name: str, clones: Sequence[Mapping[str, float]]) -> float:
    """Average one result over a genome's agents, leaving out those where it is NaN."""
    values = [each[name] for each in clones if not math.isnan(each[name])]
    return sum(values) / len(values) if values else math.nan
