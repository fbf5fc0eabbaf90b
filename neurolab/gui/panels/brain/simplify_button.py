"""The Simplify button, which the Network and Surgery panels share."""

from PySide6.QtWidgets import QPushButton

from neurolab.gui.panels.brain.job_button import stop_text
from neurolab.gui.widgets.basic import tooltip
from neurolab.lab.lab import Lab


class SimplifyButton(QPushButton):
    """A button that starts simplifying the brain, shows the progress, and can cancel it.

    The panel that owns the button must call `refresh` at every frame.
    """

    def __init__(self, lab: Lab) -> None:
        super().__init__("Simplify")
        self._editor = lab.editor
        self.setToolTip(tooltip("Remove the neurons and synapses that this brain can spare"))
        self.clicked.connect(lambda: lab.attempt(lab.editor.simplify))

    def refresh(self) -> None:
        self.setText(stop_text(self._editor.simplify_progress) or "Simplify")
