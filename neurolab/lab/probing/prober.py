"""Running a probe, or the checks of robustness, in the background."""

from collections.abc import Sequence
from functools import partial

from neurolab.analysis.information import Information, measure_information
from neurolab.analysis.probe import Probe, ProbeResult, Sweep
from neurolab.analysis.robustness import Robustness, check_robustness
from neurolab.core.errors import NeurolabError
from neurolab.engine.replay import Agent
from neurolab.lab.jobs import ProgressJob
from neurolab.lab.part import LabPart
from neurolab.lab.playback import Playback
from neurolab.lab.shown_individual import ShownIndividual


class Prober(LabPart):
    """Runs probes, robustness checks and estimates of information, and keeps each one's result.

    A probe scores a brain while one or two quantities, such as sensor noise, are varied. The
    robustness checks score it after a few fixed, small changes. Each result is kept with the brain
    that was tested.
    """

    reports_every_refusal = True

    def __init__(self, playback: Playback, selection: ShownIndividual) -> None:
        self._playback, self._selection = playback, selection
        self.probing: ProgressJob[ProbeResult] = ProgressJob("probe")
        self.checking: ProgressJob[Robustness] = ProgressJob("robustness")
        self.measuring: ProgressJob[Information] = ProgressJob("information")
        self.open()

    def open(self) -> None:
        self.probing.cancel()
        self.checking.cancel()
        self.measuring.cancel()
        self.information: Information | None = None
        self.result: ProbeResult | None = None
        self.robustness: Robustness | None = None
        self.checked: Agent | None = None
        self._replayed: tuple[Agent, Agent, tuple[float, ...]] | None = None  # probed, shown, where

    @property
    def subject(self) -> Agent | None:
        """The brain on show or, while a point of a probe is replayed, the brain that was probed."""
        shown = self._playback.agent
        if shown and self._replayed:
            probed, at_point, _ = self._replayed
            if shown.evaluator is at_point.evaluator and shown.identity == at_point.identity:
                return probed
        return shown

    @property
    def replayed_point(self) -> tuple[float, ...] | None:
        is_replayed = self.subject is not self._playback.agent
        return self._replayed[2] if self._replayed and is_replayed else None

    def label_for(self, asked: Agent) -> str:
        """Return a tested brain's label, with a warning if another brain or world is on show."""
        shown = self.subject
        is_same = shown and shown.identity == asked.identity
        if shown and is_same and shown.experiment.rules == asked.experiment.rules:
            return asked.label
        return f"Earlier, not as on show now: {asked.label}"

    def probe(self, sweeps: Sequence[Sweep], episodes: int | None = None) -> None:
        planned = Probe.of(self._runnable_subject(), sweeps, episodes)
        self.leave_point()
        self._selection.hold_still()
        self.probing.begin(planned.run)

    def check(self) -> None:
        agent = self._runnable_subject()
        self.robustness, self.checked = None, agent
        self._selection.hold_still()
        self.checking.begin(lambda cancel, progress: check_robustness(agent, cancel, progress))

    def measure_information(self, variable: str | None) -> None:
        """Estimate what the shown brain's neurons tell about a variable of its world's trials."""
        agent = self._runnable_subject()
        self._selection.hold_still()
        self.measuring.begin(partial(measure_information, agent, variable))

    def replay_nearest(self, place: Sequence[float]) -> None:
        """Play the probed brain under the tested values that are nearest to `place`.

        `place` is a position on the last probe's chart, with one coordinate for each quantity that
        the probe varied.
        """
        if self.result is None:
            return
        probe = self.result.probe
        point = tuple(
            min(sweep.values, key=lambda value: abs(value - wanted))
            for sweep, wanted in zip(probe.sweeps, place, strict=False)
        )
        self._replayed = probe.agent, probe.agent_at(point), point
        self._selection.show_brain(self._replayed[1])
        self._playback.cursor.playing = True

    def leave_point(self) -> None:
        if self._replayed and self.replayed_point is not None:
            self._selection.show_brain(self._replayed[0])

    def tick(self, seconds: float) -> None:
        self.result = self.probing.take() or self.result
        self.robustness = self.checking.take() or self.robustness
        self.information = self.measuring.take() or self.information

    def close(self) -> None:
        self.probing.close()
        self.checking.close()
        self.measuring.close()

    def _runnable_subject(self) -> Agent:
        if (agent := self.subject) is None:
            raise NeurolabError("no brain is on show yet")
        if reason := agent.experiment.task.why_not_runnable or agent.experiment.why_not_runnable:
            raise NeurolabError(reason)
        return agent
