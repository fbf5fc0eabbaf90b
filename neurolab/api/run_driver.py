"""Taking a run to its end for `evolve` and `resume`, and keeping its file up to date."""

from collections.abc import Callable

from neurolab.api.result import Result
from neurolab.core.elite_map import EliteMap
from neurolab.core.errors import NeurolabError
from neurolab.core.front import Front
from neurolab.engine.assessment import assess
from neurolab.engine.evolution import Evolution
from neurolab.engine.front_testing import assess_front
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.stage_progress import unfinished_stages
from neurolab.engine.unvalidated import unvalidated_ending
from neurolab.files.champion import champion_preset
from neurolab.files.run.autosaves import create_autosave
from neurolab.files.run.file import RunFile
from neurolab.files.run.schema import Run

Progress = Callable[[int, int, float], None]  # the generation, the last one, and the best fitness


class RunDriver:
    """Evolves a run, fine-tunes it and tests its champion.

    Args:
        file: The run's file, which the caller has claimed. It is written only once a generation
            has run, and is released at the end.
        fallback: The run that the file goes back to if the work fails.
    """

    def __init__(
        self,
        run: Run,
        evolution: Evolution,
        file: RunFile | None,
        progress: Progress,
        fallback: Run | None = None,
    ) -> None:
        self._run, self._evolution, self._file, self._progress = run, evolution, file, progress
        self._fallback = fallback
        evolution.planned_fine_tuning = run.planned_fine_tuning
        self._generations_before = len(run.history)
        self._saving_failure = ""

    def finish(self) -> Result:
        try:
            try:
                self._evolution.finish(after_each=self._after_generation)
            finally:
                self._run.planned_fine_tuning = self._evolution.planned_fine_tuning
                self._save_at_end()
            return self._result()
        except NeurolabError as error:
            if self._file and self._fallback and self._has_evolved:
                raise NeurolabError(
                    f"{error}\n{self._roll_back(self._file, self._fallback)}"
                ) from error
            raise
        finally:
            if self._file:
                self._file.release()

    @property
    def _has_evolved(self) -> bool:
        return len(self._run.history) > self._generations_before

    def _after_generation(self) -> None:
        evolution, history = self._evolution, self._run.history
        self._run.planned_fine_tuning = evolution.planned_fine_tuning
        if self._file and self._file.is_due:
            self._save(self._file, may_skip=True)
        last = len(history) if evolution.stopped_early else evolution.until
        self._progress(len(history), last, history.latest_statistics.best)

    def _result(self) -> Result:
        run, evolution, history = self._run, self._evolution, self._run.history
        assert history.champion is not None
        test = assess(evolution.evaluator, history.champion.genes)
        front = PastGenerations(history).last_view(Front)
        notices = history.notice, unfinished_stages(history), unvalidated_ending(history)
        return Result(
            champion_preset(run.preset, history, test),
            test,
            history.statistics,
            history.seconds,
            history.fine_tuning_steps,
            self._saving_failure,
            evolution.reached_target,
            evolution.stopped_by,
            history.evaluations,
            " ".join(filter(None, notices)),
            PastGenerations(history).last_view(EliteMap),
            history,
            front=front,
            front_test=assess_front(evolution.evaluator, front) if front else None,
        )

    def _save(self, file: RunFile, may_skip: bool) -> None:
        """Save what is new. If the disk fails, the run goes on in memory."""
        try:
            file.save(may_skip)
        except NeurolabError as error:
            self._saving_failure = f"{error}. It keeps what it had."
            file.release()
            self._file = None

    def _save_at_end(self) -> None:
        """Bring the file up to date or, if it has failed, put the whole run elsewhere."""
        if self._file and self._has_evolved:
            self._save(self._file, may_skip=False)
        if self._saving_failure:
            try:
                self._saving_failure += f" The whole run is in {self._autosave()}"
            except NeurolabError as error:
                self._saving_failure += f" Nor could the run be put elsewhere: {error}"

    def _roll_back(self, file: RunFile, fallback: Run) -> str:
        """Autosave the current run, and restore the run file to the earlier run `fallback`.

        Return a sentence that tells the user where the new generations are.
        """
        try:
            autosave = self._autosave()
            file.rewrite(fallback)
        except NeurolabError as error:
            return f"{file.path} has the new generations, as it could not be put back: {error}"
        return f"{file.path} is as it was. The run with the new generations is in {autosave}"

    def _autosave(self) -> str:
        autosave = create_autosave(self._run)
        autosave.release()
        return str(autosave.path)
