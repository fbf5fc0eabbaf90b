"""The main loop of a worker process, which runs pickled jobs from its parent and answers each."""

import ctypes
import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, BinaryIO

from neurolab.core.cancel import Cancel
from neurolab.core.errors import CancelledError, NeurolabError
from neurolab.core.printed import PRINTED

_PR_SET_PDEATHSIG = 1


def serve() -> None:
    if sys.platform == "linux":  # this works even while a library holds the GIL
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    requests, answers = _take_pipes()
    jobs: SimpleQueue[tuple[Any, Cancel]] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    answer = None  # the first message only says that the worker is ready
    with suppress(BrokenPipeError):
        while True:
            pickle.dump((answer, PRINTED.take()), answers)
            answers.flush()
            answer = _answer(*jobs.get())
    os._exit(0)


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the parent's pipes off stdin and stdout, out of reach of a world's printing."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2 if sys.stderr else nothing, 1)
    sys.stdout = sys.stderr
    return requests, answers


def _listen(requests: BinaryIO, jobs: "SimpleQueue[tuple[Any, Cancel]]") -> None:
    """Queue the parent's jobs, and exit when its pipe closes. None cancels the latest job."""
    cancel = Cancel()
    try:
        while True:
            if (request := pickle.load(requests)) is None:
                cancel.set()
            else:
                cancel = Cancel()
                jobs.put((request, cancel))
    finally:
        os._exit(0)


def _answer(request: tuple[str | None, list[str], bytes], cancel: Cancel) -> Any:
    folder, sys.path[:], job = request
    try:
        if folder:
            os.chdir(folder)
        return pickle.loads(job)(cancel)
    except (NeurolabError, CancelledError) as error:
        return error
    except BaseException as error:  # as text, since the parent may not have its class
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__}: {error}"
        return NeurolabError(f"{place.filename}, line {place.lineno}: {cause}")
