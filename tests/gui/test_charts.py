"""One description, drawn on screen and for print."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from neurolab.core.palette import LIGHT
from neurolab.core.shapes import Dots, Event, Line, Polygon, Scene, box
from neurolab.figures import charts
from neurolab.figures.printing.canvas import page
from neurolab.figures.printing.printer import draw_scene
from neurolab.figures.printing.style import Style
from neurolab.gui.theme import Theme
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.views.plots import ChartView

BLUE, RED, GREEN, GREY = "#0000ff", "#ff0000", "#00ff00", "#dddddd"


def on_screen(kind):
    def draw(scene):
        owner = QWidget()
        view = kind(Theme(owner, dark=False), "Chart")
        view.resize(640, 400)
        view.present(scene)
        view.show()
        QApplication.processEvents()
        image = view.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
        view.hide()
        return np.array(image.constBits()).reshape(image.height(), image.width(), 4)

    return draw


def in_print(scene):
    with page(Style(resolution=100), 0.62) as figure:
        draw_scene(figure.subplots(), scene, LIGHT)
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        return np.array(canvas.buffer_rgba())


def where(pixels, colour, tolerance=1):
    return np.abs(pixels[..., :3] - np.array(list(bytes.fromhex(colour[1:])))).max(2) <= tolerance


each_renderer = pytest.mark.parametrize(
    "draw", [on_screen(ChartView), on_screen(PlotView), in_print], ids=["chart", "plot", "print"]
)


@each_renderer
@pytest.mark.parametrize(("is_log", "heights"), [(False, (25.75, 50.5)), (True, (10**0.5, 10))])
def test_each_shape_is_in_the_same_place_on_screen_and_in_print(qapp, draw, is_log, heights):
    quarter, half = heights
    shapes = [
        Polygon(box(0, 1, 10, 100), GREY),
        Line([(1, quarter), (5, quarter)], BLUE, 5),
        Dots([(8, half)], RED, 14),
        Polygon(box(2, half, 4, 100), GREEN),
    ]
    pixels = draw(Scene((0, 1, 10, 100), shapes, axes=("x", "y"), is_log=is_log))
    frame = where(pixels, GREY, 0)
    rows, columns = np.flatnonzero(frame.sum(1) > 100), np.flatnonzero(frame.sum(0) > 100)
    for colour, expected in {BLUE: (0.3, 0.25), RED: (0.8, 0.5), GREEN: (0.3, 0.75)}.items():
        row, column = np.argwhere(where(pixels, colour)).mean(0)
        place = (column - columns[0]) / np.ptp(columns), (rows[-1] - row) / np.ptp(rows)
        assert place == pytest.approx(expected, abs=0.012)


@each_renderer
def test_events_of_one_generation_do_not_overprint(qapp, draw):
    empty = Scene((0, 0, 10, 1), [], axes=("x", "y"))
    events = (Event(3, "MMMM", RED), Event(3, "MMMM", BLUE), Event(3.1, "MMMM", GREEN))
    pixels = draw(replace(empty, events=events))
    rows = [set(np.flatnonzero(where(pixels, event.ink, 110).sum(1) > 5)) for event in events]
    assert all(len(each) >= 5 for each in rows)
    assert len(set.union(*rows)) == sum(map(len, rows))


def test_the_fitness_chart_follows_a_zoom(user):
    user.evolve(30)
    plot = user.panel("Fitness").plot
    plot.grab()
    place = QPointF(*plot.to_pixels((15, -10)))
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    turn = QPointF(0, 600).toPoint()
    wheel = QWheelEvent(place, plot.mapToGlobal(place), turn, turn, *keys, False)
    QApplication.sendEvent(plot.viewport(), wheel)
    generations = user.fitness_curves()["best"][:, 0]
    assert 1 < generations[0] < plot.zoom[0] < 15 < plot.zoom[1] <= generations[-1] < 30
    user.click_at(plot, (17, -10))
    assert user.marked_generation == 17
    plot.getPlotItem().autoBtnClicked()
    assert len(user.fitness_curves()["best"]) == 30


def test_a_run_of_two_generations_has_no_half_generation(qtbot):
    scene, owner = charts.fitness(None, None, last=2), QWidget()
    view = ChartView(Theme(owner, dark=False), "Fitness")
    qtbot.addWidget(view)
    view.resize(640, 400)
    view.present(scene)
    view.show()
    view.grab()
    assert list(view.getAxis("bottom").labels.values()) == ["0", "1", "2"]
    with page(Style(), 0.62) as figure:
        axes = figure.subplots()
        draw_scene(axes, scene, LIGHT)
        assert [label.get_text() for label in axes.get_xticklabels()] == ["0", "1", "2"]
