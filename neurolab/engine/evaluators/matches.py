"""What both evaluators of a world with several agents share: who plays in which episode."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from neurolab.brains.base import Brain, Network
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.seeding import key_for
from neurolab.core.trajectory import Trajectory
from neurolab.engine.conditions import Conditions
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evaluators.scores import Held, Request, Scores
from neurolab.engine.experiment import Experiment
from neurolab.engine.lineups import Lineup, Player, lineups_against
from neurolab.engine.networks import network_of
from neurolab.worlds.base import Purpose
from neurolab.worlds.capabilities import MultiAgent, Roster

_RANDOM_OPPONENTS = 8
_NO_GENES = np.empty(0, np.float32)


@dataclass(frozen=True, eq=False)
class Seat:
    """All that is needed to run one player's brain."""

    network: Network
    genes: np.ndarray | None  # None for the genome that is being scored
    held: Held
    held_later: Held  # from the step `silent_from`, when a timed lesion is made
    silent_from: int
    silent_until: int
    faults: np.ndarray

    @property
    def needs_key(self) -> bool:
        """Whether its senses or its birth may depend on the episode's random key."""
        return len(self.faults) > 0 or self.network.seed_row is not None


class MatchEvaluator(Evaluator):
    """Scores a genome as some of a world's agents, while a `Lineup` says who plays the others.

    Episodes that come without line-ups are played against the experiment's own.
    """

    @cached_property
    def roster(self) -> Roster:
        return MultiAgent.require(self.world).agent_roster

    @property
    def lineups(self) -> tuple[Lineup, ...]:
        """The line-ups of the tests."""
        return self.experiment.lineups or self._standard_lineups

    @property
    def why_not_runnable(self) -> str:
        players = (each for lineup in self.experiment.lineups for each in lineup.opponents)
        reasons = (each.brain.why_not_runnable for each in players if each.brain)
        return super().why_not_runnable or next(filter(None, reasons), "")

    def training_episodes(self, generation: int, lineups: Sequence[Lineup] = ()) -> Episodes:
        return self._seated(super().training_episodes(generation), "training", lineups)

    def validation_episodes(self, lineups: Sequence[Lineup] = ()) -> Episodes:
        return self._seated(super().validation_episodes(), "validation", lineups)

    def test_episodes(self, count: int | None = None, seed: int = 0) -> Episodes:
        return self._seated(super().test_episodes(count, seed), "test")

    def play_if_repeated(
        self, genomes: np.ndarray, episodes: Episodes, cancel: Cancel, held: Held = None
    ) -> np.ndarray | None:
        episodes = self._with_lineups(episodes)
        if any(each is not episodes.lineups[0] for each in episodes.lineups):
            return None
        seats = self._seats(episodes, held)
        if any(seat.needs_key for player, seat in seats.items() if player):
            return None
        return super().play_if_repeated(genomes, episodes, cancel, held)

    def _widen_frames(self) -> None:
        """Make room after a frame's state for all the actions, and the watched agent's number."""
        extra = len(self.roster.agents) * len(self.world.ports.actuators) + 1
        self._actions_at += extra
        self._senses_at += extra
        self._neurons_at += extra

    def _trajectory(self, played: np.ndarray, outcome: np.ndarray) -> Trajectory:
        trajectory = super()._trajectory(played, outcome)
        states, actions, watched = np.hsplit(trajectory.states, [self.world.state_rows, -1])
        everyone = actions.reshape(len(played), len(self.roster.agents), -1)
        return replace(trajectory, states=states, all_actions=everyone, agent=int(watched[0, 0]))

    def _drawn_starts(self, purpose: Purpose, key: int, count: int) -> np.ndarray:
        world = MultiAgent.require(self.world)
        return (world.training_starts if purpose == "training" else world.starts)(key, count)

    def _scores(self, request: Request) -> Scores:
        request.episodes = self._with_lineups(request.episodes)
        return super()._scores(request)

    def _with_lineups(self, episodes: Episodes) -> Episodes:
        return episodes if episodes.lineups else episodes.against(self.lineups)

    def _seated(
        self, episodes: Episodes, purpose: Purpose, lineups: Sequence[Lineup] = ()
    ) -> Episodes:
        """Share episodes among the line-ups. A fixed list of starts is played against each."""
        lineups, count = lineups or self.lineups, len(episodes)
        if self._fixed_episodes[purpose] is None and not self._trials:
            return episodes.against(lineups)
        each_in_turn = [lineup for lineup in lineups for _ in range(count)]
        return episodes.part(np.tile(np.arange(count), len(lineups))).against(each_in_turn)

    def _seats(self, episodes: Episodes, held: Held) -> dict[Player | None, Seat]:
        """Prepare each player of these episodes. The key None has the genome that is scored."""
        steps = self._lesion_step, self._recovery_step
        later = self._held_after_lesion(held)
        scored = Seat(self.network, None, held, later, *steps, self._faults)
        seats: dict[Player | None, Seat] = {None: scored}
        for lineup in dict.fromkeys(episodes.lineups):
            if not lineup.fits(self.roster):
                raise NeurolabError("the opponents were chosen for a world with other agents")
            seats |= {each: self._seat_of(each) for each in lineup.opponents if each not in seats}
        return seats

    def _seat_of(self, player: Player) -> Seat:
        ports, conditions = self.world.ports, player.conditions
        if player.genes is None:
            return Seat(self._script, _NO_GENES, None, None, 0, 0, Conditions().faults(ports))
        network = self._network_of(player)
        if player.genes.shape != (network.space.size,):
            raise NeurolabError(f"the genome of {player.label} does not fit this world and brain")
        if network.of_genome and (player.held or conditions.lesion_neurons):
            network = network.of_genome(player.genes)  # which numbers the neurons as it has them
        later = {**player.held, **conditions.silenced(network.wiring.neurons)}
        steps = conditions.lesion_step(ports), conditions.recovery_step(ports)
        return Seat(network, player.genes, player.held, later, *steps, conditions.faults(ports))

    def _network_of(self, player: Player) -> Network:
        ours, ports, conditions = self.experiment, self.world.ports, player.conditions
        freeze_step = conditions.freeze_step(ports)
        if is_own_brain(player.brain, ours) and freeze_step == ours.conditions.freeze_step(ports):
            return ours.network
        brain, known = player.brain or ours.brain, self._other_networks
        if reason := brain.why_not_runnable:
            raise NeurolabError(reason)
        if (brain, freeze_step) not in known:
            known[brain, freeze_step] = network_of(brain, ports, conditions)
        return known[brain, freeze_step]

    @cached_property
    def _other_networks(self) -> dict[tuple[Brain, int | None], Network]:
        return {}

    @cached_property
    def _script(self) -> Network:
        if (pilot := self.world.pilot) is None:
            raise NeurolabError("this world has no scripted player")
        return Network.scripted(pilot, 0, np.zeros(1))

    @cached_property
    def _standard_lineups(self) -> tuple[Lineup, ...]:
        """The scripted player, or else random brains, which are the same for every run."""
        experiment = self.experiment
        if not self.roster.has_rivals:
            return (Lineup((None,)),)
        opponents = [Player.scripted()]
        if self.world.pilot is None:
            genomes = experiment.network.space.sample(key_for(0, "opponents"), _RANDOM_OPPONENTS)
            opponents = [
                Player(f"random brain {number}", experiment.brain, genes)
                for number, genes in enumerate(genomes, 1)
            ]
        return lineups_against(self.roster, opponents, experiment.followed_name)


def is_own_brain(brain: Brain | None, experiment: Experiment) -> bool:
    return brain is None or brain is experiment.brain or brain == experiment.brain
