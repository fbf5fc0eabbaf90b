"""What a lesson is pointing at, beside the selected part of the brain."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Highlight:
    """A curve of the fitness chart, by its name in the legend, and a line of the world's code.

    With `hides_score`, the shown brain's test score is left out, since it would answer a question.
    """

    curve: str = ""
    code_line: int | None = None
    hides_score: bool = False
