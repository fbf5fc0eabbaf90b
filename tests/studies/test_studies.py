import csv
import json
import math
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

import neurolab
from neurolab.cli import main
from neurolab.core.errors import NeurolabError
from neurolab.figures.printing.style import Style
from neurolab.files.bundled import bundled_studies
from neurolab.optimizers.climber import Climber
from neurolab.studies import scenes, trial, workers
from neurolab.studies.code_identity import code_identity
from neurolab.studies.design import load_study
from neurolab.studies.folder import StudyFolder
from neurolab.studies.results import Results

STUDY = """
format = 1
preset = "lander"
seeds = 6
[set]
generations = 12
population_size = 40
[vary]
optimizer.mutation_size = [0.0, 0.6]
"""


@pytest.fixture
def design(tmp_path):
    (tmp_path / "s.toml").write_text(STUDY)
    return tmp_path / "s.toml"


def rows_in(folder):
    with (folder / "results.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def stop_after(runs):
    def progress(done, total):
        if done >= runs:
            raise KeyboardInterrupt

    return progress


def test_the_bundled_studies_are_valid():
    assert [len(load_study(name).cells) > 1 for name in bundled_studies()] == [True] * 6


def test_every_run_is_the_plain_run_and_a_stopped_study_goes_on(design, tmp_path, monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        neurolab.study(design, tmp_path / "out", progress=stop_after(4))
    done, calls, run_trial = len(list((tmp_path / "out" / "runs").iterdir())), [], trial.run_trial
    monkeypatch.setattr(
        trial, "run_trial", lambda *arguments: calls.append(1) or run_trial(*arguments)
    )
    found = neurolab.study(tmp_path / "out" / "study.toml", tmp_path / "out")
    assert len(calls) == 12 - done <= 8
    rows = rows_in(tmp_path / "out")
    plain = neurolab.evolve(
        "lander", seed=5, generations=12, settings={"population_size": 40}
    ).figures()
    assert (rows[10]["seed"], rows[10]["genome_sha256"], float(rows[10]["fitness"])) == (
        "5",
        plain["genome_sha256"],
        plain["fitness"],
    )
    assert [cell["runs"] for cell in found["cells"]] == [6, 6]
    assert (tmp_path / "out" / "figure.png").stat().st_size > 10_000


def test_failed_runs_count_as_the_worst(design, tmp_path, monkeypatch):
    assess = trial.assess

    def fail_some(evaluator, *arguments, **options):
        if evaluator.experiment.optimizer.mutation_size and evaluator.experiment.run.seed > 1:
            raise MemoryError("too large")
        return assess(evaluator, *arguments, **options)

    monkeypatch.setattr(trial, "assess", fail_some)
    found = neurolab.study(design, tmp_path / "out")
    assert [(cell["runs"], cell["failed"]) for cell in found["cells"]] == [(6, 0), (6, 5)]
    assert found["comparisons"][0]["effect"] < -0.6
    assert [row["error"] for row in rows_in(tmp_path / "out")][7:] == ["MemoryError: too large"] * 5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "mutation_size",
            "mutation_sise",
            "vary: optimizer.mutation_sise: no such setting. Did you mean mutation_size",
        ),
        ("0.0, 0.6", "0.6, 600.0", "must be from 0 to 100"),
        ("0.0, 0.6", "0.6, 0.6", "has a value twice"),
        ("generations", "generatons", "set: generatons: no such setting"),
        ("seeds = 6", "seeds = 6000", "seeds: must be from 1 to 1,000"),
        ("seeds = 6", 'measure = "landid"', "Did you mean landed"),
        ("optimizer.mutation_size", "fitness.fuel", "cannot be compared across its own weights"),
        ('"lander"', '"landr"', "no such file or bundled preset"),
        ("format = 1", "format = 2", "format: must be 1"),
        ("format = 1", 'format = "1"', "format: must be the number 1, with no quotes"),
        ("format = 1", "", "format: is missing"),
        ('"lander"', '"a\\u0000.toml"', "preset: .*a file's name cannot have"),
    ],
)
def test_a_faulty_study_is_refused_before_any_work(design, tmp_path, old, new, message):
    design.write_text(STUDY.replace(old, new))
    with pytest.raises(NeurolabError, match=f"s.toml: .*{message}"):
        neurolab.study(design, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_another_studys_folder_and_a_users_files_are_left_alone(design, tmp_path):
    with pytest.raises(NeurolabError, match="is not empty"):
        neurolab.study(design, tmp_path)
    with pytest.raises(KeyboardInterrupt):
        neurolab.study(design, tmp_path / "out", progress=stop_after(1))
    with pytest.raises(NeurolabError, match="holds another study"):
        neurolab.study("mutation-size", tmp_path / "out")


def test_runs_that_never_succeed_do_not_win_by_their_cost(design, tmp_path):
    design.write_text(
        'format = 1\npreset = "double-pole-blind"\nseeds = 8\nmeasure = "episodes"\n'
        "[set]\ngenerations = 4\n[vary]\nbrain.neurons = [1, 2]"
    )
    found = neurolab.study(design, tmp_path / "out")
    assert [(cell["successes"], cell["median"]) for cell in found["cells"]] == [(0, math.inf)] * 2
    assert [(pair["better"], pair["p"]) for pair in found["comparisons"]] == [(None, 1)]


def invented_results(design, text, figures_of, reached=lambda cell: None):
    design.write_text(text)
    study = load_study(design)
    trials = {
        (cell, seed): {
            "figures": figures_of(cell, seed),
            "reached_target": reached(cell),
            "test_success": float(cell),
            "curve": {"evaluations": [1, 2], "validation": [100 * cell, 100 * cell + 1]},
        }
        for cell, seed in study.runs
    }
    return Results(study, trials)


@pytest.mark.parametrize("measure", ["episodes", "generations"])
@pytest.mark.parametrize("reached", [bool, lambda cell: None], ids=["target", "no target"])
def test_a_slow_success_beats_a_quick_failure(design, measure, reached):
    text = f'measure = "{measure}"{STUDY}'
    results = invented_results(
        design, text, lambda cell, seed: {measure: 99 * cell + seed}, reached
    )
    assert results.summary()["comparisons"][0]["better"] == "0.6"


@pytest.mark.parametrize("measure", ["mse", "train_mse"])
def test_a_lower_error_is_better(design, measure):
    text = f'measure = "{measure}"' + STUDY.replace("lander", "curve-fit")
    results = invented_results(design, text, lambda cell, seed: {measure: 99 * cell + seed})
    assert results.summary()["comparisons"][0]["better"] == "0"


def test_other_weights_get_another_axis_and_one_target_is_not_ranked_across_them(design, tmp_path):
    text = f'measure = "episodes"{STUDY}fitness.fuel = [2, 10]'
    results = invented_results(design, text, lambda cell, seed: {"episodes": seed})
    assert results.study.fitness_groups == {"fuel weight 2": [0, 2], "fuel weight 10": [1, 3]}
    assert len(results.comparisons) == 6
    curves = scenes.curves(results, "evaluations", [0, 2])
    assert [label for _, _, label in curves.key] == ["0, 2", "0.6, 2"]
    scenes.write_figure(tmp_path / "f.svg", results, Style(), "evaluations")
    picture = (tmp_path / "f.svg").read_text("utf-8")
    assert picture.count(">best validation<") == 2
    assert ">fuel weight 10<" in picture

    design.write_text(text.replace("[set]", "[set]\ntarget_fitness = 3.0"))
    assert load_study(design).pairs == [(0, 2), (1, 3)]


def test_a_study_with_no_success_has_no_numbers_on_its_axis_of_scores(design):
    text = f'measure = "episodes"{STUDY}'
    results = invented_results(design, text, lambda cell, seed: {"episodes": float("nan")})
    scene, runs = scenes.scores(results)
    assert scene.ticks[1] == ("no success",)
    assert scene.handles[:, 1].tolist() == [0] * len(runs) != []


def test_an_unfinished_study_says_so_in_its_table_and_figure(design, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        neurolab.study(design, tmp_path / "out", progress=stop_after(2))
    folder = StudyFolder(tmp_path / "out", load_study(design))
    results, done = Results(folder.study, folder.trials), len(folder.trials)
    header, rows = results.tidy_sheet()
    statuses = sorted(row[header.index("status")] for row in rows)
    assert statuses == ["done"] * done + ["not run"] * (12 - done)
    scenes.write_figure(tmp_path / "f.svg", results, Style(), "evaluations")
    assert f">Unfinished, {done} of 12 runs" in (tmp_path / "f.svg").read_text("utf-8")


def test_too_few_seeds_are_named_before_the_first_run(design, tmp_path, monkeypatch, capsys):
    design.write_text(STUDY.replace("seeds = 6", "seeds = 3"))
    monkeypatch.setattr(StudyFolder, "complete", lambda *arguments: sys.exit("work began"))
    with pytest.raises(SystemExit, match="work began"):
        main(["study", str(design), "--out", str(tmp_path / "out")])
    assert "needs at least 4, and this study has 3" in capsys.readouterr().err
    assert not any(load_study(name).why_no_verdict for name in bundled_studies())


def documented_options(role):
    """Those of the manual's Dask command, with loopback for the machine's address."""
    manual = (Path(__file__).parents[2] / "docs" / "studies.md").read_text("utf-8")
    options = re.search(rf"run.py dask {role} (?:tcp\S+ )?(.*)", manual)[1]
    return re.sub(r"192\.0\.2\.\d+", "127.0.0.1", options)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def test_dask_gives_the_local_results_though_a_worker_is_killed(design, tmp_path):
    design.write_text(STUDY.replace("generations = 12", "generations = 60"))
    address = f"tcp://127.0.0.1:{(port := free_port())}"
    with ExitStack() as processes:

        def dask(words):
            command = [sys.executable, "-m", "dask", *words.split()]
            process = processes.enter_context(
                subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path)
            )
            processes.callback(process.kill)
            return process

        scheduler = dask(f"scheduler --port {port} {documented_options('scheduler')}")
        worker = f"worker {address} --nthreads 1 --no-nanny {documented_options('worker')}"
        doomed, _ = dask(worker), dask(worker)
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        # On Windows, a venv's python.exe only launches the process that has the sockets.
        if sys.platform != "win32":
            for process in (scheduler, doomed):
                sockets = psutil.Process(process.pid).net_connections()
                hosts = {each.laddr.ip for each in sockets if each.status == "LISTEN"}
                assert hosts == {"127.0.0.1"}
        neurolab.study(
            design,
            tmp_path / "dask",
            scheduler=address,
            progress=lambda done, total: done >= 4 and doomed.kill(),
        )
        assert doomed.poll() is not None
    neurolab.study(design, tmp_path / "local")
    assert rows_in(tmp_path / "dask") == rows_in(tmp_path / "local")
    assert json.loads((tmp_path / "dask/runs/cell-2-seed-3.json").read_text())["settings"] == {
        "optimizer.mutation_size": 0.6
    }


@pytest.fixture
def cluster():
    """Start a cluster of one worker, which is a process of its own on this machine."""
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as started:
        yield started


def test_the_identity_of_the_code_follows_every_source_file(tmp_path, monkeypatch):
    ours = code_identity()
    package = shutil.copytree(
        Path(neurolab.__file__).parent, tmp_path / "copy", ignore=shutil.ignore_patterns("*.pyc")
    )
    monkeypatch.setattr(neurolab, "__file__", str(package / "__init__.py"))
    search = package / "optimizers" / "elite.py"
    search.write_bytes(search.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    (package / "_bundled").mkdir(exist_ok=True)
    (package / "_bundled" / "example.py").write_text("# as an installed package has")
    assert code_identity.__wrapped__() == ours
    search.write_bytes(search.read_bytes() + b"FASTER = True")
    assert code_identity.__wrapped__() != ours


def test_a_worker_with_other_code_of_the_same_version_is_refused(
    design, tmp_path, cluster, monkeypatch
):
    monkeypatch.setattr(trial, "code_identity", lambda: f"{neurolab.__version__} (code edited)")
    with pytest.raises(NeurolabError, match=r"a worker runs other code.*\(code edited\)"):
        neurolab.study(design, tmp_path / "out", scheduler=cluster.scheduler_address)
    assert not (tmp_path / "out").exists()

    # A worker that joins later has missed the first check.
    monkeypatch.setattr(workers, "_check_workers", lambda client, address: None)
    with pytest.raises(NeurolabError, match="a worker runs other code"):
        neurolab.study(design, tmp_path / "out", scheduler=cluster.scheduler_address)
    assert not list((tmp_path / "out" / "runs").iterdir())


def test_a_cluster_refuses_a_search_that_only_a_script_defines(design, tmp_path, cluster):
    neurolab.register(type("Mine", (Climber,), {"kind": "mine", "__module__": "__main__"}))
    design.write_text('format = 1\npreset = "lander"\n[vary]\noptimizer.kind = ["mine", "cma"]')
    with pytest.raises(NeurolabError, match="cannot import Mine from a script"):
        neurolab.study(design, tmp_path / "out", scheduler=cluster.scheduler_address)


def test_three_seeds_can_give_a_verdict_only_where_scores_tie(design):
    text = STUDY.replace("seeds = 6", "seeds = 3")
    tied = invented_results(design, text, lambda cell, seed: {"fitness": cell}).summary()
    assert (tied["comparisons"][0]["better"], tied["why_no_verdict"]) == ("0.6", None)
    apart = invented_results(design, text, lambda cell, seed: {"fitness": 9 * cell + seed})
    assert apart.summary()["comparisons"][0]["better"] is None
    assert "unless many scores tie" in apart.summary()["why_no_verdict"]


def test_no_scheduler_and_no_extra_are_named(design, tmp_path, monkeypatch):
    address = f"tcp://127.0.0.1:{free_port()}"
    with pytest.raises(NeurolabError, match="no Dask scheduler answers"):
        neurolab.study(design, tmp_path / "out", scheduler=address)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(NeurolabError, match="cluster extra"):
        neurolab.study(design, tmp_path / "out", scheduler=address)
    assert not (tmp_path / "out").exists()
