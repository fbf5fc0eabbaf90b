"""The panels. To add one, write its file, list it here, and give it a place in a layout."""

from neurolab.gui.panels.base import Panel
from neurolab.gui.panels.compare import ComparePanel
from neurolab.gui.panels.experiment import ExperimentPanel
from neurolab.gui.panels.fitness import FitnessPanel
from neurolab.gui.panels.library import LibraryPanel
from neurolab.gui.panels.network import NetworkPanel
from neurolab.gui.panels.neurons import NeuronsPanel
from neurolab.gui.panels.population import PopulationPanel
from neurolab.gui.panels.surgery import SurgeryPanel
from neurolab.gui.panels.weights import WeightsPanel
from neurolab.gui.panels.world import WorldPanel

PANELS: tuple[type[Panel], ...] = (
    ExperimentPanel,
    LibraryPanel,
    WorldPanel,
    FitnessPanel,
    WeightsPanel,
    NeuronsPanel,
    NetworkPanel,
    PopulationPanel,
    SurgeryPanel,
    ComparePanel,
)
