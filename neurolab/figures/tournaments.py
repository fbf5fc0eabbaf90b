"""The chart and the table of a tournament between a run's champions."""

import numpy as np

from neurolab.core.rounding import rounded
from neurolab.core.shapes import Raster, Scene, heat
from neurolab.engine.tournament import Tournament
from neurolab.files.tables.writer import Sheet

_SHADES = 33


def tournament_scene(played: Tournament) -> Scene:
    """Draw a cell for each pair, which is orange where the row does well and blue where badly.

    The neutral colour is the mean score of champions against their own generation.
    """
    scores, count = played.scores, len(played.scores)
    known = scores[np.isfinite(scores)]
    even = _even_score(played)
    reach = float(np.abs(known - even).max(initial=0.0)) or 1.0
    shades = ((scores - even) / reach + 1) / 2 * (_SHADES - 1)
    cells = np.where(np.isfinite(shades), shades, -1).round().astype(int)
    inks = tuple(heat(value) for value in np.linspace(-1, 1, _SHADES))
    view = (-0.5, -0.5, count - 0.5, count - 0.5)
    names = tuple(f"{generation:,}" for generation in played.generations)
    ends = [known.max(initial=even), even, known.min(initial=even)]
    key = [("▆", heat((end - even) / reach), rounded(end)) for end in dict.fromkeys(ends)]
    key[0] = (*key[0][:2], f"Fitness {key[0][2]}")
    rows = f"Generation of the {played.name}" if played.name else "Champion's generation"
    return Scene(
        view,
        [Raster(cells, inks, 1.0, view)],
        axes=("Opponent's generation", rows),
        ticks=(names, names),
        key=tuple(key),
    )


def tournament_sheet(played: Tournament) -> Sheet:
    """Return a row for each champion and opponent, with the champion's mean fitness."""
    header = ["generation", "opponent_generation", "fitness", "matches"]
    return header, [
        [generation, opponent, float(played.scores[row, column]), played.episodes]
        for row, generation in enumerate(played.generations)
        for column, opponent in enumerate(played.generations)
    ]


def _even_score(played: Tournament) -> float:
    mirrored = played.scores.diagonal()
    mirrored = mirrored[np.isfinite(mirrored)]
    return round(float(mirrored.mean()), 6) if len(mirrored) else 0.0
