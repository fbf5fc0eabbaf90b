"""Relational categorisation over ten seeds, and where the best brain remembers the first size.

Give a folder to keep the study in, with the best champion.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

import neurolab

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
PAUSE_BEGINS, PAUSE_ENDS, MID_FALL = 74, 92, 120


def report(folder: Path) -> None:
    neurolab.study(EXAMPLES / "relational-study.toml", folder / "study", trust=True)
    champions = neurolab.ensemble(folder / "study")
    for neurons in (2, 5):
        some = champions.where({"brain.neurons": neurons})
        shares = [row["correct"] for row in some.rows("evaluate")]
        best = some.best()  # by its score on the training trials
        print(
            f"{neurons} neurons: the best of {len(some)} seeds is right in"
            f" {neurolab.evaluate(best)['correct']:.1%} of unseen pairs. The median is"
            f" {np.median(shares):.1%}, from {min(shares):.1%} to {max(shares):.1%}."
        )
    neurolab.save(best, folder / "best.toml", force=True)
    for silenced in ("", "left", "n3", "n4", "n3, n4"):
        settings = {"lesion_neurons": silenced, "lesion_time": PAUSE_BEGINS}
        correct = neurolab.evaluate(best, settings=settings)["correct"]
        found = neurolab.information(best, "first", settings=settings)
        print(f"With {silenced or 'nothing'} silenced from the pause on, {correct:.1%} are right.")
        brief = settings | {"lesion_duration": PAUSE_ENDS + 1 - PAUSE_BEGINS}
        correct = neurolab.evaluate(best, settings=brief)["correct"]
        print(f"  If that is only during the pause, {correct:.1%} are right.")
        for time in (PAUSE_ENDS, MID_FALL):
            bits = ", ".join(f"{name} {found.bits[name][time]:.1f}" for name in found.neurons)
            print(f"  Bits about the first size at time {time}: {bits}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        report(Path(sys.argv[1] if sys.argv[1:] else temporary))
