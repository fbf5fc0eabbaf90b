from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QImage

import neurolab
from neurolab.core.cancel import Cancel
from neurolab.engine.replay import Replay
from neurolab.lab.preview import first_agent


def colours_in(widget, part=None):
    image = widget.grab(part or widget.rect()).toImage()
    image.convertTo(QImage.Format.Format_RGB32)
    values = np.unique(np.frombuffer(image.constBits(), np.uint32))
    return {f"#{value & 0xFFFFFF:06x}" for value in values.tolist()}


def difference(first, second):
    channels = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return max(abs(one - other) for one, other in channels)


def test_the_heatmap_has_rows_to_and_columns_from(user, champion):
    genes = np.zeros(136, np.float32)
    parts = champion.experiment.network.space.split(genes)
    parts["weights"][0, 5], parts["time_constants"][:] = 2.5, 0.25
    user.open_preset(replace(champion, genes=genes))
    panel = user.panel("Weights")
    picture = panel.heatmap.grab().toImage()
    readings = {}
    for x in range(0, picture.width(), 4):
        for y in range(0, picture.height(), 4):
            if cell := panel.heatmap.cell_at(QPoint(x, y).toPointF()):
                readings[panel.heatmap.describe(cell)] = (
                    panel.heatmap.box_of(cell).center().toPoint()
                )
    hot, mirrored = readings["n6 → main: 2.5"], readings["main → n6: 0"]
    assert hot.x() > mirrored.x()
    assert hot.y() < mirrored.y()
    stops = user.window.theme.palette.diverging
    assert [picture.pixelColor(at).name() for at in (hot, mirrored)] == [stops[-1], stops[2]]
    assert len(readings) == 136
    user.qtbot.mouseMove(panel.heatmap, readings["τ of n4: 0.25 s"])
    user.until(lambda: panel.heatmap.reading == "τ of n4: 0.25 s")


def test_the_world_and_the_traces_share_one_cursor(user):
    user.open_bundled("lander-champion")
    world, chart = user.panel("World"), user.panel("Neurons").chart
    world.playback_bar.slider.setValue(40)
    user.settle()
    assert (chart.frame, world.playback_bar.clock.text()) == (40, "0.80 s")
    user.click(chart, QPoint(round(float(chart.x_of(100))), 60))
    assert abs(world.playback_bar.slider.value() - 100) <= 1
    height = neurolab.replay("lander-champion")["y"][chart.frame]
    assert world.view.scene.gauges[0].reading == f"{height:.1f} m"
    user.click(world.playback_bar.play)
    user.until(lambda: chart.frame > 105)


def test_the_form_changes_the_experiment_and_refuses_bad_values(user):
    user.set("brain.neurons", 12)
    user.settle()
    assert len(user.traces("neurons")) == 12
    user.set("brain.neurons", 3000)
    assert "brain.neurons: must be from 1 to 256, not 3000" in user.read_error()
    assert user.setting("brain.neurons") == "12"
    gravity = user.panel("Experiment").forms["world"].fields["gravity"]
    user.qtbot.keyClick(gravity, Qt.Key.Key_Up)
    assert user.saved_preset().experiment.world.gravity == 11
    assert "0 to 50 m/s²" in gravity.toolTip()


def test_every_kind_of_preset_paints_in_every_panel(user):
    kinds = {}
    for name in neurolab.presets():
        experiment = neurolab.load(name).experiment
        parts = (experiment.world, experiment.brain, experiment.optimizer)
        kinds.setdefault((name.endswith("-champion"), *(part.kind for part in parts)), name)
    for name in kinds.values():
        user.open_bundled(name)
        user.window.commands["Step"].trigger()
        user.until(lambda: not user.is_evolving)
        user.settle()
        for title in user.panel_titles:
            assert len(colours_in(user.panel(title))) > 10, (name, title)
        palette = user.window.theme.palette
        user.push("All", "Neurons")
        neurons = user.panel("Neurons").chart
        replay = Replay.of(first_agent(user.saved_preset()), Cancel())
        assert len(neurons.traces) == len(replay.signals())
        assert len(colours_in(neurons)) > 10, name
        heatmap = user.panel("Weights").heatmap
        genes = user.genes()
        if "weights" in replay.trajectory.channels:  # they would otherwise move with the cursor
            user.push("At birth", "Weights")
            genes = replay.genes_at(0)
        weights = [block.values(genes) for block in heatmap.table.blocks if not block.unit]
        strongest = max((value for each in weights for value in np.nan_to_num(each).flat), key=abs)
        colour = "#" + palette.heat(strongest / heatmap.limit).tobytes().hex()
        assert min(difference(colour, each) for each in colours_in(heatmap)) <= 1, name
        assert palette.ink("series 0") in colours_in(user.panel("Network").diagram), name
        world = user.panel("World").view
        inks = {palette.ink(shape.ink) for shape in world.scene.shapes if hasattr(shape, "ink")}
        assert inks & colours_in(world) - {palette.text, palette.faint}, name


@pytest.mark.parametrize("name", ["lander", "curve-fit"])
def test_the_charts_of_a_run_draw_its_numbers(user, name):
    user.open_bundled(name)
    user.evolve(12)
    statistics, palette = (
        neurolab.evolve(name, generations=12).statistics,
        user.window.theme.palette,
    )
    sign = -1 if name == "curve-fit" else 1
    for title, values, ink in (
        ("Fitness", sign * statistics["median"], palette.faint),
        ("Population", statistics["diversity"], palette.accent),
    ):
        plot = user.panel(title).plot
        plot.grab()  # which lays it out
        for generation in (2, 6, 11):
            x, y = plot.to_pixels((generation, values[generation - 1])).round().astype(int).tolist()
            assert plot.rect().contains(x, y)
            near = colours_in(plot, QRect(x - 3, y - 3, 7, 7))
            # A smoothed line may cover only three quarters of any pixel.
            assert min(difference(colour, ink) for colour in near) < 70, (title, generation)
