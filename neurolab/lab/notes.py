"""The user's notes on the open work."""

from neurolab.lab.part import LabPart, PartState


class Notes(LabPart):
    """Holds the text of the Notes panel."""

    stored_as = "notes"

    def __init__(self) -> None:
        self.text = ""

    @property
    def work_summary(self) -> str:
        return "notes" if self.text.strip() else ""

    def open(self) -> None:
        self.text = ""

    def stored_state(self) -> PartState:
        return {"text": self.text}

    def restore_state(self, state: PartState) -> None:
        self.text = str(state["text"])
