"""The processor time of a GIF of a creature's 10 s, beside an earlier commit's. `[COMMIT]`"""

import sys

from benchmarks._measure import describe_machine
from benchmarks._released import released_and_present

MOST_SECONDS, LEAST_GAIN = 3, 6  # either will do
# The first export compiles the kernels and loads the fonts, and is not timed.
PREPARE = """
import neurolab
champion = neurolab.load("creature-champion")
brief = champion.with_experiment(champion.experiment.changed({"world.steps": 10}))
neurolab.export(brief, "brief.gif")
print("ready", flush=True)
"""
MEASURE = """
import time
input()
began = time.process_time()
neurolab.export(champion, "creature.gif")
print(time.process_time() - began)
"""


def main(commit: str = "f2820c5") -> None:
    describe_machine()
    with released_and_present(commit) as versions:
        processes = [version.start("-c", PREPARE + MEASURE) for version in versions]
        for process in processes:
            assert process.stdout and process.stdout.readline(), process.communicate()[1]
        before, now = (float(process.communicate("\n")[0]) for process in processes)
    print(f"{now:.1f} s, which is {before / now:.1f}× as fast as the {before:.1f} s of {commit}")
    assert now <= MOST_SECONDS or before / now >= LEAST_GAIN


if __name__ == "__main__":
    main(*sys.argv[1:])
