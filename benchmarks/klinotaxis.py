"""The manual's klinotaxis study: its chemotaxis indices, and how its best worm generalises.

Give a folder to keep the study in it.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

import neurolab

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
WANTED_INDEX = 0.7


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch) / "study"
        neurolab.load(EXAMPLES / "klinotaxis.py")  # which is agreeing to run the preset's code
        neurolab.study(EXAMPLES / "klinotaxis-study.toml", folder, workers=1)
        champions = neurolab.ensemble(folder)
        rows = champions.rows("evaluate")
        for variant in dict.fromkeys(row["variant"] for row in rows):
            indices = [row["fitness"] for row in rows if row["variant"] == variant]
            low, median, high = np.percentile(indices, [0, 50, 100])
            print(f"{variant}: median index {median:.3f}, from {low:.3f} to {high:.3f}")

        best = champions.where({"variant": "whole circuit"}).best()
        scores = neurolab.evaluate(best)
        print(f"the best by validation, seed {best.origin.seed}: {scores}")
        print(f"  in a Gaussian gradient: {neurolab.evaluate(best, settings={'gaussian': True})}")
        source = (EXAMPLES / "klinotaxis.py").read_text("utf-8")
        source = source.replace("time_step = 0.1", "time_step = 0.01")
        (finer := Path(scratch) / "finer.py").write_text(
            source.replace("steps = 5000", "steps = 50000"), "utf-8"
        )
        print(f"  with steps of 0.01 s: {neurolab.evaluate(neurolab.with_world(best, finer))}")
        assert scores["fitness"] >= WANTED_INDEX


if __name__ == "__main__":
    main()
