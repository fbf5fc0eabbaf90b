"""The page of a comparison: pinned brains side by side, and their scores. Make it in a thread."""

from collections.abc import Sequence

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.figures.web.page import Page
from neurolab.figures.web.parts import Cell, Part, Table, Text
from neurolab.figures.web.player import Clip, Player
from neurolab.figures.web.privacy import source_code
from neurolab.lab.analyses.compared_brains import UnseenScore, bring_together
from neurolab.lab.pins import Pin
from neurolab.worlds.capabilities import Task


def comparison_page(
    pins: Sequence[Pin],
    title: str,
    cancel: Cancel,
    weight_limit: float | None = None,
    includes_code: bool = False,
) -> Page:
    """Play and test the brains as the Compare panel does. Raise if one cannot be played."""
    brains, scores = bring_together(pins), dict[str, UnseenScore]()
    clips, rows = [], list[tuple[Cell, ...]]()
    for brain in brains:
        name, replay = f"{brain.letter}: {brain.pin.name}", brain.record(0, cancel)
        if isinstance(replay, str):
            raise NeurolabError(f"{name} cannot be played, so leave it out. {replay}")
        headline = None
        score = brain.test(scores.get(brain.host.letter), cancel) if brain.can_be_scored else None
        if isinstance(score, UnseenScore) and (task := Task.of(brain.agent.experiment.world)):
            scores[brain.letter], headline, verdict = score, score.overall.headline, ""
            if paired := score.paired:
                episodes = paired.describe_episodes(task.episodes_name("test"))
                verdict = f"{paired.describe(brain.host.letter, brain.letter)[:-1]}, on {episodes}."
            rows.append((name, headline and headline.score, score.overall.fitness, verdict))
        clips.append(Clip(replay, name, headline, weight_limit, brain.note))
    parts: list[Part] = [Player(clips, side_by_side=True)]
    if rows:
        parts.append(Table(("Brain", "Test", "Mean fitness", "Difference in fitness"), rows))
    if any(score.paired and score.paired.has_interval for score in scores.values()):
        parts.append(Text("The ranges in brackets are 95% confidence intervals.", is_faint=True))
    if includes_code:
        parts += source_code(*(brain.agent.experiment.world for brain in brains))
    return Page(title, parts)
