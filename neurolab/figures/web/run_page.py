"""The page of a brain and its run: generations to slide through, and lesions to click."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from neurolab.brains.base import Element
from neurolab.core.rounding import rounded
from neurolab.engine.assessment import Assessment, assess
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.threads import default_threads
from neurolab.engine.highlights import highlights
from neurolab.engine.history import History
from neurolab.engine.lesioning import with_lesion
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.replay import Agent, Replay
from neurolab.figures import charts
from neurolab.figures.web.episode import MOST_SHOWN, Clip, episode_data, part_key
from neurolab.figures.web.parts import Writing
from neurolab.figures.web.player import frames_for_each, player_html
from neurolab.figures.web.reel import colours, packed, reel_of
from neurolab.figures.weight_scale import WeightScale, run_limit
from neurolab.worlds.capabilities import Task


class Stop(NamedTuple):
    """A brain on the slider of generations. A pinned one has a letter, a colour and a name."""

    agent: Agent
    name: str = ""
    letter: str = ""
    ink: str = "accent"


@dataclass(frozen=True, eq=False)
class RunPlayer:
    """A player of one brain, or of a run's champion and its notable generations.

    Attributes:
        agent: The brain, which plays the episode that it names. With a `history`, it gives only
            the number of the test episode that all the generations play.
        pins: Further brains of the run.
        generation: The generation that the page opens at, if not the champion's.
        has_lesions: Record the champion without each of its neurons and sensors in turn.
    """

    agent: Agent
    history: History | None = None
    pins: Sequence[Stop] = ()
    generation: int | None = None
    has_lesions: bool = True

    def html(self, writing: Writing) -> str:
        stops, champion = self._stops(writing)
        intact = stops[champion].agent
        can_play = not intact.evaluator.why_not_runnable
        lesions = dict(lesions_of(intact)) if self.has_lesions and can_play else {}
        history, agents = self.history, [*(stop.agent for stop in stops), *lesions.values()]
        scale = WeightScale(run_limit(history), True) if history else WeightScale.of(intact)
        episodes: list[str] = []
        tests: list[Assessment | None] = []
        for agent in agents:
            tests.append(test := _test(agent, writing))
            is_lesion = len(episodes) >= len(stops)
            note = _comparison(test, tests[champion]) if is_lesion else ""
            headline = test.headline if test else None
            clip = Clip(Replay.of(agent, writing.cancel), headline=headline, note=note)
            most = frames_for_each(len(lesions) if is_lesion else len(stops))
            episodes.append(packed(episode_data(clip, writing, scale, most)))
            writing.progress(len(episodes), len(agents))
        opened = (at for at, stop in enumerate(stops) if stop.agent.generation == self.generation)
        outline = {
            "first": next(opened, champion),
            "champion": champion,
            "lesions": {part_key(part): at for at, part in enumerate(lesions, len(stops))},
            "timeline": _timeline(history, stops, writing) if history else None,
        }
        return player_html(outline, episodes, [intact.label])

    def _stops(self, writing: Writing) -> tuple[list[Stop], int]:
        """Return the brains to slide through, in order, and the champion's place among them."""
        history = self.history
        if not (history and history.champion):
            return [Stop(self.agent)], 0
        names, past, stops = highlights(history), PastGenerations(history), []
        if self.generation:
            names.setdefault(self.generation, "")
        pins = [pin for pin in self.pins if pin.agent.generation]
        for number, name in names.items():
            agent = past.agent(number, past.best(number, writing.cancel))
            same = (at for at, pin in enumerate(pins) if _is_same(pin.agent, agent))
            pin = pins.pop(at) if (at := next(same, None)) is not None else Stop(agent)
            stop = self._stop(history, pin._replace(name=pin.name or name))
            stops.append(stop)
            if number == history.champion.generation:
                champion = stop
        stops += [self._stop(history, pin) for pin in pins]
        stops.sort(key=lambda stop: stop.agent.generation or 0)
        return stops, stops.index(champion)

    def _stop(self, history: History, stop: Stop) -> Stop:
        """Put a brain of the run in the shared test episode, under its own generation's rules."""
        number, rank = stop.agent.generation or 1, stop.agent.rank
        place = history.name_of(number)
        which = f"Rank {rank + 1}" if rank else "Best"
        if (stored := history.stored_best(number)) is not None and (
            stored == stop.agent.genes
        ).all():
            which = history.era_of(number).candidate_name
        label = f"{which} of {place}"
        if stop.name and stop.name.lower() != place:
            label = f"{stop.name[0].upper()}{stop.name[1:]}: {label[0].lower()}{label[1:]}"
        era = history.era_of(number)
        experiment = era.experiment
        if history.champion and number == history.champion.generation:
            experiment = era.chosen  # a champion is never tested under a stage's easier rules
        elif era.stage is not None:
            label += f" ({era.stage_name})"
        evaluator = evaluator_for(experiment.against(history.lineups_of(number)), default_threads())
        agent = Agent.unseen(label, evaluator, stop.agent.genes, number)
        episode = self.agent.episode % max(len(agent.episodes), 1)
        return stop._replace(agent=replace(agent, episode=episode))


def lesions_of(agent: Agent) -> Iterator[tuple[Element, Agent]]:
    """Yield each neuron and sensor that a page shows, with the brain that lacks it."""
    wiring, sensors = agent.experiment.network.wiring, agent.experiment.world.ports.sensors
    parts = [(Element("neuron", at), name) for at, name in enumerate(wiring.neurons[:MOST_SHOWN])]
    parts += [(Element("sensor", at), name) for at, name in enumerate(sensors[:MOST_SHOWN])]
    for part, name in parts:
        yield part, replace(with_lesion(agent, part), label=f"Without {part.kind} {name}")


def _is_same(first: Agent, second: Agent) -> bool:
    return (first.generation, first.identity) == (second.generation, second.identity)


def _test(agent: Agent, writing: Writing) -> Assessment | None:
    task = Task.of(agent.experiment.world)
    if task is None or task.lacks_episodes or agent.evaluator.why_not_runnable:
        return None
    evaluator = evaluator_for(agent.experiment, default_threads())
    return assess(evaluator, agent.genes, cancel=writing.cancel, held=agent.held)


def _comparison(lesioned: Assessment | None, intact: Assessment | None) -> str:
    if not (lesioned and intact and intact.headline):
        return ""
    score, fitness = intact.headline.score, f"Mean fitness {rounded(lesioned.fitness)}."
    before = f"{score[:1].lower()}{score[1:]}"
    if rounded(intact.fitness) not in score.split():
        before += f", with mean fitness {rounded(intact.fitness)}"
    return f"{fitness} The intact brain: {before}."


def _timeline(history: History, stops: Sequence[Stop], writing: Writing) -> dict[str, Any]:
    plot = charts.simplified(charts.fitness(Task.of(history.eras[-1].experiment.world), history))
    return {
        "reel": reel_of([plot], writing.cancel),
        "length": len(history),
        "stops": [
            {
                "generation": stop.agent.generation,
                "label": stop.agent.label,
                "letter": stop.letter,
                "ink": colours(stop.ink),
            }
            for stop in stops
        ],
    }
