"""The commands, with a world of one's own, and with a stranger's."""

import shutil
from pathlib import Path

import pytest

import neurolab
from neurolab.core.folders import bundled_folder
from neurolab.files.run.file import RunFile
from neurolab.worlds.own import loading

TEMPLATE = bundled_folder("resources") / "worlds" / "phototaxis.py"
STUDY = """
format = 1
preset = "{}"
seeds = 2
set = {{generations = 2, population_size = 6}}
vary = {{top_speed = [1.0, 2.0]}}
"""


@pytest.fixture
def marker(command, tmp_path, monkeypatch):
    """Files whose source makes this marker, seen from a home in which it has never run."""
    marker = tmp_path / "marker"
    source = TEMPLATE.read_text("utf-8") + f"\nopen({str(marker)!r}, 'w').close()\n"
    Path("theirs.py").write_text(source, "utf-8")
    command.text(
        "evolve", "theirs.py", "--generations", 2, "--out", "r.nlrun", "--champion", "p.toml"
    )
    Path("s.toml").write_text(STUDY.format("p.toml"))
    Path("by-file.toml").write_text(STUDY.format("theirs.py"))
    Path("t.csv").write_text("x\n1\n")
    marker.unlink()
    monkeypatch.setenv("NEUROLAB_HOME", str(tmp_path / "new home"))
    loading._slot.cache_clear()  # as in a new process
    return marker


def test_a_strangers_code_is_run_by_no_command(command, marker):
    for file in ("p.toml", "r.nlrun"):
        for words in (["evolve"], ["evaluate"], ["check"], ["export", "w.gif"]):
            assert "not agreed to run" in command.error(words[0], file, *words[1:])
        assert "does not fit data" in command.error("predict", file, "t.csv")
        assert command.json("analyze", file)["equilibria"]
        command.text("export", file, f"{file}.svg", "--what", "weights")
        command.text("convert", file, f"copy of {file}.toml")
    command.text("export", "r.nlrun", "fitness.csv")
    assert "not agreed to run" in command.error("resume", "r.nlrun", "--generations", 3)
    for study in ("s.toml", "by-file.toml"):
        assert "not agreed to run" in command.error("study", study, "--out", "out")
    shutil.copy(TEMPLATE, "mine.py")
    assert command.json("evaluate", "p.toml", "--world", "mine.py")["episodes"] == 1000
    assert (
        command.json("resume", "r.nlrun", "--generations", 3, "--world", "mine.py")["generations"]
        == 3
    )
    assert command.json("study", "s.toml", "--out", "out", "--world", "mine.py")["cells"]
    assert not marker.exists()

    assert command.json("check", "p.toml", "--trust")["ok"]
    assert marker.exists()
    command.text("evaluate", "p.toml", "--trust")
    command.text("evolve", "p.toml", "--generations", 1)


def test_trust_goes_by_the_source_and_not_by_what_the_file_says(command, tmp_path):
    command.text("evolve", TEMPLATE, "--generations", 1, "--champion", "p.toml")
    text = Path("p.toml").read_text("utf-8")
    Path("p.toml").write_text(text.replace("import math", "import math; 1 / 0"), "utf-8")
    assert "not agreed to run" in command.error("evaluate", "p.toml")
    Path("p.toml").write_text(text.replace(r"[\"fitness\",", r"[\"fitness\",\"other\","), "utf-8")
    assert "other ports, settings or measures" in command.error("evaluate", "p.toml")


def test_a_run_records_where_its_world_changed(command):
    command.text("evolve", TEMPLATE, "--generations", 3, "--set", "top_speed=3", "--out", "r.nlrun")
    Path("wide.py").write_text(TEMPLATE.read_text("utf-8").replace("/ 0.5", "/ 0.9"), "utf-8")
    command.text("resume", "r.nlrun", "--generations", 5, "--world", "wide.py")
    eras = RunFile.open(Path("r.nlrun")).run.history.eras
    assert [(era.first, era.experiment.world.file) for era in eras] == [
        (1, "phototaxis.py"),
        (4, "wide.py"),
    ]
    assert neurolab.load("r.nlrun").experiment.world.top_speed == 3


def test_check_says_whether_all_is_well(command):
    assert command.json("check", TEMPLATE) == {"ok": True, "compiled": True, "problems": []}
