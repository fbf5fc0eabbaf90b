"""The shown brain's test score in words, for the World panel and the status bar."""

import time
from dataclasses import dataclass

from neurolab.core.rounding import rounded
from neurolab.engine.assessment import Assessment
from neurolab.engine.replay import Agent
from neurolab.lab.editing import RESTORED
from neurolab.lab.lab import Lab
from neurolab.lab.scoring import can_be_tested
from neurolab.worlds.capabilities import Headline

_SECONDS_TO_WAIT = 0.002  # long enough to test a curve fit within the frame
_SECONDS_TO_KEEP = 0.5  # for which a verdict stays while the next brain is being tested
_TESTING = Headline("Testing…", "")


@dataclass(frozen=True)
class Verdict:
    """A brain's test score, as a headline and as a whole sentence. Either may be missing."""

    headline: Headline | None = None
    sentence: str = ""


class VerdictReader:
    """Gives the verdict on the brain on show.

    Most tests take a few frames. The last verdict stays for that moment, so that the words do not
    blink at each new generation.
    """

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._last, self._last_opening, self._last_read = Verdict(), -1, 0.0

    def read(self) -> Verdict:
        lab, agent = self._lab, self._lab.playback.agent
        if agent is None or lab.why_nothing_runs or lab.highlight.hides_score:
            return Verdict()
        test, now = lab.scorer.shown(_SECONDS_TO_WAIT), time.monotonic()
        if test:
            self._last = Verdict(self._headline(agent, test), self._sentence(agent, test))
            self._last_opening, self._last_read = lab.document.openings, now
            return self._last
        is_testing = can_be_tested(agent) and lab.scorer.is_testing_shown
        is_recent = now - self._last_read < _SECONDS_TO_KEEP
        if is_testing and is_recent and self._last_opening == lab.document.openings:
            return self._last
        return Verdict(_TESTING if is_testing else None, self._sentence(agent, None))

    def _headline(self, agent: Agent, test: Assessment) -> Headline | None:
        if test.headline is None:
            return None
        score, basis = test.headline
        if self._lab.drawing.has_unapplied_edits:
            basis += ", before your latest drawing"
        elif not self._lab.shown_brain_fits:
            basis += ", under its earlier settings"
        elif before := self._score_before_edits(agent):
            basis = f"Before your edit: {before[:1].lower()}{before[1:]}"
        return Headline(score, basis)

    def _score_before_edits(self, agent: Agent) -> str:
        """Return the headline's score for an edited brain as it was unedited, or else ""."""
        if agent.unedited is None or agent.identity == agent.unedited.identity:
            return ""
        test = self._lab.scorer.unedited()
        return test.headline.score if test and test.headline else ""

    def _sentence(self, agent: Agent, test: Assessment | None) -> str:
        lab, who = self._lab, "This brain"
        if agent.edits:
            who = "The restored brain" if agent.edits == (RESTORED,) else "The edited brain"
        elif lab.run.history and agent.is_champion_of(lab.run.history):
            who = "The champion"
        if lab.drawing.has_unapplied_edits:
            who += ", from before your latest drawing,"
        score = f"{test.summary}, with fitness {rounded(test.fitness)}" if test else ""
        if not lab.shown_brain_fits:
            warning = f"{who} does not fit the settings, and keeps its earlier ones."
            return f"{warning} It {score}" if score else warning
        return f"{who} {score}" if score else ""
