"""A world is compiled where it can be, runs as Python where it cannot, and never scores wrongly."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import neurolab
from benchmarks.own_agreement import AGREES, DIFFERS, verdict_for
from neurolab.core.errors import NeurolabWarning
from neurolab.core.trajectory import Ghosts
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.past_generations import NotReproducibleError, PastGenerations
from neurolab.files.run.file import RunFile
from neurolab.jit.python import machine_code
from neurolab.jit.python.builder import number_text
from neurolab.worlds.own.compiling import compiler
from neurolab.worlds.own.script import WorldError

HERE = Path(__file__).parent
BEGINNERS = sorted((HERE / "beginners").glob("*.py"))
WORLD = """\
import random
import statistics

import numpy as np
from neurolab import World


class Rover(World):
    sensors, actuators, steps = ("x",), ("push",), 60

    def start(self):
        self.x, self.trail = self.random.uniform(-1, 1), [0.0]

    def sense(self):
        return np.tanh(self.x)

    def step(self, push):
        self.x += 0.125 * (push - 0.5)
        {step}

    def score(self):
        {score}
        return self.x
"""
# Random actions never go so far, so only a brain that has evolved meets such a line.
WHEN_FAR = "if self.x > 3:\n    "
SMALL = {"population_size": 20, "episodes": 4, "validation_episodes": 4}


@pytest.fixture
def write(tmp_path):
    def write(step="pass", score="pass"):
        step, score = (code.replace("\n", "\n        ") for code in (step, score))
        # The folder's name makes the world differ from those of other tests, which are remembered.
        text = f"{WORLD.format(step=step, score=score)}# {tmp_path.name}\n"
        (tmp_path / "rover.py").write_text(text, "utf-8")
        return tmp_path / "rover.py"

    return write


@pytest.fixture
def planted_fault(monkeypatch):
    """Make the compiler write 0.75 wherever a world has the number 0.375."""

    right, wrong = number_text("double", 0.375), number_text("double", 0.75)

    def miscompile(text):
        return machine_code.MachineCode(text.replace(right, wrong))

    monkeypatch.setattr(compiler, "MachineCode", miscompile)


def line_of(path, words):
    lines = path.read_text("utf-8").splitlines()
    return next(number for number, text in enumerate(lines, 1) if words in text)


def scores_as_python(result, path):
    path.write_text(path.read_text("utf-8") + "    compiled = False\n", "utf-8")
    return neurolab.evaluate(neurolab.with_world(result, path), episodes=result.test.episodes)


def test_generated_worlds_agree_with_python():
    """The `own_agreement` benchmark makes the same check on two thousand worlds."""
    verdicts = [verdict_for(seed) for seed in range(12)]
    assert not [each for each in verdicts if each.startswith(DIFFERS)]
    assert verdicts.count(AGREES) >= 9


@pytest.mark.parametrize(
    ("step", "score", "method"),
    [
        ("self.x += 0.375 * (len(self.trail) > 40)\nself.trail.append(0.0)", "pass", "sense"),
        ("pass", "self.x *= 0.375", "score"),
    ],
)
def test_the_safety_net_catches_a_fault_on_opening(write, planted_fault, step, score, method):
    path = write(step, score)
    line = line_of(path, f"def {method}")
    with pytest.warns(NeurolabWarning, match=f"line {line}: compiled code does not agree"):
        world = neurolab.load(path).experiment.world
    assert not world.is_compiled


def test_the_safety_net_catches_a_fault_that_only_a_champion_meets(write, planted_fault):
    path = write(score=WHEN_FAR + "self.x += 0.375")
    assert neurolab.load(path).experiment.world.is_compiled
    with pytest.warns(NeurolabWarning, match="does not agree with Python"):
        result = neurolab.evolve(path, generations=15, settings=SMALL, threads=1)
    assert result.test.fitness > 3
    assert result.test.fitness == pytest.approx(scores_as_python(result, path)["fitness"])


def test_what_does_not_compile_runs_as_python_and_names_its_line(write):
    path = write("self.trail.append(statistics.median([self.x, push]))")
    line = line_of(path, "median")
    with pytest.warns(NeurolabWarning, match=f"(?s)line {line}: .* not compiled.* times as slow"):
        assert neurolab.check(path) == {"ok": True, "compiled": False, "problems": []}
    assert neurolab.load(path).experiment.optimizer.population_size == 30
    assert neurolab.evolve(path, generations=5, threads=1).test.fitness > 2


def test_a_fault_in_the_compiler_costs_only_speed(write, monkeypatch):
    monkeypatch.setattr(compiler, "translate", lambda *arguments: 1 / 0)
    with pytest.warns(NeurolabWarning, match="compiler has a fault"):
        assert neurolab.check(write()) == {"ok": True, "compiled": False, "problems": []}


def test_python_finishes_the_episodes_that_compiled_code_cannot(write):
    path = write(score=WHEN_FAR + "self.x += (int(self.x) ** 70) % 7")
    with pytest.warns(NeurolabWarning, match=f"line {line_of(path, '** 70')}: .* too large"):
        result = neurolab.evolve(path, generations=15, settings=SMALL, threads=1)
    assert result.test.fitness > 4
    assert result.test.fitness == pytest.approx(scores_as_python(result, path)["fitness"])


@pytest.mark.parametrize(
    "draw",
    [
        "self.random.random() + self.random.randint(1, 6) + self.random.choice([0, 10, 20])",
        "random.random() + random.gauss(0, 1) + random.randrange(5) + random.sample([1, 9], 1)[0]",
        "np.random.rand() + np.random.normal(size=2)[1] + np.random.randint(0, 9)",
        "0; self.trail += [1.0, 2.0]; random.shuffle(self.trail); self.x += self.trail[0]",
    ],
)
def test_chance_comes_from_the_episodes_seed_whether_compiled_or_not(write, draw):
    result = neurolab.evolve(path := write(score=f"self.x += {draw}"), generations=1, threads=1)
    assert result.champion.experiment.world.is_compiled
    assert result.test.fitness == pytest.approx(scores_as_python(result, path)["fitness"])


@pytest.mark.parametrize(
    "printed",
    ["self.trail[99]", "self.typo", "'x is ' + self.x", "f'{self.x:d}'", "' '.join(self.trail)"],
)
def test_a_mistake_among_prints_arguments_stops_compiled_code_too(write, printed):
    path = write(f"{WHEN_FAR}print({printed})")
    assert neurolab.load(path).experiment.world.is_compiled
    with pytest.raises(WorldError, match=f"line {line_of(path, 'print')}:"):
        neurolab.evolve(path, generations=15, settings=SMALL, threads=1)
    assert neurolab.load(path).experiment.world.is_compiled  # the safety net was not needed


def test_a_number_can_be_changed_in_an_object_that_has_slots_and_two_names(write):
    path = write("self.spot.x += push", "self.x = self.spot.x")
    text = path.read_text("utf-8").replace(
        "    def sense", "        self.spot = self.twin = Spot()\n    def sense"
    )
    spot = "class Spot:\n    __slots__ = ('x',)\n    def __init__(self): self.x = 0.0\n"
    path.write_text(text + spot, "utf-8")
    settings = SMALL | {"conditions.start_state": "spot.x = 100"}
    result = neurolab.evolve(path, generations=1, settings=settings, threads=1)
    assert result.champion.experiment.world.is_compiled
    assert result.test.fitness > 100
    assert result.test.fitness == pytest.approx(scores_as_python(result, path)["fitness"])


def test_a_draw_in_an_index_is_made_once(write):
    count = "self.trail = [0] * 4\nself.trail[int(self.random.uniform(0, 4))] += 1"
    path = write(score=f"{count}\nself.x = self.trail[0] + self.random.uniform()")
    result = neurolab.evolve(path, generations=1, threads=1)
    assert result.champion.experiment.world.is_compiled
    assert result.test.fitness == pytest.approx(scores_as_python(result, path)["fitness"])


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("while push < 9: self.x += 0  # here", "for ever"),
        ("while push < 9: self.trail += [self.x] * 1000  # here", "without end"),
        ("self.step(push)  # here", "calling itself"),
    ],
)
def test_code_that_runs_away_only_in_a_run_gets_its_line(write, monkeypatch, code, words):
    monkeypatch.setattr("neurolab.usercode.script.MOST_LOOPS", 100_000)
    monkeypatch.setattr("neurolab.usercode.memory_guard.MOST_BYTES", 50_000_000)
    path = write(WHEN_FAR + code)
    with pytest.raises(WorldError) as caught:
        neurolab.evolve(path, generations=30, settings=SMALL, threads=1)
    assert re.match(f"rover.py, line {line_of(path, '# here')}: (?s:.*){words}", str(caught.value))


def test_what_a_world_lets_go_of_is_freed(write):
    """Each episode makes far more than the heap holds, while it keeps a little from every step."""
    waste = "waste = [[push] * 500 for _ in range(200)]\nself.trail.append(waste[7][3])"
    path = write(waste, "self.x = sum(self.trail)")
    evaluator = evaluator_for(neurolab.load(path).experiment)
    genomes = evaluator.network.space.sample(1, 1)
    for trajectory in evaluator.record(genomes, evaluator.test_episodes(16)):
        assert trajectory.results["fitness"] == pytest.approx(trajectory.actions[:-1].sum())
    assert evaluator.world.is_compiled and not evaluator.world.compiling_notice


def test_a_list_that_has_grown_is_not_plotted_as_zeros(write):
    path = write(WHEN_FAR + "self.trail.append(push)")
    champion = neurolab.evolve(path, generations=15, settings=SMALL, threads=1).champion
    replay = neurolab.replay(champion)
    assert np.isnan(replay["trail[0]"][-1])
    scene = champion.experiment.world.scene(replay, 0, Ghosts([]))
    assert [name for *_, name in scene.key] == ["x"]


def test_a_second_launch_finds_the_machine_code_unless_it_is_damaged(write, monkeypatch, tmp_path):
    program = neurolab.load(write()).experiment.world.program
    monkeypatch.setattr(machine_code, "cache_folder", lambda: tmp_path / "cache")

    def was_cached():
        compile_afresh = compiler.compile_world.__wrapped__
        return compile_afresh(program.script, program.layout, program.outline).code.was_cached

    assert [was_cached(), was_cached()] == [False, True]
    (stored,) = (tmp_path / "cache" / "programs").iterdir()
    stored.write_bytes(stored.read_bytes()[:-100])
    assert [was_cached(), was_cached()] == [False, True]


@pytest.mark.filterwarnings("ignore::neurolab.core.errors.NeurolabWarning")
@pytest.mark.parametrize("path", BEGINNERS, ids=lambda path: path.stem)
def test_a_beginners_world_runs_and_replays(path):
    expected = {"ok": True, "compiled": path.stem != "hawk", "problems": []}
    assert neurolab.check(path) == expected


def test_reversing_a_list_keeps_both_of_its_numbers():
    result = neurolab.evolve(HERE / "examples" / "reversal.py", generations=2)
    assert result.test.measures["gap_between_arms"] == pytest.approx(0.8)


def test_a_run_that_was_miscompiled_opens_and_says_why_it_does_not_replay(tmp_path):
    path = Path(shutil.copy(HERE.parents[1] / "samples" / "f2820c5" / "reversal.nlrun", tmp_path))
    neurolab.trust(path)
    history = RunFile.open(path).run.history
    assert len(history) == 4
    assert neurolab.evaluate(path)["gap_between_arms"] == pytest.approx(0.8)
    with pytest.raises(NotReproducibleError, match="earlier neurolab compiled this world"):
        PastGenerations(history).generation(2)
    with pytest.warns(NeurolabWarning, match="earlier neurolab compiled this world"):
        resumed = neurolab.resume(path, generations=6, threads=1)
    assert resumed.statistics[:4].tobytes() == history.statistics.tobytes()
