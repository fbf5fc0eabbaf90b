"""Closing the window, or opening another file, does not wait for a world."""

import threading

import pytest
from numba.core import event

from neurolab.core.cancel import Cancel
from neurolab.core.errors import CancelledError
from neurolab.files.world_file import preset_of_source, templates
from neurolab.lab.code.compile_queue import CompileQueue, CompileTask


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


def test_a_compile_can_be_stopped_half_way_and_done_again():
    source, cancel = templates()["Phototaxis"].read_text("utf-8") + "# stopped", Cancel()

    class CancelAtStep(event.RecordingListener):
        def on_start(self, news):
            if news.data["dispatcher"].py_func.__name__ == "step":
                cancel.set()

    task = CompileTask("", lambda: preset_of_source(source, "robot.py"), print, print)
    with event.install_listener("numba:compile", CancelAtStep()), pytest.raises(CancelledError):
        task.run(cancel)
    assert task.run(Cancel()).experiment.world.why_not_runnable == ""
