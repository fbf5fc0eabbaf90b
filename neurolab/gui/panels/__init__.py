"""The panels. To add one, write its file, list it here, and give it a place in a layout."""

from neurolab.gui.panels.attractors import AttractorsPanel
from neurolab.gui.panels.base import Panel
from neurolab.gui.panels.bifurcation import BifurcationPanel
from neurolab.gui.panels.circuit import CircuitPanel
from neurolab.gui.panels.compare import ComparePanel
from neurolab.gui.panels.equilibria import EquilibriaPanel
from neurolab.gui.panels.experiment import ExperimentPanel
from neurolab.gui.panels.fitness import FitnessPanel
from neurolab.gui.panels.fly import FlyPanel
from neurolab.gui.panels.landscapes import LandscapesPanel
from neurolab.gui.panels.library import LibraryPanel
from neurolab.gui.panels.network import NetworkPanel
from neurolab.gui.panels.neurons import NeuronsPanel
from neurolab.gui.panels.population import PopulationPanel
from neurolab.gui.panels.state_space import StateSpacePanel
from neurolab.gui.panels.study import StudyPanel
from neurolab.gui.panels.study_results import StudyResultsPanel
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
    StateSpacePanel,
    EquilibriaPanel,
    AttractorsPanel,
    BifurcationPanel,
    LandscapesPanel,
    CircuitPanel,
    FlyPanel,
    StudyPanel,
    StudyResultsPanel,
)
