"""The parts of a class's page that show its league: the table, and matches to watch."""

from dataclasses import replace
from itertools import combinations

from neurolab.core.cancel import Cancel
from neurolab.core.rounding import rounded
from neurolab.engine.replay import Replay
from neurolab.engine.rivalry import roster_of
from neurolab.figures.web.parts import Cell, Heading, Part, Table
from neurolab.figures.web.player import Clip, Player
from neurolab.figures.web.reel import MOST_FRAMES
from neurolab.marking.league import League
from neurolab.marking.results import ClassMarks, Mark

_USUAL_MATCHES = 15  # every pair of six entries; a larger class has more, so that all appear
_SECONDS_SHOWN = 20


def league_parts(marks: ClassMarks, league: League, cancel: Cancel) -> list[Part]:
    ranked = marks.ranked
    rows: list[list[Cell]] = [
        [mark.place, mark.entry.name, *league.standing(mark.entry)] for mark in ranked
    ]
    header = ["Place", "Name", "Won", "Drawn", "Lost", "Points", "Mean margin"]
    clips = [_clip_of(league, ranked[a], ranked[b], cancel) for a, b in shown_pairs(len(ranked))]
    player = Player(clips, shows_brain=False, most_frames=MOST_FRAMES)
    return [Heading("Matches"), player, Heading("The league"), Table(header, rows)]


def shown_pairs(count: int) -> list[tuple[int, int]]:
    """Choose the pairs of places that a page shows: neighbours, so that all play, and the best."""
    pairs = {(min(at, count - 2), min(at + 1, count - 1)) for at in range(0, count, 2)}
    leading = sorted(
        combinations(range(min(count, _USUAL_MATCHES)), 2), key=lambda pair: pair[::-1]
    )
    for pair in leading:
        if len(pairs) < _USUAL_MATCHES or pair[1] < 3:
            pairs.add(pair)
    return sorted(pairs)


def _clip_of(league: League, first: Mark, second: Mark, cancel: Cancel) -> Clip:
    """Record the beginning of a pair's most typical match."""
    replay = Replay.of(league.typical_match(first.entry, second.entry, cancel), cancel)
    ours, *theirs = roster_of(league.experiment).names
    label = (
        f"{first.place}. {first.entry.name} ({ours}) against"
        f" {second.place}. {second.entry.name} ({', '.join(theirs)})"
    )
    margin = league.margin(first.entry, second.entry)
    winner = (first if margin > 0 else second).entry.name
    result = f"{winner} won by a mean of {rounded(abs(margin))}" if margin else "they drew"
    note = f"Over their {league.matches_per_pair} matches, {result}."
    shown = replay.trajectory.up_to(round(_SECONDS_SHOWN * league.experiment.world.replay_speed))
    if len(shown) < len(replay.trajectory):
        note += f" This is the start of one. After {_SECONDS_SHOWN} seconds you see how it ended."
    return Clip(replace(replay, trajectory=shown), label, note=note)
