"""The same match from the point of view of another of its agents."""

import re
from dataclasses import replace

from neurolab.core.errors import NeurolabError
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.matches import is_own_brain
from neurolab.engine.experiment import Experiment
from neurolab.engine.lineups import Lineup, Player
from neurolab.engine.parts import parse_part
from neurolab.engine.replay import Agent
from neurolab.engine.rivalry import roster_of


def why_not_seen_by(agent: Agent, number: int) -> str:
    """Return the reason that an agent of this match has no brain to show, or "" if it has one."""
    if agent.lineup is None:
        return "" if number == 0 else "this world has only one agent"
    roster = roster_of(agent.experiment)
    if not 0 <= number < len(roster.agents):
        return f"this world has agents 0 to {len(roster.agents) - 1}, not {number}"
    player = agent.lineup.players[roster.name_numbers[number]]
    if player and player.is_scripted:
        return f"{roster.labels[number]} is played by a script, which has no brain to show"
    return _clash_of_lesions(player, agent.experiment) if player else ""


def _clash_of_lesions(player: Player, experiment: Experiment) -> str:
    """Return a reason if a player's lesion and the world's are at different times, or else "".

    An experiment has only one lesion time, so it could not hold both.
    """
    ours, theirs, ports = experiment.conditions, player.conditions, experiment.world.ports
    has_both = ours.lesion_state and (theirs.lesion_neurons or theirs.lesion_sensors)
    if not has_both or ours.lesion_step(ports) == theirs.lesion_step(ports):
        return ""
    return (
        f"{player.label} has a lesion at time {theirs.lesion_time:g} and the world changes at time"
        f" {ours.lesion_time:g}, but the brain on show can have only one lesion time. Give both the"
        " same time, or remove one"
    )


def seen_by(agent: Agent, number: int) -> Agent:
    """Return the brain that plays agent `number` in the episode that `agent` is shown in.

    Its replay is the same match, bit for bit. All its episodes are against this match's players.
    """
    if reason := why_not_seen_by(agent, number):
        raise NeurolabError(reason)
    if agent.lineup is None or number == agent.watched:
        return agent
    experiment, players = agent.experiment, agent.lineup.players
    name = roster_of(experiment).name_numbers[number]
    if (player := players[name]) is None:  # a clone
        return agent.against([Lineup(players, number)])
    former = Player.of(_in_a_sentence(agent.label), experiment, agent.genes, agent.held)
    others = tuple(None if at == name else each or former for at, each in enumerate(players))
    lineup = [Lineup(others, number)]
    return agent_of(player, experiment.against(lineup), agent)


def agent_of(player: Player, experiment: Experiment, like: Agent) -> Agent:
    """Return a player as an agent, which meets `experiment.lineups` in the episodes of `like`."""
    assert player.genes is not None
    return Agent(
        player.label[:1].upper() + player.label[1:],
        evaluator_for(played_by(player, experiment), like.evaluator.threads),
        player.genes,
        like.episodes.against(experiment.lineups),
        like.episode,
        held=dict(player.held),
        pokes=like.pokes,
        is_unseen=like.is_unseen,
    )


def played_by(player: Player, experiment: Experiment) -> Experiment:
    """Return an experiment that scores a player's genome, with its own brain and handicaps."""
    if reason := _clash_of_lesions(player, experiment):
        raise NeurolabError(reason)
    ours = experiment.conditions
    conditions = player.conditions.changed(
        start_state=ours.start_state,
        lesion_state=ours.lesion_state,
        lesion_time=(ours if ours.lesion_state else player.conditions).lesion_time,
    )
    if is_own_brain(player.brain, experiment):
        return experiment if conditions == ours else replace(experiment, conditions=conditions)
    assert player.brain
    any_search = parse_part("optimizer", {})  # the experiment's own may need its kind of brain
    return replace(
        experiment, brain=player.brain, conditions=conditions, optimizer=any_search, stages=()
    )


def population_name(agent: Agent, of_run: Experiment) -> str | None:
    """Return the name that an agent plays, if that name has a population of its own in a run."""
    if agent.lineup is None or not of_run.has_rivals:
        return None
    roster = roster_of(agent.experiment)
    is_own = roster == roster_of(of_run) and not roster.self_play
    return roster.agents[agent.watched] if is_own else None


def who_plays_whom(agent: Agent) -> str:
    """Say who has each side in an agent's episode, or return "" in a world of one agent."""
    if agent.lineup is None:
        return ""
    roster = roster_of(agent.experiment)
    if not roster.has_rivals:
        return f"All {len(roster.agents)} have a copy of this brain"
    own = "a random brain" if agent.is_placeholder else agent.label
    sides = [
        (player.label if player else own, name)
        for player, name in zip(agent.lineup.players, roster.names, strict=True)
    ]
    first, *others = (
        label if name in label.split() else f"{label} ({name})" for label, name in sides
    )
    return f"{first[:1].upper()}{first[1:]} against {' and '.join(map(_in_a_sentence, others))}"


def _in_a_sentence(label: str) -> str:
    """Undo the capital that one of our own labels has as a caption. Users' names keep theirs."""
    is_ours = re.search(r"\b[Gg]eneration \d", label)
    return label[:1].lower() + label[1:] if is_ours else label
