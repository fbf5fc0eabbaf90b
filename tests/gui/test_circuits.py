import csv

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from neurolab.brains.base import Element
from neurolab.core.shapes import Line, Scene
from neurolab.figures.exports import EXPORTS
from neurolab.gui.views.heatmap_layout import HeatmapCell
from neurolab.gui.views.plot_view import PlotView


def test_simplify_is_one_edit_that_both_pictures_follow(user):
    user.open_bundled("lander-champion")
    whole, network = user.genes(), user.panel("Network")
    user.click(network.simplify)
    assert network.simplify.text().startswith("Stop")
    user.click(network.simplify)
    assert network.simplify.text() == "Simplify"
    user.press("Simplify")
    user.until(lambda: user.caption.endswith("edited"), seconds=120)
    user.settle()
    genes, picture = user.genes(), network.diagram.network
    weights = picture.circuit.wiring.connections
    assert {gene for gene, _ in picture.arrows} == set(weights[genes[weights] != 0])
    assert len(picture.arrows) <= len(weights) / 2

    panel = user.panel("Weights")
    panel.ordered.click()
    user.settle()
    heatmap, first = panel.heatmap, picture.circuit.first_neuron
    neurons = [node - first for node in picture.nodes if node >= first]
    for row, neuron in enumerate(neurons):
        box = heatmap.box_of(HeatmapCell(heatmap.table.blocks[0], row, 0))
        point = QPoint(int(box.left()) - 6, int(box.center().y()))
        assert heatmap.element_at(point.toPointF()) == Element("neuron", neuron)
    user.undo()
    assert np.array_equal(user.genes(), whole)


def test_exports_are_what_the_panels_show(user, tmp_path):
    user.open_bundled("circuit-oscillator")
    user.choose(user.panel("State space").neurons[0], 1)
    user.choose(user.panel("State space").neurons[1], 0)
    header = user.export(tmp_path / "s.csv", "state-space").splitlines()[0]
    assert header.startswith("part,number,n2,n1")
    panel = user.panel("Bifurcation")
    user.type(panel.limits[0], -0.25)
    user.type(panel.limits[1], 0.5)
    rows = list(csv.reader(user.export(tmp_path / "b.csv", "bifurcation").splitlines()))
    assert rows[0][2] == panel.parameter.currentText()
    values = [float(row[2]) for row in rows[1:] if row[0].startswith("oscillation")]
    assert min(values) == -0.25
    assert max(values) <= 0.5
    assert ">Figure 2<" in user.export(tmp_path / "n.svg", "network", "Figure 2")


def test_the_bifurcation_diagram_is_a_sketch_until_the_cursor_stands_still(user):
    user.open_bundled("lander-champion")
    panel = user.panel("Bifurcation")
    user.until(lambda: panel.view.scene and "Pause for" in panel.view.caption)
    assert not any(isinstance(shape, Line) for shape in panel.view.scene.shapes)
    user.seek(-20)
    user.until(lambda: "can come to rest" in panel.view.caption)
    now = (user.traces("sensors")["vy"][-20], user.traces("neurons")["main"][-20])
    assert panel.view.moving[-1].points == [now]
    curve = np.vstack([shape.points for shape in panel.view.scene.shapes])
    assert np.hypot(*(curve - now).T).min() < 0.1  # late in a descent, it is all but at rest


def test_a_world_without_controls_says_so(user):
    user.open_bundled("double-pole-champion")
    notice = user.panel("Fly").notice
    assert notice.isVisible()
    assert "no keyboard controls" in notice.text()


def test_no_tick_is_cut_short_at_any_scale(user, qtbot):
    view, written = PlotView(user.window.theme, "Plot"), []
    qtbot.addWidget(view)
    view.write = lambda painter, box, text, *_: written.append((text, box.width()))
    view.resize(260, 200)
    for low, high in [(-0.3, 0.1), (-0.0031, -0.0029), (-3e6, 1e5), (0.99991, 0.99999)]:
        view.present(Scene((low, low, high, high), [], axes=("x", "y")))
        view.grab()
    assert any(text.startswith("−0.003") for text, _ in written)
    assert [text for text, room in written if view.text_width(text) > room] == []


def test_export_offers_what_is_on_show(user):
    def offered():
        kinds = []
        user.will_answer(lambda dialog: (kinds.append(dialog.kind.currentData()), dialog.reject()))
        QApplication.processEvents()  # which gives the panels their sizes
        user.press("Export")
        return kinds[0]

    user.evolve(1)
    assert offered() == "fitness"
    user.find_command("Probe")
    assert offered() == "weights"  # as nothing has been probed
    user.choose_tab("State space")
    assert offered() == "state-space"
    user.panel("Bifurcation")
    assert offered() == "bifurcation"
    named = {kind for panel in user.window.docks.panels.values() for kind in panel.export_kinds}
    assert named == set(EXPORTS) - {"page"}  # which has a command of its own
