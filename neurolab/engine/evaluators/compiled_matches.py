"""Running a compiled world that has several agents."""

from functools import cached_property, partial
from itertools import accumulate

import numpy as np

from neurolab.brains.base import Network, pack_held
from neurolab.engine.conditions import FAULT_COLUMNS
from neurolab.engine.episodes import Episodes, in_lanes
from neurolab.engine.evaluators.compiled import COST_ACROSS, CompiledEvaluator
from neurolab.engine.evaluators.match_rollout import (
    NO_FAULTS,
    NO_SEED,
    SCORED,
    UNUSED_LANE,
    Seating,
    play_matches,
)
from neurolab.engine.evaluators.matches import MatchEvaluator, Seat
from neurolab.engine.evaluators.rollout import Batch, Plan
from neurolab.engine.evaluators.scores import Request
from neurolab.engine.evaluators.sensor_faults import NO_NOISE, is_noisy
from neurolab.engine.evaluators.stepped import SteppedEvaluator
from neurolab.engine.evaluators.stepped_matches import SteppedMatches
from neurolab.engine.evaluators.threads import share
from neurolab.engine.experiment import Experiment
from neurolab.engine.lineups import Lineup, Player
from neurolab.jit.lanes import WIDTH
from neurolab.jit.rows import rows_after_scratch

_MAX_OUTCOMES = 2**22  # bounds the memory of one call, in numbers
_NO_TOTALS = np.empty((0, 0, 0))
_NO_KEYS = np.empty(0, np.int64)


class CompiledMatches(MatchEvaluator, CompiledEvaluator):
    """Runs a world's kernels with a brain for each agent, on several threads.

    A vector holds sixteen episodes that have one line-up or, where those are few, sixteen genomes.
    """

    def __init__(self, experiment: Experiment, threads: int = 1, network: Network | None = None):
        super().__init__(experiment, threads, network)
        self._widen_frames()
        self._seconds_per_block *= len(self.roster.agents)
        self._play_matches = play_matches.compiled  # here, and not in a helper thread

    @cached_property
    def _python_evaluator(self) -> SteppedEvaluator:
        own = self.network is self.experiment.network
        return SteppedMatches(self.experiment, self.threads, None if own else self.network)

    def _run_compiled(self, request: Request) -> np.ndarray:
        genomes, episodes = request.genomes, self._with_lineups(request.episodes)
        if len(genomes) > 1 and len(genomes) * len(episodes) * self._outcome_size > _MAX_OUTCOMES:
            ends = (0, len(genomes) // 2), (len(genomes) // 2, len(genomes))
            halves = (self._run_compiled(request.of_genomes(*each)) for each in ends)
            return np.concatenate([each.cumsum(1)[:, -1:].copy() for each in halves])
        count, places = len(episodes), _blocks_by_lineup(episodes)
        outcomes = np.empty((len(genomes), count, self._outcome_size), np.float32)
        groups = -(-len(genomes) // WIDTH)
        may_go_across = self.network.runs_across_genomes and not len(request.frames)
        if may_go_across and COST_ACROSS * groups * count < len(genomes) * len(places):
            places = np.arange(count).repeat(WIDTH).reshape(count, WIDTH)
            flat = in_lanes(genomes).reshape(groups, -1)
            found = self._play(request, episodes, flat, places, is_across=True)
            outcomes[:] = found.swapaxes(1, 2).reshape(groups * WIDTH, count, -1)[: len(genomes)]
        elif len(genomes):
            found, is_used = self._play(request, episodes, genomes, places), places != UNUSED_LANE
            outcomes[:, places[is_used]] = found[:, is_used]
        if len(request.outcomes):
            request.outcomes[:] = outcomes
        return outcomes.astype(np.float64)

    def _play(
        self,
        request: Request,
        episodes: Episodes,
        genomes: np.ndarray,
        places: np.ndarray,
        is_across: bool = False,
    ) -> np.ndarray:
        """Play each genome in each block. Return (genomes, blocks, lanes, outcome).

        `places` has the episode in each lane of each block.
        """
        if episodes.starts.shape[1] != self.world.state_rows:
            raise ValueError(f"starts of shape {episodes.starts.shape} do not fit")
        in_each_lane = np.where(places == UNUSED_LANE, places[:, :1], places).ravel()
        pool = _SeatPool(self._seats(episodes, request.held), is_across)
        lineups = [episodes.lineups[first] for first in places[:, 0].tolist()]
        seating, is_recorded = self._seating(pool, lineups, places), len(request.frames) > 0
        constants = self._world.constants_for_one_call(
            self._constants, is_recorded, request.forbids_chance
        )
        found = np.empty((len(genomes) * len(places), self._outcome_size, WIDTH), np.float32)
        batch = Batch(
            genomes, pool.sizes, pool.held, constants, self._weights,
            in_lanes(episodes.starts[in_each_lane]), len(episodes), self._time_step,
            np.zeros(1, np.int64), request.cancel.flag, _NO_TOTALS, found, request.frames,
            self._pack_pokes(episodes.pokes if is_recorded else ()), pool.faults,
            episodes.keys[in_each_lane] if pool.needs_keys else _NO_KEYS, pool.held,
        )  # fmt: skip
        work = partial(self._work_on_matches, *self._layout(seating), batch, seating, pool.is_noisy)
        seconds = len(found) * self._seconds_per_block
        share(work, min(self.threads, len(found)), seconds, request.cancel)
        pool.check()
        return found.reshape(len(genomes), len(places), -1, WIDTH).swapaxes(2, 3)

    def _seating(self, pool: "_SeatPool", lineups: list[Lineup], places: np.ndarray) -> Seating:
        """Describe for the kernel who plays in each block, given each block's line-up."""
        numbers = {lineup: number for number, lineup in enumerate(dict.fromkeys(lineups))}
        names, ports = self.roster.name_numbers, self.world.ports
        seats = [pool.rows[lineup.players[name]] for lineup in numbers for name in names]
        return Seating(
            agents=len(names),
            sensors=len(ports.sensors),
            actuators=len(ports.actuators),
            memory_rows=pool.memory_rows,
            seats=np.array(seats, np.int64),
            watched=np.array([lineup.watched for lineup in numbers], np.int64),
            lineups=np.array([numbers[lineup] for lineup in lineups], np.int64),
            episodes=np.ascontiguousarray(places.ravel(), np.int64),
            genes=pool.genes,
        )

    def _layout(self, seating: Seating) -> tuple[Plan, int]:
        """Return where everything lies in a thread's working rows, and how many there are."""
        agents, state_rows = seating.agents, self.world.state_rows
        rows = (
            state_rows,
            agents * seating.actuators,
            agents * seating.sensors,
            agents * seating.memory_rows,
            (agents + 1) * len(self.result_names),  # their mean over the clones comes first
            self._outcome_size,
        )
        actions, senses, memory, results, outcome, end = accumulate(rows)
        plan = self._plan._replace(
            actions=actions, senses=senses, memory=memory, results=results, outcome=outcome
        )
        return plan._replace(silent_from=-1, silent_until=-1), end  # each seat has its own

    def _work_on_matches(
        self, plan: Plan, count: int, batch: Batch, seating: Seating, has_noise: bool
    ) -> None:
        try:
            rows = self._idle_work.pop()
        except IndexError:
            rows = None
        if rows is None or len(rows) < count:  # another opponent may have a larger brain
            rows = rows_after_scratch(count, self._scratch_rows)
        noise = self._noise_tables.take(seating.agents) if has_noise else NO_NOISE
        self._play_matches(plan, batch, seating, noise, rows)
        self._noise_tables.put_back(noise)
        self._play_matches = play_matches.unchecked  # the arrays' types have now passed
        self._idle_work.append(rows)


class _SeatPool:
    """The genes, sizes, held neurons and faults of all the players, each joined into one array."""

    def __init__(self, seats: dict[Player | None, Seat], is_across: bool) -> None:
        genes, sizes = _Joined(np.empty(0, np.float32)), _Joined(np.empty(0, np.int64))
        held, faults = _Joined(np.empty(0, np.float32)), _Joined(np.empty((0, FAULT_COLUMNS)))
        self.rows: dict[Player | None, tuple[int, ...]] = {}
        self._guarded: list[tuple[Network, slice]] = []
        for player, seat in seats.items():
            network = seat.network
            wake, think = network.wake, network.think
            if is_across and player is None:
                wake, think = wake.across_genomes, think.across_genomes
            first_size = sizes.add(network.sizes_for_one_call())
            self._guarded.append((network, slice(first_size, sizes.length)))
            self.rows[player] = (
                wake.address,
                think.address,
                SCORED if seat.genes is None else genes.add(seat.genes),
                first_size,
                held.add(pack_held(seat.held, network)),
                held.add(pack_held(seat.held_later, network)),
                seat.silent_from,
                seat.silent_until,
                faults.add(seat.faults) if len(seat.faults) else NO_FAULTS,
                NO_SEED if network.seed_row is None else network.seed_row,
            )
        self.genes, self.sizes = genes.array(), sizes.array()
        self.held, self.faults = held.array(), faults.array()
        self.needs_keys = any(seat.needs_key for seat in seats.values())
        self.is_noisy = any(is_noisy(seat.faults) for seat in seats.values())
        self.memory_rows = max(seat.network.memory_rows for seat in seats.values())

    def check(self) -> None:
        """Raise any error that the code of a user's brain met."""
        for network, own in self._guarded:
            network.check(self.sizes[own])


class _Joined:
    """Arrays that are laid end to end, with the type of the empty one that they begin with."""

    def __init__(self, empty: np.ndarray) -> None:
        self._parts, self.length = [empty], 0

    def add(self, part: np.ndarray) -> int:
        """Append an array, and return where it begins."""
        self._parts.append(part)
        self.length += len(part)
        return self.length - len(part)

    def array(self) -> np.ndarray:
        return np.concatenate(self._parts, dtype=self._parts[0].dtype)


def _blocks_by_lineup(episodes: Episodes) -> np.ndarray:
    """Pack the episodes' numbers into (blocks, lanes), so that each block has only one line-up."""
    groups: dict[Lineup, list[int]] = {}
    for episode, lineup in enumerate(episodes.lineups):
        groups.setdefault(lineup, []).append(episode)
    padded = [each + [UNUSED_LANE] * (-len(each) % WIDTH) for each in groups.values()]
    return np.concatenate(padded).reshape(-1, WIDTH)
