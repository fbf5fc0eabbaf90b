"""Kill runs at random moments, resume them, and compare them with unbroken ones."""

import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.files.run.file import RunFile
from neurolab.files.world_file import templates


@dataclass(frozen=True)
class Case:
    """A run to be killed."""

    preset: str
    generations: int
    settings: dict[str, Any] = field(default_factory=dict)
    change: dict[str, Any] = field(default_factory=dict)  # made after ten generations
    fine_tune: int = 0


OWN_WORLD = str(templates()["Phototaxis"])
CASES = {
    "elite": Case("lander", 200),
    "climber": Case("seeker", 200),
    "cma": Case("lander", 100, {"optimizer.kind": "cma"}),
    "es": Case("lander", 150, {"optimizer.kind": "es"}),
    "steered": Case("lander", 200, change={"world.gravity": 6, "mutation_size": 0.3}),
    "fine-tuned": Case("curve-fit", 2000, fine_tune=6000),
    "own world": Case(OWN_WORLD, 100, {"sensor_noise": 0.05}),
}


def survives_kills(case: Case, folder: Path, kills: int) -> bool:
    """Each kill is of a new run, at a random moment after its file has appeared or changed."""
    first = 10 if case.change else case.generations
    options = {"generations": first, "settings": case.settings, "fine_tune": case.fine_tune}
    expected = neurolab.evolve(case.preset, out=folder / "whole.nlrun", **options)
    if case.change:
        expected = neurolab.resume(
            folder / "whole.nlrun", generations=case.generations, settings=case.change
        )

    moments, killed_at = random.Random(0), []
    while len(killed_at) < kills:
        path = Path(tempfile.mkdtemp(dir=folder)) / "run.nlrun"
        script = (
            f"import neurolab; neurolab.evolve({case.preset!r}, out={str(path)!r}, **{options!r})"
        )
        if case.change:
            more = {"generations": case.generations, "settings": case.change}
            script += f"; neurolab.resume({str(path)!r}, **{more!r})"
        with subprocess.Popen([sys.executable, "-c", script]) as process:
            while process.poll() is None and _eras_in(path) < 1 + bool(case.change):
                time.sleep(0.005)
            time.sleep(moments.uniform(0, expected.seconds + 0.5))
            # Asked first, because on Windows a killed process exits with 1, as a failed one does.
            assert process.poll() in (None, 0), "the run failed by itself"
            process.kill()
        if (saved := len(RunFile.open(path).run.history)) < len(expected.statistics):  # or too late
            killed_at.append(saved)
        resumed = neurolab.resume(path)
        if resumed.statistics.tobytes() != expected.statistics.tobytes():
            return False
        if resumed.champion.genes.tobytes() != expected.champion.genes.tobytes():
            return False
    print("resumed from generations", *sorted(killed_at), end=": ")
    return True


def _eras_in(path: Path) -> int:
    try:
        return len(RunFile.open(path).run.history.eras)
    except NeurolabError:
        return 0


if __name__ == "__main__":
    for name, case in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            print(name, end=": ")
            print(
                "the same, bit for bit" if survives_kills(case, Path(folder), 20) else "DIFFERENT"
            )
