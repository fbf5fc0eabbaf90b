"""What `study` returns: its summary, with its tables and figure at hand."""

from typing import TYPE_CHECKING, Any

from neurolab.core.data_frames import frame_of_rows
from neurolab.studies.results import Results

if TYPE_CHECKING:
    from pandas import DataFrame


class StudyResult(dict[str, Any]):
    """A dict of what `neurolab study --json` prints. `figure` draws it.

    Example:
        found = neurolab.study("mutation.toml", "mutation-results")
        print(found.to_frame().groupby("status")["fitness"].median())
    """

    def __init__(self, results: Results) -> None:
        super().__init__(results.summary())
        self.results = results

    def __repr__(self) -> str:
        study = self.results.study
        runs = f"{len(study.cells):,} combinations of settings × {study.terms.seeds:,} seeds"
        return f"<StudyResult {self.results.title!r}: {runs}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the summary alone, since compiled code cannot be pickled."""
        return dict, (dict(self),)

    def to_frame(self) -> "DataFrame":
        """Return a pandas DataFrame with a row for each run, as in the study's results.csv."""
        return frame_of_rows(*self.results.tidy_sheet())

    def comparisons_frame(self) -> "DataFrame":
        """Return a DataFrame with a row for each pair of combinations, as in comparisons.csv."""
        return frame_of_rows(*self.results.comparisons_sheet())
