"""Putting pinned brains into one world, and testing them there. Call these in the background."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from neurolab.analysis.pairing import PairedScore
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine.assessment import Assessment, assess
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Agent, Replay
from neurolab.engine.viewpoints import population_name
from neurolab.lab.pins import Pin
from neurolab.worlds.capabilities import HasTrials, Raceable, Task

_BRAIN_LESIONS = ("lesion_neurons", "lesion_sensors")


@dataclass(frozen=True, eq=False)
class ComparedBrain:
    """A pinned brain in the world where it is compared.

    That is the world of its host: the first brain of the comparison whose world it can play in.
    """

    pin: Pin  # as it was when the comparison began; the user may have renamed it since
    host: Pin  # `pin` itself, if the brain plays in its own world
    agent: Agent  # in the test episodes of the host's world
    note: str = ""  # says so if that world is not its own, or is not the first brain's
    problem: str = ""  # why it cannot be played here

    @property
    def letter(self) -> str:
        return self.pin.letter

    @property
    def is_host(self) -> bool:
        return self.host.letter == self.pin.letter

    @property
    def can_be_scored(self) -> bool:
        task = Task.of(self.agent.experiment.world)
        return not (task is None or task.lacks_episodes or self.problem)

    def record(self, episode: int, cancel: Cancel) -> Replay | str:
        """Return the replay of a test episode, or else the reason that there is none."""
        if self.problem:
            return self.problem
        agent = replace(self.agent, episode=episode % max(len(self.agent.episodes), 1))
        try:
            return Replay.to_watch(agent, cancel)
        except NeurolabError as error:  # such as a mistake in a user's world
            return str(error)

    def test(self, host_score: "UnseenScore | str | None", cancel: Cancel) -> "UnseenScore | str":
        """Return the scores in all the test episodes, or else the reason that there are none.

        The scores are paired with `host_score`, if the host has one.
        """
        agent, evaluator = self.agent, self.agent.evaluator
        try:
            each = evaluator.score_each(agent.genes[None], agent.episodes, cancel, agent.held)
            overall = assess(evaluator, agent.genes, cancel=cancel, held=agent.held)
        except NeurolabError as error:
            return str(error)
        if not isinstance(host_score, UnseenScore):
            return UnseenScore(overall, each.fitness[0])
        # If either brain meets new episodes, then the comparison does.
        repeats = [found for found in (host_score.overall.repeats, overall.repeats) if found]
        most_varied = max(repeats, key=lambda found: found.different) if len(repeats) == 2 else None
        paired = PairedScore.of(host_score.fitness, each.fitness[0], most_varied)
        if (trials := HasTrials.of(evaluator.world)) and trials.trial_plan.combine != "mean":
            totals = host_score.overall.fitness, overall.fitness
            paired = PairedScore.of_totals(*totals, paired.episodes, most_varied)
        return UnseenScore(overall, each.fitness[0], paired)


@dataclass(frozen=True, eq=False)
class UnseenScore:
    """A brain's results in the test episodes."""

    overall: Assessment
    fitness: np.ndarray  # in each episode
    paired: PairedScore | None = None  # its host's fitness and its own


def bring_together(
    pins: Sequence[Pin], known: Sequence[ComparedBrain] = ()
) -> tuple[ComparedBrain, ...]:
    """Put each brain in the first world that it can play in.

    A brain in `known` is returned itself if nothing about it has changed, so its scores stay valid.
    """
    brains: list[ComparedBrain] = []
    for pin in pins:
        guests = (_as_guest(pin, each.pin) for each in brains if each.is_host and not each.problem)
        brain = next(filter(None, guests), None) or _at_home(pin, brains)
        brains.append(next((each for each in known if _key(each) == _key(brain)), brain))
    return tuple(brains)


def _key(brain: ComparedBrain) -> tuple[object, ...]:
    return brain.letter, brain.pin.agent, brain.host.letter, brain.host.agent, brain.note


def _at_home(pin: Pin, earlier: Sequence[ComparedBrain]) -> ComparedBrain:
    experiment, note = pin.agent.experiment, ""
    problem = experiment.why_not_runnable
    if not problem and (first := next((each for each in earlier if not each.problem), None)):
        note = f"From another world ({experiment.world.title}), so not tested with {first.letter}."
        if (side := _side_of(pin)) and experiment.has_agents_like(first.agent.experiment):
            note = f"It plays the {side}, so it is not tested with {first.letter}."
    return ComparedBrain(pin, pin, _tested_in(experiment, pin), note, problem)


def _as_guest(pin: Pin, host: Pin) -> ComparedBrain | None:
    """Return a brain under its host's rules, or None if it cannot play by them.

    A creature keeps its own body, and every brain keeps its own timed lesion. In a game, it meets
    its host's opponents, and so it must play the same side.
    """
    own, rules = pin.agent.experiment, host.agent.experiment
    world, conditions = rules.world, rules.conditions
    if _side_of(pin) != _side_of(host):
        return None
    try:
        if (course := Raceable.of(world)) and isinstance(own.world, type(course)):
            world = course.with_runner(own.world)
        elif not world.reads_like(own.world):
            return None
        if any(getattr(conditions, name) for name in _BRAIN_LESIONS):
            time = conditions.lesion_time if conditions.lesion_state else 0.0
            conditions = conditions.changed(
                lesion_time=time, lesion_duration=None, **dict.fromkeys(_BRAIN_LESIONS, "")
            )
        conditions = conditions.with_brain_lesion_of(own.conditions)
        shared = replace(own, world=world, fitness=rules.fitness, conditions=conditions)
    except NeurolabError:
        return None
    shared = shared.against(host.agent.evaluator.lineups)
    if shared.why_not_runnable:
        return None
    return ComparedBrain(pin, host, _tested_in(shared, pin), _describe_move(own, shared, host))


def _side_of(pin: Pin) -> str | None:
    """Return the name that a brain plays, if each name has a population of its own."""
    return population_name(pin.agent, pin.agent.experiment)


def _tested_in(experiment: Experiment, pin: Pin) -> Agent:
    agent = Agent.unseen(pin.agent.label, evaluator_for(experiment), pin.agent.genes)
    return replace(agent, held=pin.agent.held, cut=pin.agent.cut)


def _describe_move(own: Experiment, shared: Experiment, host: Pin) -> str:
    """Say how the world that a brain is tested in differs from its own, or return ""."""
    differences = [
        f"{each.label.lower()} {_short(now)}, not {_short(was)}"
        for ours, theirs in ((own.world, shared.world), (own.conditions, shared.conditions))
        for each in theirs.describe()
        # The number of training episodes makes no difference to a test.
        if each.name != "episodes"
        and (was := getattr(ours, each.name, None)) != (now := getattr(theirs, each.name))
    ]
    designs = {(each.world.kind, each.world.design_sha256) for each in (own, shared)}
    if len(designs) > 1 or len(differences) > 1:
        return f"Tested in {host.letter}’s world, not its own."
    if differences:
        return f"Tested in {host.letter}’s world: {differences[0]}."
    return "" if own.fitness == shared.fitness else f"Scored by {host.letter}’s fitness."


def _short(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return f"{value:g}"
    return "none" if value in (None, "") else str(value)[:20]
