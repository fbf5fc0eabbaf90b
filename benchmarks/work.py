"""Kill the window at random moments and continue its work; then time the saving of a large run.

The window runs in a child process, which acts at random and logs its work after every frame.
"""

import hashlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import neurolab
from benchmarks._window import frame_gaps, open_window, spin, spin_until
from neurolab.gui.app import create_application
from neurolab.gui.window import MainWindow

COMMANDS = (
    *("Evolve",) * 4,
    *("Pause", "Step", "Full Speed", "Slower", "Faster", "Pin", "Earlier", "Play Best", "Live"),
    *("Reset", "New Seed", "Fork Here", "Undo Edit", "Evolve Workspace", "Understand Workspace"),
)


def work_in(window: MainWindow) -> dict[str, Any]:
    lab, history = window.lab, window.lab.run.history
    return {
        "name": lab.work.name,
        "settings": str(lab.document.experiment.tables()),
        "edits": [hashlib.sha256(each.identity).hexdigest() for each in lab.editor.edited_brains],
        "pins": [[pin.letter, hashlib.sha256(pin.agent.identity).hexdigest()] for pin in lab.pins],
        "notes": lab.notes.text,
        "view": [lab.selection.selected, lab.view.workspace, lab.run.runner.pace],
        "generations": len(history or ()),
    }


def act(window: MainWindow, rng: random.Random) -> None:
    lab, choice = window.lab, rng.random()
    if choice < 0.6:
        window.commands[rng.choice(COMMANDS)].trigger()
    elif choice < 0.7:
        lab.attempt(lab.change, {"world.gravity": rng.randint(3, 12)})
    elif choice < 0.8:
        lab.attempt(lab.editor.set_gene, rng.randrange(100), rng.uniform(-1, 1))
    elif choice < 0.97:
        lab.notes.text += rng.choice("abc ")
    else:
        lab.work.rename(f"Work {rng.randrange(1000)}")


def use_window(run: Path, log: Path, seed: int) -> None:
    """Continue the latest work, or else open `run`, and act until the process is killed."""
    application, rng = create_application(), random.Random(seed)
    window = MainWindow()
    errors: list[BaseException] = []
    window.messages.show_error = errors.append  # type: ignore[method-assign, assignment]
    window.show()
    spin_until(lambda: window.lab.is_ready)
    openings = window.lab.document.openings
    if window.documents.recent_work():
        window.commands["Continue"].trigger()
    else:
        window.documents.open(run)
        window.lab.work.rename("Work")
    spin_until(lambda: errors or window.lab.document.openings > openings)
    window.tick()
    assert not errors, errors
    with log.open("w", buffering=1) as lines:

        def record() -> None:
            lines.write(json.dumps([time.time(), work_in(window)]) + "\n")

        record()
        window.frames.timeout.connect(record)
        while application:
            act(window, rng)
            spin(rng.choice([0.04, 0.1, 0.4]))


def seconds_lost(frames: list[Any], restored: dict[str, Any]) -> float:
    """Return how long before the last frame the work was as it has been restored."""

    def is_restored(work: dict[str, Any]) -> bool:
        # The run's file is written before the rest, but may take in a few later generations.
        has_run = work["generations"] <= restored["generations"]
        return has_run and work | {"generations": 0} == restored | {"generations": 0}

    return min(
        (frames[-1][0] - moment for moment, work in frames if is_restored(work)),
        default=float("inf"),
    )


def kill_windows(kills: int, folder: Path) -> None:
    (own := folder / "own").mkdir()
    neurolab.evolve("lander", generations=5, out=(run := own / "mine.nlrun"))
    content, moments = run.read_bytes(), random.Random(0)
    environment = os.environ | {"NEUROLAB_HOME": str(folder / "home")}
    losses, frames = [], list[Any]()
    for number in range(kills + 1):
        log = folder / f"{number}.log"
        command = [sys.executable, "-m", "benchmarks.work", str(run), str(log), str(number)]
        with subprocess.Popen(command, env=environment) as window:
            while window.poll() is None and not (log.exists() and log.stat().st_size):
                time.sleep(0.02)
            time.sleep(moments.uniform(1.5, 5))
            assert window.poll() is None, "the window failed by itself"
            window.kill()
        earlier, frames = frames, [json.loads(line) for line in log.read_text().split("\n")[:-1]]
        if earlier:
            losses.append(seconds_lost(earlier, frames[0][1]))
    is_unchanged = [path.read_bytes() for path in own.iterdir()] == [content]
    print(f"{kills} kills lost, in seconds:", *(f"{each:.2f}" for each in sorted(losses)))
    print("The user's run is", "unchanged" if is_unchanged else "CHANGED")


def time_large_run(folder: Path) -> None:
    """Time the frames while a large run is opened, copied into the work, and continued."""
    settings = {"neurons": 120, "population_size": 4, "world.episodes": 1, "world.steps": 5}
    settings |= {"run.validation_episodes": 1, "optimizer.elite_percentage": 0.75}
    path = folder / "large.nlrun"
    neurolab.evolve("lander", generations=1000, settings=settings, out=path)
    print(f"A run of {path.stat().st_size / 1e6:.0f} MB. The longest frame, in ms:")
    with open_window() as window:
        lab, documents = window.lab, window.documents
        for name, start in (
            ("opening it", lambda: documents.open(path)),
            ("with nothing to save", lambda: None),
            ("copying it into the work", lambda: lab.work.rename("Large")),
            ("leaving it", lambda: lab.open(neurolab.load("lander"))),
            ("continuing it", documents.continue_latest),
        ):
            began = time.perf_counter()
            start()
            gaps = [time.perf_counter() - began, *frame_gaps(window, 4)]
            print(f"  {name}: {1000 * max(gaps):.0f}")
        assert lab.run.generations_done == 1000


if __name__ == "__main__":
    if len(sys.argv) == 4:
        use_window(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
    with tempfile.TemporaryDirectory() as temporary:
        kill_windows(int(sys.argv[1]) if sys.argv[1:] else 40, Path(temporary))
        time_large_run(Path(temporary))
