"""The panels. To add one, write its file, list it here, and give it a place in a workspace."""

from neurolab.gui.panels.base import Panel
from neurolab.gui.panels.behaviour.elite_map import CoveragePanel, MapPanel
from neurolab.gui.panels.behaviour.explored import ExploredPanel
from neurolab.gui.panels.behaviour.front import FrontPanel, HypervolumePanel
from neurolab.gui.panels.bodies.draw import DrawPanel
from neurolab.gui.panels.bodies.race import RacePanel
from neurolab.gui.panels.brain.information import InformationPanel
from neurolab.gui.panels.brain.learning import LearningPanel
from neurolab.gui.panels.brain.network import NetworkPanel
from neurolab.gui.panels.brain.neurons import NeuronsPanel
from neurolab.gui.panels.brain.probe import ProbePanel
from neurolab.gui.panels.brain.robustness import RobustnessPanel
from neurolab.gui.panels.brain.surgery import SurgeryPanel
from neurolab.gui.panels.brain.trials import TrialsPanel
from neurolab.gui.panels.brain.weights import WeightsPanel
from neurolab.gui.panels.compare.panel import ComparePanel
from neurolab.gui.panels.dynamics.attractors import AttractorsPanel
from neurolab.gui.panels.dynamics.bifurcation import BifurcationPanel
from neurolab.gui.panels.dynamics.circuit import CircuitPanel
from neurolab.gui.panels.dynamics.equilibria import EquilibriaPanel
from neurolab.gui.panels.dynamics.landscapes import LandscapesPanel
from neurolab.gui.panels.dynamics.state_space import StateSpacePanel
from neurolab.gui.panels.fit.predict import PredictPanel
from neurolab.gui.panels.fit.report import FitPanel
from neurolab.gui.panels.marking.panel import MarkingPanel
from neurolab.gui.panels.rivals.play import PlayPanel
from neurolab.gui.panels.rivals.tournament import TournamentPanel
from neurolab.gui.panels.run.assignment import AssignmentPanel
from neurolab.gui.panels.run.code import CodePanel
from neurolab.gui.panels.run.experiment import ExperimentPanel
from neurolab.gui.panels.run.fly import FlyPanel
from neurolab.gui.panels.run.library import LibraryPanel
from neurolab.gui.panels.run.notes import NotesPanel
from neurolab.gui.panels.run.population import PopulationPanel
from neurolab.gui.panels.run.world import WorldPanel
from neurolab.gui.panels.selection.family import FamilyPanel, FoundersPanel, SpreadPanel
from neurolab.gui.panels.selection.generation import GenerationPanel
from neurolab.gui.panels.selection.search import SearchPanel
from neurolab.gui.panels.selection.species import SpeciesPanel
from neurolab.gui.panels.study.design import StudyPanel
from neurolab.gui.panels.study.results import StudyResultsPanel
from neurolab.gui.panels.timeline.strip import FitnessPanel

PANEL_GROUPS: dict[str, tuple[type[Panel], ...]] = {
    "Set Up": (ExperimentPanel, LibraryPanel, NotesPanel, CodePanel, AssignmentPanel),
    "Behaviour": (WorldPanel, ComparePanel, FlyPanel, TrialsPanel, ProbePanel, RobustnessPanel),
    "Evolution": (
        GenerationPanel,
        FitnessPanel,
        SpreadPanel,
        SpeciesPanel,
        PopulationPanel,
        FamilyPanel,
        FoundersPanel,
        ExploredPanel,
        MapPanel,
        CoveragePanel,
        FrontPanel,
        HypervolumePanel,
        SearchPanel,
    ),
    "Brain": (
        WeightsPanel,
        NetworkPanel,
        NeuronsPanel,
        LearningPanel,
        InformationPanel,
        SurgeryPanel,
        CircuitPanel,
    ),
    "Dynamics": (
        StateSpacePanel,
        EquilibriaPanel,
        AttractorsPanel,
        BifurcationPanel,
        LandscapesPanel,
    ),
    "Creatures": (DrawPanel, RacePanel),
    "Games": (TournamentPanel, PlayPanel),
    "Your Data": (FitPanel, PredictPanel),
    "Many Runs": (StudyPanel, StudyResultsPanel, MarkingPanel),
}
PANELS = {kind.title: kind for group in PANEL_GROUPS.values() for kind in group}
