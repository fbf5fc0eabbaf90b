"""Recording the choices that were made inside a panel, and making them again."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QAbstractButton, QComboBox

from neurolab.gui.panels.base import Panel


def read_controls(panel: Panel) -> dict[str, Any]:
    """Return what each of a panel's `view_controls` is set to, by its name."""
    return {
        name: control.currentText() if isinstance(control, QComboBox) else control.isChecked()
        for name, control in panel.view_controls().items()
    }


def restore_controls(panel: Panel, values: Mapping[str, Any]) -> None:
    """Set a panel's `view_controls` as a user would. A choice that it lacks is passed over."""
    panel.catch_up()  # a panel fills its lists when it first sees a brain
    for name, control in panel.view_controls().items():
        value = values.get(name)
        if isinstance(control, QComboBox):
            if (index := control.findText(str(value))) not in (-1, control.currentIndex()):
                control.setCurrentIndex(index)
                control.activated.emit(index)
        elif isinstance(value, bool) and _needs_click(control, value):
            control.click()


def _needs_click(control: QAbstractButton, is_wanted: bool) -> bool:
    is_one_of_several = control.autoExclusive() or control.group() is not None
    return is_wanted if is_one_of_several else is_wanted != control.isChecked()
