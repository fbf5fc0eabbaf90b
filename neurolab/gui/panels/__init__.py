"""The panels. To add one, write its file, list it here, and give it a place in a layout."""

from neurolab.gui.panels.base import Panel
from neurolab.gui.panels.experiment import ExperimentPanel
from neurolab.gui.panels.fitness import FitnessPanel
from neurolab.gui.panels.neurons import NeuronsPanel
from neurolab.gui.panels.weights import WeightsPanel
from neurolab.gui.panels.world import WorldPanel

PANELS: tuple[type[Panel], ...] = (
    ExperimentPanel,
    WorldPanel,
    FitnessPanel,
    WeightsPanel,
    NeuronsPanel,
)
