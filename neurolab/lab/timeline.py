"""What the timeline plots, and what its commands do with generations and pins."""

import re
from functools import partial

from neurolab.analysis.measure_curves import (
    SUCCESS,
    BestBrainScores,
    MeasureCurve,
    plottable_measures,
)
from neurolab.core.errors import NeurolabError
from neurolab.core.measures import FITNESS, Measure
from neurolab.lab.document import Document
from neurolab.lab.jobs import BackgroundJob
from neurolab.lab.part import LabPart, PartState
from neurolab.lab.pins import Pin, Pins
from neurolab.lab.playback import Playback
from neurolab.lab.run_control import RunControl
from neurolab.lab.shown_individual import ShownIndividual
from neurolab.worlds.capabilities import Task

_SECONDS_OF_SCORING = 0.3  # between redraws of a curve that is being filled in
_WITH_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")


def parse_generations(text: str, last: int) -> list[int]:
    """Return the generations in a text such as "5, 50, 200", for a run of `last` generations.

    A comma may also mark thousands. "100,200" is one number if the run is that long.
    """
    numbers = []
    for word in re.findall(r"\d+(?:,\d+)*", text):
        whole = int(word.replace(",", ""))
        if _WITH_THOUSANDS.fullmatch(word) and (whole <= last or ",0" in word):
            numbers.append(whole)
        else:
            numbers += map(int, word.split(","))
    return numbers


class Timeline(LabPart):
    """Holds the measure that the timeline plots, and scores it in the background if need be."""

    stored_as = "timeline"

    def __init__(
        self,
        document: Document,
        run: RunControl,
        selection: ShownIndividual,
        playback: Playback,
        pins: Pins,
    ) -> None:
        self._document, self._run, self._selection = document, run, selection
        self._playback, self._pins = playback, pins
        self._scoring: BackgroundJob[bool] = BackgroundJob("measures")
        self._scores: BestBrainScores | None = None
        self._scored_run: object = None
        self._scored_length = 0  # the run's length when its scoring was last begun
        self._chosen = FITNESS.name
        self._offered_for: object = None
        self._offered: tuple[Measure, ...] = ()
        self.curve_version = 0  # rises whenever more of the curve has been scored

    def stored_state(self) -> PartState:
        return {"measure": self._chosen}

    def restore_state(self, state: PartState) -> None:
        self._chosen = str(state["measure"])

    @property
    def offered_measures(self) -> tuple[Measure, ...]:
        experiment = self._document.experiment
        if experiment is not self._offered_for:
            self._offered_for, self._offered = experiment, plottable_measures(experiment)
        return self._offered

    @property
    def measure(self) -> Measure:
        """What is plotted. It is fitness if the open world lacks the measure that was chosen."""
        return next((each for each in self.offered_measures if each.name == self._chosen), FITNESS)

    def plot(self, name: str) -> None:
        """Choose the measure to plot, by its name."""
        self._chosen, self._scored_length = name, 0

    def curve(self) -> MeasureCurve | None:
        """Return as much of the plotted measure as is known, or None if there is no run."""
        scores = self._best_brain_scores()
        return scores.curve(self.measure) if scores else None

    @property
    def last_in_view(self) -> int:
        """The last generation that the plot's axis should show.

        A run that can stop early usually does, so its axis grows in doublings as the run goes on.
        """
        run, experiment = self._run, self._document.experiment
        done, task = run.generations_done, Task.of(experiment.world)
        if done and experiment.why_not_evolvable:
            return done
        is_open_ended = experiment.optimizer.target_fitness is not None or (
            task and task.ends_on_success
        )
        if (evolution := run.evolution) and evolution.era.fine_tuning:
            if evolution.has_stalled:
                return done
            experiment = evolution.experiment
            is_open_ended = experiment.fine_tune.patience > 0 and experiment.task.validates_target
        if is_open_ended:
            return max(min(run.goal, 100 * 2 ** (done // 100).bit_length()), done)
        return max(run.goal, done)

    @property
    def shown_pin(self) -> Pin | None:
        """The pin of the brain on show, if it has one."""
        agent, selected = self._playback.agent, self._selection.selected
        if selected and not (agent and agent.generation == selected):  # still being recalled
            return None
        return self._pins.holding(agent)

    def go_to(self, text: str) -> None:
        """Show the generation that the user typed. If there are several, pin them all."""
        last = self._run.generations_done
        numbers = parse_generations(text, last)
        if len(numbers) > 1:
            if missing := [number for number in numbers if not 1 <= number <= last]:
                raise NeurolabError(
                    f"generation {missing[0]:,} cannot be pinned, because the run has"
                    f" generations 1 to {last:,}"
                )
            for number in numbers:
                self._pins.add_generation(number)
        if numbers:
            self._selection.select(numbers[-1])

    def pin_shown(self) -> None:
        """Pin the generation that the user has gone to, or else the brain on show."""
        agent, selected = self._playback.agent, self._selection.selected
        if selected:
            self._pins.add_generation(selected)
        elif agent is None:
            raise NeurolabError("no brain is on show yet")
        else:
            self._pins.add(agent)

    def show_pin(self, pin: Pin) -> None:
        if pin.generation and not pin.agent.rank:
            self._selection.select(pin.generation)
        elif self._can_show(pin):
            self._selection.show_brain(pin.agent_to_show)
        else:
            raise NeurolabError(f"{pin.name} is from another world. Look at it in Compare.")

    def shift_pin(self, direction: int) -> None:
        """Show the next pin along the timeline, or the previous one if `direction` is negative.

        Pins that have no place on the timeline come after its end, and the last leads to the first.
        """
        beyond = self._run.generations_done + 1

        def place(pin: Pin) -> tuple[int, str]:
            return pin.generation or beyond, pin.letter

        shown = self.shown_pin
        here = place(shown) if shown else (self._selection.generation or 0, "")
        pins = sorted(filter(self._can_show, self._pins), key=place, reverse=direction < 0)
        ahead = [pin for pin in pins if pin is not shown and (place(pin) > here) == (direction > 0)]
        if pins:
            self.show_pin((ahead or pins)[0])

    def open(self) -> None:
        self.plot(FITNESS.name)

    def tick(self, seconds: float) -> None:
        scores = self._best_brain_scores()
        if scores is None or self.measure in (FITNESS, SUCCESS):
            self._scoring.cancel()
            return
        if (is_complete := self._scoring.take()) is not None:
            self.curve_version += 1
            self._scored_length *= is_complete
        if not self._scoring.busy and self._scored_length != len(scores.history):
            self._scored_length = len(scores.history)
            self._scoring.start(partial(scores.score_more, seconds=_SECONDS_OF_SCORING))

    def close(self) -> None:
        self._scoring.close()

    def _can_show(self, pin: Pin) -> bool:
        return pin.agent.experiment.world.kind == self._document.experiment.world.kind

    def _best_brain_scores(self) -> BestBrainScores | None:
        evolution = self._run.evolution
        if evolution is not self._scored_run:
            self._scoring.cancel()
            self._scored_run, self._scored_length = evolution, 0
            self._scores = BestBrainScores(evolution.history) if evolution else None
        return self._scores
