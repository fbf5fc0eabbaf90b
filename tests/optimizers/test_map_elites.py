import csv

import numpy as np
import pytest

import neurolab
from neurolab.core.elite_map import EliteMap
from neurolab.core.errors import NeurolabError
from neurolab.engine.evolution import Evolution
from neurolab.engine.past_generations import PastGenerations
from neurolab.files.run.file import RunFile
from neurolab.files.world_file import template_preset


def started(name="lander-map", **changes):
    return Evolution.start(neurolab.load(name).experiment.changed(changes))


def assert_replays_into_its_cells(evolution):
    past, number = PastGenerations(evolution.history), len(evolution.history)
    elites = past.view_after(EliteMap, number)
    agent = past.elite(number, elites, int(elites.filled[0]))
    scores = agent.evaluator.score(elites.genomes_of(elites.filled), agent.episodes)
    np.testing.assert_array_equal(scores.fitness, elites.fitness[elites.filled])
    cells = elites.grid.cells_of(scores.measured(elites.grid.measures))
    np.testing.assert_array_equal(cells, elites.filled)
    return elites


def test_the_lander_map_fills_and_saved_brains_touch_down_in_their_cells():
    result = neurolab.evolve("lander-map", generations=300)
    assert result.figures()["coverage"] == len(result.elites()) / 2500 >= 0.95
    for (column, row), brain in list(result.elites().items())[::97]:
        end = neurolab.replay(brain).at(10**6)
        assert end["y"] <= 0
        assert np.clip((end["x"] + 10) // 0.4, 0, 49) == column - 1
        assert np.clip((end["vy"] + 22.5) // 0.45, 0, 49) == row - 1


def test_each_cell_keeps_the_best_that_ever_landed_there():
    evolution, best = started(columns=8, rows=5, quality_floor=-100), {}
    for _ in range(12):
        evolution.step()
        scores = evolution.latest.scores
        for at in np.flatnonzero(scores["touched_down"]):
            column = np.clip((scores["touchdown_x"][at] + 10) // 2.5, 0, 7)
            cell = int(column + 8 * np.clip((scores["touchdown_vy"][at] + 22.5) // 4.5, 0, 4))
            best[cell] = max(best.get(cell, -np.inf), scores.fitness[at])
    elites = assert_replays_into_its_cells(evolution)
    assert dict(zip(elites.filled, elites.fitness[elites.filled], strict=True)) == best
    assert elites.total_quality == pytest.approx(sum(best.values()) + 100 * len(best))


@pytest.mark.parametrize(
    "change", [{"gravity": 6}, {"columns": 7}, {"up": "fuel"}, {"across_low": -3}, {"fuel": 9}]
)
def test_after_a_change_the_brains_take_their_new_cells(change):
    evolution = started("lander", optimizer="map-elites", episodes=2, population_size=64)
    evolution.run(6)
    assert_replays_into_its_cells(evolution)
    evolution.steer(evolution.experiment.changed(change))
    evolution.run(8)
    assert len(assert_replays_into_its_cells(evolution).filled) > 5


def test_generations_share_the_stored_genomes():
    evolution, stores = started(), []
    evolution.run(150)
    for _ in range(20):
        evolution.step()
        stores.append(evolution.history.checkpoint.state["settled"])
    assert len(set(map(id, stores))) <= 5


@pytest.mark.parametrize("name", ["lander-map", "maze-hard"])
def test_a_resumed_run_has_the_same_bits_and_every_past_generation(name, tmp_path):
    path, settings = tmp_path / "run.nlrun", {"population_size": 40}
    neurolab.evolve(name, generations=21, settings=settings, out=path)
    resumed = neurolab.resume(path, generations=40)
    whole, bests = started(name, **settings), []
    for _ in range(40):
        whole.step()
        bests.append(whole.latest.population.genomes)
    assert resumed.statistics.tobytes() == whole.history.statistics.tobytes()
    past = PastGenerations(RunFile.open(path).run.history)
    for number in (39, 1, 17, 22):
        np.testing.assert_array_equal(past.generation(number).population.genomes, bests[number - 1])


@pytest.mark.parametrize("kind", ["map-elites", "novelty"])
def test_a_users_world_needs_no_settings(kind):
    changes = {"optimizer": kind, "population_size": 32}
    evolution = Evolution.start(template_preset("Phototaxis").experiment.changed(changes))
    evolution.run(3)
    assert {each.name for each in evolution.experiment.search_measures} == {"arrived", "fitness"}
    if kind == "map-elites":
        assert len(assert_replays_into_its_cells(evolution).filled) > 3


def test_a_past_map_is_exported_as_it_was(tmp_path):
    neurolab.evolve("lander-map", generations=20, out=tmp_path / "run.nlrun")
    then = neurolab.evolve("lander-map", generations=7)
    for name in ("map.csv", "map.svg", "coverage.csv", "coverage.png"):
        neurolab.export(tmp_path / "run.nlrun", tmp_path / name, what=name[:-4], generation=7)
    with (tmp_path / "map.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(int(row["column"]), int(row["row"])) for row in rows] == list(then.elites())
    assert [float(row["fitness"]) for row in rows] == then.map.fitness[then.map.filled].tolist()
    assert "place of touchdown (m)" in (tmp_path / "map.svg").read_text()
    last = (tmp_path / "coverage.csv").read_text().splitlines()[-1]
    assert last.startswith(f"7,{then.map.coverage},")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"columns": 201}, "at most 10,000 cells, and 201 × 50 is 10,050"),
        ({"neurons": 256}, "at most 50,000,000 genes"),
        ({"up": "height"}, "optimizer.up: this world has no measure called 'height'"),
        ({"up": "fuel", "across": "fuel"}, "another measure"),
        ({"up_low": 3}, "must be below up_high"),
    ],
)
def test_a_bad_map_is_refused(changes, words):
    with pytest.raises(NeurolabError, match=words):
        started(**changes)


def test_the_map_and_what_was_explored_outlive_fine_tuning(tmp_path):
    search, run = {"optimizer.kind": "map-elites"}, tmp_path / "fit.nlrun"
    bred = neurolab.evolve("curve-fit", settings=search, generations=3)
    tuned = neurolab.evolve("curve-fit", settings=search, generations=3, fine_tune=4, out=run)
    assert tuned.fine_tune_steps == 4
    assert tuned.figures()["coverage"] == bred.figures()["coverage"]
    for what, start in {"coverage": "3,", "explored": "MAP-Elites,3,256,"}.items():
        neurolab.export(run, tmp_path / f"{what}.csv", what=what)
        assert (tmp_path / f"{what}.csv").read_text().splitlines()[-1].startswith(start)


def test_a_study_compares_maps_by_coverage(tmp_path):
    (tmp_path / "s.toml").write_text(
        'format = 1\npreset = "lander-map"\nseeds = 2\nmeasure = "coverage"\n'
        "[set]\ngenerations = 2\n[vary]\ncolumns = [5, 50]\n"
    )
    neurolab.study(tmp_path / "s.toml", tmp_path / "out", workers=1)
    with (tmp_path / "out" / "results.csv").open(encoding="utf-8-sig") as file:
        last = list(csv.DictReader(file))[-1]
    alone = neurolab.evolve("lander-map", generations=2, seed=int(last["seed"]))
    assert float(last["coverage"]) == alone.map.coverage
