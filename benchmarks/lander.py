"""The lander engine beside JAX and NumPy on one core, and on one thread against two."""

from functools import partial

import numpy as np

import neurolab
from benchmarks import _lander_peer
from benchmarks._measure import describe_machine, keep_to_one_core, race
from neurolab.engine.evolution import Evolution


def whole_runs() -> None:
    times = race({str(n): partial(neurolab.evolve, "lander", threads=n) for n in (1, 2)}, rounds=7)
    steps = neurolab.evolve("lander").figures()["steps"]
    for threads, seconds in times.items():
        print(f"{threads} thread(s): {seconds:.2f} s a run, {steps / seconds / 1e6:.0f} M steps/s")
    print(f"second thread: {times['1'] / times['2']:.2f}×")


def against_peers() -> None:
    """On a population from the middle of a run: a random one crashes early, which flatters us."""
    keep_to_one_core()
    evolution = Evolution.start(neurolab.load("lander").experiment, threads=1)
    evolution.run(100)
    assert evolution.latest
    genomes, episodes = evolution.latest.brood.genomes, evolution.simulator.training_episodes(100)
    starts = np.ascontiguousarray(episodes.starts[:, 1:7].T)
    peers = {**_lander_peer.with_jax(), "NumPy": _lander_peer.with_numpy}
    rivals = {"neurolab": lambda: evolution.simulator.score(genomes, episodes).fitness}
    rivals |= {
        name: lambda fly=fly: np.asarray(fly(genomes, starts)) for name, fly in peers.items()
    }
    for name, rival in rivals.items():
        assert np.median(abs(rival() - rivals["neurolab"]())) < 1e-3, f"{name} does another task"
    times = race(rivals, rounds=25)
    for name, seconds in times.items():
        rate = len(genomes) * len(episodes) / seconds
        print(f"{name:<15} {rate:>9,.0f} episodes/s; {seconds / times['neurolab']:.1f}× the time")


if __name__ == "__main__":
    describe_machine()
    whole_runs()
    against_peers()
