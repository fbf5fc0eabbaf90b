"""Ending a command quietly on Ctrl+C, whatever it is doing at that moment."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_SECONDS_BEFORE_RETRY = 0.05


@contextmanager
def single_kind_of_interrupt() -> Iterator[None]:
    """Make sure that Ctrl+C leaves the code inside as a KeyboardInterrupt.

    An extension module that is interrupted while it loads raises ImportError or worse instead.
    A finalizer or a callback from C prints the interrupt and carries on.
    """
    was_pressed = False

    def interrupt(*_: object) -> None:
        nonlocal was_pressed
        was_pressed = True
        raise KeyboardInterrupt

    def retry_if_lost(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is KeyboardInterrupt:
            # Later, since an interrupt inside this hook would be lost in the same way.
            retry = threading.Timer(_SECONDS_BEFORE_RETRY, _thread.interrupt_main)
            retry.daemon = True
            retry.start()
        elif not was_pressed:  # otherwise it is about an object that was left half made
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
        if was_pressed:
            raise KeyboardInterrupt from None
        raise
    finally:
        if was_pressed:  # the process is ending, and a second press should just end it sooner
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        else:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            sys.unraisablehook = usual_hook
