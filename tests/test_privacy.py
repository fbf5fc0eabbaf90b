"""Nothing private leaves the laboratory in a figure, a film or exported code.

Markers are planted in a world's comments, in a table's cells and in the name of their folder. Every
kind of export is then made in every format, and searched with its compressed parts decoded.
"""

import hashlib
import io
import re
import tomllib
import zlib
from contextlib import suppress

import pytest
from PIL import Image

import neurolab
from neurolab.cli import main
from neurolab.core.cancel import Cancel
from neurolab.engine.replay import Replay
from neurolab.figures.exports import all_exports
from neurolab.figures.exports.record import ExportSource
from neurolab.figures.printing.style import ANIMATIONS, FIGURES
from neurolab.files.champion import run_as_preset
from neurolab.files.run.file import RunFile

WORD, NUMBER = "Zqxprivate", "73.19583"
WORLD = f'''\
"""{WORD} in the module's docstring."""

from neurolab import World, setting

SECRET = {NUMBER}  # {WORD} in a comment


class Heater(World):
    """{WORD} in the class's docstring."""

    sensors, actuators, steps = ("too_warm",), ("heater",), 4
    power: float = setting(5.0, "{WORD} in a setting's help.", 0, 10)

    def start(self):
        self.degrees = self.random.uniform(15, 25)

    def sense(self):
        return self.degrees - 20

    def step(self, heater):
        self.degrees += (self.power * heater - 2) * self.time_step

    def score(self):
        miss = abs(self.degrees - 20)
        return {{"fitness": -miss, "miss": miss, "degrees": self.degrees}}
'''


def markers_in(path):
    """Return the markers that a file holds, as UTF-8 or UTF-16, compressed or not."""
    content = path.read_bytes()
    layers = [content]
    for start in re.finditer(rb"\x78[\x01\x5e\x9c\xda]", content):  # each possible zlib stream
        with suppress(zlib.error):
            layers.append(zlib.decompressobj().decompress(content[start.start() :]))
    if path.suffix in (".png", ".gif"):  # a GIF's comment is cut into blocks
        with Image.open(io.BytesIO(content)) as picture:
            layers.append(repr(picture.info).encode())
    searched = b"".join(layers).replace(b"\0", b"").lower()
    return [marker for marker in (WORD, NUMBER) if marker.lower().encode() in searched]


@pytest.fixture
def private(tmp_path):
    (folder := tmp_path / WORD).mkdir()
    return folder


@pytest.fixture
def public(tmp_path):
    (folder := tmp_path / "public").mkdir()
    return folder


@pytest.fixture
def world(private):
    (path := private / f"{WORD}.py").write_text(WORLD)
    return path


@pytest.fixture(params=["number", "class"])
def table(request, private):
    """A fit whose table has markers in a left-out column, in a skipped row and in a number."""
    rows = [
        [f"{WORD} {row}", row * 7 % 40 + 50.5, "ab"[row % 2], row * 3 % 17 + 0.5]
        for row in range(60)
    ]
    if request.param == "class":
        rows = [[*row[:3], "low" if row[3] < 8 else "high"] for row in rows]
    rows[5][1], rows[9][1] = NUMBER, f"{WORD}?"
    lines = ["name,size,sort,result", *(",".join(map(str, row)) for row in rows)]
    (path := private / "sizes.csv").write_text("\n".join(lines))
    return neurolab.with_data("curve-fit", path)


def export_everything(source, private, public):
    """Evolve a run, and write every figure, film and piece of code that can be made from it."""
    run_path = private / "run.nlrun"
    result = neurolab.evolve(source, generations=8, settings={"population_size": 8}, out=run_path)
    assert markers_in(run_path) != []  # the user's own run keeps everything
    run = RunFile.open(run_path).run
    replay = Replay.of(run_as_preset(run).agent(), Cancel())
    shown = ExportSource("", replay, 0, run.history)
    for record in (each for each in all_exports() if each.is_available(shown)):
        for suffix in set(record.suffixes) & {*FIGURES, *ANIMATIONS}:
            if record.name in ("lesions", "comparison", "film") and suffix != ".svg":
                continue  # these are slow, and the other exports cover each format's metadata
            path = public / f"{record.name}{suffix}"
            neurolab.export(run_path, path, what=record.name, resolution=30)
    for name in ("brain.py", "brain.c"):
        neurolab.save(result, public / name)
    assert len(list(public.iterdir())) > 20
    return result


def leaks_in(folder):
    return {path.name: found for path in folder.iterdir() if (found := markers_in(path))}


def test_no_export_holds_a_worlds_source(world, private, public):
    export_everything(world, private, public)
    for suffix in FIGURES:
        words = ["probe", private / "run.nlrun", "--vary", "power=1:5:2", "--episodes", 2]
        with pytest.raises(SystemExit) as ending:
            main([*map(str, words), "--out", str(public / f"probe{suffix}")])
        assert not ending.value.code
    assert leaks_in(public) == {}


def test_no_export_holds_a_tables_cells(table, private, public):
    result = export_everything(table, private, public)
    neurolab.save(result, public / "convnetjs.json")
    assert leaks_in(public) == {}
    # A champion names its table by a relative path, so one saved elsewhere would name the folder.
    neurolab.save(result, private / "champion.toml")
    neurolab.save(private / "run.nlrun", private / "from-run.toml")
    assert markers_in(private / "champion.toml") == markers_in(private / "from-run.toml") == []


def test_a_studys_figure_holds_no_source(world, private):
    neurolab.load(world)  # a study runs only code that the user has agreed to
    (private / "study.toml").write_text(
        f'format = 1\ntitle = "Power"\npreset = "{world.name}"\nseeds = 4\n'
        "[set]\ngenerations = 1\npopulation_size = 8\n[vary]\npower = [1, 5]"
    )
    neurolab.study(private / "study.toml", private / "out", workers=1)
    assert markers_in(private / "out" / "figure.png") == []


def test_the_record_has_the_seed_the_settings_and_the_hash_of_the_source(world, public):
    result = neurolab.evolve(world, seed=7, generations=1, settings={"power": 3})
    neurolab.export(result, public / "f.png", what="weights", resolution=30)
    with Image.open(public / "f.png") as picture:
        record = tomllib.loads(picture.text["Description"])
    assert record["run"]["seed"] == 7
    assert record["world"] == {
        "kind": "python",
        "version": 1,
        "episodes": result.champion.experiment.world.episodes,
        "steps": 4,
        "power": 3,
        "sha256": hashlib.sha256(WORLD.encode()).hexdigest(),
    }
