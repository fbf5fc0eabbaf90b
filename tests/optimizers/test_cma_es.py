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


@pytest.mark.parametrize("genes", [6, 60])
def test_rebuilding_the_strategy_each_generation_loses_nothing(genes):
    """It keeps in step with one strategy that is never interrupted."""
    keys = iter(range(999))
    options = {"randn": lambda *shape: normal(next(keys), *shape), "seed": np.nan, "verbose": -9}
    plain = cma.CMAEvolutionStrategy(np.zeros(genes), 0.5, options)
    optimizer, space = CmaEs(), GeneSpace(Part("genes", (genes,)))
    state = optimizer.begin(space, None)
    for key in range(60):
        points, population = plain.ask(), optimizer.ask(space, state, key, Cancel())
        np.testing.assert_allclose(population.genomes, points, atol=1e-5)
        plain.tell(points, ellipsoid(points).tolist())
        state = optimizer.tell(
            state, population, Ranking.of(-ellipsoid(points), np.zeros(len(points)))
        )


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
