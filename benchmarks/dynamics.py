"""The speed of the analysis: beside SciPy, during playback, and at 64 neurons."""

import numpy as np
from scipy import optimize

import neurolab
from benchmarks._measure import describe_machine, race, seconds_of
from benchmarks._window import frame_gaps, open_window, spin, spin_until
from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.equilibria import distinct, search_starts
from neurolab.analysis.timeline import follow_attractors
from neurolab.core.cancel import Cancel
from neurolab.gui.window import MainWindow


def against_scipy() -> None:
    champion = neurolab.evolve("lander").champion
    dynamics, trajectory = Dynamics.of(champion.agent()), neurolab.replay(champion)
    assert dynamics
    flows = [dynamics.frozen_at(senses.astype(float)) for senses in trajectory.senses[::10]]
    starts = search_starts(flows[0])

    def with_scipy() -> list[int]:
        tries = [
            [optimize.root(flow.pull, start, jac=flow.pull_jacobian, tol=1e-12) for start in starts]
            for flow in flows
        ]
        return [
            len(distinct(np.array([each.x for each in some if abs(each.fun).max() < 1e-9])))
            for some in tries
        ]

    def with_neurolab() -> list[int]:
        return [len(distinct(flow.roots(starts))) for flow in flows]

    assert with_scipy() == with_neurolab()
    ours, theirs = race({"neurolab": with_neurolab, "SciPy": with_scipy}).values()
    print(
        f"equilibria from {len(starts)} starts: {1000 * ours / len(flows):.2f} ms; SciPy takes"
        f" {theirs / ours:.0f}× as long"
    )
    (seconds,) = race(
        {"": lambda: follow_attractors(dynamics, trajectory, Cancel())}, rounds=5
    ).values()
    print(f"the timeline of an episode of {len(trajectory)} steps: {seconds:.2f} s")


def during_playback(window: MainWindow, name: str) -> None:
    portraits = set()
    window.lab.playback.show_episode(0)
    window.lab.playback.cursor.playing = True
    spin(0.2)
    connection = window.frames.timeout.connect(
        lambda: portraits.add(window.lab.analysis.portrait())
    )
    gaps = frame_gaps(window, 3.0)
    window.frames.disconnect(connection)
    print(
        f"{name}: {1 / np.mean(gaps):.1f} frames/s, longest gap {1000 * max(gaps):.0f} ms;"
        f" {len(portraits) / 3:.1f} new sets of equilibria a second"
    )


def main() -> None:
    describe_machine()
    against_scipy()
    large = neurolab.evolve(
        "lander", generations=150, settings={"neurons": 64, "mutation_rate": 0.02}
    ).champion
    with open_window() as window:
        window.docks.go_to("Understand")
        window.lab.open(neurolab.load("lander-champion"))
        spin_until(lambda: window.lab.analysis.timeline() and window.lab.analysis.settled_flight())
        during_playback(window, "8 neurons")
        window.lab.open(large)
        spin(0.3)
        during_playback(window, "64 neurons")
        window.frames.stop()
        print(
            "cancelling all of its analysis takes"
            f" {1000 * seconds_of(window.lab.analysis.close):.0f} ms"
        )


if __name__ == "__main__":
    main()
