"""What the grid shows at each stage of a generation: which tile is where, and what it says."""

import colorsys
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from neurolab.analysis.lineage import FROM_SECOND, Inheritance, parent_generation
from neurolab.core.shapes import Ink, heat
from neurolab.engine.history import History
from neurolab.lab.generations.recording import Recording
from neurolab.optimizers.base import NO_PARENT
from neurolab.optimizers.steps import RANK, TRY, SearchStep

_MOST_GENES = 400  # of a larger genome, evenly spaced ones are drawn
_SHADES = tuple(heat(value) for value in np.linspace(-1, 1, 15))
_WEIGHT_INKS = {1: "good", 0: "", -1: "bad"}
_RESTART = SearchStep(
    "breed", "Start again", "Another search takes over, from the champion so far."
)
_BY_HAND = "You picked {kept} by hand. The other {dropped} leave no children, whatever they scored."


@dataclass(frozen=True, eq=False)
class Tile:
    """One individual's tile in the Generation panel's grid: its rank, labels and colours."""

    member: int  # an index into the recording
    rank: int
    comes_from: int  # the place on the grid from which the tile slides
    label: str = ""
    score: str = ""
    ink: Ink = ""  # of a parent, whose children's genes have that colour too
    is_out: bool = False
    genes: np.ndarray | None = None  # indices into `inks`, drawn in place of its episode
    inks: tuple[Ink, ...] = ()


@dataclass(frozen=True, eq=False)
class Board:
    """What the Generation panel shows at one stage, such as ranking or selection.

    It has a tile for each individual shown, in reading order, and a text that explains the stage.
    """

    recording: Recording
    tiles: list[Tile]
    text: str = ""


def ranked(recording: Recording, slides: bool = False) -> list[Tile]:
    starts = _birth_order(recording).argsort() if slides else range(len(recording.ranks))
    is_error = recording.generation.evaluator.experiment.task.fitness_is_error
    tiles = []
    for member, (rank, start) in enumerate(zip(recording.ranks, starts, strict=True)):
        score = _short(abs(recording.fitness(rank)) if is_error else recording.fitness(rank))
        tile = Tile(member, rank, int(start), f"#{rank + 1}", score)
        tiles.append(
            tile if member < len(recording.trajectories) else _with_values(tile, recording)
        )
    return tiles


def steps_after(history: History, number: int) -> tuple[SearchStep, ...]:
    """Return the stages, such as ranking and selection, from generation `number` to the next."""
    era = history.era_of(number + 1)
    is_first = era.first == number + 1
    if is_first and era.restarts:
        return TRY, RANK, _RESTART
    stage = next((name for first, name in reversed(history.stages) if first <= number + 1), "")
    return tuple(
        replace(step, text=_BY_HAND) if step.kind == "cull" and is_first and era.picks else step
        for step in era.search.describe_steps(stage)
    )


def board_for(
    step: SearchStep, recording: Recording, following: Recording | None, history: History
) -> Board:
    """Lay out the tiles for one stage. `following` is the next generation, if it is needed."""
    size = len(recording.generation.ranking.order)
    tiles = ranked(recording, slides=step.kind == "rank")
    if step.kind == "try":
        born = enumerate(_birth_order(recording))
        tiles = [replace(tiles[member], comes_from=at, label="", score="") for at, member in born]
    if following is None or not step.needs_next_generation:
        return Board(recording, tiles, step.text.format(size=size))
    number = following.generation.number
    descends = parent_generation(history, number) == number - 1
    inherited = Inheritance.of(following.generation, recording.generation if descends else None)
    kept = np.unique(inherited.parents[inherited.parents != NO_PARENT]).tolist()
    inks = {rank: _family_ink(at) for at, rank in enumerate(kept)}
    if not kept:
        recombined = history.era_of(number).experiment.optimizer.recombination_count(size)
        inks = dict.fromkeys(range(recombined), "good")
    is_new = ~inherited.is_survivor
    text = step.text.format(
        size=size,
        kept=len(inks),
        dropped=size - len(inks),
        children=is_new.sum(),
        mutations=round(inherited.mutations.sum() / max(is_new.sum(), 1)),
    )
    if step.weights:
        return Board(recording, _weighed(step, step.weights, recording), text)
    if step.kind == "cull":
        tiles = [replace(t, ink=inks.get(t.rank, ""), is_out=t.rank not in inks) for t in tiles]
        return Board(recording, tiles, text)
    return Board(following, _children(step, recording, following, inherited, inks), text)


def _weighed(
    step: SearchStep, weigh: Callable[[np.ndarray], np.ndarray], recording: Recording
) -> list[Tile]:
    """Show each individual's weight. Mirrored pairs stand together, with the better one marked."""
    ranking = recording.generation.ranking
    weights = weigh(ranking.fitness[ranking.order])
    tiles = [replace(tile, score=f"{weights[tile.rank]:+.2f}") for tile in ranked(recording)]
    if not step.is_paired:
        return [replace(tile, ink=_WEIGHT_INKS[np.sign(weights[tile.rank])]) for tile in tiles]
    by_birth, paired = weights[ranking.order.argsort()], []
    for member in _birth_order(recording):
        born = int(ranking.order[tiles[member].rank])
        rival = by_birth[born ^ 1] if born ^ 1 < len(by_birth) else 0.0
        ink = "good" if by_birth[born] > rival else ""
        paired.append(replace(tiles[member], label=_pair_label(born), ink=ink))
    return paired


def _pair_label(born: int) -> str:
    return f"{born // 2 + 1}{'+−'[born % 2]}"


def _children(
    step: SearchStep,
    earlier: Recording,
    recording: Recording,
    inherited: Inheritance,
    inks: dict[int, Ink],
) -> list[Tile]:
    tiles, is_survivor = [], inherited.is_survivor
    for place, member in enumerate(_birth_order(recording).tolist()):
        rank = recording.ranks[member]
        parents = [each for each in inherited.parents[rank].tolist() if each != NO_PARENT]
        if not parents:
            born = int(recording.generation.ranking.order[rank])
            label = _pair_label(born) if step.is_paired else "new"
            tiles.append(_with_values(Tile(member, rank, place, label), recording))
            continue
        origins = _sampled(inherited.origins[rank])
        mothers_place = min(
            int(np.searchsorted(earlier.ranks, parents[0])), len(recording.ranks) - 1
        )
        tiles.append(
            Tile(
                member,
                rank,
                mothers_place if step.kind == "breed" else place,
                _parentage(parents, is_survivor[rank]),
                ink=inks[parents[0]] if is_survivor[rank] else "",
                genes=origins if step.kind == "mutate" else origins == FROM_SECOND,
                inks=(inks[parents[0]], inks[parents[-1]], "text"),
            )
        )
    return tiles


def _parentage(parents: list[int], is_survivor: bool) -> str:
    """Return a label: "#3" for a survivor, "of 3" for its child, or "3×5" for a child of two."""
    names = "×".join(str(rank + 1) for rank in parents)
    if is_survivor:
        return f"#{names}"
    return names if len(parents) > 1 else f"of {names}"


def _with_values(tile: Tile, recording: Recording) -> Tile:
    genes = np.nan_to_num(recording.genes(tile.rank))
    if normaliser := recording.generation.evaluator.network.normaliser:
        genes[normaliser.genes] = 0  # its count of steps would outshine every weight
    genes = _sampled(genes)
    shades = (genes / (np.abs(genes).max() or 1) + 1) / 2 * (len(_SHADES) - 1)
    return replace(tile, genes=shades.round().astype(int), inks=_SHADES)


def _birth_order(recording: Recording) -> np.ndarray:
    """Return the indices of the recorded individuals, in the order the search created them."""
    return recording.generation.ranking.order[recording.ranks].argsort()


def _sampled(genes: np.ndarray) -> np.ndarray:
    return genes[:: math.ceil(len(genes) / _MOST_GENES)]


def _family_ink(index: int) -> Ink:
    """Return a family's colour. Hues are a golden angle apart, and suit both themes."""
    colour = colorsys.hls_to_rgb((0.56 + 0.382 * index) % 1, 0.5 + 0.12 * (index % 2), 0.52)
    return "#" + bytes(round(255 * each) for each in colour).hex()


def _short(score: float) -> str:
    if 100 <= abs(score) < 1e6:
        return f"{score:.0f}"
    return f"{score:.2g}" if abs(score) < 1 else f"{score:.3g}"
