"""The analyses that an ensemble knows by name, and how any analysis's result becomes rows."""

import numbers
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from neurolab.analysis.lesions import KIND_NAMES, rank_lesions
from neurolab.api.analysis import analyze
from neurolab.api.circuits import simplify
from neurolab.api.experiments import Options, evaluate, tried_under
from neurolab.api.probes import probe, robustness
from neurolab.api.trial_analyses import information, trials
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError, suggestion
from neurolab.files.preset import Preset

Row = dict[str, Any]
Analysis = Callable[..., Any]  # takes a champion's preset, and then any options


def _lesion_rows(
    brain: Preset, *, episodes: int | None = None, settings: Mapping[str, Any] | None = None
) -> list[Row]:
    count = Options.parse({"episodes": episodes}).episodes
    lesions = rank_lesions(tried_under(brain, settings).agent(), Cancel(), count=count)
    return [
        {
            "rank": rank,
            "without": each.name,
            "kind": KIND_NAMES[each.element.kind],
            "fitness_lost": each.loss,
        }
        for rank, each in enumerate(lesions, 1)
    ]


def _attractor_row(brain: Preset, **options: Any) -> Row:
    found = analyze(brain, **options)
    if "note" in found:  # a brain with no state has no attractors to count
        return {"note": found["note"]}
    return {
        "equilibria": len(found["equilibria"]),
        "stable_equilibria": sum(each["kind"] == "stable" for each in found["equilibria"]),
        "cycles": len(found["cycles"]),
        "other_attractors": len(found["other_attractors"]),
        "lyapunov": found["lyapunov"],
        "complete": found["complete"],
    }


def _trial_rows(brain: Preset, **options: Any) -> list[Row]:
    return list(trials(brain, **options).figures()["trials"])


def _simplified_row(brain: Preset, **options: Any) -> Row:
    figures = dict(simplify(brain, **options).figures)
    before = figures.pop("before")
    return figures | {f"{name}_before": value for name, value in before.items()}


# Each analysis's name, the function of the API that it stands for, and the one that gives its rows.
ANALYSES: dict[str, tuple[Analysis, Analysis]] = {
    "evaluate": (evaluate, evaluate),
    "lesions": (_lesion_rows, _lesion_rows),
    "robustness": (robustness, robustness),
    "attractors": (analyze, _attractor_row),
    "probe": (probe, probe),
    "trials": (trials, _trial_rows),
    "information": (information, information),
    "simplify": (simplify, _simplified_row),
}


def analysis_for(wanted: str | Analysis) -> tuple[Analysis, Analysis]:
    """Return the function whose options an analysis takes, and the function to call."""
    if callable(wanted):
        return next((pair for pair in ANALYSES.values() if pair[0] is wanted), (wanted, wanted))
    if not isinstance(wanted, str) or wanted not in ANALYSES:
        raise NeurolabError(
            f"there is no analysis called {wanted!r:.40}. {suggestion(str(wanted), ANALYSES)}"
        )
    return ANALYSES[wanted]


def rows_of(result: Any) -> list[Row]:
    """Return the rows for what an analysis gave: a value, a dict, a list of dicts or a table."""
    if callable(getattr(result, "sheet", None)):  # one of our own results, which needs no pandas
        header, rows = result.sheet()
        result = [dict(zip(header, row, strict=True)) for row in rows]
    elif hasattr(result, "to_frame"):
        result = result.to_frame()
    if hasattr(result, "columns") and hasattr(result, "to_dict"):  # a DataFrame
        is_labelled = any(result.index.names)
        result = (result.reset_index() if is_labelled else result).to_dict("records")
    if isinstance(result, Mapping):
        return [_row(result)]
    if isinstance(result, Iterable) and not isinstance(result, str):
        return [
            _row(each if isinstance(each, Mapping) else {"index": index, "value": each})
            for index, each in enumerate(result)
        ]
    return [_row({"value": result})]


def _row(values: Mapping[Any, Any]) -> Row:
    row = {}
    for name, value in values.items():
        plain = value.item() if isinstance(value, np.generic) else value
        if not (plain is None or isinstance(plain, str | numbers.Real)):
            raise NeurolabError(
                f"the analysis gave a {type(value).__name__} for {name!r:.40}, and a table's cell"
                " holds one number or word. Return a dict of those, or a list with a dict for each"
                " row."
            )
        row[str(name)] = plain
    return row
