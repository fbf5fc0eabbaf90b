"""Users' worlds with several agents: `agents [race | swarm | circles | cost]`, by default all four.

The templates were designed on seeds below 100, so every run here has a seed from 101 to 110.
"""

import sys
import time
from functools import partial

import numpy as np

import neurolab
from benchmarks._measure import describe_machine, least_seconds
from neurolab.core.seeding import key_for
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evolution import Evolution
from neurolab.engine.lineups import lineups_against
from neurolab.engine.tournament import player_of, tournament
from neurolab.files.world_file import preset_of_source, template_preset
from neurolab.worlds.capabilities.agents import MAX_AGENTS

SEEDS = range(101, 111)
EARLY, LATE = (2, 4, 6, 8, 10), (72, 74, 76, 78, 80)  # generations of a run with the defaults
MATCHES = 80  # of each champion, shared among the five rivals
CLEAR_LOSS = -0.2  # in rock, paper, scissors: two more losses than wins in every ten throws
RING = """\
from neurolab import World


class Ring(World):
    agents = {agents}
    sensors, actuators = ("dx", "dy", "x", "y"), ("across", "up")
    steps = 50

    def start(self):
        self.x = [self.random.uniform(-1, 1) for _ in self.agents]
        self.y = [self.random.uniform(-1, 1) for _ in self.agents]

    def sense(self, agent):
        x, y = self.x[agent], self.y[agent]
        return self.x[agent - 1] - x, self.y[agent - 1] - y, x, y

    def step(self, actions):
        for agent, (across, up) in enumerate(actions):
            self.x[agent] += (across - 0.5) * self.time_step
            self.y[agent] += (up - 0.5) * self.time_step

    def score(self, agent):
        return -abs(self.x[agent - 1] - self.x[agent])
"""


def evolved(title: str, seed: int, **changes) -> Evolution:
    experiment = template_preset(title).experiment.changed({"seed": seed, **changes})
    evolution = Evolution.start(experiment, threads=1)
    evolution.run(experiment.run.generations)
    return evolution


def against_early(evolution: Evolution, name: str, generations: tuple[int, ...]) -> np.ndarray:
    """Return the share of wins, and the catches, of some champions against the early rivals."""
    history, experiment = evolution.history, evolution.evaluator.experiment
    roster = experiment.world.agent_roster
    own = roster.number_of(name)
    rivals = [player_of(history, each, roster.names[1 - own]) for each in EARLY]
    evaluator = evaluator_for(experiment.against(lineups_against(roster, rivals, own)))
    genomes = np.stack([player_of(history, each, name).genes for each in generations])
    scores = evaluator.score(genomes, evaluator.test_episodes(MATCHES))
    return np.array([scores[measure].mean() for measure in ("won", "catches")])


def race() -> None:
    """Count the runs whose late champions beat the early rivals, and do so by more than before."""
    passed = 0
    print("seed  early against early  late hunter, early prey  early hunter, late prey  seconds")
    for seed in SEEDS:
        began = time.process_time()
        evolution = evolved("Hunter and prey", seed, generations=LATE[-1])
        seconds = time.process_time() - began
        _, before = against_early(evolution, "hunter", EARLY)
        hunter, prey = (against_early(evolution, name, LATE) for name in ("hunter", "prey"))
        passed += min(hunter[0], prey[0]) > 0.5 and prey[1] < before < hunter[1]
        late = "  ".join(
            f"{catches:4.1f} catches, wins {won:4.0%}" for won, catches in (hunter, prey)
        )
        print(f"{seed:<5} {before:11.1f} catches  {late}  {seconds:7.1f}", flush=True)
    print(f"late champions beat early rivals on both sides in {passed} of {len(SEEDS)} runs")


def swarm() -> None:
    for seed in SEEDS:
        began = time.process_time()
        result = neurolab.evolve(template_preset("Swarm"), seed=seed, generations=20, threads=1)
        seconds, delivered = time.process_time() - began, result.test.figures()["delivered"]
        print(f"seed {seed}: {delivered:.1%} delivered, after {seconds:.1f} s", flush=True)


def circles() -> None:
    """Give the share of earlier champions to which those of a run's second half clearly lose."""
    for hall_share in (0.0, 0.5):
        shares = []
        for seed in SEEDS:
            settings = {"generations": 96, "opponents": 16, "hall_share": hall_share}
            history = evolved("Rock, paper, scissors", seed, **settings).history
            scores = tournament(history, most=24, episodes=2).scores
            earlier = np.concatenate([scores[row, :row] for row in range(12, 24)])
            shares.append((earlier < CLEAR_LOSS).mean())
        each = " ".join(f"{share:.0%}" for share in shares)
        print(f"hall_share {hall_share}: median {np.median(shares):.0%} of {each}", flush=True)


def cost() -> None:
    """Time a world whose own work grows in line with its agents, as clones and as two teams."""
    works = {}
    for count in (2, 8, 32, MAX_AGENTS):
        for kind, names in (("clones", ("a", "a")), ("two teams", ("a", "b"))):
            source = RING.format(agents=names * (count // 2))
            evaluator = evaluator_for(preset_of_source(source, "ring.py").experiment)
            genomes = evaluator.network.space.sample(key_for(0, "cost"), 1024 // count)
            works[kind, count] = partial(evaluator.score, genomes, evaluator.test_episodes(128))
    seconds = np.min([[least_seconds(each, 1) for each in works.values()] for _ in range(5)], 0)
    each_step = {
        key: 1e9 * taken / (work().steps * key[1])
        for (key, work), taken in zip(works.items(), seconds, strict=True)
    }
    for (kind, count), nanoseconds in sorted(each_step.items()):
        ratio = nanoseconds / each_step[kind, 2]
        print(f"{count:>2} agents, {kind}: {nanoseconds:5.1f} ns for each one's step, {ratio:.2f}×")


if __name__ == "__main__":
    describe_machine()
    parts = {each.__name__: each for each in (race, swarm, circles, cost)}
    for part in sys.argv[1:] or parts:
        parts[part]()
