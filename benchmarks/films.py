"""How long the film of a default run takes to export. `films [PRESET ...]`"""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

from imageio_ffmpeg import count_frames_and_secs

import neurolab
from benchmarks._measure import describe_machine, seconds_of


def processor_seconds() -> float:
    """With the encoder's, except on Windows."""
    return sum(os.times()[:4])


def main(*presets: str) -> None:
    describe_machine()
    for preset in presets or ("lander", "creature", "curve-fit"):
        with tempfile.TemporaryDirectory() as folder:
            neurolab.evolve(preset, out=(run := Path(folder, "run.nlrun")))
            for film in (Path(folder, "film.mp4"), Path(folder, "film.gif")):
                before = processor_seconds()
                seconds = seconds_of(partial(neurolab.export, run, film, what="film"))
                working = processor_seconds() - before
                length, megabytes = count_frames_and_secs(film)[1], film.stat().st_size / 1e6
                print(
                    f"{preset}, {film.suffix}: {length:.0f} s of film, {megabytes:.1f} MB,"
                    f" in {working:.1f} s of processor time, {seconds:.1f} s by the clock",
                    flush=True,
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
