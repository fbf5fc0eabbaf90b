"""NEAT, against the paper's rules, and the networks that it grows against plain arithmetic."""

import math
from dataclasses import replace
from graphlib import TopologicalSorter

import numpy as np
import pytest

import neurolab
from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.lesions import rank_lesions
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine.evolution import Evolution
from neurolab.engine.milestones import milestones
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.replay import Agent, Replay
from neurolab.figures.species import species_of, species_scenes
from neurolab.files.run.file import RunFile
from neurolab.optimizers.base import NO_PARENT, Ranking
from neurolab.optimizers.neat import chronicle
from neurolab.optimizers.neat.species import allot, speciate

FAST = {"optimizer.kind": "neat", "neuron_rate": 0.3, "link_rate": 0.6, "population_size": 40}
XOR = neurolab.load("xor").experiment


def generations(name="xor", count=25, **changes):
    evolution = Evolution.start(neurolab.load(name).experiment.changed(FAST | changes), 1)
    found = []
    for _ in range(count):
        evolution.step()
        found.append(evolution.latest)
    return evolution, found


def links_of(space, genome):
    """By innovation number: the source, the target, the weight, and whether it is on."""
    parts = space.split(genome)
    columns = [parts[name] for name in ("innovations", "sources", "targets", "weights", "enabled")]
    return {int(n): (int(a), int(b), w, on) for n, a, b, w, on in zip(*columns, strict=True) if n}


def by_hand(space, genome, senses):
    """The output of each neuron at each step, in float64."""
    parts, first = space.split(genome), 1 + space.room.sensors
    hidden = first + space.room.outputs + np.flatnonzero(parts["births"])
    order = [*hidden[parts["turns"][: len(hidden)].argsort()], *range(first, first + space.room[1])]
    links, nodes, found = links_of(space, genome).values(), np.zeros(first + len(order)), []
    for row in senses:
        nodes[:first] = 1, *row
        for node in order:
            drive = sum(w * nodes[a] for a, b, w, on in links if on and b == node)
            nodes[node] = 0.5 + 0.5 * math.tanh(4.9 * drive / 2)
        found.append(nodes[first:].copy())
    return np.array(found)


@pytest.mark.parametrize("seed", range(1, 6))
def test_xor_is_solved_by_a_network_that_grew(seed):
    result = neurolab.evolve("xor", seed=seed)
    figures, space = result.figures(), XOR.network.space
    assert (figures["solved"], figures["stopped_by"]) == (1, "target")
    assert figures["evaluations"] == 150 * figures["generations"]
    answers = by_hand(space, result.champion.genome(), [(0, 0), (0, 1), (1, 0), (1, 1)])
    assert answers[:, 0].round().tolist() == [0, 1, 1, 0]
    assert len(result.champion.experiment.network.wiring.neurons) == answers.shape[1] > 1
    errors = abs(answers[:, 0] - [0, 1, 1, 0]).sum()
    assert figures["fitness"] == pytest.approx(16 + (4 - errors) ** 2, abs=1e-3)


@pytest.mark.parametrize("start", ["minimal", "random"])
def test_an_innovation_number_means_one_link_and_feed_forward_networks_have_no_cycle(start):
    space, meanings = XOR.network.space, {}
    for generation in generations(start=start)[1]:
        newest, born = max(meanings, default=0), {}
        for genome in generation.population.genomes:
            links, births = links_of(space, genome), space.split(genome)["births"]
            assert list(links) == sorted(links)
            assert len({link[:2] for link in links.values()}) == len(links)
            sorter = TopologicalSorter()
            for number, (a, b, _, _) in links.items():
                ends = tuple(node if node < 4 else -births[node - 4] for node in (a, b))
                assert meanings.setdefault(number, ends) == ends
                assert number <= newest or born.setdefault(ends, number) == number
                sorter.add(b, a)
            sorter.prepare()
    assert len(meanings) > 100


def test_a_child_has_the_fitter_parents_links_with_either_parents_weights():
    evolution, found = generations(count=12, species=False, breeding_share=1.0)
    evolution.steer(evolution.experiment.changed({"growth": False, "weight_rate": 0.0}))
    evolution.step()
    space, before = XOR.network.space, found[-1]
    parents = [links_of(space, each) for each in before.population.genomes[before.ranking.order]]
    born, taken = evolution.latest.population, 0
    for genome, (fitter, other) in zip(born.genomes, born.parents, strict=True):
        assert other == NO_PARENT or fitter < other
        child, ours = links_of(space, genome), parents[fitter]
        theirs = {} if other == NO_PARENT else parents[other]
        assert child.keys() == ours.keys()
        for number, link in child.items():
            assert link[2] in (ours[number][2], theirs.get(number, ours[number])[2])
            taken += link[2] != ours[number][2]
    assert taken > 5


def test_a_new_neuron_splits_a_link():
    space = XOR.network.space
    first, second = generations(count=2, neuron_rate=1.0, mating=False)[1]
    for genome, (parent, _) in zip(
        second.population.genomes, second.population.parents, strict=True
    ):
        old = links_of(space, first.population.genomes[first.ranking.order[parent]])
        links = list(links_of(space, genome).values())
        if links != list(old.values()):
            ((source, target, weight, _),) = [link for link in links if not link[3]]
            assert links[3:] == [(source, 4, 1, 1), (4, target, weight, 1)]


def test_species_are_those_of_the_papers_distance():
    space, genomes = XOR.network.space, generations(count=8)[1][-1].population.genomes
    founders, expected = [], []
    for links in (links_of(space, genome) for genome in genomes):
        near = [
            len(links.keys() ^ other.keys())
            + 0.4 * np.mean([abs(links[n][2] - other[n][2]) for n in links.keys() & other.keys()])
            < 3
            for other in founders
        ]
        expected.append([*near, True].index(True))
        founders += [] if any(near) else [links]
    assert speciate(space.room, 0.4, 3.0, genomes, genomes[:0]).tolist() == expected
    assert 2 < len(founders) < len(genomes)


def test_children_are_shared_out_in_proportion():
    random = np.random.default_rng(0)
    for _ in range(200):
        shares = random.random(9) * (random.random(9) < 0.7) + 1e-9 * np.eye(9)[0]
        total = int(random.integers(2, 300))
        children = allot(shares, total)
        assert children.sum() == total and children[0] and not children[shares == 0].any()
        assert abs(children - total * shares / shares.sum()).max() <= 1


def test_each_part_can_be_switched_off():
    space = XOR.network.space
    latest = generations(growth=False)[1][-1].population
    assert {space.sizes_of(genome) for genome in latest.genomes} == {(0, 3)}
    assert (latest.parents[:, 1] != NO_PARENT).any()
    assert (generations(mating=False)[1][-1].population.parents[:, 1] == NO_PARENT).all()
    for species in (False, True):
        evolution = generations(species=species)[0]
        history = species_of(evolution.history)
        assert (len(set(history.members[:, 1])) > 1) == species
        assert (np.bincount(history.members[:, 0], history.members[:, 2])[1:] == 40).all()


@pytest.mark.parametrize("score", [0.0, -1.0, np.nan, np.inf, -np.inf])
def test_any_scores_breed_a_whole_generation(score):
    search, space = XOR.optimizer.changed(neuron_rate=0.5), XOR.network.space
    state = search.begin(space, None)
    for key in range(25):
        population = search.ask(space, state, key, Cancel())
        fitness = np.where(np.arange(150) % (1 + key % 2), 1.0, score)
        state = search.tell(state, population, Ranking.of(fitness, fitness))
        assert state["shares"].sum() == pytest.approx(1)


@pytest.mark.parametrize("limit", [{"max_new_neurons": 1}, {"max_new_links": 3}])
def test_a_run_says_when_it_reaches_the_size_limit(limit):
    assert not generations(count=3)[0].history.notice
    evolution = generations(count=10, **limit)[0]
    assert "size limit" in evolution.history.notice
    assert "size limit reached" in [mark.text for mark in milestones(evolution.history)]


def test_a_run_resumes_to_the_same_bits_and_gives_any_generation(tmp_path):
    path, options = tmp_path / "run.nlrun", {"settings": FAST | {"world.episodes": 2}}
    whole = neurolab.evolve("lander", generations=24, threads=2, **options)
    neurolab.evolve("lander", generations=7, threads=1, out=path, **options)
    resumed = neurolab.resume(path, generations=24)
    assert resumed.statistics.tobytes() == whole.statistics.tobytes()
    past = PastGenerations(RunFile.open(path).run.history)
    for number in (20, 3, 17):
        assert past.generation(number).checksum == whole.statistics["checksum"][number - 1]
    neurolab.save(whole, tmp_path / "champion.toml")
    assert neurolab.evaluate(tmp_path / "champion.toml")["fitness"] == whole.test.fitness


def test_a_state_that_does_not_fit_together_is_refused():
    evolution = generations(count=5)[0]
    state, search = evolution.history.checkpoint.state, evolution.experiment.optimizer
    for name in ("parents", "species", "shares", "counters"):
        with pytest.raises(NeurolabError, match="damaged"):
            search.ask(XOR.network.space, state | {name: -1 - state[name]}, 1, Cancel())


def test_parents_can_be_picked_and_a_champion_can_found_a_run():
    evolution = generations(count=6)[0]
    evolution.pick_parents(evolution.latest, [5, 9])
    evolution.step()
    assert set(evolution.latest.population.parents.flat) == {5, 9, NO_PARENT}
    champion = evolution.history.champion
    heir = Evolution.start(evolution.experiment, 1, champion.genes)
    heir.run(3)
    assert heir.history.champion.validation >= champion.validation


@pytest.mark.parametrize("kind", ["elite", "climber"])
def test_another_search_goes_on_with_the_champions_links(kind):
    evolution = generations(count=6)[0]
    links = XOR.network.space.room.links
    shape = evolution.history.champion.genes[links:]
    evolution.steer(evolution.experiment.changed({"optimizer.kind": kind}))
    evolution.step()
    assert (evolution.latest.population.genomes[:, links:] == shape).all()


def test_neat_brings_its_brain_and_refuses_another():
    lander = neurolab.load("lander").experiment
    grown = lander.changed({"optimizer.kind": "neat", "recurrent": False})
    assert (grown.brain.kind, grown.brain.recurrent) == ("grown", False)
    assert lander.parse({"optimizer": {"kind": "neat"}}).brain.kind == "grown"
    with pytest.raises(NeurolabError, match="the brain must be grown"):
        grown.changed({"brain.kind": "ctrnn"})


def test_a_recurrent_network_is_shown_analysed_and_lesioned_as_it_is():
    evolution, found = generations("lander", 8, start="random", **{"world.episodes": 1})
    space, backwards = evolution.experiment.network.space, 0
    for rank in range(0, 40, 4):
        agent = Agent.of_individual(found[-1], rank)
        flight, wiring = Replay.of(agent, Cancel()).trajectory, agent.experiment.network.wiring
        expected = by_hand(space, agent.genes, flight.senses[:8])
        assert flight.activity[:8] == pytest.approx(expected, abs=2e-3)
        assert flight.fitness == found[-1].ranking.fitness[found[-1].ranking.order[rank]]
        system = Dynamics.of(agent).frozen_at(flight.senses[5].astype(float))
        assert system.advance(expected[4]) == pytest.approx(expected[5], abs=1e-5)
        assert len(wiring.neurons) == expected.shape[1]
        backwards += (wiring.synapses[3:, :3] >= 0).sum()
    assert backwards
    lesions = rank_lesions(replace(agent, held={3: 0.5}), Cancel())
    assert sum(each.element.kind == "neuron" for each in lesions) == len(wiring.neurons)


def test_a_link_to_a_neuron_that_does_not_exist_is_named(tmp_path):
    preset = neurolab.evolve("xor", generations=1).champion
    neurolab.save(preset, path := tmp_path / "xor.toml")
    path.write_bytes(path.read_bytes().replace(b"targets = [3.0", b"targets = [9.0"))
    with pytest.raises(NeurolabError, match="link 1 goes from node 0 to node 9"):
        neurolab.load(path)


@pytest.mark.parametrize("name", ["curve-fit", "two-spirals"])
def test_data_is_fitted(name):
    result = neurolab.evolve(name, generations=20, settings=FAST)
    assert result.statistics["best"][-1] > result.statistics["best"][0]


def test_a_long_record_of_species_is_thinned_evenly():
    state = {}
    for _ in range(1500):
        state = chronicle.extended(state, (1, 2), np.array([1, 2]), np.array([3, 4]))
    (history,) = chronicle.views_of(state)
    assert history.generations.tolist() == [*range(1, 1500, 4), 1500]
    assert history.members[::2, 0].tolist() == history.generations.tolist()


@pytest.mark.parametrize("generations", [16, 20])
def test_species_outlive_a_change_of_search(tmp_path, generations):
    path = tmp_path / "r.nlrun"
    neurolab.evolve("lander", generations=generations, settings=FAST, out=path)
    whole = species_of(RunFile.open(path).run.history).members
    neurolab.resume(path, generations=25, settings={"optimizer.kind": "elite"})
    kept = species_of(RunFile.open(path).run.history).members
    np.testing.assert_array_equal(kept, whole[whole[:, 0] <= 16])


def test_species_are_exported_as_they_lived(tmp_path):
    neurolab.evolve(
        "xor", generations=3, settings={"optimizer.kind": "elite"}, out=tmp_path / "r.nlrun"
    )
    result = neurolab.resume(tmp_path / "r.nlrun", generations=12, settings=FAST)
    for name in ("species.csv", "species.svg"):
        neurolab.export(tmp_path / "r.nlrun", tmp_path / name, what="species")
    table = np.loadtxt(tmp_path / "species.csv", int, delimiter=",", skiprows=1)
    assert np.bincount(table[:, 0], table[:, 2]).tolist() == [0] * 4 + [40] * (
        len(result.statistics) - 3
    )
    bands = species_scenes(RunFile.open(tmp_path / "r.nlrun").run.history)[0].shapes
    for generation, species, members in table[:, :3]:
        points = bands[species - 1].points
        assert np.ptp(points[points[:, 0] == generation, 1]) == members


def test_a_grown_fit_predicts_what_it_was_scored_on(tmp_path):
    rows = [f"{x},{x * x}" for x in np.linspace(-2, 2, 30)]
    (table := tmp_path / "table.csv").write_text("\n".join(["x,y", *rows]))
    preset = neurolab.with_data("curve-fit", table, all_rows=True)
    result = neurolab.evolve(preset, generations=15, settings=FAST)
    errors = np.array(neurolab.predict(result, table)) - np.linspace(-2, 2, 30) ** 2
    assert np.mean(errors**2) == pytest.approx(result.test.measures["train_mse"], rel=1e-3)


def test_neat_says_why_it_cannot_take_over_another_brains_run():
    evolution = Evolution.start(neurolab.load("lander").experiment)
    with pytest.raises(NeurolabError, match=r"NEAT needs the grown brain\. Start a new run"):
        evolution.steer(evolution.experiment.changed({"optimizer.kind": "neat"}))
