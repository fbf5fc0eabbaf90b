"""Faults that let a user's world run, and yet keep evolution from working."""

import numpy as np

from neurolab.worlds.own.listed_agents import agents_of
from neurolab.worlds.own.program import WorldProgram
from neurolab.worlds.own.replaying import why_not_replayable
from neurolab.worlds.own.trial import TrialEpisode, random_actions

_SEEDS = range(1, 6)
_LARGEST_USEFUL_SENSE = 20.0


def problems_in(program: WorldProgram) -> list[str]:
    """Describe each fault that would hinder evolution. Raise WorldError if the world fails."""
    script, settings = program.script, program.settings
    trials = [TrialEpisode.of(script, settings, seed) for seed in _SEEDS]
    problems = []

    if error := why_not_replayable(script, settings):
        problems.append(error)

    for name, (code_name, line) in script.data_files.places.items():
        if name in dict(script.data_files.found) and name not in dict(script.sources.data):
            cause = f"{name} is read only in some episodes, so an edit to it could go unnoticed."
            advice = "Read it at the top of the file, or in start."
            problems.append(script.mistake(line, cause, advice, code_name))

    senses = np.vstack([each.senses for each in trials]).reshape(-1, len(script.world.sensors))
    largest = abs(senses).max(axis=0)
    for name, size in zip(script.world.sensors, largest, strict=True):
        if size > _LARGEST_USEFUL_SENSE:
            cause = f"the sensor {name} reaches {size:.3g}, which swamps a neuron."
            advice = "Divide it by its usual size, so that it stays near ±1."
            problems.append(script.mistake(script.return_line("sense"), cause, advice))

    roster = agents_of(script)
    names = np.array(roster.agents if roster else [""])
    for name in dict.fromkeys(names.tolist()):
        if not any(_actions_matter(program, seed, names == name) for seed in _SEEDS):
            whose = f"the fitness of {name} was the same whatever its actions"
            cause = whose if roster else "the fitness was the same whatever the actions"
            cause += ", so evolution has nothing to go by."
            advice = (
                "Use the actuators in step, and let the score reward getting nearer to the goal."
            )
            problems.append(script.mistake(script.line_of("step"), cause, advice))
    return [str(each) for each in problems]


def _actions_matter(program: WorldProgram, seed: int, is_varied: np.ndarray) -> bool:
    """Return whether some agents' fitness depends on their own actions, while the others' stay."""
    script, settings = program.script, program.settings
    actions = random_actions(script, seed, settings["steps"], uses_script=False)
    columns = is_varied.repeat(len(script.world.actuators))

    def fitness_with(own: np.ndarray | float) -> list[float]:
        results = TrialEpisode.of(script, settings, seed, np.where(columns, own, actions)).results
        return [results[agent]["fitness"] for agent in np.flatnonzero(is_varied)]

    usual = fitness_with(actions)
    return any(fitness_with(other) != usual for other in (0.0, 1.0, 1 - actions))
