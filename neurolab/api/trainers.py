"""Trainers for a `Net`. They have ConvNetJS's interface, and use the window's optimizers."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurolab.api.net import Net, as_rows
from neurolab.brains.backprop import gradient
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine.descent import Descent
from neurolab.engine.evolution import Evolution
from neurolab.engine.past_generations import PastGenerations
from neurolab.files.disk import check_destination
from neurolab.files.run.file import RunFile, check_run_name
from neurolab.files.run.schema import Run
from neurolab.worlds.function import FunctionEnvironment, PythonFunction


class GATrainer:
    """Evolves a net for any fitness function, with the window's own elite GA.

    Args:
        net: The network to evolve. After each generation it holds that generation's best genome.
        seed: One seed, with one function, always gives the same run.
        from_net: Begin with variations of `net`, and not with random networks.
        options: The elite GA's settings, such as `population_size` and `target_fitness`.

    Example:
        trainer = neurolab.GATrainer(net, population_size=50)
        for _ in range(100):
            trainer.train(lambda net: -abs(net.forward([1.0])[0] - 3))
        trainer.save("three.nlrun")
    """

    _evolution: Evolution
    _file: RunFile | None

    def __init__(self, net: Net, *, seed: int = 1, from_net: bool = False, **options: Any) -> None:
        world = PythonFunction(
            inputs=net.inputs, outputs=net.outputs, are_classes=net.is_classifier
        )
        changes = {f"optimizer.{name}": value for name, value in options.items()}
        experiment = replace(net.experiment, world=world, fitness=world.fitness_weights())
        experiment = experiment.changed(changes | {"run.seed": seed})
        if experiment.brain != net.experiment.brain:
            raise NeurolabError(
                f"kind: {experiment.optimizer.title} needs a brain of its own, and a net's layers"
                " are fixed. Use neurolab.evolve."
            )
        ancestor = net.genes.astype(np.float32) if from_net else None
        history = Evolution.start(experiment, ancestor=ancestor).history
        self._begin(net, Run("GATrainer", "Evolved for a Python function.", history), None)

    @classmethod
    def load(cls, path: str | Path) -> "GATrainer":
        """Open a saved trainer, which has a new `net`. To go on, give `train` the same function."""
        file = RunFile.open(Path(path))
        history, experiment = file.run.history, file.run.preset.experiment
        if not isinstance(experiment.world, PythonFunction):
            raise NeurolabError(f"{path}: is not a GATrainer's run. Use neurolab.resume.")
        trainer = cls.__new__(cls)
        trainer._begin(Net.shaped_like(experiment), file.run, file)
        elite = history.checkpoint.state.get("elite")
        if elite is not None:  # a long history may have dropped its last generation's best
            trainer.net.genes = elite[0]
        elif history.eras[-1].offers_mean and len(history):  # the history keeps the mean instead
            trainer.net.genes = PastGenerations(history).generation(len(history)).best
        elif len(history):
            trainer.net.genes = PastGenerations(history).best(len(history))
        return trainer

    @property
    def generation(self) -> int:
        """How many generations have been trained."""
        return len(self._run.history)

    @property
    def statistics(self) -> np.ndarray:
        """A record for each generation, as in `Result.statistics`."""
        return self._run.history.statistics

    @property
    def population(self) -> np.ndarray:
        """The genomes of the last `train`, best first: (individuals, genes)."""
        latest = self._evolution.latest
        if latest is None:
            return np.empty((0, len(self.net.genes)))
        return latest.population.genomes[latest.ranking.order]

    @property
    def fitness(self) -> np.ndarray:
        """The scores of `population`: (individuals,)."""
        latest = self._evolution.latest
        return latest.ranking.fitness[latest.ranking.order] if latest else np.empty(0)

    @property
    def reached_target(self) -> bool:
        """Whether the best has reached `target_fitness`."""
        return self._evolution.reached_target

    def train(self, fitness_function: Callable[[Net], float]) -> float:
        """Evolve one generation, set `net` to its best genome, and return that genome's fitness.

        Higher fitness is better. If the function raises, or `cancel` is called, the trainer stays
        as it was before.
        """
        if not callable(fitness_function):
            raise NeurolabError(f"train needs a function of a net, not {fitness_function!r:.40}")
        self._function, self._cancel = fitness_function, Cancel()
        before = self.net.genes
        try:
            self._evolution.step(self._cancel)
        finally:
            self.net.genes = before
        assert self._evolution.latest
        self.net.genes = self._evolution.latest.best
        return float(self.statistics[-1]["best"])

    def cancel(self) -> None:
        """Make the `train` that is under way raise `CancelledError`. Any thread may call this."""
        self._cancel.set()

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """Write a run file, which `load` can continue and the window can open.

        The trainer appends to the file that it last saved or loaded. It replaces any other
        existing file only if `force` is true.
        """
        path, file = Path(path), self._file
        if file and file.path.resolve() == path.resolve() and file.is_as_last_seen:
            file.claim()
        else:
            check_run_name(path)
            check_destination(path, force)
            file = self._file = RunFile.create(path, self._run, overwrite=force)
        try:
            file.save()
        finally:
            file.release()

    def _begin(self, net: Net, run: Run, file: RunFile | None) -> None:
        self.net, self.options = net, run.preset.experiment.optimizer
        self._run, self._file, self._cancel = run, file, Cancel()
        self._evolution = Evolution(run.history, 1, FunctionEnvironment(self._score))

    def _score(self, genes: np.ndarray) -> float:
        self.net.genes = genes
        score = self._function(self.net)
        try:
            return float(np.asarray(score).item())
        except (TypeError, ValueError):
            raise NeurolabError(
                f"the fitness function must return one number, not {score!r:.40}"
            ) from None


class SGDTrainer:
    """Gradient descent on a net's mean squared error, or with softmax on its cross-entropy.

    Args:
        method: "sgd", with momentum, or "adam".
        batch_size: How many examples make one step.
        l2_decay: Pulls weights, but not biases, towards zero.

    Example:
        trainer = neurolab.SGDTrainer(net, method="adam")
        error = trainer.train([[0.0], [1.0]], [[1.0], [3.0]])
    """

    def __init__(
        self,
        net: Net,
        *,
        method: str = "sgd",
        learning_rate: float = 0.01,
        momentum: float = 0.9,
        batch_size: int = 1,
        l2_decay: float = 0.0,
    ) -> None:
        self.net = net
        self._descent = Descent().changed(
            method=method, learning_rate=learning_rate, momentum=momentum, batch_size=batch_size
        )
        self._state = self._descent.begin(net.genes)
        self._decay = np.full(len(net.genes), float(l2_decay))
        self._decay[net.experiment.network.wiring.properties["bias"]] = 0
        self._waiting: list[np.ndarray] = []

    def train(self, inputs: ArrayLike, targets: ArrayLike) -> float:
        """Learn from one example, or from rows of examples. Return their error before the step.

        `inputs` is (rows, net.inputs), and `targets` (rows, net.outputs), or for softmax
        the classes' numbers, (rows,).
        A step is taken whenever `batch_size` examples or more have come in.
        """
        net = self.net
        xs = as_rows(inputs, net.inputs, "inputs")
        ys = (
            _one_hot(targets, net.outputs)
            if net.is_classifier
            else as_rows(targets, net.outputs, "targets")
        )
        if len(xs) != len(ys):
            raise NeurolabError(f"there are {len(xs)} rows of inputs, but {len(ys)} of targets")
        if not np.isfinite(examples := np.hstack([xs, ys])).all():
            raise NeurolabError("inputs and targets must be finite numbers")
        if net.is_classifier:
            error = float(-np.log((net.forward(xs) * ys).sum(axis=1)).mean())
        else:
            error = float(np.mean((net.forward(xs) - ys) ** 2))
        self._waiting += list(examples)
        if len(self._waiting) >= self._descent.batch_size:
            slopes = gradient(net.genes, net.experiment.network.sizes, np.array(self._waiting))
            self._state = self._descent.step(
                self._state | {"genes": net.genes}, slopes + self._decay * net.genes
            )
            net.genes, self._waiting = self._state["genes"], []
        return error


def _one_hot(classes: ArrayLike, count: int) -> np.ndarray:
    """Encode class numbers as one-hot rows."""
    numbers = as_rows(classes, 1, "targets")
    if not np.isin(numbers, range(count)).all():
        raise NeurolabError(f"targets: must be classes, as whole numbers from 0 to {count - 1}")
    return (numbers == np.arange(count)).astype(float)
