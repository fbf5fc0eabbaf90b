"""Species rising and dying, and the best network growing, over a run's generations."""

from dataclasses import replace

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Line, Polygon, Scene, Shape, series
from neurolab.engine.history import History
from neurolab.figures.axes import chart
from neurolab.files.tables.writer import Sheet
from neurolab.optimizers.views import SpeciesHistory


def species_of(history: History) -> SpeciesHistory | None:
    """Return the species of the run's last search that had any, or None.

    Generations are numbered as in the run. If another search has taken over since, the record ends
    at the last state that was stored before the change.

    If another search has taken over, it ends at the last state that was stored before that.
    """
    generation, state = history.checkpoint[:2]
    while (
        generation
        and SpeciesHistory not in history.era_of(generation).experiment.optimizer.view_types
    ):
        generation, state = history.era_of(generation).first - 1, {}
    if generation and not state:
        generation, state = history.state_up_to(generation)
    optimizer = history.era_of(max(generation, 1)).experiment.optimizer
    if (found := optimizer.view(SpeciesHistory, state)) is None:
        return None
    before = generation - int(found.generations[-1])
    members = found.members + np.array([before, 0, 0])
    return replace(found, generations=found.generations + before, members=members)


def species_chart(found: SpeciesHistory) -> Scene:
    """Draw a band for each species, as thick as it has members, the oldest at the bottom."""
    generations, species, sizes = found.members[np.lexsort(found.members.T[1::-1])].T
    columns = np.asarray(found.generations.searchsorted(generations))
    width = int(species.max()) + 2
    keys, running = columns * width + species, np.r_[0, sizes.cumsum()]

    def height(columns: np.ndarray, number: int) -> np.ndarray:
        """Count the members of all the species that are older than species `number`."""
        ends = keys.searchsorted([columns * width + number, columns * width])
        return np.subtract(*running[ends])

    numbers, firsts = np.unique(species, return_index=True)
    lasts = np.unique(species[::-1], return_index=True)[1]
    across = found.generations.astype(float)
    shapes: list[Shape] = []
    for number, first, last in zip(numbers, columns[firsts], columns[::-1][lasts], strict=True):
        life = np.arange(max(first - 1, 0), min(last + 2, len(across)))
        bottom, top = (np.c_[across[life], height(life, number + side)] for side in (0, 1))
        if len(across) == 1:  # a single generation has no width of its own
            bottom, top = (np.r_[edge, edge + np.array([1, 0])] for edge in (bottom, top))
        shapes.append(Polygon(np.r_[bottom, top[::-1]], series(number - 1), 0.85))
    scene = _over_generations(found, shapes, "individuals", np.bincount(columns, sizes).max())
    return replace(scene, key=((" ", "faint", "a band a species"),))


def growth_chart(found: SpeciesHistory) -> Scene:
    """Chart the links and hidden neurons of each generation's best network."""
    shapes: list[Shape] = [
        Line(np.c_[found.generations, found.links], "accent", 1.5, name="links"),
        Line(np.c_[found.generations, found.hidden_neurons], "flame", 1.5, name="hidden neurons"),
    ]
    return _over_generations(found, shapes, "in the best", 1.1 * found.links.max() + 1)


def describe_species(found: SpeciesHistory, generation: int) -> str:
    """Describe the species of the latest recorded generation at or before this one."""
    index = max(int(found.generations.searchsorted(generation, "right")) - 1, 0)
    number, (generations, species, _) = found.generations[index], found.members.T
    alive, neurons = np.count_nonzero(generations == number), found.hidden_neurons[index]
    return (
        f"Generation {number:,} has {alive} species, of {species[generations <= number].max():,}"
        f" so far. Its best has {neurons} hidden neuron{'' if neurons == 1 else 's'} and"
        f" {found.links[index]:,} links."
    )


def species_scenes(history: History) -> list[Scene]:
    found = _required(history)
    return [species_chart(found), growth_chart(found)]


def species_sheet(history: History) -> Sheet:
    found = _required(history)
    at = found.generations.searchsorted(found.members[:, 0])
    rows = np.c_[found.members, found.hidden_neurons[at], found.links[at]].tolist()
    return ["generation", "species", "members", "best_hidden_neurons", "best_links"], rows


def _required(history: History) -> SpeciesHistory:
    if (found := species_of(history)) is None:
        raise NeurolabError("this run has no species on record. That needs optimizer.kind = neat.")
    return found


def _over_generations(found: SpeciesHistory, shapes: list[Shape], label: str, top: float) -> Scene:
    first, last = found.generations[0], max(found.generations[-1], found.generations[0] + 1)
    scene = chart(shapes, ("generation", label), is_whole_across=True)
    return replace(scene, view=(float(first), 0.0, float(last), float(top)))
