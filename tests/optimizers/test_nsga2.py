import csv
import itertools
import json
import subprocess
import sys
import time

import numpy as np
import pytest

import neurolab
from benchmarks.fronts import OBJECTIVES, our_front, zdt_costs
from neurolab.cli import main
from neurolab.core.errors import NeurolabError
from neurolab.core.front import Front, hypervolume
from neurolab.core.measures import Measure
from neurolab.engine.evolution import Evolution
from neurolab.engine.past_generations import PastGenerations
from neurolab.files.run.file import RunFile
from neurolab.optimizers.base import Population, Ranking
from neurolab.optimizers.nsga2 import Nsga2

SMALL = {"episodes": 2, "population_size": 24, "min_success": 0, "validation_episodes": 2}
WORLD = """from neurolab import World

class Lever(World):
    sensors, actuators, steps, episodes = ("x",), ("push",), 3, 1

    def start(self):
        self.x = 0.0

    def sense(self):
        return self.x

    def step(self, push):
        self.x += push

    def score(self):
        return {"fitness": self.x, "reach": self.x, "effort": self.x * self.x, "front": 7.0}
"""


def started(**changes):
    return Evolution.start(neurolab.load("lander-front").experiment.changed(SMALL | changes), 1)


def told(search, objectives, points, fitness, success):
    """Return the state after one generation, in which each genome is its own index."""
    ranking = Ranking.of(np.array(fitness, float), np.array(success, float))
    ranking.measures, ranking.behaviour = objectives, np.array(points, float)
    genomes = np.arange(len(points), dtype=np.float32)[:, None]
    return search.tell({}, Population.of_founders(genomes), ranking)


def assert_replays_to_its_points(evolution):
    past, number = PastGenerations(evolution.history), len(evolution.history)
    front = past.view_after(Front, number)
    assert len(front.points)
    for index, point in enumerate(front.points):
        agent = past.front_brain(number, front, index)
        flights = agent.evaluator.record(agent.genes[None], agent.episodes)
        ends = [
            [each.from_result(flight.results[each.name]) for each in front.objectives]
            for flight in flights
        ]
        np.testing.assert_allclose(np.mean(ends, 0), point, rtol=1e-12)
    return front


def rows_of(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("count", [2, 3])
def test_the_front_and_its_hypervolume_agree_with_counting(count):
    random = np.random.default_rng(count)
    for _ in range(40):
        signs = random.choice([-1, 1], count)
        objectives = tuple(
            Measure(f"m{at}", "", is_lower_better=bool(s < 0)) for at, s in enumerate(signs)
        )
        gains = [tuple(row) for row in random.integers(-1, 6, (20, count)).tolist()]
        search = Nsga2(population_size=20, reference=",".join("0" * count))
        state = told(search, objectives, gains * signs, [0] * 20, [0] * 20)
        front = search.view(Front, state, objectives)
        unbeaten = {
            a for a in gains if not any(b != a and min(np.subtract(b, a)) >= 0 for b in gains)
        }
        assert (front.points * signs).tolist() == sorted(map(list, unbeaten), reverse=True)
        cubes = {cube for a in gains for cube in itertools.product(*map(range, a))}
        assert front.hypervolume == len(cubes)


def test_parents_are_ordered_by_layer_then_room_and_those_that_do_not_qualify_by_fitness():
    points = [(0, 10), (1, 9), (2, 8), (6, 3), (10, 0), (7, 7), (0, 0), (0, 0), (np.nan, 0)]
    fitness, success = [1, 0, 0, 0, 0, 0, 5, 9, 7], [1, 1, 1, 1, 1, 0.5, 0.4, 0, 1]
    state = told(Nsga2(population_size=9, min_success=0.5), OBJECTIVES, points, fitness, success)
    assert state["parents"][:, 0].tolist() == [0, 4, 3, 2, 1, 5, 7, 8, 6]


def test_zdt1_comes_near_its_true_front():
    front = our_front(lambda x: zdt_costs(x, has_gaps=False), generations=100, seed=1)
    best_possible = 1.1**2 - 1 / 3  # the true front is 1 - √x, with an area of a third below it
    assert 0.98 < hypervolume(OBJECTIVES, front, np.array([1.1, 1.1])) / best_possible < 1


@pytest.mark.parametrize(
    "change",
    [
        {"gravity": 6},
        {"objectives": "min fuel, speed, distance"},
        {"population_size": 5},
    ],
)
def test_every_brain_replays_to_its_point_before_and_after_a_change(change):
    evolution = started()
    evolution.run(5)
    assert len(assert_replays_to_its_points(evolution).points) > 1
    evolution.steer(evolution.experiment.changed(change))
    evolution.run(7)
    assert_replays_to_its_points(evolution)


def test_an_empty_front_says_why_and_still_exports(tmp_path):
    settings, run = SMALL | {"min_success": 1}, tmp_path / "run.nlrun"
    result = neurolab.evolve("lander-front", generations=2, settings=settings, out=run)
    assert (result.figures()["front"], result.figures()["hypervolume"]) == ([], 0)
    assert "no brain succeeds in 100%" in result.notice
    neurolab.export(run, tmp_path / "front.csv", what="front")
    assert rows_of(tmp_path / "front.csv") == []


def test_a_past_front_is_exported_with_the_test_scores_of_its_brains(tmp_path):
    neurolab.evolve("lander-front", generations=9, settings=SMALL, out=tmp_path / "run.nlrun")
    then = neurolab.evolve("lander-front", generations=4, settings=SMALL)
    for name in ("front.csv", "front.svg", "hypervolume.csv"):
        neurolab.export(tmp_path / "run.nlrun", tmp_path / name, what=name[:-4], generation=4)
    rows = rows_of(tmp_path / "front.csv")
    assert [
        [float(row["fuel"]), float(row["distance"])] for row in rows
    ] == then.front.points.tolist()
    flights = [neurolab.replay(then.front_brains()[-1], episode=each) for each in range(32)]
    distance = np.mean([flight.results["distance"] for flight in flights])
    assert float(rows[-1]["test_distance"]) == pytest.approx(distance)
    assert then.figures()["front_test_basis"] == "in 32 episodes that it never met"
    assert "right and down are better" in (tmp_path / "front.svg").read_text()
    assert float(rows_of(tmp_path / "hypervolume.csv")[-1]["hypervolume"]) == then.front.hypervolume


@pytest.mark.parametrize("objectives", ["reach, effort", "reach, min effort", "reach,-effort"])
def test_an_own_worlds_objectives_are_maximised_unless_the_user_says(objectives, tmp_path, capsys):
    (tmp_path / "lever.py").write_text(WORLD)
    settings = ["optimizer.kind=nsga2", f"optimizer.objectives={objectives}", "population_size=8"]
    options = [f"--set={each}" for each in settings]
    with pytest.raises(SystemExit):
        main(["evolve", str(tmp_path / "lever.py"), "--generations=2", "--json", *options])
    figures = json.loads(capsys.readouterr().out)
    assert (len(figures["front"]) == 1) == (objectives == "reach, effort")
    for point in figures["front"]:
        assert point == {"reach": point["reach"], "effort": pytest.approx(point["reach"] ** 2)}
    assert figures["world_front"] == 7
    assert "never met" not in figures["front_test_basis"]  # this world has only one episode


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"objectives": "fuel, distanse"}, "no measure called 'distanse'.*distance"),
        ({"objectives": "?"}, "this world's measures are .*fuel"),
        ({"objectives": "fuel"}, "two or three measures"),
        ({"objectives": "fuel, spin, angle, speed"}, "not 4"),
        ({"objectives": "fuel, min fuel"}, "has 'fuel' twice"),
        ({"reference": "0, nan"}, "one number, as in 'fuel = 0, distance = 0'"),
        ({"reference": "feul = 0"}, "reference: this world has no measure called 'feul'"),
    ],
)
def test_bad_objectives_are_refused_before_any_work(changes, words, tmp_path):
    with pytest.raises(NeurolabError, match=words):
        neurolab.evolve("lander-front", settings=changes, out=tmp_path / "run.nlrun")
    assert not list(tmp_path.glob("*.nlrun"))


def test_the_numbers_in_a_gymnasium_environments_info_can_be_objectives(tmp_path):
    gymnasium = pytest.importorskip("gymnasium")

    class Throttle(gymnasium.Env):
        observation_space = action_space = gymnasium.spaces.Box(0, 1, (1,))

        def reset(self, *, seed=None, options=None):
            return np.ones(1, np.float32), {}

        def step(self, action):
            speed = float(action[0])
            return np.ones(1, np.float32), speed, True, False, {"heat": speed**2}

    settings = {"optimizer": "nsga2", "objectives": "reward, min heat", "population_size": 8}
    out = tmp_path / "t.nlrun"
    front = neurolab.evolve(Throttle(), generations=3, settings=settings, out=out).front
    np.testing.assert_array_equal(neurolab.resume(out, env=Throttle()).front.points, front.points)
    assert len(front.points) > 1
    np.testing.assert_allclose(front.points[:, 1], front.points[:, 0] ** 2, atol=1e-6)


def test_a_front_goes_on_growing_after_its_world_is_solved():
    changes = {"optimizer": "nsga2", "objectives": "solved, right", "population_size": 200}
    result = neurolab.evolve("xor", settings=changes | {"brain": "layered"}, generations=40)
    assert result.statistics["success"][:-1].max() == 1
    assert result.stopped_by == "generations"


def test_a_killed_run_resumes_to_the_same_bits(tmp_path):
    path, options = tmp_path / "run.nlrun", [f"--set={key}={value}" for key, value in SMALL.items()]
    command = ["evolve", "lander-front", "--generations=1000000", "--threads=1", f"--out={path}"]
    with subprocess.Popen([sys.executable, "-m", "neurolab", *command, *options]) as process:
        try:
            while process.poll() is None and not (path.exists() and RunFile.open(path).run.history):
                time.sleep(0.05)
        finally:
            process.kill()
    length = len(RunFile.open(path).run.history) + 5
    resumed = neurolab.resume(path, generations=length, threads=1)
    whole = neurolab.evolve("lander-front", settings=SMALL, generations=length, threads=1)
    assert resumed.statistics.tobytes() == whole.statistics.tobytes()
    assert resumed.front.genomes.tobytes() == whole.front.genomes.tobytes()
    assert resumed.front.progress.tobytes() == whole.front.progress.tobytes()


def write_study(path, vary):
    path.write_text(
        'format = 1\npreset = "lander-front"\nseeds = 2\nmeasure = "hypervolume"\n[set]\n'
        f'generations = 3\nepisodes = 2\nmin_success = 0\nreference = ""\n[vary]\n{vary}\n'
    )
    return path


def test_a_study_measures_every_hypervolume_from_one_point(tmp_path):
    study = write_study(tmp_path / "s.toml", "population_size = [4, 24]")
    summary = neurolab.study(study, tmp_path / "out", workers=1)
    fuel, distance = summary["reference_point"].values()
    for row in rows_of(tmp_path / "out" / "results.csv"):
        settings = SMALL | {"population_size": int(row["population_size"])}
        alone = neurolab.evolve(
            "lander-front", generations=3, seed=int(row["seed"]), settings=settings
        )
        area, nearest = 0.0, distance
        for left, off in sorted(alone.front_test.points.tolist(), reverse=True):
            assert left > fuel and off < distance
            area, nearest = area + (left - fuel) * max(nearest - off, 0), min(nearest, off)
        assert float(row["hypervolume"]) == pytest.approx(area)


def test_a_study_refuses_to_compare_fronts_of_different_objectives(tmp_path):
    study = write_study(tmp_path / "s.toml", 'objectives = ["fuel, distance", "fuel, speed"]')
    with pytest.raises(NeurolabError, match="same objectives"):
        neurolab.study(study, tmp_path / "out", workers=1)
