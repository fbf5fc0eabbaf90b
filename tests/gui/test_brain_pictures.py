"""The pictures of a brain stay legible for any brain, in a panel of any size."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QApplication, QWidget

import neurolab
from neurolab.core.trajectory import Axis
from neurolab.figures.traces import Trace
from neurolab.gui.theme import Theme
from neurolab.gui.views.heatmap import Heatmap
from neurolab.gui.views.lettering import Lettering
from neurolab.gui.views.traces import StripChart

BRAINS = [
    ("creature", {}),
    ("hexapod", {}),
    ("seeker", {}),
    ("xor", {}),
    ("two-spirals", {}),
    ("lander", {"brain.neurons": 64}),
    ("circuit-switch", {"brain.neurons": 1}),
]


@pytest.fixture
def theme(qtbot):
    qtbot.addWidget(window := QWidget())
    yield Theme(window, dark=True)  # a return would let the window be collected


@pytest.fixture
def written(monkeypatch):
    """Record each name that is written, with the box that its letters cover."""
    names, write = [], Lettering.write

    def record(self, painter, box, name, colour, align):
        write(self, painter, box, name, colour, align)
        line = QFontMetricsF(self.font).boundingRect(box, align, name)
        letters = QRectF(line.left(), 0, line.width(), 0.95 * self.font.pixelSize())
        letters.moveTop(box.center().y() - letters.height() / 2)
        if letters.width() > box.width() + 1:  # it was shortened
            letters.setLeft(box.left())
            letters.setRight(box.right())
        names.append((name, painter.transform().mapRect(letters)))

    monkeypatch.setattr(Lettering, "write", record)
    return names


def assert_legible(view, written):
    written.clear()
    view.grab()
    room = QRectF(view.rect()).adjusted(-1.5, -1.5, 1.5, 1.5)
    assert [name for name, box in written if not room.contains(box)] == []
    pairs = combinations(written, 2)
    assert [(one, other) for (one, a), (other, b) in pairs if a.intersects(b)] == []


@pytest.mark.parametrize(("preset", "changes"), BRAINS)
def test_no_name_in_the_heatmap_is_overprinted(theme, written, preset, changes):
    experiment = neurolab.load(preset).experiment.changed(changes)
    genome = experiment.network.space.sample(1, 1)[0]
    heatmap = Heatmap(theme)
    heatmap.present(experiment.for_genome(genome), genome)
    for size in ((226, 120), (226, 500), (350, 200), (900, 130), (1320, 520)):
        heatmap.resize(*size)
        assert_legible(heatmap, written)


def test_all_of_a_creatures_sensors_are_named_in_full(theme, written):
    preset = neurolab.load("creature-champion")
    sensors, heatmap = preset.experiment.world.ports.sensors, Heatmap(theme)
    heatmap.present(preset.experiment, preset.genes)
    chart, times = StripChart(theme), np.arange(9.0)
    chart.present(
        [Trace("sensors", name, times, "faint") for name in sensors], Axis("t", "", times)
    )
    for view in (heatmap, chart):
        view.resize(350, 205)
        assert_legible(view, written)
        assert set(sensors) <= {name for name, _ in written}
    assert chart.plot_box.left() > Lettering.small(chart.font()).width(*sensors) * 0.8


def test_the_state_space_is_never_a_sliver(user):
    user.open_bundled("circuit-nine-equilibria")
    panel = user.panel("State space")
    user.until(lambda: "repelling" in panel.legend.text())
    for size in ((1300, 190), (250, 600), (440, 230), (300, 300)):
        panel.resize(*size)
        QApplication.sendPostedEvents(panel)
        plot = panel.view.plot_box()
        shorter, longer = sorted((plot.width(), plot.height()))
        assert shorter > 0.4 * min(panel.width(), panel.height()), size
        assert longer < 1.7 * shorter, size


def test_growing_weights_are_seen_to_grow(user):
    user.evolve(30)
    panel, notes = user.panel("Weights"), set()
    for generation in (1, 30):
        user.show_generation(generation)
        notes.add(user.panel("Weights").note)
        assert abs(user.genes()[:128]).max() <= panel.heatmap.limit
    assert notes == {f"±{panel.heatmap.limit:g}, the same for the whole run"}
