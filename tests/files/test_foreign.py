import json
import math

import numpy as np
import pytest

import neurolab
from neurolab.cli import main
from neurolab.core.errors import NeurolabError, NeurolabWarning


def volume(*values):
    return {"sx": 1, "sy": 1, "depth": len(values), "w": dict(enumerate(values))}


NET = {
    "layers": [
        {"layer_type": "input", "out_depth": 2, "out_sx": 1, "out_sy": 1},
        {"layer_type": "fc", "filters": [volume(1, 2), volume(-3, 0.5)], "biases": volume(0.25, 0)},
        {"layer_type": "tanh"},
        {"layer_type": "fc", "filters": [{"w": [2, -1]}], "biases": volume(7)},
        {"layer_type": "regression"},
    ]
}


def load(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    return neurolab.load(tmp_path / name)


def test_a_convnetjs_network_computes_what_it_says(tmp_path):
    net = load(tmp_path, "net.json", json.dumps(NET).encode())
    expected = 2 * math.tanh(0.1 + 0.4 + 0.25) - math.tanh(-0.3 + 0.1) + 7
    assert neurolab.predict(net, [0.1, 0.2]) == pytest.approx([expected])
    with pytest.raises(NeurolabError, match="no data"):
        neurolab.evaluate(net)
    for name in ("again.json", "again.toml"):
        neurolab.save(net, tmp_path / name)
        assert neurolab.load(tmp_path / name).genes.tobytes() == net.genes.tobytes()


def test_an_export_works_in_the_datas_own_units(tmp_path):
    (tmp_path / "t.csv").write_text(
        "year,price\n" + "".join(f"{2000 + i},{90_000 + i**3}\n" for i in range(20))
    )
    fit = neurolab.evolve(neurolab.with_data("curve-fit", tmp_path / "t.csv"), generations=20)
    neurolab.save(fit, tmp_path / "net.json")
    years = np.arange(2000.0, 2020)
    expected = neurolab.predict(fit, years)
    np.testing.assert_allclose(neurolab.predict(tmp_path / "net.json", years), expected, rtol=1e-7)
    layers_alone = {"layers": json.loads((tmp_path / "net.json").read_text())["layers"]}
    np.testing.assert_allclose(
        neurolab.Net.from_json(layers_alone).forward(years)[:, 0], expected, rtol=1e-5
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"tanh"', '"maxout"', "layer 3 is a 'maxout' layer"),
        ('"regression"', '"svm"', "layer 5 is a 'svm' layer"),
        ('"regression"', '"softmax"', "a softmax layer needs two or more classes"),
        ("[2, -1]", "[2]", "layer 4: row 1 has 1 numbers"),
        ("[2, -1]", "[2, null]", "layer 4: row 1, column 2 is None"),
        ("[2, -1]", "[2, NaN]", "is nan"),
        ('"filters"', '"kernels"', "layer 2 has no 'filters'"),
        ('"regression"}]}', '"regr', "not valid JSON, and may be cut short"),
        ('"layers"', '"levels"', "not a ConvNetJS network"),
    ],
)
def test_a_faulty_network_is_explained(tmp_path, old, new, message):
    with pytest.raises(NeurolabError, match=f"net.json: .*{message}"):
        load(tmp_path, "net.json", json.dumps(NET).replace(old, new, 1).encode())


@pytest.mark.parametrize("neurons", [12, 32, 41])
def test_an_openbrain_file_of_any_size_round_trips(tmp_path, neurons):
    content = (
        np.random.default_rng(0).uniform(-1, 1, neurons**2).astype("f").astype("<f8").tobytes()
    )
    neurolab.save(load(tmp_path, "best-brain", content), tmp_path / "brain.toml")
    neurolab.save(tmp_path / "brain.toml", tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == content


def test_openbrain_rows_are_to(tmp_path):
    weights = np.zeros((12, 12))
    for jet, offset, speed in [(8, 0, 4), (9, 1, 5), (11, 2, 6), (10, 3, 7)]:
        weights[jet, [offset, speed]] = 0.5, 1  # a damped spring on each axis
    assert neurolab.evaluate(load(tmp_path, "spring", weights.tobytes()))["targets"] > 2
    assert neurolab.evaluate(load(tmp_path, "wrong", weights.T.tobytes()))["targets"] < 0.1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (bytes(8191), "wrong size.*8,191 bytes"),
        (bytes(8 * 11**2), "wrong size"),
        (b"", "wrong size"),
        (np.r_[np.zeros(13), np.inf, np.zeros(130)].tobytes(), "row 2, column 2 is inf"),
    ],
    ids=["cut", "small", "empty", "infinite"],
)
def test_a_faulty_brain_is_explained(tmp_path, content, message):
    with pytest.raises(NeurolabError, match=f"brain: .*{message}"):
        load(tmp_path, "brain", content)


RING = b"3\n1 1 1\n6 6 6\n1 1 1\n0 -12 0\n0 0 -12\n-12 0 0\n"


@pytest.mark.parametrize("name", ["circuit.ns.dat", "best.dat", "circuit"])
def test_a_circuit_opens_under_any_name(tmp_path, name):
    assert load(tmp_path, name, RING).genes.tolist() == load(tmp_path, "a.ns", RING).genes.tolist()


def test_other_numbers_are_not_taken_for_a_circuit(tmp_path):
    with pytest.raises(NeurolabError):
        load(tmp_path, "table.dat", b"1 2\n2 4\n3 6\n")


def test_what_follows_a_circuits_weights_is_reported_as_ignored(tmp_path):
    with pytest.warns(NeurolabWarning, match="c.ns: ignored what follows.*0.75"):
        circuit = load(tmp_path, "c.ns", b"1\n1\n-2\n1\n5\n\n0.75\n")
    assert circuit.genes.tolist() == [5, 0, -2, 1]


def test_a_command_reports_what_it_ignored(tmp_path, capsys):
    (tmp_path / "c.ns").write_text("1 1 -2 1 5 0.75")
    with pytest.raises(SystemExit):
        main(["analyze", str(tmp_path / "c.ns"), "--json"])
    printed = capsys.readouterr()
    assert "neurolab: c.ns: ignored what follows" in printed.err
    assert json.loads(printed.out)["equilibria"]


def test_a_ns_file_says_that_it_lacks_the_sensor_weights(tmp_path, champion, capsys):
    weights = champion.experiment.network.space.split(champion.genes)["sensor_weights"]
    with pytest.raises(SystemExit) as ending:
        main(["convert", "lander-champion", str(tmp_path / "c.ns")])
    assert not ending.value.code
    assert f"its {np.count_nonzero(weights)} sensor weights" in capsys.readouterr().err


@pytest.mark.filterwarnings("error")
def test_a_format_that_holds_the_whole_brain_says_nothing(tmp_path):
    neurolab.save(load(tmp_path, "ring.ns", RING), tmp_path / "again.ns")
    neurolab.save("seeker-champion", tmp_path / "seeker.brain")


@pytest.mark.parametrize(
    ("condition", "words"), [("sensors_off", "switched off"), ("lesion_sensors", "timed lesion")]
)
def test_an_openbrain_file_says_that_it_lacks_a_handicap(tmp_path, condition, words):
    seeker = neurolab.load("seeker-champion")
    seeker = seeker.with_experiment(seeker.experiment.changed({condition: "all"}))
    with pytest.warns(NeurolabWarning, match=words):
        neurolab.save(seeker, tmp_path / "seeker.brain")
