"""Choosing the opponent that a brain is tested against, and the agent whose brain is shown."""

from dataclasses import replace

from neurolab.core.errors import NeurolabError, located, suggestion
from neurolab.engine.experiment import Experiment
from neurolab.engine.lineups import Lineup, Player, lineups_against
from neurolab.engine.replay import Agent
from neurolab.engine.viewpoints import seen_by
from neurolab.files.preset import Preset

SCRIPT = "script"  # what a user types for the world's scripted player


def facing(experiment: Experiment, opponent: Preset | None) -> Experiment:
    """Return an experiment whose tests are against a preset's brains, or with None, the script.

    With separate populations, the preset's own genome and the others of its team play their names.
    """
    with located("against"):
        if not (experiment.roster and experiment.has_rivals):
            raise NeurolabError("this world has no rivals. Try volleyball-champion.")
        roster, name = experiment.roster, _name_played(experiment)
        if opponent is None:
            if experiment.world.pilot is None:
                raise NeurolabError("this world has no scripted player. Name a champion's file.")
            return experiment.against(lineups_against(roster, [Player.scripted()], name))
        theirs = opponent.experiment
        if not experiment.has_agents_like(theirs):
            raise NeurolabError(f"{opponent.title!r} was evolved for other agents or sensors")
        own = Player.of(opponent.title, theirs, opponent.genome(), opponent.held)
        if name is None:
            return experiment.against(lineups_against(roster, [own]))
        team = theirs.lineups[0].players if theirs.lineups else [None] * len(roster.names)
        players = [
            replace(each, label=f"the {side} of {opponent.title}")
            if each and not each.is_scripted
            else each or own
            for each, side in zip(team, roster.names, strict=True)
        ]
        return experiment.against([Lineup.of(roster, name, players)])


def watching(agent: Agent, label: str | None) -> Agent:
    """Return the brain of the agent that a user named, such as "prey 2", in the same match."""
    if label is None:
        return agent
    with located("agent"):
        if (roster := agent.experiment.roster) is None:
            raise NeurolabError("this world has only one agent")
        known = {name.lower(): roster.first_agent(at) for at, name in enumerate(roster.names)}
        known |= {each.lower(): number for number, each in enumerate(roster.labels)}
        if (number := known.get(str(label).lower())) is None:
            hint = suggestion(str(label), [*roster.names, *roster.labels], spelling=str.lower)
            raise NeurolabError(f"none is called {label!r:.40}. {hint}")
        return seen_by(agent, number)


def as_played_by(preset: Preset, label: str | None, episode: int = 0) -> Preset:
    """Return, as a preset, the brain that plays the named agent in one of a preset's tests."""
    if label is None:
        return preset
    own = preset.agent()
    if own.lineup:
        own = replace(own, episodes=own.evaluator.test_episodes(episode + 1))
        own = replace(own, episode=min(episode, len(own.episodes) - 1))
    agent = watching(own, label)
    return Preset(agent.label, preset.description, agent.experiment, agent.genes, held=agent.held)


def _name_played(experiment: Experiment) -> int | None:
    """Return the number of the name that the experiment's genome plays, or None for all."""
    assert experiment.roster
    if experiment.roster.self_play or not experiment.lineups:
        return experiment.followed_name
    return experiment.roster.name_numbers[experiment.lineups[0].watched]
