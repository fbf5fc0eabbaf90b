"""Print a digest of each of some short runs. Every computer must print the same lines."""

import hashlib
from pathlib import Path

import neurolab
from neurolab.core.folders import bundled_folder

RESOURCES = bundled_folder("resources")
WORLD_WITH_CLASSES = Path(__file__).parents[1] / "tests/worlds/own/examples/bird.py"
# Each run is a preset or a world's file, its number of generations, and its changed settings.
RUNS: dict[str, tuple[str | Path, int, dict[str, object]]] = {
    "The lander": ("lander", 20, {}),
    "The lander with sensor noise": ("lander", 10, {"sensor_noise": 0.05}),
    "The lander under es": ("lander", 20, {"optimizer.kind": "es"}),
    "The lander under nsga2": ("lander-front", 10, {}),
    "The seeker": ("seeker", 2, {}),
    "The curve fit": ("curve-fit", 200, {}),
    "A creature": ("creature", 3, {}),
    "A brain that learns": ("foods", 10, {}),
    "Volleyball": ("volleyball", 10, {}),
    "A user's world": (RESOURCES / "worlds" / "phototaxis.py", 10, {}),
    "A user's world with classes": (WORLD_WITH_CLASSES, 10, {}),
    "A user's world with rivals": (RESOURCES / "worlds" / "hunter_and_prey.py", 4, {}),
}

if __name__ == "__main__":
    for name, (source, generations, settings) in RUNS.items():
        run = neurolab.evolve(source, generations=generations, settings=settings)
        numbers = run.statistics.tobytes() + run.champion.genes.tobytes()
        print(f"{name}: {hashlib.sha256(numbers).hexdigest()[:16]}", flush=True)
