"""How long a user waits, for commands and for the window."""

import json
import time
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks._measure import describe_machine, race, seconds_of
from benchmarks._released import ROOT, Version

COMMANDS = ("--help", "presets", "evolve lander")
# The times of its frames, up to the first that has a lander's flight to show.
WATCHED_LAUNCH = """
import json, time
from neurolab.gui import app, window
times, tick = [], window.MainWindow.tick
def watched(self):
    tick(self)
    times.append(time.time())
    if self.lab.playback.replay and self.frames.isActive() and len(times) > 2:
        print(json.dumps(times))
        self.close()
window.MainWindow.tick = watched
app.run(None)
"""
# For each frame until every card has its picture: its time, and whether a card has moved yet.
WATCHED_WELCOME = """
import json, time
from neurolab.gui import app, window
frames, scenes, tick = [], [], window.MainWindow.tick
def watched(self):
    tick(self)
    pictures = [card.picture for card in self.welcome.cards]
    scenes.append(pictures[0].scene)
    frames.append((time.time(), len({id(scene) for scene in scenes if scene}) > 1))
    if all(picture.scene for picture in pictures) and self.frames.isActive():
        print(json.dumps(frames))
        self.close()
window.MainWindow.tick = watched
app.run(None)
"""
FILL_CACHE = """
import neurolab.gui.window
from neurolab.lab.precompile import Precompilation
Precompilation(neurolab.load("lander").experiment).wait()
"""


def launch(version: Version, is_cold: bool) -> tuple[float, float, float]:
    """Seconds until a lander flies and until the window is up, and its longest stall."""
    began = time.time()
    times = json.loads(version.run("-c", WATCHED_LAUNCH, is_cold=is_cold))
    return times[-1] - began, times[2] - began, max(b - a for a, b in pairwise(times))


def welcome(version: Version) -> tuple[float, float, float]:
    """On a first launch: seconds until a card moves and until all play, and the longest stall."""
    began = time.time()
    frames = json.loads(version.run("-c", WATCHED_WELCOME, is_cold=True))
    first = next(moment for moment, has_moved in frames if has_moved)
    return first - began, frames[-1][0] - began, max(b[0] - a[0] for a, b in pairwise(frames))


def main() -> None:
    describe_machine()
    with TemporaryDirectory() as folder:
        version = Version(ROOT, Path(folder))
        commands = {
            each: partial(version.run, "-m", "neurolab", *each.split()) for each in COMMANDS
        }
        for command, seconds in race(commands, rounds=21).items():
            print(f"{command:<32} {seconds:6.3f} s")
        evolve_cold = partial(commands["evolve lander"], is_cold=True)
        print(
            f"{'evolve lander, cold':<32} {min(seconds_of(evolve_cold) for _ in range(2)):6.3f} s"
        )

        first, every, stall = min(welcome(version) for _ in range(3))
        print(f"{'a welcome card moves, cold':<32} {first:6.3f} s; all cards play at {every:.3f} s")
        print(f"  longest gap between frames: {stall:.2f} s")
        version.run("-c", FILL_CACHE)
        for label, count in (("cold", 2), ("warm", 3)):
            flies, is_up, stall = min(launch(version, label == "cold") for _ in range(count))
            print(f"{f'the window is up, {label}':<32} {is_up:6.3f} s")
            print(f"{f'a lander flies, {label}':<32} {flies:6.3f} s")
            print(f"  longest gap between frames: {stall:.2f} s")


if __name__ == "__main__":
    main()
