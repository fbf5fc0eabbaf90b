"""Presets and brains as the plain states that a piece of work stores."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.experiment import Experiment
from neurolab.engine.lineups import opponents_in_words
from neurolab.engine.replay import Agent
from neurolab.files.preset import Origin, Preset
from neurolab.lab.part import PartState


def state_of_preset(preset: Preset) -> PartState:
    return {
        "title": preset.title,
        "description": preset.description,
        "origin": preset.origin and preset.origin.table(),
        "sliders": preset.sliders,
        **_state_of_genome(preset),
    }


def preset_from(state: PartState) -> Preset:
    experiment, genes, held = _genome_from(state)
    origin = None if state["origin"] is None else Origin.parse(state["origin"])
    heading = str(state["title"]), str(state["description"])
    sliders = tuple(map(str, state.get("sliders", ())))
    return Preset(*heading, experiment, genes, origin, held, sliders=sliders)


def state_of_agent(agent: Agent) -> PartState:
    """Return all that describes a brain. The episode that it is playing is left out."""
    return {
        "label": agent.label,
        "generation": agent.generation,
        "rank": agent.rank,
        "is_unseen": agent.is_unseen,
        "is_placeholder": agent.is_placeholder,
        "edits": agent.edits,
        "cut": list(agent.cut.items()),
        "lineage": agent.lineage,
        "own_settings": dict(agent.own_settings),
        "unedited": agent.unedited and state_of_agent(agent.unedited),
        **_state_of_genome(agent),
        **_state_of_matches(agent),
    }


def agent_from(state: PartState, generations: int) -> Agent:
    """Return a stored brain. It keeps its generation if that is one of the run's `generations`."""
    experiment, genes, held = _genome_from(state)
    if genes is None:
        raise NeurolabError("a brain has no genes")
    number = state["generation"] if 1 <= (state["generation"] or 0) <= generations else None
    agent = Agent.unseen(str(state["label"]), evaluator_for(experiment), genes, number)
    if number and not state["is_unseen"]:
        agent = replace(agent, episodes=agent.evaluator.training_episodes(number), is_unseen=False)
    if matches := state.get("matches"):
        agent = replace(agent, episodes=agent.episodes.against(matches.lineups))
    cut = {int(gene): float(weight) for gene, weight in state.get("cut", ())}
    if not cut.keys() <= set(agent.experiment.network.wiring.connections.tolist()):
        raise NeurolabError("a cut synapse is not in its brain")
    return replace(
        agent,
        rank=int(state["rank"]),
        held=held,
        cut=cut,
        is_placeholder=bool(state["is_placeholder"]),
        edits=tuple(map(str, state["edits"])),
        lineage=state["lineage"],
        own_settings=dict(state["own_settings"]),
        unedited=state["unedited"] and agent_from(state["unedited"], generations),
    )


def _state_of_matches(agent: Agent) -> PartState:
    """Return whom a brain meets in its episodes, who need not be the opponents of its tests."""
    if agent.lineup is None:
        return {}
    matches = _with_lineups_of(agent.experiment, agent.episodes)
    # Experiments that differ only in their line-ups are equal, so the labels show a change.
    players = [(each.watched, opponents_in_words([each])) for each in matches.lineups]
    return {"matches": matches, "players": players}


@lru_cache(64)  # an experiment is written again whenever it is a new object
def _with_lineups_of(experiment: Experiment, episodes: Episodes) -> Experiment:
    return experiment.against(tuple(dict.fromkeys(episodes.lineups)))


def _state_of_genome(brain: Preset | Agent) -> PartState:
    return {"settings": brain.experiment, "genes": brain.genes, "held": list(brain.held.items())}


def _genome_from(state: PartState) -> tuple[Experiment, np.ndarray | None, dict[int, float]]:
    """Return stored settings, genes and held neurons, once checked, since kernels check nothing."""
    experiment, genes = state["settings"], state["genes"]
    held = {int(neuron): float(output) for neuron, output in state["held"]}
    shape = (experiment.network.space.size,)
    if genes is not None and (genes.shape != shape or genes.dtype != np.float32):
        raise NeurolabError("a genome does not fit its brain")
    network = (experiment if genes is None else experiment.for_genome(genes)).network
    if not all(0 <= neuron < len(network.wiring.neurons) for neuron in held):
        raise NeurolabError("a held neuron is not in its brain")
    return experiment, genes, held
