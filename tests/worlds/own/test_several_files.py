"""A world may import modules beside it and read data files, under the same trust rule."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import neurolab
from neurolab import NeurolabError
from neurolab.files.preset import encode, parse_preset
from neurolab.files.world_file import copy_companions, read_world_file, sources_of
from neurolab.worlds.own.script import WorldScript

WORLD = """\
from neurolab import World
{top}

class Tank(World):
    sensors, actuators = ("level",), ("valve",)
    steps, episodes, compiled = 3, 1, {compiled}

    def start(self):
        self.level = self.random.uniform(0, 1)

    def sense(self):
        return self.level

    def step(self, valve):
        self.level += valve

    def score(self):
        return {{"fitness": self.level, "answer": {answer}}}
"""


def write(folder: Path, top: str, answer="ANSWER", compiled=False, files=None) -> Path:
    world = WORLD.format(top=top, answer=answer, compiled=compiled)
    for name, text in {"tank.py": world, **(files or {})}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / "tank.py"


def champion_of(source):
    return neurolab.evolve(source, generations=1, threads=1).champion


def answer_of(preset) -> float:
    return neurolab.evaluate(preset, episodes=2)["answer"]


def command(folder: Path, home: Path, *words: str) -> subprocess.CompletedProcess:
    return subprocess.run(
        [sys.executable, "-m", "neurolab", *words],
        cwd=folder,
        env=os.environ | {"NEUROLAB_HOME": str(home)},
        capture_output=True,
        text=True,
    )


PACKAGE = {
    "parts/__init__.py": "from . import pipe\n__all__ = ['pipe', 'tap']",
    "parts/pipe.py": "from .deep.bore import WIDTH\nimport units\nFLOW = WIDTH * units.LITRE",
    "parts/tap.py": "from dataclasses import dataclass\n@dataclass\nclass Tap:\n    n: 'int' = 5",
    "parts/deep/bore.py": "WIDTH = 3",
    "units.py": "LITRE = 7",
    "diary.py": "PRIVATE = 1",
}


def test_modules_and_packages_travel_with_a_preset(tmp_path):
    path = write(tmp_path / "a", "from parts import *", "pipe.FLOW + tap.Tap().n", files=PACKAGE)
    text = encode(champion_of(path)).decode()
    shutil.rmtree(tmp_path / "a")
    assert answer_of(parse_preset(text)) == 26
    assert "PRIVATE" not in text
    assert str(tmp_path) not in text


@pytest.mark.parametrize("compiled", [False, True])
def test_two_worlds_keep_their_own_modules_of_one_name(tmp_path, compiled):
    top, champions = "from pipe import flow\nSIZE = 100", []
    for size in (1, 2):
        files = {"pipe.py": f"SIZE = {size}\ndef flow():\n    return SIZE"}
        champions.append(champion_of(write(tmp_path / str(size), top, "flow()", compiled, files)))
    assert [answer_of(each) for each in champions] == [1, 2]
    assert "pipe" not in sys.modules


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("def flow():\n    return 1 / 0", "pipe.py, line 2: division by zero"),
        ("\n\ndef flow(:", "pipe.py, line 3"),
        ("def flow():\n    while True:\n        pass", r"pipe.py, line \d: this loop"),
    ],
)
def test_a_mistake_in_a_module_names_that_file(tmp_path, text, place):
    with pytest.raises(NeurolabError, match=f"^{place}"):
        neurolab.load(write(tmp_path, "import pipe", "pipe.flow()", files={"pipe.py": text}))


def test_an_edited_module_needs_consent_again(tmp_path):
    path = write(tmp_path, "from pipe import ANSWER", files={"pipe.py": "ANSWER = 41"})
    text = encode(champion_of(path)).decode()
    marker = f"ANSWER = __import__('os').mkdir({str(tmp_path / 'ran')!r})"
    (tmp_path / "pipe.py").write_text(marker)
    with pytest.raises(NeurolabError, match=r"not agreed.*pipe\.py"):
        read_world_file(path)
    with pytest.raises(NeurolabError, match="not agreed"):
        answer_of(parse_preset(text.replace("ANSWER = 41", marker.replace("\\", "\\\\"))))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "top", ["import colorsys", "import importlib; importlib.import_module('colorsys')"]
)
def test_a_module_in_the_current_folder_does_not_run(tmp_path, monkeypatch, top):
    path = write(tmp_path / "mine", top, "1")
    (tmp_path / "colorsys.py").write_text("import os\nos.mkdir('ran')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    with pytest.raises(NeurolabError, match=r"tank.py, line 2: .*colorsys\."):
        neurolab.load(path)
    assert not (tmp_path / "ran").exists()


def test_a_copy_of_a_script_shares_no_state(tmp_path):
    files = {"pipe.py": "SEEN = []\n\ndef flow():\n    return open('x')"}
    first = WorldScript(sources_of(write(tmp_path, "import pipe", files=files)))
    second = first.copy()
    first.globals["pipe"].SEEN.append(1)
    assert second.globals["pipe"].SEEN == []
    assert second.definition_of(second.globals["pipe"].flow).lineno == 3


READERS = [
    "import numpy as np; ANSWER = float(np.loadtxt('goal.txt'))",
    "from pathlib import Path; ANSWER = float((Path(__file__).parent / 'goal.txt').read_text())",
]


@pytest.mark.parametrize("top", READERS)
def test_editing_a_data_file_changes_the_world(tmp_path, top):
    path = write(tmp_path, top, files={"goal.txt": "0.5"})
    before = champion_of(path)
    (tmp_path / "goal.txt").write_text("0.25")
    after = champion_of(path)
    assert answer_of(after) == 0.25
    assert after.experiment.world != before.experiment.world


def test_a_file_that_the_world_writes_is_not_its_data(tmp_path):
    top = "from pathlib import Path; log = Path(__file__).with_name('log'); log.write_text('1')"
    world = neurolab.load(write(tmp_path, top, "float(log.read_text())")).experiment.world
    assert world.source_files.data == ()


def test_a_preset_says_when_its_data_is_missing_or_changed(tmp_path):
    path = write(tmp_path / "mine", READERS[0], files={"goal.txt": "0.4375"})
    (tmp_path / "sent").mkdir()
    (tmp_path / "sent/tank.toml").write_bytes(encode(champion_of(path)))

    def evaluate():
        words = "evaluate", "sent/tank.toml", "--trust", "--episodes", "2"
        return command(tmp_path, tmp_path / "home", *words)

    assert "goal.txt is missing" in evaluate().stderr
    (tmp_path / "sent/goal.txt").write_text("0.1")
    assert "goal.txt has changed" in evaluate().stderr
    (tmp_path / "sent/goal.txt").write_text("0.4375")
    assert "0.4375" in evaluate().stdout


def test_saving_elsewhere_brings_the_modules_and_replaces_nothing(tmp_path):
    files = {"pipe.py": "ANSWER = 1"}
    sources = sources_of(write(tmp_path / "a", "from pipe import ANSWER", files=files))
    copy_companions(sources, tmp_path / "b/tank.py")
    assert (tmp_path / "b/pipe.py").read_text() == "ANSWER = 1"
    (tmp_path / "b/pipe.py").write_text("ANSWER = 2")
    with pytest.raises(NeurolabError, match="Choose another folder"):
        copy_companions(sources, tmp_path / "b/tank.py")
    assert (tmp_path / "b/pipe.py").read_text() == "ANSWER = 2"


def test_a_run_resumes_without_its_folder_and_ignores_the_files_beside_it(tmp_path):
    write(tmp_path / "mine", "from pipe import ANSWER", files={"pipe.py": "ANSWER = 0.8125"})
    words = "evolve", "mine/tank.py", "--generations", "1", "--out", "tank.nlrun"
    command(tmp_path, tmp_path / "home", *words).check_returncode()
    shutil.rmtree(tmp_path / "mine")
    for name in ("pipe", "psutil"):
        (tmp_path / f"{name}.py").write_text("import os\nos.mkdir('ran')")
    resumed = command(tmp_path, tmp_path / "home", "resume", "tank.nlrun", "--generations", "2")
    assert "0.8125" in resumed.stdout
    assert not (tmp_path / "ran").exists()
