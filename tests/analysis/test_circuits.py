"""Beer's circuits, and a brute-force search, as independent answers."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, optimize

import neurolab
from neurolab.analysis.equilibria import find_equilibria
from neurolab.analysis.fields import Plane
from neurolab.brains.ctrnn.dynamics import Flow
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from tests.models import logistic


def kinds(found):
    return sorted(each["kind"] for each in found["equilibria"])


def test_the_switch_has_its_folds_only_above_a_self_weight_of_four():
    found = neurolab.bifurcations("circuit-switch", "input -> n1", -1, 1)
    assert sorted(each.value for each in found.specials) == pytest.approx(
        [-0.277330, 0.277330], abs=1e-6
    )
    (branch,) = found.branches
    assert [stable for stable, _ in itertools.groupby(branch.is_stable)] == [True, False, True]
    weak = replace(neurolab.load("circuit-switch"), genes=np.array([3.9, 0, -1.95, 1], "f"))
    assert not neurolab.bifurcations(weak, "input -> n1", -1, 1).specials


def test_the_oscillator():
    found = neurolab.analyze("circuit-oscillator")
    assert kinds(found) == ["source"]
    np.testing.assert_allclose(np.abs(found["equilibria"][0]["eigenvalues"]), [[0.125, 0.25]] * 2)
    (cycle,) = found["cycles"]
    assert cycle["period"] == pytest.approx(29.000, rel=1e-4)
    assert cycle["low"] + cycle["high"] == pytest.approx([0.18906] * 2 + [0.81094] * 2, abs=2e-5)


def test_hopf_points_lie_where_the_trace_is_zero():
    found = neurolab.bifurcations("circuit-oscillator", "input -> n1", -1, 1)
    assert [each.kind for each in found.specials] == ["Hopf", "Hopf"]
    for each in found.specials:
        assert 4.5 * (each.outputs * (1 - each.outputs)).sum() == pytest.approx(2, abs=1e-6)
    assert found.cycles


def test_nine_equilibria_and_their_basins():
    found = neurolab.analyze("circuit-nine-equilibria")
    assert (kinds(found), found["complete"]) == (["saddle"] * 4 + ["source"] + ["stable"] * 4, True)
    flow = Flow(np.array([[6.5, 1], [-1, 6.5]]), np.array([-3.75, -2.75]), np.zeros(2), np.ones(2))
    rests = find_equilibria(flow)[0][:4]
    basins = Plane(flow, np.zeros(2), (0, 1)).basins(rests, Cancel(), count=20)
    assert np.bincount(basins.ravel()).tolist() == [100] * 4  # the circuit has fourfold symmetry
    assert [basins[int(20 * each.outputs[1]), int(20 * each.outputs[0])] for each in rests] == [
        0,
        1,
        2,
        3,
    ]


def test_chaos():
    found = neurolab.analyze("circuit-chaos")
    assert found["lyapunov"] == pytest.approx(0.010, abs=0.003)
    assert not found["cycles"]
    assert [each["kind"] for each in found["other_attractors"]] == ["chaotic"]


def random_flow(rng, size):
    weights = rng.normal(0, 1.5, (size, size)) + np.diag(rng.uniform(4, 12, size))
    return Flow(
        weights,
        -weights.sum(1) / 2 + rng.normal(0, 0.7, size),
        rng.normal(0, 0.3, size),
        rng.uniform(0.3, 3, size),
    )


def brute_force(flow):
    """Plain Newton steps from a dense grid of outputs."""
    ticks = np.linspace(0.004, 0.996, (400, 45, 15, 9)[flow.size - 1])
    outputs = np.array(list(itertools.product(ticks, repeat=flow.size)))
    states = np.log(outputs / (1 - outputs)) - flow.biases
    for _ in range(25):
        outputs = logistic(states + flow.biases)
        residuals = outputs @ flow.weights.T + flow.inputs - states
        jacobians = flow.weights * (outputs * (1 - outputs))[:, None, :] - np.eye(flow.size)
        states = states - np.linalg.solve(jacobians, residuals[..., None])[..., 0].clip(-1.5, 1.5)
    roots, found = np.unique(states[np.abs(residuals).max(1) < 1e-10].round(7), axis=0), []
    for root in roots:
        found += [root] * all(np.abs(root - known).max() > 1e-4 for known in found)
    return found


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_random_circuits_match_a_brute_force_search(size):
    rng, most = np.random.default_rng(size), 0
    for _ in range(50):
        flow = random_flow(rng, size)
        (found, is_complete), expected = find_equilibria(flow), brute_force(flow)
        assert is_complete
        assert len(found) == len(expected)
        assert all(any(each.is_at(root) for each in found) for root in expected)
        most = max(most, len(found))

        def velocity(time, states, flow=flow):
            states = states.reshape(-1, flow.size)
            return (
                (logistic(states + flow.biases) @ flow.weights.T + flow.inputs - states)
                / flow.time_constants
            ).ravel()

        assert abs(velocity(0, np.array([each.state for each in found]))).max() < 1e-8
        if rests := [each for each in found if each.kind == "stable"]:
            states, seconds = (
                np.ravel([each.state for each in rests]),
                12 / min(-each.eigenvalues[0].real for each in rests),
            )
            nudged = states + 1e-3 * rng.normal(size=len(states))
            assert (
                abs(
                    integrate.solve_ivp(velocity, (0, seconds), nudged, rtol=1e-8).y[:, -1] - states
                ).max()
                < 1e-5
            )
    assert most >= 2 * size + 1


def test_nullclines_have_all_their_branches():
    rng = np.random.default_rng(0)
    for flow in (random_flow(rng, 2) for _ in range(20)):
        curves = Plane(flow, np.zeros(2), (0, 1)).nullclines()[0]
        for other in np.linspace(0.05, 0.95, 7) + 1e-3:

            def pull(y, flow=flow, other=other):
                return flow.weights[0] @ (logistic(y + flow.biases[0]), other) + flow.inputs[0] - y

            grid = np.linspace(-20, 30, 501)
            signs = np.sign([pull(y) for y in grid])
            roots = [
                optimize.brentq(pull, grid[i], grid[i + 1]) for i in np.flatnonzero(np.diff(signs))
            ]
            crossings = [
                curve[i, 0]
                for curve in curves
                for i in np.flatnonzero(np.diff(curve[:, 1] > other))
            ]
            assert sorted(crossings) == pytest.approx(
                logistic(np.array(roots) + flow.biases[0]), abs=0.02
            )


def test_a_ns_file_with_gains_reads_right_and_round_trips(tmp_path):
    (tmp_path / "c.ns").write_bytes(b"2\r\r1 2.5\r\r-2.75 -1.75\r\r2 0.5\r\r4.5 -1\r3 4\r")
    circuit = neurolab.load(tmp_path / "c.ns")
    gains, biases, weights = (
        np.array([2, 0.5]),
        np.array([-2.75, -1.75]),
        np.array([[4.5, -1], [3, 4]]),
    )
    path = integrate.solve_ivp(
        lambda t, y: (logistic(gains * (y + biases)) @ weights - y) / (1, 2.5),
        (0, 6),
        [0, 0],
        rtol=1e-9,
    )
    fine = circuit.with_experiment(circuit.experiment.changed({"time_step": 0.001}))
    assert neurolab.replay(fine).activity[5999] == pytest.approx(
        logistic(gains * (path.y[:, -1] + biases)), abs=2e-4
    )
    neurolab.save(circuit, tmp_path / "again.ns")
    assert neurolab.load(tmp_path / "again.ns").genes.tobytes() == circuit.genes.tobytes()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("2 1 1 0 0 1 1 5 5 5", "has 9 numbers after the first, but 2 neurons need 10"),
        ("1 1 0 one 5", "number 4 is 'one'"),
        ("1 0 0 1 5", "time_constants: entry 1 is 0"),
        ("999999 1", "from 1 to 256"),
    ],
)
def test_a_faulty_ns_file_is_explained(tmp_path, content, message):
    (tmp_path / "c.ns").write_text(content)
    with pytest.raises(NeurolabError, match=f"c.ns: .*{message}"):
        neurolab.load(tmp_path / "c.ns")
