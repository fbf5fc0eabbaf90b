"""What a lesson is pointing at, beside the selected part of the brain."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Highlight:
    """A curve of the fitness chart, by its name in the legend, and a line of the world's code."""

    curve: str = ""
    code_line: int | None = None
