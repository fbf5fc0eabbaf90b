"""Ctrl+C ends a command with no traceback, however early it comes."""

import subprocess
import sys

import pytest

# Presses Ctrl+C when a module is first looked for, which fixes the moment without a clock.
SCRIPT = """
import os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
module, manner, *words = sys.argv[1:]

class Finalizer:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

class Presser:
    def find_spec(self, name, *_):
        if name != module:
            return None
        sys.meta_path.remove(self)
        if manner == "finalizer":
            Finalizer()
            return None
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            if manner == "extension":
                os.abort()  # as Qt's bindings do
            raise

sys.meta_path.insert(0, Presser())
from neurolab.cli import main
main(words)
"""


@pytest.mark.parametrize(
    "moment",
    [
        "neurolab.cli.interrupts plain presets",
        "typer plain evolve lander --generations 100000",
        "numpy extension evolve lander --generations 100000",
        "numba finalizer evolve lander --generations 100000",
        "PySide6.QtWidgets extension open",
    ],
)
def test_an_early_interrupt_is_quiet(moment):
    command = [sys.executable, "-c", SCRIPT, *moment.split()]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (ended.returncode, ended.stdout) == (130, "")
    assert "Traceback" not in ended.stderr


def test_an_interrupt_while_the_window_is_built_closes_it():
    script = """
import signal
from neurolab.cli import main
from neurolab.gui.window import MainWindow

def build(self, usual=MainWindow.__init__):
    usual(self)
    signal.raise_signal(signal.SIGINT)

MainWindow.__init__ = build
main([])
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert ended.returncode == 0
    assert b"Traceback" not in ended.stderr
