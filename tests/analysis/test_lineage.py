"""The family tree agrees with what each generation really was, as it was evolved."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest

import neurolab
from neurolab.analysis.family import Family, FounderShares, gene_changes
from neurolab.analysis.lineage import Lineage, founder_of
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine.evolution import Evolution
from neurolab.engine.past_generations import PastGenerations
from neurolab.figures.exports.record import ExportSource
from neurolab.figures.exports.run import FAMILY
from neurolab.files.run.file import RunFile
from neurolab.files.run.schema import Run

SEARCHES = {
    "elite": {"population_size": 20},
    "asexual": {"population_size": 20, "crossover": "off", "mutate_elite": True},
    "climber": {"optimizer.kind": "climber", "random_limit": 3},
    "cma": {"optimizer.kind": "cma"},
}


def start(search):
    return Evolution.start(neurolab.load("lander").experiment.changed(SEARCHES[search]), 1)


def evolve(evolution, count):
    seen = []
    for _ in range(count):
        evolution.step()
        seen.append(evolution.latest)
    return seen


def genes(generation, rank):
    return generation.population.genomes[generation.ranking.order[rank]]


def reopened(history, path):
    RunFile.create(path, Run("", "", history)).release()
    return RunFile.open(path).run.history


def check(history, seen):
    censuses = Lineage.whole(history, Cancel())
    assert len(censuses) == len(seen)
    for census, generation in zip(censuses, seen, strict=True):
        order = generation.ranking.order
        assert census.fitness.tolist() == sorted(generation.ranking.fitness, reverse=True)
        assert (np.sort(census.parents) == np.sort(generation.population.parents[order])).all()
        for rank, parents in enumerate(census.parents):
            matches = [
                genes(generation, rank) == genes(seen[census.source - 1], p)
                for p in parents
                if p >= 0
            ]
            if matches:
                assert census.mutations[rank] == (~np.any(matches, axis=0)).sum()
                assert matches[0].sum() >= matches[-1].sum()
    family = Family.of(censuses, history.champion.generation)
    founder, tip = family.line[0], family.line[-1]
    assert (genes(seen[tip.generation - 1], tip.rank) == history.champion.genes).all()
    assert founder_of(censuses[tip.generation - 1].founders[0]) == (
        founder.generation,
        founder.rank,
    )
    assert (censuses[founder.generation - 1].parents[founder.rank] == -1).all()
    return censuses, family


@pytest.mark.parametrize("search", SEARCHES)
def test_it_agrees_with_the_run_also_reopened_and_forked(search, tmp_path):
    evolution = start(search)
    seen = evolve(evolution, 19)
    check(evolution.history, seen)
    history = reopened(evolution.history, tmp_path / "a.nlrun")
    _, family = check(history, seen)
    assert (len(family.line) == 1) == (search == "cma")
    fork = Evolution(PastGenerations(history).fork(7), 1)
    fork.steer(fork.experiment.changed({"gravity": 3}))
    check(fork.history, seen[:7] + evolve(fork, 4))


def test_another_search_descends_from_the_champion():
    evolution = start("elite")
    seen = evolve(evolution, 9)
    champion = evolution.history.champion
    evolution.steer(evolution.experiment.changed({"optimizer.kind": "climber"}))
    censuses, _ = check(evolution.history, seen + evolve(evolution, 3))
    assert censuses[9].source == champion.generation
    assert censuses[9].is_survivor.sum() == 1


def test_fine_tuning_is_a_line_of_single_children():
    evolution = Evolution.start(neurolab.load("curve-fit").experiment, 1)
    seen = evolve(evolution, 3)
    evolution.steer(evolution.experiment, fine_tuning=True)
    _, family = check(evolution.history, seen + evolve(evolution, 20))
    assert family.line[0].generation == 1
    assert family.line[-1].generation > 3


def test_gains_shares_and_gene_changes():
    evolution = start("elite")
    seen = evolve(evolution, 15)
    censuses, family = check(evolution.history, seen)
    leap = family.leaps[0]
    generation, before = seen[leap.generation - 1], seen[leap.generation - 2]
    parents = censuses[leap.generation - 1].parents[leap.rank]
    rivals = generation.evaluator.score(genes(before, parents), generation.episodes).fitness
    assert leap.gain == pytest.approx(leap.fitness - rivals.max())
    _, changes = gene_changes(
        PastGenerations(evolution.history), leap.generation, leap.rank, Cancel()
    )
    rebuilt = genes(before, parents[0]).copy()
    rebuilt[[each.gene for each in changes]] = [each.after for each in changes]
    assert (rebuilt == genes(generation, leap.rank)).all()
    assert sum(each.is_mutation for each in changes) == leap.mutations
    shares = FounderShares.of(censuses)
    assert shares.shares[0, 0] == 1 / 20
    assert (
        shares.shares[:, shares.takeover - 1].max()
        == 1
        > shares.shares[:, shares.takeover - 2].max()
    )


@pytest.mark.parametrize("name", ["steered.nlrun", "seeker.nlrun", "curve.nlrun"])
def test_a_released_run_has_a_tree(name, tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "samples" / "37768b5" / name, tmp_path)
    history = RunFile.open(Path(path)).run.history
    past = PastGenerations(history)
    check(history, [past.generation(number + 1) for number in range(len(history))])


@pytest.mark.parametrize(("search", "ranks"), [("elite", [1, 5, 9, 12, 18, 19]), ("climber", [7])])
def test_picks_are_the_parents_and_replay_and_resume_exactly(search, ranks, tmp_path):
    evolution, path = start(search), tmp_path / "a.nlrun"
    file = RunFile.create(path, Run("", "", evolution.history))
    seen = evolve(evolution, 2)
    for picks in ([0], ranks):  # a change of mind is saved too
        evolution.pick_parents(seen[-1], picks)
        file.save()
    evolution.steer(evolution.experiment.changed({"generations": 50}))
    file.save()
    resumed = Evolution(RunFile.open(path).run.history, 1)
    seen += evolve(evolution, 4)
    file.save()
    file.release()
    assert [each.checksum for each in evolve(resumed, 4)] == [each.checksum for each in seen[2:]]
    censuses, _ = check(RunFile.open(path).run.history, seen)
    assert set(censuses[2].parents.flat) - {-1} == set(ranks)
    assert censuses[2].is_survivor.sum() == len(ranks)
    unpicked = Evolution(PastGenerations(evolution.history).fork(2), 1)
    assert evolve(unpicked, 1)[0].checksum == evolve(start(search), 3)[-1].checksum


@pytest.mark.parametrize(
    ("search", "number", "ranks", "words"),
    [
        ("elite", 1, [0], "latest generation"),
        ("elite", 2, [], "one or more"),
        ("elite", 2, [20], "one or more"),
        ("climber", 2, [0, 1], "can have 1"),
        ("cma", 2, [0], "can have none"),
    ],
)
def test_picks_that_cannot_breed_are_refused(search, number, ranks, words):
    evolution = start(search)
    seen = evolve(evolution, 2)
    with pytest.raises(NeurolabError, match=words):
        evolution.pick_parents(seen[number - 1], ranks)
    assert len(evolution.history.eras) == 1


@pytest.mark.parametrize("search", SEARCHES)
def test_the_family_is_offered_only_if_the_champion_has_one(search):
    evolution = start(search)
    for _ in range(8):
        evolution.step()
        history = evolution.history
        family = Family.of(Lineage.whole(history, Cancel()), history.champion.generation)
        assert FAMILY.applies(ExportSource("", None, history=history)) == (len(family.line) > 1)


def test_the_tables_have_the_runs_own_numbers(tmp_path):
    evolution = start("elite")
    seen = evolve(evolution, 6)
    reopened(evolution.history, tmp_path / "a.nlrun")
    tables = {}
    for what in ("family", "population"):
        neurolab.export(tmp_path / "a.nlrun", tmp_path / f"{what}.csv", what=what)
        text = (tmp_path / f"{what}.csv").read_text("utf-8-sig")
        tables[what] = list(csv.DictReader(text.splitlines()))
    scores = [score for each in seen for score in sorted(each.ranking.fitness, reverse=True)]
    assert [float(row["fitness"]) for row in tables["population"]] == scores
    line = [row for row in tables["family"] if row["on_main_line"] == "1"]
    assert len(line) == evolution.history.champion.generation
    assert [row["parent_rank"] for row in line] == ["", *(row["rank"] for row in line[:-1])]
