import json
import subprocess
import sys

import pytest

import neurolab


def test_evolve_then_evaluate(command):
    evolved = command.json(
        "evolve",
        "lander",
        "--seed",
        4,
        "--generations",
        12,
        "--set",
        "gravity=8",
        "--champion",
        "c.toml",
    )
    assert (evolved["generations"], evolved["episodes"]) == (12, 12 * 100 * 16)
    assert evolved["episodes"] < evolved["steps"] < 500 * (evolved["episodes"] + 12 * 128)
    expected = neurolab.evolve("lander", seed=4, generations=12, settings={"world.gravity": 8})
    assert evolved["genome_sha256"] == expected.figures()["genome_sha256"]
    evaluated = command.json("evaluate", "c.toml")
    assert (evaluated["fitness"], evaluated["landed"]) == (evolved["fitness"], evolved["landed"])
    assert command.json("evaluate", "c.toml", "--seed", 1)["fitness"] != evolved["fitness"]


def test_presets_are_listed(command):
    assert {"lander", "lander-champion"} <= {p["name"] for p in command.json("presets")["presets"]}
    assert "lander-champion" in command.text("presets")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("evolve landr", "landr: no such file or bundled preset. Did you mean lander?"),
        ("missing.toml", "missing.toml: no such file"),
        ("evaluate .", "is a folder"),
        ("evaluate lander", "has settings but no genome"),
        ("evaluate lander-champion --episodes 0", "episodes: must be from 1 to 100,000"),
        ("evolve lander --set gravity", "write KEY=VALUE"),
        ("evolve lander --set neurons=257", "brain.neurons: must be from 1 to 256"),
        ("evolve lander --threads 0", "threads: must be from 1"),
        ("evolve lander --seed -1", "run.seed: must be from 0"),
        (
            "evolve lander --generations 999999 --champion nowhere/c.toml",
            "there is no folder nowhere",
        ),
    ],
)
def test_bad_input_is_explained(command, words, message):
    assert message in command.error(*words.split())


def test_stdout_holds_only_json_and_qt_is_not_loaded():
    script = (
        "import sys, atexit; from neurolab.cli import main;"
        "atexit.register(lambda: print('PySide6' in sys.modules, file=sys.stderr));"
        "main(['evolve', 'lander', '--generations', '2', '--json'])"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True
    )
    assert json.loads(done.stdout)["generations"] == 2
    assert "Evolving" in done.stderr
    assert done.stderr.endswith("False\n")


def test_a_return_in_gymnasium_names_the_environment_that_gave_it(command):
    command.text("evolve", "gymnasium:CartPole-v1", "--generations", 1, "--set",
                 "population_size=4", "--threads", 1, "--champion", "pole.toml")  # fmt: skip
    text = command.text("evaluate", "pole.toml", "--gymnasium", "--episodes", 2)
    assert "return over 2 episodes of CartPole-v1 is" in text
