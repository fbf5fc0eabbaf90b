"""The opponents that a preset's genome is tested and replayed against, as a table of its file."""

from typing import Any

from neurolab.brains.base import MOST_HELD, Network
from neurolab.core.errors import NeurolabError, check_keys, located
from neurolab.core.settings import as_table
from neurolab.engine.conditions import Conditions
from neurolab.engine.experiment import Experiment
from neurolab.engine.lineups import Lineup, Player
from neurolab.engine.networks import network_of
from neurolab.engine.parts import parse_part

OPPONENTS = "opponents"
MOST_OPPONENTS = 1024
_THE_GENOME = 0  # in a line-up, where the opponents are numbered from 1
_PLAYER_KEYS = ("label", "brain", "conditions", "held", "genome")


def opponents_table(experiment: Experiment) -> dict[str, Any]:
    """Return an experiment's line-ups as a table, which is empty if they are the usual ones."""
    lineups = experiment.lineups
    players = list(dict.fromkeys(each for lineup in lineups for each in lineup.opponents))
    has_clones = experiment.roster and len(experiment.roster.agents) > len(experiment.roster.names)
    if all(each.is_scripted for each in players) and not (lineups and has_clones):
        return {}
    numbers = {None: _THE_GENOME} | {player: at for at, player in enumerate(players, 1)}
    table: dict[str, Any] = {
        "lineups": [" ".join(str(numbers[each]) for each in one.players) for one in lineups],
        "watched": [one.watched for one in lineups],
    }
    return table | {str(numbers[each]): _player_table(each, experiment) for each in players}


def parse_opponents(table: Any, experiment: Experiment) -> tuple[Lineup, ...]:
    table = as_table(table, OPPONENTS)
    if (roster := experiment.roster) is None:
        raise NeurolabError(f"{OPPONENTS}: this world has only one agent. Remove the section.")
    lines, watched = table.pop("lineups", None), table.pop("watched", None)
    if not (isinstance(lines, list) and isinstance(watched, list) and len(lines) == len(watched)):
        raise NeurolabError(f"{OPPONENTS}: needs the lists lineups and watched, of one length")
    if max(len(lines), len(table)) > MOST_OPPONENTS:
        raise NeurolabError(f"{OPPONENTS}: may have up to {MOST_OPPONENTS:,} players and line-ups")
    players: dict[str, Player | None] = {}
    for number, own in table.items():
        with located(f"{OPPONENTS}.{number}"):
            players[number] = _parse_player(own, experiment)
    players[str(_THE_GENOME)] = None
    lineups = []
    for line, agent in zip(lines, watched, strict=True):
        numbers = line.split() if isinstance(line, str) else ["?"]
        is_known = type(agent) is int and all(each in players for each in numbers)
        lineup = Lineup(tuple(players[each] for each in numbers), agent) if is_known else None
        if lineup is None or not lineup.fits(roster):
            raise NeurolabError(
                f"{OPPONENTS}.lineups: {line!r:.40} must give an opponent's number for each of"
                f" {', '.join(roster.names)}, with 0 for the watched agent's name"
            )
        lineups.append(lineup)
    return tuple(lineups)


def parse_held(table: dict[str, Any], network: Network) -> dict[int, float]:
    """Read the neurons that are pinned to an output, which a file numbers from 1."""
    numbers = [str(index + 1) for index in range(len(network.wiring.neurons))]
    for number, value in table.items():
        if number not in numbers:
            raise NeurolabError(
                f"held.{number}: is not a neuron's number, from 1 to {len(numbers)}"
            )
        if type(value) not in (int, float) or not abs(value) <= MOST_HELD:
            raise NeurolabError(
                f"held.{number}: must be a number within ±{MOST_HELD:g}, not {value!r:.40}"
            )
    return {int(number) - 1: float(value) for number, value in table.items()}


def _player_table(player: Player, experiment: Experiment) -> dict[str, Any]:
    table: dict[str, Any] = {"label": player.label}
    if player.genes is None:
        return table
    network = experiment.network
    if player.brain and player.brain != experiment.brain:
        table["brain"] = player.brain.table()
        network = network_of(player.brain, experiment.world.ports, player.conditions)
    if player.conditions.are_on:
        table["conditions"] = player.conditions.table()
    if player.held:
        table["held"] = {str(neuron + 1): value for neuron, value in player.held.items()}
    return table | {"genome": network.space.split(player.genes)}


def _parse_player(table: Any, experiment: Experiment) -> Player:
    table, ports = as_table(table, "player"), experiment.world.ports
    check_keys(table, _PLAYER_KEYS, "key")
    if not isinstance(label := table.get("label", "an opponent"), str):
        raise NeurolabError(f"label: must be text, not {label!r:.40}")
    if "genome" not in table:
        if experiment.world.pilot is None:
            raise NeurolabError("genome: is missing, and this world has no scripted player")
        return Player.scripted()
    conditions = Conditions.parse(table.get("conditions", {}), "conditions")
    brain, network = experiment.brain, experiment.network
    if "brain" in table:
        brain = parse_part("brain", table["brain"])
        network = network_of(brain, ports, conditions)
    parts = as_table(table["genome"], "genome")
    with located("genome"):
        genes = network.space.join(parts)
    network = network.of_genome(genes) if network.of_genome else network
    conditions.check(ports, network.wiring.neurons)
    held = parse_held(as_table(table.get("held", {}), "held"), network)
    return Player(label, brain, genes, held, conditions)
