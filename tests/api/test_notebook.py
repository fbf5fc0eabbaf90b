"""What a notebook's user does: DataFrames, figures, genes by name, and outside optimizers."""

import ast
import csv
import json
import pickle
import subprocess
import sys
import tomllib

import numpy as np
import pytest
from matplotlib.figure import Figure

import neurolab
from neurolab import NeurolabError
from neurolab.engine.past_generations import PastGenerations
from tests.manuals import DOCS


@pytest.fixture(scope="module")
def result():
    return neurolab.evolve("lander", generations=4, settings={"population_size": 12})


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    """Runs the cells in order, and shows each one's last value as Jupyter would."""
    monkeypatch.chdir(tmp_path)
    notebook = json.loads((DOCS / "examples" / "lander.ipynb").read_text("utf-8"))
    names, pictures = {"__name__": "__main__"}, 0
    for cell in notebook["cells"]:
        if cell["cell_type"] != "code":
            continue
        code = ast.parse("".join(cell["source"]))
        last = code.body.pop().value if isinstance(code.body[-1], ast.Expr) else None
        exec(compile(code, cell["id"], "exec"), names)
        shown = last and eval(compile(ast.Expression(last), cell["id"], "eval"), names)
        if isinstance(shown, Figure):
            pictures += shown._repr_png_().startswith(b"\x89PNG")
    assert pictures == 3
    assert neurolab.evaluate("pycma-lander.toml", episodes=200)["landed"] > 0.9


def test_a_result_gives_a_row_for_each_generation_even_after_pickling(result):
    for each in (result, pickle.loads(pickle.dumps(result))):
        frame = each.to_frame()
        assert frame["generation"].tolist() == [1, 2, 3, 4]
        assert frame["best"].tolist() == result.statistics["best"].tolist()


def test_a_replays_columns_are_named():
    flight = neurolab.replay("lander-champion", episode=2)
    frame, experiment = flight.to_frame(), neurolab.load("lander-champion").experiment
    ports = experiment.world.ports
    assert frame.columns.is_unique
    assert frame["time"][3] == pytest.approx(3 * ports.time_step)
    assert frame["y"].tolist() == flight["y"].tolist()
    assert frame["sensor vy"].tolist() == flight.senses[:, ports.sensors.index("vy")].tolist()
    assert frame["actuator main"].tolist() == flight.actions[:, 0].tolist()
    assert frame.filter(like="neuron ").to_numpy().tolist() == flight.activity.tolist()


def test_a_fits_replay_is_one_row_of_its_table():
    assert neurolab.replay("curve-fit-champion").to_frame()["step"].tolist() == [0, 1]


def test_each_episode_agrees_with_its_replay_and_with_the_means():
    options = {"seed": 5, "settings": {"sensor_noise": 0.3}}
    frame = neurolab.evaluate("lander-champion", episodes=40, each_episode=True, **options)
    means = neurolab.evaluate("lander-champion", episodes=40, all_measures=True, **options)
    assert "fuel" in means
    assert frame.drop(columns=["episode", "steps"]).mean().to_dict() == pytest.approx(means)
    flight, row = neurolab.replay("lander-champion", episode=7, **options), frame.iloc[7]
    assert (row["fitness"], row["steps"]) == (flight.fitness, len(flight) - 1)
    assert row["fuel"] == flight.results["fuel"] > 0


def test_each_episode_names_its_trial():
    class Guess(neurolab.World):
        sensors, actuators, steps, compiled = ("cue",), ("answer",), 1, False
        trials = [{"cue": 0.25, "steps": "few"}, {"cue": 0.75, "steps": "many"}]

        def start(self):
            self.answer = 0.0

        def sense(self):
            return self.trial["cue"]

        def step(self, answer):
            self.answer = answer

        def score(self):
            return {"fitness": -abs(self.answer - self.trial["cue"])}

    frame = neurolab.evaluate(neurolab.with_genes(Guess, {}), each_episode=True)
    assert frame[["cue", "world_steps", "steps"]].to_numpy().tolist() == [
        [0.25, "few", 1],
        [0.75, "many", 1],
    ]


def test_a_probe_gives_a_row_for_each_point_and_a_figure():
    found = neurolab.probe("lander-champion", "x=-8:8:3", "y=4:20:2", episodes=16)
    frame = found.to_frame()
    assert frame.iloc[:, :2].to_numpy().tolist() == [[x, y] for x in (-8, 0, 8) for y in (4, 20)]
    assert frame["landed"].tolist() == found.scores["landed"].tolist()
    assert neurolab.figure(found, "landed", title="Mine").get_suptitle() == "Mine"
    with pytest.raises(NeurolabError, match="episode: no such option"):
        neurolab.figure(found, episode=2)


def test_a_study_gives_the_tables_that_it_wrote(tmp_path):
    design = {"preset": "lander", "seeds": 2, "vary": {"population_size": [4, 8]}}
    found = neurolab.study(design | {"set": {"generations": 1}}, tmp_path, workers=1, warn=print)
    with (tmp_path / "results.csv").open(encoding="utf-8-sig") as file:
        written = list(csv.DictReader(file))
    frame = found.to_frame()
    assert list(frame) == list(written[0])
    assert frame["fitness"].tolist() == [float(row["fitness"]) for row in written]
    assert len(found.comparisons_frame()) == len(found["comparisons"])
    assert len(neurolab.figure(found).axes) == 2
    assert pickle.loads(pickle.dumps(found)).keys() == json.loads(json.dumps(found)).keys()
    assert len(repr(found)) < 120


@pytest.mark.parametrize("what", ["fitness", "family", "population", "traces"])
def test_a_result_exports_what_its_run_file_does(result, tmp_path, what):
    path = tmp_path / "r.nlrun"
    neurolab.evolve("lander", generations=4, settings={"population_size": 12}, out=path)
    options = {"what": what, "generation": 2 if what == "traces" else None}
    neurolab.export(result, tmp_path / "result.csv", **options)
    neurolab.export(path, tmp_path / "file.csv", **options)
    text = (tmp_path / "file.csv").read_text("utf-8-sig")
    assert (tmp_path / "result.csv").read_text("utf-8-sig") == text
    frame = neurolab.table(result, **options)
    assert [list(frame), len(frame)] == [
        next(csv.reader([text.split("\n")[0]])),
        text.count("\n") - 1,
    ]


def test_a_figure_holds_the_runs_numbers_and_keeps_its_style_when_saved(result, tmp_path):
    drawn = neurolab.figure(result, width=10, title="Costs $1 or $2")
    paths = [path for each in drawn.axes[0].collections for path in each.get_paths()]
    lines = [path.vertices[:, 1].tolist() for path in paths]
    assert result.statistics["best"].tolist() in lines
    assert drawn.get_figwidth() == pytest.approx(10 / 2.54)
    drawn.savefig(tmp_path / "a.svg")
    assert ">Costs $1 or $2<" in (tmp_path / "a.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: neurolab.figure("lander-champion", "film"), "film has no figure. Choose from"),
        (lambda: neurolab.table("lander-champion", "world"), "world has no table"),
        (lambda: neurolab.figure("lander-champion", "fitness"), "needs a run"),
        (lambda: neurolab.figure("lander-champion", widht=3), "Did you mean width"),
        (lambda: neurolab.figure("lander-champion", vary="vy"), "applies to bifurcation"),
        (lambda: neurolab.gene("lander-champion", "vy -> mian"), "Did you mean vy"),
        (lambda: neurolab.gene("foods-champion", "a of eatt"), "Did you mean A of eat"),
        (lambda: neurolab.gene("lander-champion", "vy"), "is a sensor"),
        (lambda: neurolab.with_genes("lander-champion", {"biases": [1, 2]}), "needs 8"),
        (lambda: neurolab.with_genes("lander-champion", {"biases": np.nan}), "finite"),
        (lambda: neurolab.with_genes("lander-champion", {"biases": "a"}), "not a number"),
        (lambda: neurolab.Problem("lander").score(np.zeros((2, 5))), r"\(count, 136\)"),
        (lambda: neurolab.Problem("lander").score([[np.nan] * 136]), r"genomes\[0, 0\]: is nan"),
        (lambda: neurolab.Problem("lander").score("genomes"), "array of numbers"),
        (lambda: neurolab.Problem("lander", settings={"optimizer.kind": "neat"}), "fixed shape"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(NeurolabError, match=message):
        call()


def test_parts_are_those_of_the_presets_file_and_can_be_set(champion, tmp_path):
    before = champion.genes.copy()
    changed = neurolab.with_genes(champion, {"biases": range(8), "vy -> main": 1.5})
    neurolab.save(changed, tmp_path / "a.toml")
    stored = tomllib.loads((tmp_path / "a.toml").read_text("utf-8"))
    parts = neurolab.genome_parts(changed)
    assert list(parts) == list(stored["genome"])
    assert stored["genome"]["biases"] == parts["biases"].tolist() == list(range(8))
    assert neurolab.gene(changed, "vy -> main") == 1.5
    assert neurolab.gene(changed, "bias of n4") == 3
    assert np.count_nonzero(changed.genes != before) == 9
    assert changed.origin is None  # its score was another genome's
    neurolab.genome_parts(champion)["biases"][:] = 0
    assert champion.genes.tolist() == before.tolist()


def test_a_gene_that_follows_others_cannot_be_set():
    centred = neurolab.Problem("lander", settings={"brain.biases": "centred"})
    brain = centred.preset(centred.random_genomes(1))
    with pytest.raises(NeurolabError, match="bias of n4: cannot be set by itself"):
        neurolab.with_genes(brain, {"bias of n4": 0.123})


def test_an_outside_optimizer_cannot_grow_a_synapse_that_the_wiring_leaves_out():
    wired = neurolab.Problem("lander", settings={"brain.wiring": ["vy -> main", "n4 -> main"]})
    parts = neurolab.genome_parts(wired.preset(np.ones(wired.genes)))
    assert [np.count_nonzero(parts[name]) for name in ("sensor_weights", "weights")] == [1, 1]


def test_a_batch_scores_as_it_does_inside_evolve(result):
    inside = PastGenerations(result.history).generation(3)
    problem, genomes = neurolab.Problem(result), inside.population.genomes
    assert problem.score(genomes.tolist(), 3).tolist() == inside.ranking.fitness.tolist()
    assert problem.score(genomes[5], 3) == inside.ranking.fitness[5]
    assert problem.measures(genomes, 3)["landed"].tolist() == inside.ranking.success.tolist()
    assert (
        problem.genomes_at(np.zeros(problem.dimensions)).tolist() == result.champion.genes.tolist()
    )
    low, high = problem.bounds
    assert problem.preset(np.full(problem.genes, 1e300)).genes.tolist() == high.tolist()
    assert (low < high).all()


def test_objects_print_briefly(result):
    things = [
        result,
        result.champion,
        result.test,
        neurolab.replay(result),
        neurolab.probe(result, "wind=0:1:2", episodes=16),
        neurolab.robustness(result, episodes=16),
        neurolab.Problem(result),
    ]
    assert [text for text in map(repr, things) if len(text) > 200 or "\n" in text] == []
    assert repr(result.champion).endswith("lander world, ctrnn brain, 136 genes>")


def test_without_pandas_a_table_says_what_to_install(result, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(NeurolabError, match="pip install pandas"):
        result.to_frame()


def test_neither_the_window_nor_the_api_imports_pandas():
    script = (
        "import sys, neurolab.gui.window; from neurolab import *; print('pandas' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
