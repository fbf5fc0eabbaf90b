"""How many champions descend in two phases, and how many switch attractors.

`landers [SEEDS] [PRESET[,KEY=VALUE]...]...`
"""

import sys

import numpy as np

import neurolab
from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.settled_flight import fly_settled
from neurolab.analysis.timeline import follow_attractors
from neurolab.cli.arguments import parse_assignments
from neurolab.core.cancel import Cancel
from neurolab.worlds.burns import is_two_phase, phases_of

EPISODES = 10


def examine(champion: neurolab.Preset) -> dict[str, float]:
    """Shares of the first test episodes."""
    dynamics = Dynamics.of(champion.agent())
    assert dynamics
    trajectories = [neurolab.replay(champion, episode=episode) for episode in range(EPISODES)]
    timelines = [follow_attractors(dynamics, trajectory, Cancel()) for trajectory in trajectories]
    thrusts = [champion.experiment.world.effort(trajectory) for trajectory in trajectories]
    return {
        "lands": neurolab.evaluate(champion)["landed"],
        "two-phase": np.mean([is_two_phase(phases_of(thrust)) for thrust in thrusts]),
        "coexisting": np.mean([max(timeline.counts) > 1 for timeline in timelines]),
        "switches": np.mean([timeline.switches > 0 for timeline in timelines]),
        "lands settled": fly_settled(dynamics, Cancel()).settled.measures["landed"],
    }


def main(seeds: str = "20", *presets: str) -> None:
    for words in presets or ("lander", "lander-two-phase", "lander-attractors"):
        name, *changes = words.split(",")
        settings, rows = parse_assignments(changes), []
        for seed in range(1, int(seeds) + 1):
            rows.append(examine(neurolab.evolve(name, seed=seed, settings=settings).champion))
            print(
                f"  seed {seed}:",
                *(f"{key} {share:.2f}" for key, share in rows[-1].items()),
                file=sys.stderr,
            )
        counts = (
            f"{key} {sum(row[key] >= (0.9 if 'lands' in key else 0.5) for row in rows)}"
            for key in rows[0]
        )
        print(f"{words}, of {seeds} champions:", ", ".join(counts), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
