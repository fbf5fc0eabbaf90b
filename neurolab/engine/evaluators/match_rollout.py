"""The kernel that plays matches between several brains, sixteen at a time.

It checks no array sizes. Its only caller, `CompiledMatches`, builds every array to fit.
"""

from typing import NamedTuple

from neurolab.brains.base import SEED_MASK
from neurolab.engine.evaluators.rollout import (
    Batch,
    Plan,
    add_up_fitness,
    apply_pokes,
    event_after,
    keep_results,
    split_job,
)
from neurolab.engine.evaluators.scores import LENGTH
from neurolab.engine.evaluators.sensor_faults import (
    NoiseTable,
    apply_faults,
    choose_noise,
)
from neurolab.jit.kernels import IndexMatrix, Indices, Matrix32, Vector32, inline, kernel
from neurolab.jit.lanes import WIDTH, any_lane, splat, where
from neurolab.jit.rows import (
    Floats,
    Rows,
    call,
    numbers_of,
    pointer_to,
    rows_of,
    shifted,
    take_ticket,
)

# The columns of a seat. From GENES to FAULTS, most are places in arrays that all seats share.
WAKE, THINK, GENES, SIZES, HELD, HELD_LATER, SILENT_FROM, SILENT_UNTIL, FAULTS, SEED_ROW = range(10)
SCORED = -1  # in place of GENES: the seat is taken by the genome that is being scored
NO_FAULTS = NO_SEED = -1
UNUSED_LANE = -1


class Seating(NamedTuple):
    """Which brain plays each agent in each block of episodes."""

    agents: int
    sensors: int  # of one agent, as are the next two
    actuators: int
    memory_rows: int
    seats: IndexMatrix  # (line-ups × agents, columns)
    watched: Indices  # the agent that is recorded, for each line-up
    lineups: Indices  # of each block
    episodes: Indices  # the episode in each lane of each block, or UNUSED_LANE
    genes: Vector32  # of all the opponents


@kernel
def play_matches(
    plan: Plan, batch: Batch, seating: Seating, noise: NoiseTable, rows: Matrix32
) -> None:
    """Play a batch's matches on this thread, taking jobs from a shared counter until done.

    A job is one genome in one block. Its outcome goes to `batch.outcomes`, which here has the shape
    (genomes × blocks, outcome, lanes).
    """
    work, blocks = rows_of(rows), len(batch.starts)
    outcome_rows = batch.outcomes.shape[1]
    while True:
        job = take_ticket(pointer_to(batch.next_job))
        if job >= len(batch.outcomes):
            return
        genome, block = split_job(job, len(batch.genomes), blocks, noise)
        if not _play(plan, batch, seating, noise, work, genome, block):
            return
        found = rows_of(batch.outcomes) + (genome * blocks + block) * outcome_rows
        for row in range(outcome_rows):
            found[row] = work[plan.outcome + row]


@inline
def _play(
    plan: Plan,
    batch: Batch,
    seating: Seating,
    noise: NoiseTable,
    state: Rows,
    genome: int,
    block: int,
) -> bool:
    """Play one genome in one block until all its matches have ended. Return False if cancelled."""
    results, outcome = state + plan.results, state + plan.outcome
    constants, start = rows_of(batch.constants), rows_of(batch.starts) + block * plan.actions
    first_seat, scored = seating.lineups[block] * seating.agents, pointer_to(batch.genomes[genome])
    recording = len(batch.frames) > 0

    for row in range(plan.actions):
        state[row] = start[row]
    for row in range(plan.actions, plan.senses):  # a scripted player may not write every action
        state[row] = 0.0
    outcome[LENGTH] = 0.0
    for agent in range(seating.agents):
        seat = first_seat + agent
        genes = _genes_of(seating, seat, scored)
        sizes = shifted(pointer_to(batch.sizes), seating.seats[seat, SIZES])
        memory = state + (plan.memory + agent * seating.memory_rows)
        seed_row = seating.seats[seat, SEED_ROW]  # of a brain that is born at random
        for lane in range(0 if seed_row == NO_SEED else WIDTH):
            numbers_of(memory + seed_row)[lane] = batch.keys[block * WIDTH + lane] & SEED_MASK
        if len(noise.labels):
            choose_noise(noise, batch.keys, block, agent)
        call(seating.seats[seat, WAKE], (genes, sizes, batch.time_step, memory))
    finished, next_event = False, event_after(plan, batch, -1)
    for step in range(plan.steps + 1):
        if step == next_event:
            apply_pokes(plan, batch, state, step)
            next_event = event_after(plan, batch, step)
        call(plan.sense, (constants, state, state + plan.senses))
        for agent in range(seating.agents):
            _think(plan, batch, seating, noise, state, scored, block, agent, step)
        if recording:
            _record(plan, batch, seating, numbers_of(state), genome, block, step)
            if finished:
                break
        call(plan.advance, (constants, state, state + plan.actions))

        # Lanes that have ended run on unheeded, so worlds need not freeze them.
        ending = (outcome[LENGTH] <= 0.0) & ((state[0] > 0.0) | (splat(step + 1) >= plan.steps))
        if any_lane(ending):
            count = len(batch.weights)
            call(plan.score, (constants, state, results + count))
            _average_clones(seating, first_seat, results + count, count, results)
            keep_results(outcome, results, count, ending, step + 1)
            finished = not any_lane(outcome[LENGTH] <= 0.0)
            if finished and not recording:
                break
        if batch.cancelled[0]:
            return False

    add_up_fitness(batch, outcome)
    return not batch.cancelled[0]


@inline
def _genes_of(seating: Seating, seat: int, scored: Floats) -> Floats:
    first = seating.seats[seat, GENES]
    return scored if first == SCORED else shifted(pointer_to(seating.genes), first)


@inline
def _think(
    plan: Plan,
    batch: Batch,
    seating: Seating,
    noise: NoiseTable,
    state: Rows,
    scored: Floats,
    block: int,
    agent: int,
    step: int,
) -> None:
    seats, seat = seating.seats, seating.lineups[block] * seating.agents + agent
    senses = state + (plan.senses + agent * seating.sensors)
    if seats[seat, FAULTS] != NO_FAULTS:
        faults = batch.faults[seats[seat, FAULTS] : seats[seat, FAULTS] + seating.sensors]
        apply_faults(faults, noise, agent, step, senses, senses)
    is_lesioned = seats[seat, SILENT_FROM] <= step < seats[seat, SILENT_UNTIL]
    first_held = seats[seat, HELD_LATER if is_lesioned else HELD]
    arguments = (
        _genes_of(seating, seat, scored),
        shifted(pointer_to(batch.sizes), seats[seat, SIZES]),
        shifted(pointer_to(batch.held), first_held),
        senses,
        state + (plan.memory + agent * seating.memory_rows),
        state + (plan.actions + agent * seating.actuators),
    )
    call(seats[seat, THINK], arguments)


@inline
def _average_clones(
    seating: Seating, first_seat: int, results: Rows, count: int, means: Rows
) -> None:
    """Average each result over the scored genome's agents, leaving out those where it is NaN."""
    for row in range(count):
        total, clones = splat(0.0), splat(0.0)
        for agent in range(seating.agents):
            if seating.seats[first_seat + agent, GENES] == SCORED:
                value = results[agent * count + row]
                applies = abs(value) >= 0.0
                total += where(applies, value, 0.0)
                clones += where(applies, 1.0, 0.0)
        means[row] = total / clones


@inline
def _record(
    plan: Plan, batch: Batch, seating: Seating, numbers: Floats, genome: int, block: int, step: int
) -> None:
    """Write a frame: the state, everyone's actions, and then the watched agent's own numbers."""
    watched, width = seating.watched[seating.lineups[block]], batch.frames.shape[2]
    own_rows = (
        (plan.actions + watched * seating.actuators, seating.actuators),
        (plan.senses + watched * seating.sensors, seating.sensors),
        (plan.memory + watched * seating.memory_rows, seating.memory_rows),
    )
    for lane in range(WIDTH):
        episode = seating.episodes[block * WIDTH + lane]
        if episode == UNUSED_LANE:
            continue
        frame = batch.frames[genome * batch.episodes + episode, step]
        for row in range(plan.senses):
            frame[row] = numbers[row * WIDTH + lane]
        frame[plan.senses], column = watched, plan.senses + 1
        for first, count in own_rows:
            for row in range(min(count, width - column)):
                frame[column + row] = numbers[(first + row) * WIDTH + lane]
            column += count
