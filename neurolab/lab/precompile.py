"""Compiling the window's kernels, with those first that the user is about to see."""

from neurolab.engine.evaluators.threads import default_threads
from neurolab.engine.experiment import REGISTRIES, Experiment
from neurolab.engine.kernel_lists import kernels_to_evolve, kernels_to_play
from neurolab.jit.kernels import all_kernels
from neurolab.jit.precompiler import Precompiler


class Precompilation:
    """On a first launch, it goes on in the background until every kernel is in the cache."""

    def __init__(self, first: Experiment) -> None:
        for registry in REGISTRIES.values():
            registry.import_built_in()
        kernels = [*kernels_to_evolve(first), *all_kernels()]
        self._compiler = Precompiler(kernels, default_threads())

    def progress_of(self, experiment: Experiment) -> tuple[int, int] | None:
        """How many of its kernels are ready, and how many it has. None once it can be played."""
        if not self._compiler.is_busy:
            return None
        kernels = kernels_to_play(experiment)
        left = self._compiler.hurry(kernels)
        return (len(kernels) - left, len(kernels)) if left else None

    @property
    def is_awaited(self) -> bool:
        """Whether work in the background, such as a run, is held up by it."""
        return self._compiler.is_awaited

    def wait(self) -> None:
        self._compiler.wait()

    def close(self) -> None:
        self._compiler.close()
