from importlib.metadata import version

import cma
import numpy as np
import pytest

import neurolab
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import GeneSpace, Part
from neurolab.core.seeding import normal
from neurolab.engine.evolution import Evolution
from neurolab.engine.past_generations import PastGenerations
from neurolab.files.run.file import RunFile
from neurolab.optimizers.base import Ranking
from neurolab.optimizers.cma_es import CmaEs


def ellipsoid(points):
    return ((np.array(points) - 1) ** 2 * 10 ** np.linspace(0, 3, len(points[0]))).sum(1)


def states_of(optimizer, genes, fitness_of, generations, reread=lambda state: state):
    space = GeneSpace(Part("genes", (genes,)))
    state = optimizer.begin(space, None)
    for key in range(generations):
        population = optimizer.ask(space, state, key, Cancel())
        fitness = fitness_of(population.genomes)
        state = reread(optimizer.tell(state, population, Ranking.of(fitness, fitness)))
        yield state


@pytest.mark.parametrize(("genes", "parents"), [(6, None), (60, None), (12, 1), (12, 3)])
def test_it_keeps_in_step_with_the_cma_package(genes, parents):
    keys = iter(range(999))
    options = {"randn": lambda *shape: normal(next(keys), *shape), "seed": np.nan, "verbose": -9}
    plain = cma.CMAEvolutionStrategy(np.zeros(genes), 0.5, options | {"CMA_mu": parents})
    optimizer, space = CmaEs(parents=parents), GeneSpace(Part("genes", (genes,)))
    state = optimizer.begin(space, None)
    for key in range(60):
        points, population = plain.ask(), optimizer.ask(space, state, key, Cancel())
        np.testing.assert_allclose(population.genomes, points, atol=1e-5)
        plain.tell(points, ellipsoid(points).tolist())
        state = optimizer.tell(
            state, population, Ranking.of(-ellipsoid(points), np.zeros(len(points)))
        )


def test_a_state_that_is_read_again_goes_on_to_the_same_bits():
    """With 200 genes the matrix is decomposed every few generations, and copies miss the cache."""

    def copied(state):
        return {name: array.copy() for name, array in state.items()}

    optimizer, fitness_of = CmaEs(mirrored=True, parents=4), lambda points: -ellipsoid(points)
    *_, kept = states_of(optimizer, 200, fitness_of, 12)
    *_, reread = states_of(optimizer, 200, fitness_of, 12, copied)
    assert 1 < kept["counts"][3] < 6
    assert {n: a.tobytes() for n, a in kept.items()} == {n: a.tobytes() for n, a in reread.items()}


def test_mirrored_pairs_lie_on_opposite_sides_of_the_mean_and_find_the_optimum():
    optimizer, space = CmaEs(mirrored=True), GeneSpace(Part("genes", (6,)))
    states = list(states_of(optimizer, 6, lambda points: -ellipsoid(points), 200))
    genomes = optimizer.ask(space, states[5], 0, Cancel()).genomes
    assert len(genomes) == 10
    np.testing.assert_allclose((genomes[::2] + genomes[1::2]) / 2, [states[5]["mean"]] * 5, 1e-5)
    assert min(ellipsoid([each["mean"]])[0] for each in states if "mean" in each) < 1e-6


def test_under_random_selection_mirrored_paths_are_as_long_as_a_random_walk():
    optimizer, random = CmaEs(population_size=8, mirrored=True), np.random.default_rng(1)
    states = states_of(optimizer, 40, lambda points: random.random(len(points)), 400)
    squares = [np.mean(state["adapt_sigma.ps"] ** 2) for state in states]
    assert np.mean(squares[20:]) == pytest.approx(1, abs=0.07)  # 0.77 without the correction


def test_no_more_than_half_of_the_population_are_parents():
    settings = {"optimizer.kind": "cma", "optimizer.population_size": 10}
    half, more = (
        neurolab.evolve("lander", generations=2, settings=settings | {"optimizer.parents": count})
        for count in (5, 8)
    )
    assert more.statistics.tobytes() == half.statistics.tobytes()


def test_a_large_brains_run_file_holds_less_than_one_covariance_matrix(tmp_path):
    path, settings = tmp_path / "r.nlrun", {"optimizer.kind": "cma", "neurons": 24}
    result = neurolab.evolve("lander", generations=17, settings=settings, out=path)
    assert path.stat().st_size < 8 * len(result.champion.experiment.network.space.variable) ** 2


def test_it_restarts_after_a_time_with_no_record():
    optimizer, space = CmaEs(population_size=10, restart_after=30), GeneSpace(Part("genes", (4,)))
    state, fresh = optimizer.begin(space, None), []
    for key in range(5):
        state = optimizer.tell(
            state,
            optimizer.ask(space, state, key, Cancel()),
            Ranking.of(np.zeros(10), np.zeros(10)),
        )
        fresh.append("mean" not in state)
    assert fresh == [False, False, False, True, False]


def test_it_lands_resumes_exactly_and_leaves_numpys_generator_alone(tmp_path):
    before, settings = np.random.get_state()[1].tobytes(), {"optimizer.kind": "cma"}
    whole = neurolab.evolve("lander", generations=90, settings=settings)
    neurolab.evolve("lander", generations=23, settings=settings, out=tmp_path / "r.nlrun")
    assert (
        neurolab.resume(tmp_path / "r.nlrun", generations=90).statistics.tobytes()
        == whole.statistics.tobytes()
    )
    assert whole.figures()["landed"] > 0.8
    assert np.random.get_state()[1].tobytes() == before


def test_too_many_genes_are_refused(lander):
    with pytest.raises(NeurolabError, match="CMA-ES takes 2 to 1,200 genes"):
        lander.changed({"optimizer.kind": "cma", "neurons": 64})


def test_another_processor_shows_forks_and_resumes_every_generation(tmp_path, monkeypatch):
    path = tmp_path / "r.nlrun"
    made = neurolab.evolve("lander", generations=40, settings={"optimizer.kind": "cma"}, out=path)
    assert f"cma {version('cma')}" in made.champion.origin.note
    # LAPACK may give any eigenvector either sign, which changes every later draw.
    ask = CmaEs.ask
    monkeypatch.setattr(
        CmaEs,
        "ask",
        lambda self, space, state, key, cancel: ask(self, space, state, ~key, cancel),
    )
    history = RunFile.open(path).run.history
    assert history.libraries == (f"cma {version('cma')}",)
    past = PastGenerations(history)
    checksums = [past.generation(number).checksum for number in range(1, 41)]
    assert checksums == made.statistics["checksum"].tolist()
    for number in (16, 21, 40):
        fork = Evolution(past.fork(number))
        fork.run(number + 2)
        assert PastGenerations(fork.history).generation(number + 1).number == number + 1
    assert len(neurolab.resume(path, generations=45).statistics) == 45


def test_a_restart_after_a_collapse_is_marked_and_reported(tmp_path):
    path, settings = tmp_path / "r.nlrun", {"optimizer.kind": "cma", "brain.layers": "1 tanh"}
    result = neurolab.evolve("curve-fit", generations=800, settings=settings, out=path)
    # From outside, a restart shows as a population that had converged and is suddenly diverse.
    diversity = result.statistics["diversity"]
    leaps = np.flatnonzero((diversity[:-1] < 0.01) & (diversity[1:] > 0.2)) + 2
    assert len(leaps)
    stages = RunFile.open(path).run.history.stages
    assert stages == [(first, f"Restart {number}") for number, first in enumerate(leaps, 1)]
    assert result.notice.startswith("CMA-ES began again")
