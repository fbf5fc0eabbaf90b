"""What the guards against runaway code share: their error, and a view of the user's calls."""

from collections.abc import Container
from types import FrameType

_DEEPEST = 100_000  # calls; only a world that has raised Python's own limit gets this far


class RunawayError(BaseException):
    """A user's code would never have ended, or would have used up the memory.

    It is not an Exception, so that the user's own `except Exception` cannot swallow it.
    """

    def __init__(self, code_name: str, line: int, cause: str, advice: str) -> None:
        super().__init__(cause)
        self.code_name, self.line, self.cause, self.advice = code_name, line, cause, advice

    @classmethod
    def at(cls, frame: FrameType, cause: str, advice: str) -> "RunawayError":
        """Blame the line that a frame is running."""
        line = frame.f_lineno or frame.f_code.co_firstlineno
        return cls(frame.f_code.co_filename, line, cause, advice)


def user_frames(frame: FrameType | None, code_names: Container[str]) -> list[FrameType]:
    """Return the calls of the user's code that are under way, with the innermost first."""
    frames: list[FrameType] = []
    while frame:
        if frame.f_code.co_filename in code_names:
            frames.append(frame)
            if len(frames) > _DEEPEST:
                cause = f"a function keeps calling itself: it was stopped {_DEEPEST:,} calls deep."
                raise RunawayError.at(frames[1], cause, "Give it a way to end, or use a loop.")
        frame = frame.f_back
    return frames
