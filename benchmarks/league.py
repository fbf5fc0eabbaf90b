"""A class's league in volleyball, and how the Tournament tells a cycle from a calm run."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import neurolab
from benchmarks._measure import describe_machine
from neurolab.analysis.arms_race import ArmsRace, tournament_of_run
from neurolab.core.cancel import Cancel
from neurolab.files.world_file import template_preset
from neurolab.marking.marks import mark_class
from neurolab.marking.page import class_page
from neurolab.marking.rules import read_rules


def mark_a_class(size: int) -> None:
    """Mark mutants of the bundled champion, whose matches are long because they play well."""
    champion, random = neurolab.load("volleyball-champion"), np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as name:
        for number in range(size):
            noise = random.normal(0, 0.3, champion.genome().shape).astype(np.float32)
            entry = replace(champion, genes=champion.genome() + noise, origin=None)
            neurolab.save(entry, Path(name) / f"Student {number}.toml")
        began = time.process_time()
        marks = mark_class(read_rules("volleyball"), Path(name), seed=1)
    marked = time.process_time()
    page = class_page(marks, False, Cancel()).html()
    assert marks.league
    print(
        f"{size} entries, {marks.league.matches_per_pair} matches a pair: marked in"
        f" {marked - began:.1f} s of processor time. The page takes"
        f" {time.process_time() - marked:.1f} s, and has {len(page) / 1e6:.1f} MB."
    )


def compare_halls() -> None:
    game = template_preset("Rock, paper, scissors")
    for share in (0.0, 0.5):
        settings, margins = {"opponents": 16, "hall_share": share}, []
        for seed in range(101, 111):
            history = neurolab.evolve(game, seed=seed, generations=96, settings=settings).history
            assert history
            margins.append(ArmsRace.of(tournament_of_run(history).scores).late_margin)
        print(f"hall_share {share}: median {np.median(margins):.2f} of {np.round(margins, 2)}")


if __name__ == "__main__":
    print(describe_machine())
    for count in (30, 100):
        mark_a_class(count)
    compare_halls()
