"""The kernel that takes genomes through episodes, sixteen at a time, for scoring and for replay.

It checks no array sizes. Its only caller, `CompiledEvaluator`, checks them first.
"""

from typing import NamedTuple

from neurolab.brains.base import SEED_MASK
from neurolab.engine.evaluators.scores import FITNESS, LENGTH, RESULTS
from neurolab.engine.evaluators.sensor_faults import (
    NoiseTable,
    apply_faults,
    choose_noise,
    is_noisy,
)
from neurolab.jit.kernels import (
    Cube32,
    Cube64,
    Indices,
    Matrix32,
    Matrix64,
    Vector32,
    inline,
    kernel,
)
from neurolab.jit.lanes import WIDTH, Mask, any_lane, counting_from, fma, splat, where
from neurolab.jit.rows import (
    Floats,
    Rows,
    add_in_float64,
    call,
    doubles_of,
    numbers_of,
    pointer_to,
    rows_of,
    take_ticket,
)


class Plan(NamedTuple):
    """The addresses of a world's and a brain's compiled functions, for the episode loop to call.

    It also says where the state, senses, actions and so on lie in a thread's working memory.
    """

    # Addresses of step kernels.
    sense: int
    advance: int
    score: int
    show_state: int  # 0 if the world has no such kernel
    take_state: int  # 0 if the world has no such kernel
    wake: int
    think: int
    # Where each part begins in the working rows. The world's state is first.
    actions: int
    senses: int
    memory: int
    results: int
    outcome: int
    sums: int  # of a job's outcomes, in float64, so that each takes two rows
    readings: int  # where the world writes its senses; with no noise, `senses` itself

    steps: int
    silent_from: int  # the step from which `held_later` holds, or -1
    silent_until: int  # the step from which `held` holds again, or -1
    blocks_per_job: int
    seed_row: int  # of the brain's memory, for a brain that is born at random, or -1


class Batch(NamedTuple):
    """The inputs and outputs that all the threads of one rollout call share."""

    genomes: Matrix32
    sizes: Indices
    held: Vector32
    constants: Matrix32
    weights: Vector32  # of each result in the fitness
    starts: Cube32  # (blocks, state rows, lanes)
    episodes: int
    time_step: float
    next_job: Indices
    cancelled: Indices
    totals: Cube64  # (genomes, jobs of each, outcome)
    outcomes: Cube32  # (genomes, episodes, outcome), or empty
    frames: Cube32  # (genomes × episodes, steps + 1, the first working rows), or empty
    pokes: Matrix32  # (step, state row, factor on its old value, value to add) each
    faults: Matrix64  # of each sensor, or empty
    keys: Indices  # of each episode's noise, where there is noise or the brain needs a seed
    held_later: Vector32


@kernel
def rollout(plan: Plan, batch: Batch, noise: NoiseTable, rows: Matrix32) -> None:
    """Play a batch's episodes on this thread, taking jobs from a shared counter until done.

    A job is one genome in some of the episodes. Its total is the same whichever thread takes it.
    """
    work = rows_of(rows)
    sums = doubles_of(work + plan.sums)
    genomes, jobs_each, outcome_rows = batch.totals.shape
    outcome = numbers_of(work + plan.outcome)
    while True:
        job = take_ticket(pointer_to(batch.next_job))
        if job >= genomes * jobs_each:
            return
        genome, part = split_job(job, genomes, jobs_each, noise)
        first_block = part * plan.blocks_per_job
        for row in range(2 * outcome_rows):
            work[plan.sums + row] = 0.0
        for block in range(first_block, min(first_block + plan.blocks_per_job, len(batch.starts))):
            if not _play(plan, batch, noise, work, genome, block):
                return
            lanes = min(WIDTH, batch.episodes - block * WIDTH)
            is_real = counting_from(0.0) < lanes
            for row in range(outcome_rows):
                add_in_float64(sums, row, where(is_real, work[plan.outcome + row], 0.0))
            for lane in range(lanes if len(batch.outcomes) else 0):
                for row in range(outcome_rows):
                    batch.outcomes[genome, block * WIDTH + lane, row] = outcome[row * WIDTH + lane]
        for row in range(outcome_rows):
            total = 0.0
            for lane in range(WIDTH):
                total += sums[row * WIDTH + lane]
            batch.totals[genome, part, row] = total


@inline
def split_job(job: int, genomes: int, parts: int, noise: NoiseTable) -> tuple[int, int]:
    """Return a job's genome, and which part of the episodes it plays.

    Under noise, all genomes play one part before the next, while its noise is still in the table.
    """
    if len(noise.labels):
        return job % genomes, job // genomes
    return job // parts, job % parts


@inline
def _play(
    plan: Plan, batch: Batch, noise: NoiseTable, state: Rows, genome: int, block: int
) -> bool:
    """Play one genome in one block of episodes until all have ended. Return False if cancelled."""
    actions, senses, memory = state + plan.actions, state + plan.senses, state + plan.memory
    results, outcome = state + plan.results, state + plan.outcome
    readings = state + plan.readings
    genes, sizes = pointer_to(batch.genomes[genome]), pointer_to(batch.sizes)
    held, constants = pointer_to(batch.held), rows_of(batch.constants)
    start = rows_of(batch.starts) + block * plan.actions
    recording = len(batch.frames) > 0

    for row in range(plan.actions):
        state[row] = start[row]
    outcome[LENGTH] = 0.0
    for lane in range(WIDTH if plan.seed_row >= 0 else 0):
        key = batch.keys[min(block * WIDTH + lane, batch.episodes - 1)]
        numbers_of(memory + plan.seed_row)[lane] = key & SEED_MASK
    if is_noisy(batch.faults):
        choose_noise(noise, batch.keys, block, 0)
    call(plan.wake, (genes, sizes, batch.time_step, memory))
    finished, next_event = False, event_after(plan, batch, -1)
    for step in range(plan.steps + 1):
        if step == next_event:
            apply_pokes(plan, batch, state, step)
            if step == plan.silent_from:
                held = pointer_to(batch.held_later)
            if step == plan.silent_until:
                held = pointer_to(batch.held)
            next_event = event_after(plan, batch, step)
        call(plan.sense, (constants, state, readings))
        if len(batch.faults):
            apply_faults(batch.faults, noise, 0, step, readings, senses)
        call(plan.think, (genes, sizes, held, senses, memory, actions))
        if recording:
            _record(batch, numbers_of(state), genome, block, step)
            if finished:
                break
        call(plan.advance, (constants, state, actions))

        # Lanes that have ended run on unheeded, so worlds need not freeze them.
        ending = (outcome[LENGTH] <= 0.0) & ((state[0] > 0.0) | (splat(step + 1) >= plan.steps))
        if any_lane(ending):
            call(plan.score, (constants, state, results))
            keep_results(outcome, results, len(batch.weights), ending, step + 1)
            finished = not any_lane(outcome[LENGTH] <= 0.0)
            if finished and not recording:
                break
        if batch.cancelled[0]:
            return False

    add_up_fitness(batch, outcome)
    return not batch.cancelled[0]


@inline
def add_up_fitness(batch: Batch, outcome: Rows) -> None:
    outcome[FITNESS] = 0.0
    for row in range(len(batch.weights)):
        if batch.weights[row] != 0.0:
            outcome[FITNESS] = fma(batch.weights[row], outcome[RESULTS + row], outcome[FITNESS])


@inline
def keep_results(outcome: Rows, results: Rows, count: int, ending: Mask, length: int) -> None:
    if any_lane(outcome[LENGTH] > 0.0):
        outcome[LENGTH] = where(ending, length, outcome[LENGTH])
        for row in range(count):
            outcome[RESULTS + row] = where(ending, results[row], outcome[RESULTS + row])
    else:  # there is nothing to keep yet, and some processors are slow to store part of a row
        outcome[LENGTH] = where(ending, length, 0.0)
        for row in range(count):
            outcome[RESULTS + row] = results[row]


@inline
def event_after(plan: Plan, batch: Batch, step: int) -> int:
    """Return the next step at which the world's state is altered, or a lesion begins or ends.

    If there is none, return a step past the episode's end.
    """
    soonest = plan.silent_from if plan.silent_from > step else plan.steps + 1
    if step < plan.silent_until < soonest:
        soonest = plan.silent_until
    for poke in range(len(batch.pokes)):
        if step < batch.pokes[poke, 0] < soonest:
            soonest = int(batch.pokes[poke, 0])
    return soonest


@inline
def apply_pokes(plan: Plan, batch: Batch, state: Rows, step: int) -> None:
    constants, pokes = rows_of(batch.constants), batch.pokes
    if plan.show_state:
        call(plan.show_state, (constants, state))
    for poke in range(len(pokes)):
        if pokes[poke, 0] == step:
            row, factor, value = int(pokes[poke, 1]), pokes[poke, 2], splat(pokes[poke, 3])
            state[row] = fma(factor, state[row], value) if factor else value
    if plan.take_state:
        call(plan.take_state, (constants, state))


@inline
def _record(batch: Batch, numbers: Floats, genome: int, block: int, step: int) -> None:
    for lane in range(min(WIDTH, batch.episodes - block * WIDTH)):
        trajectory = genome * batch.episodes + block * WIDTH + lane
        for row in range(batch.frames.shape[2]):
            batch.frames[trajectory, step, row] = numbers[row * WIDTH + lane]
