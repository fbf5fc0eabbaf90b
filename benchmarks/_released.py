"""Run this checkout, or an earlier commit, in a process with a cache and a home of its own."""

import io
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Version:
    """A copy of neurolab, with a cache and a home of its own."""

    source: Path
    folder: Path

    def start(self, *arguments: str, is_cold: bool = False) -> "subprocess.Popen[str]":
        """Python, with this version to import. Like an installed one, it keeps its bytecode."""
        cache = mkdtemp(dir=self.folder) if is_cold else self.folder / "cache"
        environment = os.environ | {
            "PYTHONPATH": str(self.source),
            "NEUROLAB_CACHE": str(cache),
            "NEUROLAB_HOME": mkdtemp(dir=self.folder),
            "PYTHONDONTWRITEBYTECODE": "",
        }
        pipe = subprocess.PIPE
        command = [sys.executable, *arguments]
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=environment,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            text=True,
        )

    def run(self, *arguments: str, is_cold: bool = False) -> str:
        process = self.start(*arguments, is_cold=is_cold)
        output, errors = process.communicate()
        assert process.returncode == 0, errors
        return output


@contextmanager
def released_and_present(commit: str) -> Iterator[tuple[Version, Version]]:
    with TemporaryDirectory() as old, TemporaryDirectory() as new:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(Path(old, "source"), filter="data")
        yield Version(Path(old, "source"), Path(old)), Version(ROOT, Path(new))
