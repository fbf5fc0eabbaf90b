"""A world and a brain as an objective function, for optimizers outside neurolab."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurolab.api.experiments import Options, Source, as_preset, configured
from neurolab.api.score_tables import named_scores
from neurolab.core.errors import NeurolabError
from neurolab.core.seeding import key_for
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.scores import Scores
from neurolab.engine.evaluators.threads import default_threads
from neurolab.files.preset import Preset
from neurolab.worlds.capabilities import Task
from neurolab.worlds.gym import GymEnvironment


class Problem:
    """An experiment as a function from a batch of genomes to their fitness, for any optimizer.

    Args:
        source: As for `evolve`. Its search is not used.
        seed: Chooses the training episodes. By default, the preset's seed.
        settings, threads: As for `evolve`.
        env: A Gymnasium environment object, for a preset that was evolved in one.

    Example:
        problem = neurolab.Problem("lander")
        genomes = problem.random_genomes(200)
        best = genomes[problem.score(genomes).argmax()]
        print(neurolab.evaluate(problem.preset(best), episodes=100))
    """

    def __init__(
        self,
        source: Source,
        *,
        seed: int | None = None,
        settings: Mapping[str, Any] | None = None,
        threads: int | None = None,
        env: Any = None,
    ) -> None:
        threads = Options.parse({"threads": threads}).threads or default_threads()
        self._preset = preset = configured(as_preset(source), settings, seed, None)
        experiment = preset.experiment
        self._task, self._space = Task.require(experiment.world), experiment.network.space
        if env is None and (reason := experiment.why_not_evolvable):
            raise NeurolabError(reason)
        if experiment.network.of_genome:
            raise NeurolabError(
                f"brain.kind: a {experiment.brain.kind} brain's genes describe its shape, which"
                " only its own search can vary. Choose a brain of fixed shape, such as ctrnn."
            )
        environment = None if env is None else GymEnvironment.for_run(env, experiment.world)
        self._evaluator = evaluator_for(experiment, threads, environment=environment)
        self._origin = self._space.centre if preset.genes is None else preset.genes
        self._low, self._high = (
            each.astype(np.float32) for each in self._space.bounds(slice(None))
        )

    def __repr__(self) -> str:
        return f"<Problem {self._preset.title!r}: {self.genes:,} genes, {self.dimensions:,} free>"

    @property
    def genes(self) -> int:
        """The length of a genome."""
        return self._space.size

    @property
    def dimensions(self) -> int:
        """How many of the genes are free to vary, which is the length of a point."""
        return len(self._space.variable)

    @property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The lowest and the highest value of each gene. A value beyond them is clipped."""
        return self._low.copy(), self._high.copy()

    def genomes_at(self, points: ArrayLike) -> np.ndarray:
        """Turn an optimizer's points, (count, dimensions), into genomes, (count, genes).

        Points have no bounds, and one scale: a step of 1 is a mutation of size 1, whether the gene
        is a weight or a time constant. Zero is the preset's genome if it has one, and otherwise the
        centre of each gene's range. One point gives one genome.
        """
        rows, is_one = _rows(points, self.dimensions, "points")
        genomes = self._space.displaced(self._origin, np.array(rows, float, order="C"))
        self._space.complete(genomes)
        return genomes[0] if is_one else genomes

    def random_genomes(self, count: int, seed: int = 0) -> np.ndarray:
        """Return (count, genes) genomes, drawn as a genetic algorithm's first generation is."""
        options = Options.parse({"count": count, "seed": seed})
        return self._space.sample(key_for(options.seed, "outside search"), options.count)

    def score(self, genomes: ArrayLike, generation: int = 1) -> np.ndarray:
        """Return the fitness of each of (count, genes) genomes. Higher is better.

        They all meet the training episodes that `evolve` would use in this generation. Count the
        generations up, so that brains cannot succeed by learning a few episodes.
        """
        scores, is_one = self._scores(genomes, generation)
        return scores.fitness[0] if is_one else scores.fitness.copy()

    def measures(self, genomes: ArrayLike, generation: int = 1) -> dict[str, np.ndarray]:
        """Score genomes as `score` does, and return the fitness and every measure, by name."""
        scores, is_one = self._scores(genomes, generation)
        columns = named_scores(self._task, scores)
        return {name: values[0] if is_one else values for name, values in columns.items()}

    def preset(self, genome: ArrayLike) -> Preset:
        """Return one genome as a preset, to evaluate, replay, analyse or save."""
        genomes, _ = self._usable(genome)
        if len(genomes) != 1:
            raise NeurolabError(f"genome: expected one genome, not {len(genomes):,}")
        title, description = self._preset.heading_without_brain()
        return replace(
            self._preset, title=title, description=description, genes=genomes[0], origin=None
        )

    def _scores(self, genomes: ArrayLike, generation: int) -> tuple[Scores, bool]:
        number = Options.parse({"generation": generation}).generation
        usable, is_one = self._usable(genomes)
        episodes = self._evaluator.training_episodes(number)
        return self._evaluator.score(usable, episodes, held=self._preset.held or None), is_one

    def _usable(self, genomes: ArrayLike) -> tuple[np.ndarray, bool]:
        """Return a copy as the kernels need it: float32, within bounds, and with ties applied."""
        rows, is_one = _rows(genomes, self.genes, "genomes")
        clipped = np.ascontiguousarray(np.clip(rows, self._low, self._high), np.float32)
        return self._space.complete(clipped), is_one


def _rows(values: ArrayLike, width: int, name: str) -> tuple[np.ndarray, bool]:
    """Return the values as rows of `width` numbers, and whether they were given as a single row."""
    try:
        rows = np.asarray(values)
    except ValueError:
        raise NeurolabError(f"{name}: the rows must all have {width:,} numbers") from None
    if rows.dtype.kind not in "fiu":
        raise NeurolabError(f"{name}: must be an array of numbers, not {values!r:.40}")
    if rows.ndim not in (1, 2) or rows.shape[-1] != width or not rows.size:
        raise NeurolabError(f"{name}: must have the shape (count, {width}), not {rows.shape}")
    is_one, rows = rows.ndim == 1, np.atleast_2d(rows)
    if not np.isfinite(rows).all():
        row, column = np.argwhere(~np.isfinite(rows))[0]
        raise NeurolabError(f"{name}[{row}, {column}]: is {rows[row, column]}, not a finite number")
    return rows, is_one
