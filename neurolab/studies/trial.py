"""One run of a study. It takes text and gives plain data, so it can happen on any machine."""

import base64
import json
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.elite_map import COVERAGE, EliteMap
from neurolab.core.errors import CancelledError
from neurolab.core.front import HYPERVOLUME, Front
from neurolab.core.genes import genome_sha256
from neurolab.core.registry import Provider
from neurolab.engine.assessment import assess
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evolution import Evolution
from neurolab.engine.front_testing import assess_front
from neurolab.engine.history import History
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.stage_progress import stage_spans
from neurolab.files.opponents import OPPONENTS, opponents_table
from neurolab.files.preset import parse_preset
from neurolab.studies.code_identity import code_identity
from neurolab.studies.fronts import front_record

RunResult = dict[str, Any]  # a run's figures, learning curve and champion, or its error
CHAMPION = "champion"  # its key in a result. A preset would repeat the world's code or rows.
_CURVE_POINTS = 200
_RESCORED_POINTS = 32


def run_trial(
    preset_text: str,
    cancel: Cancel | None = None,
    is_trusted: bool = False,
    providers: Iterable[Provider] = (),
) -> RunResult:
    """Evolve and test a preset. Return its figures, or the error that stopped it.

    Args:
        is_trusted: Whether the sender has agreed to run all the code that the preset carries.
        providers: The plug-ins to import first, in a worker that is another process.
    """
    try:
        for provider in providers:
            provider.register()
        experiment = parse_preset(preset_text).experiment
        for code in experiment.needing_consent if is_trusted else ():
            code.trust(remember=False)
        evolution = Evolution.start(experiment, threads=1)
        evolution.check_runnable()
        evolution.finish(cancel)
        champion, statistics = evolution.history.champion, evolution.history.statistics
        assert champion
        # With rivals, the preset has the study's common opponents, which replace the run's own.
        tester = evolution.evaluator.against(experiment.lineups)
        test = assess(tester, champion.genes, cancel=cancel)
        elites = PastGenerations(evolution.history).last_view(EliteMap, cancel)
        front = PastGenerations(evolution.history).last_view(Front, cancel)
        tested = assess_front(tester, front, cancel) if front else None
        curve = _best_so_far(evolution.history)
        if experiment.has_rivals and experiment.lineups:
            curve = _best_so_far_against(tester, evolution.history, cancel)
    except CancelledError:
        raise
    except Exception as error:
        return failure(error)
    if not math.isfinite(test.fitness):
        return failure(ArithmeticError("its champion's fitness is not a finite number"))
    kept = np.unique(np.linspace(0, len(statistics) - 1, _CURVE_POINTS).round().astype(int))
    episodes, spans = statistics["episodes"].cumsum(), stage_spans(evolution.history)
    return {
        "figures": {
            **({COVERAGE.name: elites.coverage} if elites else {}),
            # The hypervolume needs the reference point of all the runs, so `Results` fills it in.
            **({HYPERVOLUME.name: math.nan} if front else {}),
            **test.unreported,
            **test.scores(),
            "episodes": int(episodes[-1]),
            "generations": len(statistics),
        },
        **({"map_coverage": elites.coverage} if elites else {}),
        **({"stages": [list(span) for span in spans]} if spans else {}),
        **({"front": front_record(front, tested)} if front and tested else {}),
        "code": code_identity(),
        "reached_target": evolution.reached_target if evolution.has_target else None,
        "stopped_by": evolution.stopped_by,
        "fine_tune_steps": evolution.history.fine_tuning_steps,
        "test_repeats": test.repeats is not None,
        "test_success": test.success,
        "genome_sha256": genome_sha256(champion.genes),
        CHAMPION: {
            "genes": base64.b64encode(champion.genes.astype("<f4").tobytes()).decode(),
            "generation": champion.generation,
            "summary": test.summary,
            **({OPPONENTS: _plain(table)} if (table := opponents_table(experiment)) else {}),
        },
        "steps": evolution.steps,
        "curve": {
            "generations": (kept + 1).tolist(),
            "evaluations": episodes[kept].tolist(),
            "validation": curve[kept].tolist(),
        },
    }


def _best_so_far(history: History) -> np.ndarray:
    """Return the champion's validation score after each generation. A stage may start it anew."""
    starts = [era.first - 1 for era in history.eras[1:] if era.rescores]
    pieces = np.split(history.statistics["validation"], starts)
    return np.concatenate([np.fmax.accumulate(piece) for piece in pieces])


def _best_so_far_against(tester: Evaluator, history: History, cancel: Cancel | None) -> np.ndarray:
    """Return a curve like `_best_so_far`, from a sample of generations and other opponents."""
    stored, scores = history.stored_generations, np.full(len(history), np.nan)
    sample = np.array(stored[:: -(-len(stored) // _RESCORED_POINTS)])
    genomes = np.array([history.stored_best(number) for number in sample.tolist()])
    scores[sample - 1] = tester.score(genomes, tester.validation_episodes(), cancel).fitness
    return np.fmax.accumulate(scores)


def _plain(table: dict[str, Any]) -> dict[str, Any]:
    """Return a table with lists in place of its arrays, as JSON needs it."""
    return dict(json.loads(json.dumps(table, default=np.ndarray.tolist)))


def failure(error: BaseException) -> RunResult:
    return {"error": f"{type(error).__name__}: {error}", "code": code_identity()}


def version() -> str:
    """Say which code a worker runs. Every release has this function, so any worker can answer."""
    return code_identity()
