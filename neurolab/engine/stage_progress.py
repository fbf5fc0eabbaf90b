"""How far a run has come through its stages.

Everything here follows from the run's history alone. So a run that is resumed, forked or repeated
moves on at the same generations as the original.
"""

from typing import NamedTuple

from neurolab.engine.experiment import Experiment
from neurolab.engine.history import Era, History


class StageSpan(NamedTuple):
    """The generations that a run has spent in one stage, from `first` to `last`."""

    name: str
    first: int
    last: int


def stage_spans(history: History) -> list[StageSpan]:
    """List the stages that a run has been in. The list is empty for a run without stages."""
    length = len(history)
    eras = [era for era in history.eras if era.first <= length]
    if not eras or eras[0].stage is None:
        return []
    starts = [era for era, before in zip(eras, [None, *eras], strict=False) if _begins(era, before)]
    ends = [*(era.first - 1 for era in starts[1:]), length]
    return [
        StageSpan(era.stage_name, era.first, end) for era, end in zip(starts, ends, strict=True)
    ]


def next_stage(history: History, last: Era, chosen: Experiment) -> int | None:
    """Return the index of the next generation's stage, or None for the experiment's own settings.

    Args:
        last: The era of the run's latest generation.
        chosen: The settings to go on with. The user may have edited their stages since.
    """
    if last.stage is None:  # a run never goes back
        return None
    names, earlier = ([stage.name for stage in each.stages] for each in (chosen, last.chosen))
    if last.stage_name in names:
        index = names.index(last.stage_name)
        index += _has_ended(history, last, chosen, index)
    elif len(names) == len(earlier):  # it was renamed
        index = last.stage
    else:  # it was removed, so take up whatever follows the stages that are done
        done = earlier[: last.stage]
        index = max((place + 1 for place, name in enumerate(names) if name in done), default=0)
    return index if index < len(names) else None


def era_after(
    history: History, last: Era, chosen: Experiment, fine_tuning: bool = False
) -> Era | None:
    """Return the era that begins with the next generation, or None if `last` can go on."""
    stage = None if fine_tuning else next_stage(history, last, chosen)
    is_alike = chosen is last.chosen or chosen.breeds_like(last.chosen)
    if is_alike and (stage, fine_tuning) == (last.stage, last.fine_tuning):
        return None
    experiment = chosen.in_stage(stage)
    restarts = fine_tuning != last.fine_tuning or (
        not fine_tuning and not experiment.optimizer.can_follow(last.experiment.optimizer)
    )
    assert history.champion
    ancestor = history.champion.genes if restarts else None
    if restarts and history.champion.team.ndim > 1:  # the other populations go on from its team
        chosen = chosen.against(history.lineups_of(history.champion.generation)[:1])
    rescores = not experiment.scores_like(last.experiment)
    era = Era(len(history) + 1, chosen, fine_tuning, restarts, ancestor, rescores)
    return era.under(chosen, stage)


def upcoming_era(history: History) -> Era:
    """Return the era of the run's next generation, which is a new one if a stage has just ended."""
    last = history.eras[-1]
    if last.stage is None or last.first > len(history):
        return last
    return era_after(history, last, last.chosen) or last


def unfinished_stages(history: History) -> str:
    """Return a warning if a run's evolution ended before its final stage, or else ""."""
    if not history:
        return ""
    era = history.era_of(history.last_evolved(len(history)))
    if era.stage is None:
        return ""
    stages = era.chosen.stages
    return (
        f"The run ended in stage {era.stage + 1} of {len(stages) + 1}, {era.stage_name!r}, which"
        f" lasts until {stages[era.stage].until.in_words}. So the champion is tested under settings"
        " that it was not bred for. Evolve for longer, or end the stages sooner."
    )


def _begins(era: Era, before: Era | None) -> bool:
    return before is None or era.stage_name != before.stage_name


def _has_ended(history: History, last: Era, chosen: Experiment, index: int) -> bool:
    until, latest, length = chosen.stages[index].until, history.latest_statistics, len(history)
    began = last.first
    for era in reversed(history.eras):
        if era.first < began:
            if era.stage_name != last.stage_name:
                break
            began = era.first
    assert history.champion
    waited = length - max(history.champion.generation, began - 1)
    reached = (
        (until.fitness, latest.validation),  # NaN, where it was not validated, reaches nothing
        (until.success, latest.success),
        (until.stagnation, waited if chosen.run.validates(length) else 0),
        (until.generations, length - began + 1),
    )
    return any(wanted is not None and value >= wanted for wanted, value in reached)
