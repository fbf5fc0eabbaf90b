import gc
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import neurolab
from neurolab.core.cancel import Cancel
from neurolab.core.errors import CancelledError
from neurolab.core.shapes import Disc
from neurolab.core.time_limit import time_limit
from neurolab.core.trajectory import Ghosts
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.replay import Agent, Replay
from neurolab.usercode import script
from neurolab.usercode.watch import Watch
from neurolab.worlds.own import drawing
from neurolab.worlds.own.drawing import ghosts_of

WORLD = """\
from neurolab import World, shapes

BEFORE_DRAWING = []


class Walker(World):
    sensors = ("x",)
    actuators = ("push",)
    steps = 200
    compiled = {compiled}

    def start(self):
        self.x, self.count, self.trail = 0.0, 0, [0.0]

    def sense(self):
        return self.x

    def step(self, push):
        self.x += push - 0.5
        self.count += 1
        {step}

    def score(self):
        return self.x

    def draw(self):
        for hook in BEFORE_DRAWING:
            hook()
        return [shapes.Disc(self.count, len(self.trail), 1, "body")]
"""
KEEPS_A_TRAIL = "self.trail.append(self.x)"


@pytest.fixture
def agent_in(tmp_path):
    def agent_in(step, compiled=True):
        (tmp_path / "walker.py").write_text(WORLD.format(step=step, compiled=compiled), "utf-8")
        evaluator = evaluator_for(neurolab.load(tmp_path / "walker.py").experiment)
        assert evaluator.world.is_compiled == compiled
        genomes = evaluator.network.space.sample(1, 21)
        return replace(Agent.unseen("", evaluator, genomes[0]), ghosts=genomes[1:])

    return agent_in


def test_ghosts_leave_out_scenery_and_do_not_pile_up():
    light, robot, other = Disc(0, 0, 1, "good"), Disc(3, 0, 1, "body"), Disc(5, 0, 1, "body")
    ghosts = ghosts_of([[light, other]] * 20, [light, robot])
    assert [(each.x, each.ink) for each in ghosts] == [(5, "faint")]


@pytest.mark.parametrize(("step", "trail"), [("pass", 1), (KEEPS_A_TRAIL, 11)])
def test_an_export_draws_its_own_frame_while_the_window_draws_another(agent_in, step, trail):
    replay = Replay.of(agent_in(step), Cancel())
    world = replay.agent.experiment.world
    export_waits, window_has_drawn = threading.Event(), threading.Event()

    def disc_at(frame):
        (disc,) = world.scene(replay.trajectory, frame, Ghosts([])).shapes
        return disc.x, disc.y

    def let_the_window_in():
        if threading.current_thread() is not threading.main_thread():
            export_waits.set()
            window_has_drawn.wait(30)

    disc_at(0)
    world.program.script_as_run.globals["BEFORE_DRAWING"].append(let_the_window_in)
    with ThreadPoolExecutor(1) as pool:
        exported = pool.submit(disc_at, 10)
        assert export_waits.wait(30)
        assert disc_at(150)[0] == 150
        window_has_drawn.set()
        assert exported.result() == (10, trail)


@pytest.mark.parametrize(("seconds", "count"), [(0.0, 20), (0.013, 19), (0.07, 3), (1.0, 0)])
def test_a_world_that_is_slow_to_replay_has_fewer_ghosts(agent_in, monkeypatch, seconds, count):
    agent, clock = agent_in(KEEPS_A_TRAIL), itertools.count(0, seconds)
    monkeypatch.setattr(drawing, "time", SimpleNamespace(thread_time=lambda: next(clock)))
    assert len(Replay.of(agent, Cancel()).ghosts) == count


@pytest.mark.parametrize("compiled", [True, False])
def test_a_hurried_picture_shows_the_nearest_frame_until_it_has_caught_up(agent_in, compiled):
    replay = replace(Replay.of(agent_in(KEEPS_A_TRAIL, compiled), Cancel()), ghosts=Ghosts([]))

    def frames_shown_on_the_way_to(frame):
        shown = []
        while True:
            with time_limit(0) as limit:
                (disc,) = replay.scene(frame).shapes
            assert disc.y == disc.x + 1  # its trail belongs to the same frame
            shown.append(disc.x)
            if not limit.was_reached:
                return shown

    assert frames_shown_on_the_way_to(5) == [1, 2, 3, 4, 5]
    assert frames_shown_on_the_way_to(8) == [6, 7, 8]
    assert frames_shown_on_the_way_to(6) == [8, 8, 8, 8, 5, 6]
    assert replay.scene(200).shapes[0].x == 200  # with no limit, it is always exact


@pytest.mark.parametrize(
    "loop",
    [
        "turns = 0\n        while BEFORE_DRAWING and turns < 10**6: turns += 1",
        "import itertools\n        for turn in itertools.count():\n"
        "            if not BEFORE_DRAWING or turn > 10**6: break",
    ],
)
def test_a_loop_that_runs_away_only_when_played_again_is_stopped(agent_in, monkeypatch, loop):
    """Each loop is bounded, so that a broken guard fails and does not hang."""
    monkeypatch.setattr(script, "MOST_LOOPS", 1000)
    replay = Replay.of(agent_in(f"{KEEPS_A_TRAIL}\n        {loop}", compiled=False), Cancel())
    replay.agent.experiment.world.program.script.globals["BEFORE_DRAWING"].append(list)
    assert "for ever" in " ".join(line.text for line in replay.scene(2).shapes)


def test_a_late_mistake_in_draw_is_found_only_once(agent_in):
    agent, calls = agent_in(KEEPS_A_TRAIL), []

    def fail_at_the_tenth_call():
        calls.append(1)
        assert len(calls) % 10, "too late"

    agent.experiment.world.program.script_as_run.globals["BEFORE_DRAWING"].append(
        fail_at_the_tenth_call
    )
    replay = Replay.to_watch(agent, Cancel())
    for frame in range(3):
        assert "too late" in " ".join(line.text for line in replay.scene(frame).shapes)
    assert len(calls) == 10


def test_getting_ready_to_draw_can_be_cancelled(agent_in):
    agent, cancel = replace(agent_in(KEEPS_A_TRAIL), ghosts=np.empty((0, 0))), Cancel()
    agent.experiment.world.program.script_as_run.globals["BEFORE_DRAWING"].append(cancel.set)
    Replay.of(agent, cancel)  # which draws nothing
    with pytest.raises(CancelledError):
        Replay.to_watch(agent, cancel)


def test_drawing_leaves_no_tracers_for_the_garbage_collector(agent_in):
    """The window collects garbage only between frames, so cycles would pile up during a jump."""
    replay = Replay.of(agent_in(KEEPS_A_TRAIL, compiled=False), Cancel())

    def count_tracers():
        return sum(type(each) is Watch for each in gc.get_objects())

    gc.disable()
    try:
        before = count_tracers()
        for frame in range(200):
            replay.scene(frame)
        assert count_tracers() <= before
    finally:
        gc.enable()
