"""Closing the window, or opening another file, does not wait for a world."""

import threading

import pytest

from neurolab.core.cancel import Cancel
from neurolab.core.errors import CancelledError
from neurolab.files.world_file import preset_of_source, templates
from neurolab.lab.code.compile_queue import CompileQueue, CompileTask
from neurolab.worlds.own.compiling import compiler


def test_closing_stops_a_world_that_waits_in_a_loop():
    source = "import time\nfor _ in range(2000):\n    time.sleep(0.01)\nraise ValueError"
    has_begun, errors = threading.Event(), []

    def work():
        has_begun.set()
        try:
            preset_of_source(source, "sleepy.py")
        except Exception as error:
            errors.append(error)

    queue = CompileQueue()
    queue.add(CompileTask("", work, errors.append, errors.append))
    queue.advance()
    assert has_begun.wait(30)
    queue.close()
    assert not errors


def test_a_compile_can_be_stopped_half_way_and_done_again(monkeypatch):
    source, cancel = templates()["Phototaxis"].read_text("utf-8") + "# stopped", Cancel()

    translate = compiler.translate

    def translate_and_cancel(*arguments):
        cancel.set()
        return translate(*arguments)

    monkeypatch.setattr(compiler, "translate", translate_and_cancel)
    task = CompileTask("", lambda: preset_of_source(source, "robot.py"), print, print)
    with pytest.raises(CancelledError):
        task.run(cancel)
    assert task.run(Cancel()).experiment.world.why_not_runnable == ""
