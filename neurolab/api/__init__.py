"""The Python API. Every name here is also `neurolab.<name>`, and is imported at first use."""

# ruff: noqa: F401

TYPE_CHECKING = False  # see neurolab/__init__.py

_HOMES = {
    "analysis.information": ("Information",),
    "analysis.probe": ("ProbeResult",),
    "analysis.robustness": ("Robustness",),
    "analysis.trial_scores": ("TrialScores",),
    "api.analysis": ("analyze", "bifurcations"),
    "api.brains": ("with_brain",),
    "api.circuits": ("Simplified", "simplify"),
    "api.data": ("predict", "with_data"),
    "api.ensembles": ("Ensemble", "ensemble"),
    "api.environments": ("evolve_gymnasium", "gymnasium_return"),
    "api.experiments": ("evaluate", "in_body", "presets", "replay", "save"),
    "api.result": ("Result",),
    "api.exports": ("export",),
    "api.figures": ("figure", "table"),
    "api.genomes": ("gene", "genome_parts", "with_genes"),
    "api.marking": ("mark",),
    "api.net": ("Net",),
    "api.policies": ("Policy", "policy"),
    "api.probes": ("probe", "robustness"),
    "api.problems": ("Problem",),
    "api.races": ("race",),
    "api.runs": ("evolve", "resume"),
    "api.studies": ("study",),
    "api.study_result": ("StudyResult",),
    "api.trainers": ("GATrainer", "SGDTrainer"),
    "api.trial_analyses": ("information", "trials"),
    "api.worlds": ("check", "trust", "with_world"),
    "brains.own.base": ("Brain", "evolved"),
    "core": ("shapes",),
    "core.errors": ("CancelledError", "NeurolabError"),
    "core.registry": ("register",),
    "core.settings": ("setting",),
    "files.library": ("load",),
    "files.preset": ("Preset",),
    "jit.sigmoid": ("sigmoid",),
    "worlds.own.base": ("World",),
}

if TYPE_CHECKING:  # editors and type checkers follow only real imports
    from neurolab.analysis.information import Information
    from neurolab.analysis.probe import ProbeResult
    from neurolab.analysis.robustness import Robustness
    from neurolab.analysis.trial_scores import TrialScores
    from neurolab.api.analysis import analyze, bifurcations
    from neurolab.api.brains import with_brain
    from neurolab.api.circuits import Simplified, simplify
    from neurolab.api.data import predict, with_data
    from neurolab.api.ensembles import Ensemble, ensemble
    from neurolab.api.environments import evolve_gymnasium, gymnasium_return
    from neurolab.api.experiments import evaluate, in_body, presets, replay, save
    from neurolab.api.exports import export
    from neurolab.api.figures import figure, table
    from neurolab.api.genomes import gene, genome_parts, with_genes
    from neurolab.api.marking import mark
    from neurolab.api.net import Net
    from neurolab.api.policies import Policy, policy
    from neurolab.api.probes import probe, robustness
    from neurolab.api.problems import Problem
    from neurolab.api.races import race
    from neurolab.api.result import Result
    from neurolab.api.runs import evolve, resume
    from neurolab.api.studies import study
    from neurolab.api.study_result import StudyResult
    from neurolab.api.trainers import GATrainer, SGDTrainer
    from neurolab.api.trial_analyses import information, trials
    from neurolab.api.worlds import check, trust, with_world
    from neurolab.brains.own.base import Brain, evolved
    from neurolab.core import shapes
    from neurolab.core.errors import CancelledError, NeurolabError
    from neurolab.core.registry import register
    from neurolab.core.settings import setting
    from neurolab.files.library import load
    from neurolab.files.preset import Preset
    from neurolab.jit.sigmoid import sigmoid
    from neurolab.worlds.own.base import World
else:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(__import__(f"neurolab.{module}", fromlist=names), name)
        raise AttributeError(f"neurolab has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
