"""Slime volleyball: self-play against David Ha's baseline, its speed, and the cost of more agents.

    python -m benchmarks.volleyball speed
    python -m benchmarks.volleyball seeds BASELINE.json [FIRST_SEED]
    python -m benchmarks.volleyball champion BASELINE.json

The baseline only measures. It plays no part in any run.
"""

import random
import sys
import time
from dataclasses import astuple
from pathlib import Path

import numpy as np

import neurolab
from benchmarks._chase import Chase
from benchmarks._measure import describe_machine, least_seconds
from benchmarks._slime_baseline import baseline_player
from benchmarks._volleyball_peer import Game
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evolution import Evolution
from neurolab.engine.experiment import Experiment
from neurolab.engine.lineups import Lineup, Player, lineups_against

RIGHT = 1  # the side on which the published scores were measured
HAS_SELF_PLAY = 0.353


def against(
    experiment: Experiment, genes: np.ndarray, opponent: Player, seed: int = 0
) -> np.ndarray:
    """Return a genome's lead in points in each of 1,000 matches."""
    lineups = lineups_against(experiment.roster, [opponent], RIGHT)
    evaluator = evaluator_for(experiment.against(lineups))
    return evaluator.score_each(genes[None], evaluator.test_episodes(1000, seed)).fitness[0]


def check_baseline(baseline: Player) -> None:
    """Play the baseline against itself, and compare with the original game's own numbers.

    A rally is chaotic, so rounding decides it within a few hundred steps.
    """
    serve = {"serve_vx_low": 8, "serve_vx_high": 8, "serve_vy_low": 15, "serve_vy_high": 15}
    experiment = neurolab.load("volleyball").experiment.changed(serve)
    evaluator = evaluator_for(experiment, network=baseline.brain.connect(experiment.world.ports))
    episode = evaluator.test_episodes(1).against([Lineup((None, baseline))])
    (played,) = evaluator.record(baseline.genes[None], episode)
    weights, biases = np.split(baseline.genes.astype(float), [105])
    game, outputs = Game(lambda: (8.0, 15.0)), np.zeros((2, 7))
    modelled = []
    for _ in range(300):
        inputs = np.c_[np.array(game.readings)[:, :8], outputs]
        outputs = np.tanh(inputs @ weights.reshape(7, 15).T + biases)
        game.step(*(outputs[:, :3] > 0.75).tolist())
        modelled.append(astuple(game.ball))
    for step, ball in (
        (100, (1.801741259, 6.942015972, 19.198551891, 5.853098708)),
        (300, (-4.643704585, 7.205758750, -19.124737050, -5.786965251)),
    ):
        found = played.states[step, 1:5], modelled[step - 1]
        ours, plain = np.abs(np.subtract(found, ball)).max(1)
        print(f"the ball at step {step} is out by {ours:.1g} in float32 and {plain:.1g} in float64")


def seeds(path: str, first: str = "21") -> None:
    baseline, scores = baseline_player(Path(path)), []
    check_baseline(baseline)
    for seed in range(int(first), int(first) + 10):
        experiment = neurolab.load("volleyball").experiment.changed({"seed": seed})
        evolution = Evolution.start(experiment, threads=1)
        evolution.finish()
        scores.append(against(experiment, evolution.history.champion.genes, baseline).mean())
        print(f"seed {seed}: {evolution.steps / 1e6:.0f} M steps, {scores[-1]:+.3f}", flush=True)
    wins = sum(score > 0 for score in scores)
    print(f"{wins} of 10 beat the baseline; median {np.median(scores):.3f}, Ha's {HAS_SELF_PLAY}")


def champion(path: str) -> None:
    preset = neurolab.load("volleyball-champion")
    leads = against(preset.experiment, preset.genes, baseline_player(Path(path)))
    print(f"{leads.mean():.3f} ± {leads.std() / len(leads) ** 0.5:.3f} over 1,000 matches")


def play_in_python(genes: np.ndarray, steps: int) -> None:
    first, first_bias, second, second_bias = np.split(genes.astype(float), [80, 90, 120])
    first, second = first.reshape(10, 8), second.reshape(3, 10)
    game = Game(lambda: (random.uniform(-20, 20), random.uniform(10, 25)), wait=0)
    for _ in range(steps):
        hidden = [np.tanh(first @ readings[:8] + first_bias) for readings in game.readings]
        game.step(*((second @ each + second_bias > 0).tolist() for each in hidden))


def speed() -> None:
    experiment, genes = (
        neurolab.load("volleyball").experiment,
        neurolab.load("volleyball-champion").genes,
    )
    Evolution.start(experiment).run(1)  # loads the kernels
    evolution, began = Evolution.start(experiment, threads=1), time.process_time()
    evolution.finish()
    seconds = time.process_time() - began
    rate, plain = (
        evolution.steps / seconds,
        5000 / least_seconds(lambda: play_in_python(genes, 5000), 5),
    )
    print(f"a run on one thread: {evolution.steps / 1e6:.0f} M steps in {seconds:.1f} s")
    print(f"{rate / 1e6:.1f} M steps/s, which is {rate / plain:.0f}× plain Python's {plain:,.0f}")
    shared = Evolution.start(experiment, threads=2)
    shared.finish()
    is_same = shared.history.statistics.tobytes() == evolution.history.statistics.tobytes()
    print(f"on two threads: {shared.seconds:.1f} s by the clock; the same bits: {is_same}")

    neurolab.register(Chase)
    for agents in (2, 4, 8, 16, 32, 64):
        world = {"kind": "chase", "names": "hunter" + " prey" * (agents - 1), "steps": 200}
        evaluator = evaluator_for(
            Experiment.parse({"world": world, "brain": experiment.brain.table()})
        )
        genomes, episodes = evaluator.network.space.sample(0, 64), evaluator.test_episodes(4)
        seconds = least_seconds(lambda: evaluator.score(genomes, episodes), 5)  # noqa: B023
        print(f"{agents} agents: {1e9 * seconds / (64 * 4 * 200 * agents):.1f} ns an agent's step")


if __name__ == "__main__":
    describe_machine()
    command, *arguments = sys.argv[1:] or ["speed"]
    {"speed": speed, "seeds": seeds, "champion": champion}[command](*arguments)
