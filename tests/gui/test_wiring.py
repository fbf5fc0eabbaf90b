"""Wiring a brain by clicking in the Weights and Network panels."""

import numpy as np
from PySide6.QtCore import Qt

import neurolab
from neurolab.gui.views.heatmap_layout import HeatmapCell


def cell(user, source, neuron):
    heatmap = user.panel("Weights").heatmap
    user.settle()
    block = next(each for each in heatmap.table.blocks if source in each.columns)
    return HeatmapCell(block, heatmap.table.labels.index(neuron), block.columns.index(source))


def click_cell(user, source, neuron):
    heatmap = user.panel("Weights").heatmap
    user.click(heatmap, heatmap.box_of(cell(user, source, neuron)).center().toPoint())


def reading(user, source, neuron):
    return user.panel("Weights").heatmap.describe(cell(user, source, neuron)).partition(": ")[2]


def choose(user, menu, *path):
    for words in path:
        action = next(each for each in menu.actions() if each.text().startswith(words))
        menu.setActiveAction(action)
        user.qtbot.keyClick(menu, Qt.Key.Key_Return)
        menu = action.menu()
    user.window.activateWindow()
    user.settle()


def wire(user, *path, panel="Weights"):
    user.click(button := user.find("Wire", panel))
    choose(user, button.entries, *path)


def test_clicks_wire_the_circuit_that_then_evolves_and_undo_takes_them_back(user):
    user.open_bundled("lander-champion")
    user.set_all({"optimizer.population_size": 8, "world.episodes": 1})
    whole, spin = user.genes(), reading(user, "spin", "left")
    click_cell(user, "vy", "main")
    wire(user, "Remove")
    assert reading(user, "vy", "main") == "not connected"
    assert np.count_nonzero(user.genes() != whole) == 1
    click_cell(user, "spin", "left")
    wire(user, "Fix at")
    click_cell(user, "x", "left")
    wire(user, "Keep Negative")
    left = reading(user, "x", "left").partition(",")[0]
    click_cell(user, "x", "right")
    wire(user, "Tie to Minus")
    click_cell(user, "x", "left")
    assert reading(user, "x", "right") == f"{left[1:]}, at least 0, tied to 1 other"
    user.set_weight("x -> right", 2)
    assert reading(user, "x", "left").startswith("-2") or reading(user, "x", "left").startswith(
        "−2"
    )
    for _ in range(5):
        user.undo()
    assert np.array_equal(user.genes(), whole)
    for _ in range(5):
        user.redo()
    user.evolve(3)
    assert reading(user, "vy", "main") == "not connected"
    assert reading(user, "spin", "left") == f"{spin}, fixed"
    assert "x -> right = -(x -> left)" in user.saved_preset().experiment.brain.constraints

    champion = user.genes()
    click_cell(user, "vy", "main")
    choose(user, user.find("Wire", "Weights").entries, "Add Synapse vy → main")
    assert np.count_nonzero(user.genes() != champion) == 1
    user.undo()
    assert np.array_equal(user.genes(), champion)


def test_a_neuron_is_named_and_connected_in_the_network_panel(user):
    lander = neurolab.load("lander")
    changes = {"brain.neurons": 4, "brain.wiring": ["vy -> n4", "n4 -> main"]}
    user.open_preset(lander.with_experiment(lander.experiment.changed(changes)))

    def click_neuron():
        diagram = user.panel("Network").diagram
        user.settle()
        centre = diagram.network.centres[diagram.network.circuit.first_neuron + 3]
        user.click_at(diagram, (centre.real, centre.imag))

    click_neuron()
    user.will_answer(lambda dialog: (dialog.setTextValue("brake"), dialog.accept()))
    wire(user, "Rename", panel="Network")
    click_neuron()
    wire(user, "Connect From", "height", panel="Network")
    assert user.setting("brain.wiring") == "brake -> main, height -> brake, vy -> brake"


def test_a_simplified_brain_is_saved_and_evolves_in_its_shape(user):
    user.open_bundled("curve-fit-champion")
    user.press("Simplify")
    user.until(lambda: user.caption.endswith("edited"), seconds=120)
    removed = user.genes() == 0
    assert removed.any()
    assert user.saved_preset().experiment.brain.wiring
    user.evolve(3)
    network = user.saved_history().eras[-1].experiment.network
    assert not network.space.sample(1, 5)[:, removed].any()
    assert not user.genes()[removed].any()
