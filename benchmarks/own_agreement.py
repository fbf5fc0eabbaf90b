"""Compare generated worlds, compiled and as Python, with the safety net off.

The arguments are the first seed and the end of the seeds, by default 0 and 2000. Each world folds
all of its state into its sensors and measures, so that a difference in the last bit of any number
shows.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from benchmarks._world_generator import world_source
from neurolab.jit.python.kinds import UnsupportedError
from neurolab.usercode.siblings import sources_in
from neurolab.worlds.own.compiling import comparing
from neurolab.worlds.own.compiling.compiler import compile_world, constants_of
from neurolab.worlds.own.layout import StateLayout
from neurolab.worlds.own.outline import Outline
from neurolab.worlds.own.script import WorldScript
from neurolab.worlds.own.trial import TrialEpisode, random_actions

EPISODES = 4
AGREES, DIFFERS = "compiled, and agrees", "DIFFERS"


def verdict_on(source: str) -> str:
    """Return AGREES, or DIFFERS with how, or else why the world is left to Python."""
    script = WorldScript(sources_in(None, "world.py", source))
    outline = Outline.of(script)
    settings = {each.name: each.default for each in outline.settings}
    layout = StateLayout.of(script, settings, TrialEpisode.of(script, settings))
    try:
        compiled = compile_world.__wrapped__(script, layout, outline)
    except UnsupportedError as error:
        return f"not compiled: {error}"
    constants = constants_of(compiled, layout, outline, settings)
    plays = [(seed, random_actions(script, seed, settings["steps"])) for seed in range(EPISODES)]
    records, failure = comparing.play_compiled(constants, plays)
    if failure:
        return f"gives up: {compiled.failures[failure - 1].reason or 'for no stated reason'}"
    python = script.exact_copy()
    for play, record in zip(plays, records, strict=True):
        expected = comparing.play_as_python(python, settings, play, outline.results)
        if difference := comparing.first_difference(record, expected):
            return f"{DIFFERS}: {difference[1]}"
    return AGREES


def verdict_for(seed: int) -> str:
    return verdict_on(world_source(seed))


if __name__ == "__main__":
    seeds = range(*map(int, sys.argv[1:3])) if sys.argv[1:] else range(2000)
    verdicts: Counter[str] = Counter()
    with ProcessPoolExecutor() as pool:
        for seed, verdict in zip(seeds, pool.map(verdict_for, seeds), strict=True):
            verdicts[verdict] += 1
            if verdict != AGREES:
                print(f"World {seed}: {verdict}", flush=True)
    for verdict, count in verdicts.most_common():
        print(f"{count:>5} of {len(seeds):,}: {verdict}")
    sys.exit(any(verdict.startswith(DIFFERS) for verdict in verdicts))
