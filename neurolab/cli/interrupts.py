"""Ending a command quietly on Ctrl+C, whatever it is doing at that moment."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_SECONDS_BEFORE_RETRY = 0.005
_LONGEST_WAIT_FOR_IMPORTS = 3.0  # seconds; a user's module may never finish
_presses: list[float] = []  # the times at which the interrupt has arrived


@contextmanager
def orderly_interrupts() -> Iterator[None]:
    """Make sure that Ctrl+C leaves the code inside as a KeyboardInterrupt.

    Ctrl+C waits for an import to finish. An extension module that is interrupted while it loads
    may raise ImportError, ignore the interrupt or, like Qt's bindings, abort the process.
    An interrupt that a finalizer or a callback from C has swallowed is sent again.
    """

    def interrupt(number: int, frame: FrameType | None) -> None:
        _presses.append(time.monotonic())
        if _is_importing(frame) and time.monotonic() < _presses[0] + _LONGEST_WAIT_FOR_IMPORTS:
            _interrupt_soon()
        else:
            raise KeyboardInterrupt

    def retry_if_lost(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is KeyboardInterrupt:
            _interrupt_soon()
        elif not _presses:  # after Ctrl+C, such errors come from half-made objects
            usual_hook(lost)

    is_usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not is_usual or threading.current_thread() is not threading.main_thread():
        yield  # a shell's background job ignores Ctrl+C, and must go on doing so
        return
    usual_hook, sys.unraisablehook = sys.unraisablehook, retry_if_lost
    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except BaseException:
        if _presses:
            raise KeyboardInterrupt from None
        raise
    finally:
        if _presses:  # the process is ending, and a second press should just end it sooner
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        else:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            sys.unraisablehook = usual_hook


def raise_if_pressed() -> None:
    """Raise KeyboardInterrupt for an earlier Ctrl+C that is still waiting or was swallowed."""
    if _presses:
        raise KeyboardInterrupt


def _is_importing(frame: FrameType | None) -> bool:
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None


def _interrupt_soon() -> None:
    def wait_and_interrupt() -> None:
        time.sleep(_SECONDS_BEFORE_RETRY)
        _thread.interrupt_main()

    # Not a `threading.Timer`, whose start takes locks that the interrupted code may be holding.
    _thread.start_new_thread(wait_and_interrupt, ())
