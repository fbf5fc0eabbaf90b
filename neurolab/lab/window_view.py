"""How the window shows the open work. It is stored with the work, but is no reason to keep it."""

from neurolab.lab.part import LabPart, PartState
from neurolab.lab.runner import PACES, Runner


class WindowView(LabPart):
    """Stores the pace, and the name of the workspace, which the window keeps up to date."""

    stored_as = "view"

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self.workspace = ""
        self.is_restored = False  # the window has yet to go to `workspace`

    def stored_state(self) -> PartState:
        runner = self._runner
        return {"workspace": self.workspace, "pace": runner.pace, "full_speed": runner.full_speed}

    def restore_state(self, state: PartState) -> None:
        self.workspace, self.is_restored = str(state["workspace"]), True
        self._runner.pace = min(PACES, key=lambda pace: abs(pace - state["pace"]))
        self._runner.full_speed = bool(state["full_speed"])
