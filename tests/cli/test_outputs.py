"""One rule for every file that a command writes."""

import os
import threading
import time
from pathlib import Path

import pytest

import neurolab

WRITERS = [
    "evolve lander --generations 2 --champion mine.toml",
    "evolve lander --generations 2 --out mine.nlrun",
    "resume run.nlrun --generations 4 --champion mine.toml",
    "convert lander-champion mine.toml",
    "export lander-champion mine.csv",
]


@pytest.fixture
def files(command):
    neurolab.evolve("lander", generations=2, out="run.nlrun")
    neurolab.save("lander-champion", "brain.toml")
    link = os.link if os.name == "nt" else os.symlink  # there, a symbolic link takes a privilege
    link("brain.toml", "link.csv")
    for name in ("mine.toml", "mine.nlrun", "mine.csv"):
        Path(name).write_text("precious")
    Path("table.toml").write_text("x,y\n1,2\n2,4\n3,5\n")
    return lambda: {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("words", WRITERS)
def test_a_file_is_replaced_only_with_force(command, files, words):
    before, name = files(), words.split()[-1]
    assert f"{name}: already exists" in command.error(*words.split())
    assert files() == before
    command.text(*words.split(), "--force")
    assert files()[name] != b"precious"


@pytest.mark.parametrize(
    "words",
    [
        "convert brain.toml brain.toml",
        "convert brain.toml ./brain.toml",
        "evolve brain.toml --champion brain.toml",
        "evolve run.nlrun --out run.nlrun",
        "evolve curve-fit --data table.toml --champion table.toml",
        "export brain.toml link.csv",
    ],
)
def test_an_input_is_never_replaced(command, files, words):
    before = files()
    assert "is an input" in command.error(*words.split(), "--force")
    assert files() == before


def test_the_refusal_comes_before_the_work(command, files, monkeypatch):
    monkeypatch.setattr(time, "perf_counter", lambda: pytest.fail("a generation began"))
    assert "already exists" in command.error("evolve", "lander", "--champion", "mine.toml")


def test_python_keeps_the_same_rule(files):
    with pytest.raises(neurolab.NeurolabError, match="force=True"):
        neurolab.save("lander", "mine.toml")
    neurolab.save("lander", "mine.toml", force=True)
    assert neurolab.load("mine.toml").title == "Lunar lander"


def test_a_champion_is_not_titled_for_another_world(command):
    command.text(
        "evolve", "lander", "--generations", 1, "--set", "world.kind=seeker", "--champion", "c.toml"
    )
    preset = neurolab.load("c.toml")
    assert preset.title == "Jet-pack seeker champion"
    assert "land" not in preset.description


@pytest.mark.parametrize("force", ["", "--force"])
@pytest.mark.parametrize(
    "words",
    [
        *(words for words in WRITERS if "nlrun" not in words.split()[-1]),
        "simplify xor-champion --out mine.toml",
        "export lander-champion mine.svg --what weights",
        "probe lander-champion --vary wind=0:1:2 --episodes 16 --out mine.csv",
    ],
)
def test_a_file_that_another_program_writes_meanwhile_is_kept_too(
    command, files, monkeypatch, words, force
):
    files()
    path = Path(next(word for word in words.split() if word.startswith("mine.")))
    if not force:
        path.unlink(missing_ok=True)
    fsync = os.fsync

    def write_theirs_at_the_last_moment(descriptor):
        path.write_text("their result")
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", write_theirs_at_the_last_moment)
    message, printed = command._run([*words.split(), *force.split()])
    ours = path.with_stem("mine-2")
    assert "Saved as" not in printed
    assert message.endswith(ours.name)
    assert path.read_text() == "their result"
    assert ours.stat().st_size > 50


@pytest.mark.parametrize("has_links", [True, False])
def test_two_runs_given_one_champion_both_keep_theirs(command, monkeypatch, has_links):
    def refuse(*_):
        raise PermissionError

    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    evolve = neurolab.api.evolve

    def evolve_after_a_rival(*arguments, **options):
        rival = threading.Thread(
            target=neurolab.save, args=(evolve("lander", seed=2, generations=2), "c.toml")
        )
        rival.start()
        rival.join()
        return evolve(*arguments, **options)

    monkeypatch.setattr(neurolab.api, "evolve", evolve_after_a_rival, raising=False)
    command._run(["evolve", "lander", "--generations", 2, "--seed", 1, "--champion", "c.toml"])
    assert [neurolab.load(name).origin.seed for name in ("c.toml", "c-2.toml")] == [2, 1]
    assert sorted(os.listdir()) == ["c-2.toml", "c.toml"]


def test_a_study_keeps_a_table_that_appears_in_its_folder(command):
    Path("s.toml").write_text(
        'format = 1\npreset = "xor"\nseeds = 1\n'
        "[set]\ngenerations = 1\n[vary]\npopulation_size = [10, 20]\n"
    )

    def write_theirs(done, total):
        Path("out/results.csv").write_text("their table")

    with pytest.raises(neurolab.NeurolabError, match=r"results-2\.csv"):
        neurolab.study("s.toml", "out", progress=write_theirs)
    assert Path("out/results.csv").read_text() == "their table"
