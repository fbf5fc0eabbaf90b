"""Up to four pinned brains in the same episodes, and other runs' curves for the fitness plot."""

from dataclasses import dataclass
from functools import partial

from neurolab.analysis.pairing import PairedScore
from neurolab.analysis.weight_changes import WeightChanges
from neurolab.core.cancel import Cancel
from neurolab.engine.experiment import Experiment
from neurolab.engine.history import History
from neurolab.engine.replay import Replay
from neurolab.figures.lineup import MOST_COMPARED
from neurolab.lab.analyses.compared_brains import ComparedBrain, UnseenScore, bring_together
from neurolab.lab.jobs import BackgroundValue
from neurolab.lab.part import LabPart, PartState
from neurolab.lab.pins import Pin, Pins
from neurolab.lab.stored_curves import curve_from, state_of_curve
from neurolab.lab.time_cursor import TimeCursor

MOST_OVERLAYS = 6
_TICKS_WATCHED = 3


@dataclass(frozen=True, eq=False)
class Difference:
    """A brain's weights minus those of the first brain that they can be subtracted from."""

    baseline: ComparedBrain
    changes: WeightChanges


_Differences = dict[ComparedBrain, Difference]
_Replays = dict[ComparedBrain, Replay | str]


class Comparison(LabPart):
    """The model of the Compare panel. It works only while that panel keeps calling `watch`.

    It also holds the other runs whose curves are overlaid on the fitness plot.
    """

    stored_as, stores_brains = "compared", True

    brains: tuple[ComparedBrain, ...]  # in the order of their letters
    differences: _Differences
    replays: _Replays  # of one episode, each a replay or the reason that there is none
    scores: dict[ComparedBrain, UnseenScore | str]  # replaced whole as each one arrives
    clock: Replay | None  # the longest replay, whose frames the cursor counts
    _letters: list[str]  # of the chosen pins, oldest first

    def __init__(self, pins: Pins) -> None:
        self._pins = pins
        self.cursor = TimeCursor()
        self.overlays: tuple[tuple[str, History], ...] = ()
        self._stored_curves: list[PartState] = []
        self._stored_lengths: list[tuple[tuple[str, History], int]] = []
        self._gathering: BackgroundValue[tuple[tuple[ComparedBrain, ...], _Differences]]
        self._gathering = BackgroundValue("compared")
        self._recording: BackgroundValue[_Replays] = BackgroundValue("compared-replays")
        self._testing: BackgroundValue[UnseenScore | str] = BackgroundValue("compared-scores")
        self._watched = 0
        self.open()

    @property
    def is_watched(self) -> bool:
        return self._watched > 0

    @property
    def chosen(self) -> tuple[Pin, ...]:
        """The pins to compare. A new pin joins them, and the oldest gives way if there are four."""
        self._follow_pins()
        return tuple(pin for pin in self._pins if pin.letter in self._letters)

    def choose(self, pin: Pin, is_chosen: bool = True) -> None:
        """Bring a pin into the comparison, or leave it out."""
        self._follow_pins()
        others = [letter for letter in self._letters if letter != pin.letter]
        self._letters = [*others, pin.letter][-MOST_COMPARED:] if is_chosen else others

    def watch(self) -> None:
        """Take up whatever the background has finished, and start the work that is still needed."""
        self._watched = _TICKS_WATCHED
        if not (pins := self.chosen):
            self._clear()
            return
        sources = tuple((pin.letter, pin.agent) for pin in pins)
        gathered = self._gathering.get(sources, partial(_gather, pins, self.brains))
        if gathered and gathered[0] is not self.brains:
            self.brains, self.differences = gathered
            self.scores = {each: self.scores[each] for each in self.brains if each in self.scores}
            self.cursor.playing = True
        if gathered:
            self._record()
            self._test()

    def show_episode(self, episode: int) -> None:
        """Play the episode that the user picked, and keep repeating it."""
        self._episode, self._repeats = episode, True

    def frame_of(self, replay: Replay) -> int:
        """Return a replay's frame at the cursor. Different worlds play at different rates."""
        if self.clock is None or replay not in self._rates:
            return 0
        rate = self._rates[replay] / self._rates[self.clock]
        is_over = self.cursor.frame == self.cursor.last_frame
        last = len(replay.trajectory) - 1
        return last if is_over else min(int(self.cursor.frame * rate), last)

    def paired_score(self, brain: ComparedBrain) -> PairedScore | None:
        """Compare a brain's fitness with its host's, or return None until both are tested."""
        score = self.scores.get(brain)
        return score.paired if isinstance(score, UnseenScore) else None

    def overlay(self, label: str, history: History) -> None:
        others = tuple(overlay for overlay in self.overlays if overlay[1] is not history)
        self.overlays = (*others, (label, history))[-MOST_OVERLAYS:]

    def overlays_for(self, experiment: Experiment) -> tuple[tuple[str, History], ...]:
        """Return the overlaid runs of this experiment's task, labelled if their fitness differs."""
        shown = []
        for label, history in self.overlays:
            theirs = history.eras[-1].experiment
            if (theirs.world.kind, theirs.world.title) == (
                experiment.world.kind,
                experiment.world.title,
            ):
                note = "" if theirs.fitness == experiment.fitness else " (another fitness)"
                shown.append((label + note, history))
        return tuple(shown)

    def clear_overlays(self) -> None:
        self.overlays = ()

    def stored_state(self) -> PartState:
        lengths = [(overlay, len(overlay[1])) for overlay in self.overlays]
        if lengths != self._stored_lengths:  # an unchanged curve must keep its very array
            self._stored_curves = [state_of_curve(*overlay) for overlay in self.overlays]
            self._stored_lengths = lengths
        return {"letters": [pin.letter for pin in self.chosen], "curves": self._stored_curves}

    def restore_state(self, state: PartState) -> None:
        self._follow_pins()
        self._letters = [each for each in state["letters"] if self._pins.lettered(each)]
        self.overlays = tuple(map(curve_from, state["curves"]))

    def open(self) -> None:
        self._seen: tuple[Pin, ...] = ()
        self._letters = []
        self._episode, self._repeats = 0, False
        self._clear()

    def tick(self, seconds: float) -> None:
        self._follow_pins()
        if not self.is_watched:
            return
        self._watched -= 1
        if self.clock and not self._recording.busy:
            self.cursor.advance(seconds)
            if self.cursor.is_over and self._repeats:
                self._rewind()
            elif self.cursor.is_over:
                self._episode += 1

    def close(self) -> None:
        for worker in (self._gathering, self._recording, self._testing):
            worker.close()

    def _clear(self) -> None:
        self.brains, self.differences, self.replays, self.scores = (), {}, {}, {}
        self.clock = None
        self._rates: dict[Replay, float] = {}  # frames a second, of each replay that moves

    def _follow_pins(self) -> None:
        if (pins := self._pins.all) is self._seen:
            return
        seen = {pin.letter for pin in self._seen}
        kept = [letter for letter in self._letters if self._pins.lettered(letter)]
        new = [pin.letter for pin in pins if pin.letter not in seen]
        self._seen, self._letters = pins, [*kept, *new][-MOST_COMPARED:]

    def _record(self) -> None:
        brains, episode = self.brains, self._episode
        replays = self._recording.get(
            (brains, (episode,)),
            lambda cancel: {each: each.record(episode, cancel) for each in brains},
        )
        if replays is None or replays is self.replays:
            return
        self.replays = replays
        moving = [r for r in replays.values() if isinstance(r, Replay) and r.agent.is_animated]
        self._rates = rates = {each: each.agent.experiment.world.replay_speed for each in moving}
        self.clock = max(moving, key=lambda each: len(each.trajectory) / rates[each], default=None)
        self._rewind()

    def _rewind(self) -> None:
        if self.clock:
            self.cursor.load(len(self.clock.trajectory), self._rates[self.clock])

    def _test(self) -> None:
        """Test one brain at a time, so that a slow world's first score appears early."""
        untested = (each for each in self.brains if each not in self.scores and each.can_be_scored)
        if (brain := next(untested, None)) is None:
            return
        host_score = next(
            (s for b, s in self.scores.items() if b.letter == brain.host.letter), None
        )
        if score := self._testing.get((brain,), partial(brain.test, host_score)):
            self.scores = self.scores | {brain: score}


def _gather(
    pins: tuple[Pin, ...], known: tuple[ComparedBrain, ...], cancel: Cancel
) -> tuple[tuple[ComparedBrain, ...], _Differences]:
    brains, differences = bring_together(pins, known), {}
    for place, brain in enumerate(brains):
        for baseline in brains[:place]:
            if changes := WeightChanges.between(baseline.pin.agent, brain.pin.agent):
                differences[brain] = Difference(baseline, changes)
                break
    return brains, differences
