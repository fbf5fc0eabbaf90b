from PySide6.QtCore import QPoint

import neurolab
from neurolab.core.shapes import Label


def test_the_camera_follows_and_a_muscle_selects_its_neuron_and_trace(user):
    user.open_bundled("creature-champion")
    view = user.panel("World").view
    user.seek(400)
    x = neurolab.replay("creature-champion")["x"][400]
    user.until(lambda: view.scene.view[0] < x < view.scene.view[2])
    assert x > 5
    assert f"{x:.0f} m" in [shape.text for shape in view.scene.shapes if isinstance(shape, Label)]

    user.click_at(view, view.lines[2].mean(0))
    user.until(lambda: view.picked_line == 2)
    chart = user.panel("Neurons").chart
    user.until(lambda: chart.picked is not None)
    trace = chart.traces[chart.picked]
    assert (trace.group, trace.name) == ("neurons", "muscle_3")
    user.click(user.panel("World").view, QPoint(5, 5))
    assert user.selected_part is None
