"""NSGA-II beside pymoo on the ZDT problems, and the lander's front replayed, killed and resumed.

Run `python -m benchmarks.fronts`, or name one part: `zdt`, `lander` or `kill`.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import neurolab
from benchmarks._measure import describe_machine
from neurolab.core.cancel import Cancel
from neurolab.core.front import Front
from neurolab.core.genes import UNIFORM, GeneSpace, Part
from neurolab.core.measures import Measure
from neurolab.core.seeding import key_for
from neurolab.engine.evaluators import evaluator_for
from neurolab.files.run.file import RunFile
from neurolab.optimizers.base import Ranking
from neurolab.optimizers.nsga2 import Nsga2

VARIABLES, POPULATION, SEEDS = 30, 100, range(101, 106)
OBJECTIVES = tuple(Measure(name, name, is_lower_better=True) for name in ("f1", "f2"))
Costs = Callable[[np.ndarray], np.ndarray]


def zdt_costs(x: np.ndarray, has_gaps: bool, optimum: float = 0.0) -> np.ndarray:
    """Return the costs of ZDT1, or with gaps of ZDT3. The best value of x2 to x30 is `optimum`."""
    first, height = x[:, 0], 1 + 9 * np.abs(x[:, 1:] - optimum).mean(1)
    ripple = first / height * np.sin(10 * np.pi * first) if has_gaps else 0.0
    return np.column_stack([first, height * (1 - np.sqrt(first / height) - ripple)])


def our_front(costs: Costs, generations: int, seed: int) -> np.ndarray:
    """Run NSGA-II with its default settings, on genes that are the problem's variables."""
    space = GeneSpace(Part("x", (VARIABLES,), UNIFORM, low=0.0, high=1.0))
    search, cancel = Nsga2(population_size=POPULATION), Cancel()
    state = search.begin(space, None)
    for generation in range(generations):
        population = search.ask(space, state, key_for(seed, "breeding", generation), cancel)
        ranking = Ranking.of(np.zeros(POPULATION), np.zeros(POPULATION))
        ranking.measures, ranking.behaviour = OBJECTIVES, costs(population.genomes.astype(float))
        state = search.tell(state, population, ranking)
    return search.view(Front, state, OBJECTIVES).points


def pymoo_front(costs: Costs, generations: int, seed: int) -> np.ndarray:
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.core.problem import Problem
    from pymoo.optimize import minimize

    class Zdt(Problem):
        def _evaluate(self, x, out, *_, **__):
            out["F"] = costs(x)

    problem = Zdt(n_var=VARIABLES, n_obj=2, xl=0.0, xu=1.0)
    result = minimize(problem, NSGA2(pop_size=POPULATION), ("n_gen", generations), seed=seed)
    assert result.algorithm.evaluator.n_eval == POPULATION * generations
    return result.F


def zdt() -> None:
    """Both sides get the same function and the same evaluations, and pymoo measures both fronts."""
    from pymoo.indicators.hv import HV
    from pymoo.problems import get_problem

    volume, sample = HV(ref_point=np.array([1.1, 1.1])), np.random.default_rng(0).random((9, 30))
    for name, has_gaps in (("zdt1", False), ("zdt3", True)):
        assert np.allclose(zdt_costs(sample, has_gaps), get_problem(name).evaluate(sample))
        # Our genes stop at their bounds, which is where ZDT's optimum lies. So move it inside too.
        for optimum, generations in ((0.0, 100), (0.0, 250), (0.35, 250)):
            costs = partial(zdt_costs, has_gaps=has_gaps, optimum=optimum)
            sides = our_front, pymoo_front
            for side in sides:
                side(costs, 2, 0)
            volumes, seconds = np.zeros((2, len(SEEDS), 2))
            for row, seed in enumerate(SEEDS):
                for column, side in enumerate(sides):
                    began = time.process_time()
                    front = side(costs, generations, seed)
                    seconds[row, column] = time.process_time() - began
                    volumes[row, column] = volume(front)
            (ours, theirs), (our_time, their_time) = np.median([volumes, seconds], axis=1)
            print(
                f"{name}, optimum at {optimum}, {POPULATION * generations:,} evaluations:"
                f" hypervolume {ours:.4f} against {theirs:.4f} ({ours / theirs:.1%}; our worst seed"
                f" {volumes[:, 0].min() / theirs:.1%}), in {our_time:.3f} s against"
                f" {their_time:.2f} s ({our_time / their_time:.1%})"
            )


def lander() -> None:
    """Save every brain of the front, load it again, and replay each of its training episodes."""
    result, wrong = neurolab.evolve("lander-front", threads=1), 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "brain.toml"
        for brain, point in zip(result.front_brains(), result.front.points, strict=True):
            neurolab.save(brain, path, force=True)
            loaded = neurolab.load(path)
            evaluator = evaluator_for(loaded.experiment)
            flights = evaluator.record(loaded.genes[None], evaluator.training_episodes(1))
            ends = [(each.results["fuel"], -each.results["distance"]) for each in flights]
            wrong += not np.allclose(np.mean(ends, 0), point, rtol=1e-12, atol=0)
    front, tested = result.front, result.front_test
    print(f"lander-front, {result.seconds:.1f} s: {len(front.points)} brains, {wrong} misplaced")
    for name, scores in (("training", front), ("unseen", tested)):
        print(
            f"  {name}: fuel and distance from {scores.points[0].round(3)} to"
            f" {scores.points[-1].round(3)}; landings from {scores.success.min():.1%}, median"
            f" {np.median(scores.success):.1%}"
        )


def kill() -> None:
    """Kill the command once it has saved, resume it, and compare it with an unbroken run."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.nlrun"
        command = ["-m", "neurolab", "evolve", "lander-front", "--threads=1", f"--out={path}"]
        with subprocess.Popen([sys.executable, *command], stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not (
                path.exists() and len(RunFile.open(path).run.history) > 1
            ):
                time.sleep(0.2)
            process.kill()
        killed_at = len(RunFile.open(path).run.history)
        resumed, whole = (
            neurolab.resume(path, threads=1),
            neurolab.evolve("lander-front", threads=1),
        )
    assert killed_at < len(whole.statistics), "the run ended before it could be killed"
    is_same = all(
        part(resumed).tobytes() == part(whole).tobytes()
        for part in (
            lambda result: result.statistics,
            lambda result: result.front.genomes,
            lambda result: result.front.progress,
        )
    )
    print(f"Killed at generation {killed_at}, then {'the same' if is_same else 'OTHER'} bits")


if __name__ == "__main__":
    describe_machine()
    parts = {part.__name__: part for part in (zdt, lander, kill)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
