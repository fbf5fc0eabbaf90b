"""Controls for choosing a quantity that the Probe panel varies, and the values to try."""

from functools import partial

from PySide6.QtWidgets import QComboBox

from neurolab.analysis.probe import Quantity, Sweep
from neurolab.core.errors import NeurolabError
from neurolab.gui.widgets.arranging import ControlRow, phrase
from neurolab.gui.widgets.basic import Text
from neurolab.gui.widgets.fields import ChoiceField, NumberField
from neurolab.lab.lab import Lab
from neurolab.lab.probing.ranges import usual_sweep

_NOTHING = -1


class SweepRow:
    """One row of the Probe panel's form: a quantity, its range, and the number of points."""

    def __init__(self, lab: Lab, is_second: bool) -> None:
        self._lab, self._is_second = lab, is_second
        self._offered: list[Quantity] = []
        self._numbers: list[float] = [0, 1, 1]
        way = "up" if is_second else "across"
        self.quantity = ChoiceField({}, f"Quantity {way}")
        self.quantity.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.quantity.setMinimumContentsLength(16)
        self.quantity.edited.connect(lambda: lab.attempt(self._show_usual_values))
        self.fields = [NumberField.for_any(f"{part} {way}") for part in ("From", "To", "Points")]
        for place, field in enumerate(self.fields):
            field.setMinimumWidth(0)
            field.edited.connect(partial(lab.attempt, self._set_number, place))
        words = ("and" if is_second else "Vary", "from", "to", "in", "points")
        vary, start, end, within, points = (Text(each, faint=True) for each in words)
        self._range_parts = [
            phrase(start, self.fields[0], end, self.fields[1]),
            phrase(within, self.fields[2], points),
        ]
        self.controls = ControlRow(phrase(vary, self.quantity), *self._range_parts)

    def offer(self, offered: list[Quantity]) -> None:
        self._offered = offered
        choices = {place: each.label for place, each in enumerate(offered)}
        self.quantity.offer({_NOTHING: "nothing else"} | choices if self._is_second else choices)

    def show_sweep(self, sweep: Sweep | None) -> None:
        self.quantity.show_value(self._offered.index(sweep.quantity) if sweep else _NOTHING)
        for part in self._range_parts:
            part.setVisible(sweep is not None)
        if sweep:
            self._numbers = [sweep.values[0], sweep.values[-1], len(sweep.values)]
            for field, number in zip(self.fields, self._numbers, strict=True):
                field.show_value(number)

    def sweep(self) -> Sweep | None:
        return Sweep.of(self._chosen, *self._numbers) if self._chosen else None

    @property
    def _chosen(self) -> Quantity | None:
        place = self.quantity.currentData()
        return None if place in (None, _NOTHING) else self._offered[place]

    def _show_usual_values(self) -> None:
        replay = self._lab.playback.replay
        self.show_sweep(usual_sweep(self._chosen, replay) if self._chosen and replay else None)

    def _set_number(self, place: int, value: object) -> None:
        if not isinstance(value, float):
            raise NeurolabError(f"a probe's range needs a number, not {value or ''!r:.40}")
        self._numbers[place] = value
        self.fields[place].show_value(value)
