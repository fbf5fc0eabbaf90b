"""Reducing a brain to the circuit that it needs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from neurolab.analysis import simplify as lesioning
from neurolab.api.experiments import Options, Source, as_preset
from neurolab.api.given_env import takes_env
from neurolab.core.cancel import Cancel
from neurolab.core.genes import genome_sha256
from neurolab.core.measures import with_measures
from neurolab.engine.shaping import in_own_shape, without_leftovers
from neurolab.files.preset import Origin, Preset


@dataclass(frozen=True, eq=False)
class Simplified:
    """A simplified brain and its scores, as `simplify` returns them.

    Attributes:
        preset: The simplified brain, to save, analyse or export like any other. Its
            `brain.wiring` lists the synapses that are left, so it evolves on in that shape.
        summary: What is left, and its scores before and after, in words.
        figures: What `neurolab simplify --json` prints.

    Example:
        print(neurolab.simplify("curve-fit-champion").figures["synapses"])
    """

    preset: Preset
    summary: str
    figures: dict[str, Any]

    def __repr__(self) -> str:
        return f"<Simplified: {' '.join(self.summary.split())}>"


@takes_env
def simplify(
    source: Source,
    *,
    tolerance: float = lesioning.DEFAULT_TOLERANCE,
    env: Any = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Simplified:
    """Remove the neurons and synapses that a brain can do without, by trying lesions.

    The scores are those of `evaluate`, whose episodes play no part in choosing the lesions.

    Args:
        source: A bundled preset's name, a path, a `Preset` or a `Result`.
        tolerance: The share that the brain may lose of its successes, and of the fitness that it
            owes to its synapses. By default, 0.01.
        progress: Called with the work done and the total. It may raise, to stop the work.
        env: A Gymnasium environment object to play in, such as the one that `evolve_gymnasium` got.

    Example:
        small = neurolab.simplify("lander-champion")
        neurolab.export(small.preset, "circuit.svg", what="network")
    """
    preset, options = as_preset(source), Options.parse({"tolerance": tolerance})
    found = lesioning.simplify(preset.agent(), Cancel(), progress, options.tolerance)
    genes = without_leftovers(preset.experiment, found.simplified.genome)
    before, after = found.before, found.after
    origin = preset.origin or Origin()
    note = f"{origin.note} Simplified to {found.describe_size()}.".strip()
    origin = origin.changed(note=note, test_fitness=None, test_summary="").with_test(after)
    title = f"{preset.title.removesuffix(', simplified')}, simplified"
    summary = (
        f"{preset.title} keeps {found.describe_size()}.\n"
        f"Simplified, it {after.summary}, with fitness {after.fitness:.4g}.\n"
        f"Whole, it {before.summary}, with fitness {before.fitness:.4g}."
    )
    whole, left = (
        with_measures(
            {"synapses": circuit.synapse_count, "neurons": circuit.neuron_count},
            test.figures(),
            reserved=("episodes", "genome_sha256", "before", "written"),
        )
        for circuit, test in ((found.original, before), (found.simplified, after))
    )
    figures = left | {"episodes": after.episodes, "genome_sha256": genome_sha256(genes)}
    experiment = in_own_shape(preset.experiment, genes)
    return Simplified(
        replace(preset, title=title, experiment=experiment, genes=genes, origin=origin),
        summary,
        figures | {"before": whole},
    )
