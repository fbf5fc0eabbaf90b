"""A film of a run of brains that learn."""

import numpy as np
from matplotlib.figure import Figure

import neurolab
from neurolab.core.cancel import Cancel
from neurolab.core.shapes import Line
from neurolab.engine.replay import Replay
from neurolab.figures.axes import chart
from neurolab.figures.printing.film_plan import FilmFrame, RunFilm
from neurolab.figures.printing.run_film import run_clip
from neurolab.figures.printing.style import Style


def test_the_heatmap_of_a_film_shows_what_has_been_learned():
    agent = neurolab.load("foods-champion").agent()
    replay, steps = Replay.of(agent, Cancel()), (0, 160)
    frames = [FilmFrame(1, agent, "", "", replay, step) for step in steps]
    curves = chart([Line([(1, 0), (2, 1)], "text", name="best")], ("generation", "fitness"))
    shot = run_clip(RunFilm(frames, curves), 10.0, "", Style().palette).arrange(Figure())
    for number, step in enumerate(steps):
        heatmap = next(each for each in shot(number).scenes.values() if each.axes == ("from", "to"))
        shown = heatmap.shapes[0].cells[-1, :8] / 127 * 10 - 10  # 255 shades, from -10 to 10
        learned = replay.trajectory.channels["weights"].values[step, 0, :8]
        np.testing.assert_allclose(shown, learned, atol=0.05)
