"""Evaluations to solve the double pole, over 50 seeds, and how champions fare from other starts."""

import numpy as np

import neurolab

if __name__ == "__main__":
    for name in ("double-pole", "double-pole-blind"):
        results = [neurolab.evolve(name, seed=seed) for seed in range(1, 51)]
        counts, solved = (
            [result.figures()[key] for result in results] for key in ("episodes", "solved")
        )
        experiment, elsewhere = results[0].champion.experiment, []
        for result in results:
            varied = result.champion.with_experiment(
                experiment.changed({"start_spread": 1.0, "steps": 1000})
            )
            elsewhere.append(neurolab.evaluate(varied, episodes=256)["solved"])
        print(
            f"{name}: {sum(solved):.0f} of 50 solved, in {np.mean(counts):.0f} ±"
            f" {np.std(counts, ddof=1) / 50**0.5:.0f} evaluations"
            f" (most {max(counts)}), with {len(experiment.network.space.variable)} genes. From"
            " other starts,"
            f" champions last 1,000 steps {np.mean(elsewhere):.0%} of the time"
            f" ({min(elsewhere):.0%} to {max(elsewhere):.0%})."
        )
