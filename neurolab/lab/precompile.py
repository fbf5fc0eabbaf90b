"""Compiling the window's kernels, starting with those that the user needs first."""

from neurolab.engine.evaluators.threads import default_threads
from neurolab.engine.experiment import REGISTRIES, Experiment
from neurolab.engine.kernel_lists import kernels_to_evolve, kernels_to_play
from neurolab.jit.kernels import all_kernels
from neurolab.jit.precompiler import Precompiler


class Precompilation:
    """Compiles kernels in the background on a first launch, until all are in the cache."""

    def __init__(self, first: Experiment) -> None:
        for registry in REGISTRIES.values():
            registry.import_built_in()
        kernels = [*kernels_to_evolve(first), *all_kernels()]
        self._compiler = Precompiler(kernels, default_threads())

    def progress_of(self, experiment: Experiment) -> tuple[int, int] | None:
        """Return (ready, total) for an experiment's kernels, or None once it can be played.

        Any of those kernels that are still waiting move to the front of the queue.
        """
        if not self._compiler.is_busy:
            return None
        kernels = kernels_to_play(experiment)
        left = self._compiler.hurry(kernels)
        return (len(kernels) - left, len(kernels)) if left else None

    @property
    def is_awaited(self) -> bool:
        """Whether background work, such as a run, is waiting for a kernel to compile."""
        return self._compiler.is_awaited

    def wait(self) -> None:
        self._compiler.wait()

    def close(self) -> None:
        self._compiler.close()
