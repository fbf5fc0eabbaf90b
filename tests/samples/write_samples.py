"""Write the sample files of a release, and record what that release makes of them.

Run this with the release's own code on the path, and name an empty folder:

    PYTHONPATH=checkout-of-the-release python write_samples.py f2820c5

Every table here is invented.
"""

import csv
import datetime
import json
import os
import platform
import random
import shutil
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from llvmlite.binding import get_host_cpu_name

import neurolab
from neurolab.core.folders import bundled_folder
from neurolab.core.genes import genome_sha256

GENERATIONS, RESUMED_TO = 4, 7
SMALL = {"population_size": 12, "validation_episodes": 4, "target_fitness": None}
SHORT_TUNING = {"fine_tune.steps": 5}

COLLIDING_WORLD = '''from neurolab import World


class Slider(World):
    """Its measures have names that neurolab also uses."""

    sensors, actuators = ("x",), ("move",)
    steps, episodes = 10, 2
    compiled = False
    success = "success"

    def start(self):
        self.x = self.random.uniform(-1, 1)

    def sense(self):
        return self.x

    def step(self, move):
        self.x += 0.2 * (2 * move - 1)

    def score(self):
        miss = abs(self.x)
        return {"fitness": -miss, "success": miss < 0.2, "error": miss, "seconds": 0.5}
'''

LESSON = """format = 1
title = "A teacher's lesson"

[[step]]
title = "A stored brain"
text = "This brain was bred for a few generations."
preset = "lander-elite.toml"
panels = ["Weights", "World"]
highlight = { part = "vy -> main" }
question = "Does it land without this weight?"
choices = ["Yes", "No"]
answer = 2
remove = ["vy -> main"]
result = "It lands {landed:.0%} of the time."
claims = ["landed < 0.5"]

[[step]]
title = "A template"
text = "This world is written in Python."
template = "Phototaxis"
set = { seed = 1, top_speed = 0.2 }
panels = ["Code", "World"]
highlight = { code = "def score" }
question = "Will it arrive?"
evolve = 3
result = "It arrives {arrived:.0%} of the time."

[[step]]
title = "A table"
text = "This fit has a table of its own."
preset = "table-regression.toml"
panels = ["Fitness", "World"]
question = "Will gradients help?"
evolve = 3
fine_tune = 5
result = "The error is {mse:.2f}."

[[step]]
title = "Another search"
text = "This step changes the kind of search."
preset = "maze-own.toml"
set = { optimizer = { kind = "elite", population_size = 20 } }
panels = ["World", "Fitness"]
then_panels = ["Explored", "World"]
question = "How near will it get?"
evolve = 3
result = "It ends {distance:.0f} from the goal."
"""

STUDIES = {
    "study-searches": """preset = "lander"
[set]
generations = 2
validation_episodes = 4
[vary]
optimizer.kind = ["elite", "climber", "cma", "neat", "novelty", "map-elites"]
""",
    "study-variants": """preset = "lander"
measure = "landed"
[set]
generations = 2
population_size = 12
[[variant]]
name = "thrifty"
set = { fitness.fuel = 10, neurons = 6 }
[[variant]]
name = "two-phase"
preset = "lander-two-phase"
""",
    "study-table-neat": """preset = "table-regression.toml"
[set]
generations = 2
[vary]
optimizer.kind = ["elite", "neat"]
""",
    "study-own-world": """preset = "own-colliding.toml"
measure = "error"
lower_is_better = true
[set]
generations = 2
[vary]
mutation_size = [0.1, 0.6]
""",
    "study-gymnasium": """preset = "gymnasium.toml"
[set]
generations = 2
[vary]
mutation_size = [0.1, 0.6]
""",
    "study-gymnasium-id": """preset = "gymnasium:CartPole-v1"
[set]
generations = 2
population_size = 6
[vary]
mutation_size = [0.1, 0.6]
""",
    # f2820c5 ran NEAT with its default of 150 individuals here, and not with 10.
    "study-dropped-set": """preset = "lander"
[set]
generations = 2
population_size = 10
[vary]
optimizer.kind = ["elite", "neat"]
""",
    # Here it dropped both the variant's population and the neurons, which NEAT cannot have.
    "study-dropped-variant": """preset = "lander"
[set]
generations = 2
[[variant]]
name = "small"
set = { population_size = 10, neurons = 4 }
[vary]
optimizer.kind = ["elite", "neat"]
""",
}


def write_table(path: Path, header: str, rows: list[tuple[object, ...]]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(), *rows])
    return path


def invented_tables() -> dict[str, Path]:
    """Write four tables into the present folder, and return them by the name of their fit."""
    draw = random.Random(1)
    first_day = datetime.date(2021, 3, 1)
    sales, plants, visits, prices, price = [], [], [], [], 100.0
    for row in range(40):
        day = first_day + datetime.timedelta(draw.randrange(400))
        size, soil = round(draw.uniform(1, 9), 1), draw.choice(["clay", "loam", "sand"])
        sales.append((day, soil, size, round(3 * size + 5 * (soil == "loam") + draw.random(), 2)))
        plants.append((day, soil, size, "tall" if size + 2 * (soil == "loam") > 6 else "short"))
        price = round(price + draw.gauss(0, 1), 2)
        prices.append((first_day + datetime.timedelta(row), draw.randrange(50, 90), price))
    for patient in range(12):
        age, weight, outcome = 30 + 3 * patient, draw.uniform(55, 95), draw.choice(["ill", "well"])
        for _ in range(4):
            visits.append((f"P{patient:02}", age, round(weight + draw.random(), 1), outcome))
    return {
        "table-regression": write_table(Path("harvest.csv"), "sown soil size crop", sales),
        "table-classes": write_table(Path("plants.csv"), "sown soil size habit", plants),
        "table-patients": write_table(Path("patients.csv"), "patient age weight outcome", visits),
        "table-dated": write_table(Path("prices.csv"), "date volume price", prices),
    }


def own_world(source: str, file: str) -> neurolab.Preset:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, file)).write_text(source, "utf-8")
        return neurolab.load(path)


def with_points_drawn(name: str, places: list[tuple[float, float]]) -> neurolab.Preset:
    """Add points to a bundled fit, as clicks in the window do."""
    preset = neurolab.load(name)
    for place in places:
        changes = {"world.data": preset.experiment.world.edited(None, place, 0)["data"]}
        preset = preset.with_experiment(preset.experiment.changed(changes))
    return preset


def experiments() -> dict[str, tuple[object, dict[str, object]]]:
    """Return each sample's source, and the settings that it changes."""
    templates = {
        path.stem: path.read_text("utf-8")
        for path in sorted((bundled_folder("resources") / "worlds").glob("*.py"))
    }
    uncompiled = templates["cart_pole"].replace(
        "    steps = 500\n", "    steps = 50\n    compiled = False\n"
    )
    tripod = {
        "joints": [{"x": 0.0, "y": 0.7}, {"x": -0.4, "y": 0.0}, {"x": 0.5, "y": 0.1}],
        "bones": [[1, 2], [1, 3]],
        "muscles": [[1, 2]],
    }
    box = [[0, 0, 100, 0], [100, 0, 100, 80], [100, 80, 0, 80], [0, 80, 0, 0], [50, 0, 50, 50]]
    maze = {"walls": box, "start_x": 20, "start_y": 20, "goal_x": 80, "goal_y": 20}
    fits = {name: neurolab.with_data("curve-fit", path) for name, path in invented_tables().items()}
    few_steps = {"world.steps": 100}
    return {
        "lander-elite": ("lander", {}),
        "lander-climber": ("lander", {"optimizer.kind": "climber"}),
        "lander-two-phase": ("lander-two-phase", {"sensor_noise": 0.05}),
        "lander-map-elites": ("lander-map", {"columns": 6, "rows": 6}),
        "double-pole-cma": ("double-pole", {"optimizer.kind": "cma"}),
        "xor-neat": ("xor", {}),
        "maze-novelty": ("maze-hard", {}),
        "maze-own": ("maze-medium", maze | {"world.steps": 30}),
        "seeker": ("seeker", few_steps),
        "walker": ("walker", few_steps),
        "hexapod": ("hexapod", few_steps),
        "categoriser": ("categoriser", {}),
        "creature-drawn": ("creature", tripod | few_steps),
        "curve": ("curve-fit", {}),
        "spirals": ("two-spirals", SHORT_TUNING),
        "points-drawn": (with_points_drawn("curve-fit", [(0.5, 2.0), (-1.25, -1.0)]), {}),
        "classes-drawn": (with_points_drawn("two-spirals", [(0.1, 0.2)]), SHORT_TUNING),
        **{name: (fit, SHORT_TUNING) for name, fit in fits.items()},
        "table-neat": (fits["table-regression"], {"optimizer.kind": "neat"}),
        **{
            f"own-{name.replace('_', '-')}": (own_world(source, f"{name}.py"), {})
            for name, source in templates.items()
        },
        "own-uncompiled": (own_world(uncompiled, "cart_pole.py"), {"world.episodes": 2}),
        "own-colliding": (own_world(COLLIDING_WORLD, "slider.py"), {}),
        "gymnasium": ("gymnasium:CartPole-v1", {"world.steps": 50}),
        # Its actions are a Box, its own time step is not 0.02 s, and its own limit is 200 steps.
        "gymnasium-pendulum": ("gymnasium:Pendulum-v1", {"world.steps": 210, "world.episodes": 1}),
    }


def scored(path: str) -> dict[str, object]:
    preset = neurolab.load(path)
    return {
        "title": preset.title,
        "genome": genome_sha256(preset.genes)[:16],
        "scores": neurolab.evaluate(preset),
    }


def resumed(path: str) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        result = neurolab.resume(shutil.copy(path, folder), generations=RESUMED_TO, threads=1)
    return {
        "records": len(result.statistics),
        "checksums": int(result.statistics["checksum"].sum()),
        "genome": result.figures()["genome_sha256"][:16],
    }


def write_study(name: str, text: str) -> None:
    """Write a study's file, and beside it the folder of its results without the figure."""
    Path(f"{name}.toml").write_text(f"format = 1\nseeds = 2\n{text}", "utf-8")
    neurolab.study(f"{name}.toml", name, workers=1, warn=lambda text: None)
    Path(name, "figure.png").unlink()
    Path(name, ".lock").unlink(missing_ok=True)


def write_reversal() -> None:
    """Write a run of a world that f2820c5 compiled to something that Python would not do."""
    source = Path(__file__).resolve().parents[1] / "worlds" / "own" / "examples" / "reversal.py"
    neurolab.evolve(source, generations=GENERATIONS, settings=SMALL, out="reversal.nlrun")


def kind_of_machine() -> str:
    """Describe what decides the bits of CMA-ES, of Gymnasium and of an uncompiled world."""
    libraries = [f"{name} {version(name)}" for name in ("numpy", "cma", "gymnasium")]
    return ", ".join([platform.system(), *platform.libc_ver(), get_host_cpu_name(), *libraries])


def main() -> None:
    os.chdir(sys.argv[1])
    expected = {}
    for name, (source, changes) in experiments().items():
        run, champion = f"{name}.nlrun", f"{name}.toml"
        settings = SMALL | changes
        if name in ("lander-climber", "seeker"):  # the climber has no population
            del settings["population_size"]
        result = neurolab.evolve(
            source, generations=GENERATIONS, settings=settings, out=run, threads=1
        )
        neurolab.save(result, champion)
        expected[champion] = scored(champion)
        expected[run] = scored(run) | {f"resumed_to_{RESUMED_TO}": resumed(run)}
    Path("expected.json").write_text(json.dumps(expected, indent=1) + "\n", "utf-8")
    Path("machine.txt").write_text(kind_of_machine(), "utf-8")
    Path("lesson.toml").write_text(LESSON, "utf-8")
    for name, text in STUDIES.items():
        write_study(name, text)
    write_reversal()


if __name__ == "__main__":
    main()
