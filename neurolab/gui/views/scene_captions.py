"""The words and gauges over a world's picture, laid out so that none overprints another."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QStaticText

from neurolab.core.shapes import Gauge, Key, Outcome
from neurolab.gui.style import TYPE_SIZES
from neurolab.gui.theme import Theme
from neurolab.worlds.capabilities import Headline

# Lengths are in lines of the view's font, so that they grow with it on the projector.
_ROOMY = (26, 17)  # the least width and height at which the headline has its full size
_CRAMPED_HEIGHT = 14  # below this, the detail is left out
_LEAST_HEADING = 11  # the width that gauges must leave for a heading that needs it
# Sizes of type, as multiples of the view's font.
_HEADLINE, _SMALL = TYPE_SIZES["headline"], TYPE_SIZES["small"]
_SMALL_HEADLINE, _LEAST_LABEL = 1.3, 0.6
_FULL_LABELS = (24, 15)  # the least width and height of a picture whose labels have the full size


@dataclass(frozen=True)
class _Line:
    """One line of the heading, shortened to fit, and its place."""

    text: str
    font: QFont
    ink: str
    box: QRectF


class Captions:
    """The layout of a picture's heading, at the top left, and of the space that remains.

    Gauges go at the top right, the outcome between the two, and small print along the bottom.
    """

    def __init__(
        self,
        font: QFont,
        size: tuple[int, int],
        caption: str,
        headline: Headline | None,
        gauge_widths: tuple[str, ...],
    ) -> None:
        """Lay out the captions. `gauge_widths` has a text as wide as each gauge needs to be."""
        self._width, self._height = size
        self._line = line = QFontMetricsF(font).height()
        is_roomy = self._width >= _ROOMY[0] * line and self._height >= _ROOMY[1] * line
        self.is_cramped = self._height < _CRAMPED_HEIGHT * line
        self.margin = round((1.0 if is_roomy else 0.55) * line)
        self._small, self._bold = _resized(font, _SMALL), _resized(font, 1.0, is_bold=True)
        self._metrics = QFontMetricsF(self._small)

        rows = [(caption, self._bold, "text")] if caption else []
        if headline:
            large = _resized(font, _HEADLINE if is_roomy else _SMALL_HEADLINE, is_bold=True)
            small = font if is_roomy else self._small
            rows = [(caption, small, "faint"), (headline.score, large, "text")]
            if self._height >= _ROOMY[1] * line:  # in a lower picture it would cover the action
                fits = (
                    QFontMetricsF(small).horizontalAdvance(headline.basis)
                    <= self._width - 2 * self.margin
                )
                rows.append((headline.basis, small if fits else self._small, "faint"))
        room = self._width - 2.0 * self.margin
        wanted = max((QFontMetricsF(each).horizontalAdvance(t) for t, each, _ in rows), default=0)
        gauge_width = max(map(self._metrics.horizontalAdvance, gauge_widths), default=0) + line
        self._gauge_pitch = self._metrics.height() + 0.55 * line
        self._gauge_count = min(len(gauge_widths), int(0.5 * self._height / self._gauge_pitch))
        if room - gauge_width - line < min(wanted, (_LEAST_HEADING + 4 * bool(headline)) * line):
            self._gauge_count = 0
        self.gauges = QRectF(self._width - self.margin, 0.8 * self.margin, 0, 0)
        if self._gauge_count:
            self.gauges.adjust(-gauge_width, 0, 0, self._gauge_count * self._gauge_pitch)
            room -= gauge_width + line

        self._lines: list[_Line] = []
        self.heading = QRectF(self.margin, 0.8 * self.margin, 0, 0)
        for text, each, ink in rows:
            height = QFontMetricsF(each).height()
            if headline and text is headline.score:
                each = _shrunk_to_fit(each, text, room)
            metrics = QFontMetricsF(each)
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room + 1)
            box = QRectF(
                self.margin, self.heading.bottom(), metrics.horizontalAdvance(text), height
            )
            self._lines.append(_Line(text, each, ink, box))
            self.heading.setBottomRight(
                QPointF(max(self.heading.right(), box.right()), box.bottom())
            )

    @property
    def footer_top(self) -> float:
        return self._height - self._metrics.height() - 0.4 * self.margin

    def draw_heading(self, painter: QPainter, theme: Theme) -> None:
        for line in self._lines:
            painter.setFont(line.font)
            top = line.box.center().y() - QFontMetricsF(line.font).height() / 2
            _write(painter, theme, line.box.left(), top, line.text, line.ink)

    def draw_gauges(self, painter: QPainter, theme: Theme, gauges: Sequence[Gauge]) -> None:
        painter.setFont(self._small)
        left, width, thickness = self.gauges.left(), self.gauges.width(), round(2 * theme.scale)
        for row, gauge in enumerate(gauges[: self._gauge_count]):
            top = self.gauges.top() + row * self._gauge_pitch
            _write(painter, theme, left, top, gauge.label, "faint")
            painter.setPen(theme.colour("text"))
            box = QRectF(left, top, width, self._metrics.height())
            painter.drawText(box, Qt.AlignmentFlag.AlignRight, gauge.reading)
            bar = QRectF(left, round(box.bottom()) + 1, width, thickness)
            painter.fillRect(bar, theme.colour("faint", 0.18))
            bar.setWidth(width * min(max(gauge.fill, 0.0), 1.0))
            painter.fillRect(bar, theme.colour(gauge.ink, 0.85))

    def badge_for(self, outcome: Outcome, has_sky: bool) -> QRectF | None:
        """Return a place for an outcome's badge that hides nothing, or None if there is none.

        That is between the heading and the gauges, or in an open sky it may be under the heading.
        """
        line, top = self._line, self.heading.top()
        left = self.heading.right() + (line if self._lines else 0)
        right = self.gauges.left() - (line if self._gauge_count else 0)
        width = QFontMetricsF(self._bold).horizontalAdvance(outcome.text) + 1.4 * line
        height = (1.25 if self.is_cramped else 1.6) * line
        if width <= right - left and (has_sky or self._lines):
            left = min(max((self._width - width) / 2, left), right - width)
            return QRectF(left, top, width, height)
        if has_sky and not self.is_cramped and width <= right - self.margin:
            return QRectF(self.margin, self.heading.bottom() + 0.3 * line, width, height)
        return None

    def draw_badge(self, painter: QPainter, theme: Theme, outcome: Outcome, badge: QRectF) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        for colour in (theme.colour("paper", 0.85), theme.colour(outcome.ink, 0.14)):
            painter.setBrush(colour)
            painter.drawRoundedRect(badge, badge.height() / 2, badge.height() / 2)
        painter.setFont(self._bold)
        painter.setPen(theme.colour(outcome.ink))
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, outcome.text)

    def draw_outcome_in_footer(self, painter: QPainter, theme: Theme, outcome: Outcome) -> None:
        painter.setFont(_resized(self._small, 1.0, is_bold=True))
        room = self._width - 2 * self.margin
        text = painter.fontMetrics().elidedText(outcome.text, Qt.TextElideMode.ElideRight, room)
        _write(painter, theme, self.margin, self.footer_top, text, outcome.ink)

    def draw_small_print(
        self,
        painter: QPainter,
        theme: Theme,
        detail: str,
        hint: str,
        key: Key,
        is_plot: bool,
        badge: QRectF | None,
    ) -> None:
        """Write the hint, or else the detail and as much else as fits on one line.

        That line is the footer. A plot has its axis there, so it gets the end of its first line,
        after any outcome's `badge`.
        """
        left, right, top = float(self.margin), float(self._width - self.margin), self.footer_top
        if is_plot:
            left = self._lines[0].box.right() + self._line if self._lines else left
            right, top = self.gauges.left(), self.heading.top()
            if badge and badge.top() == top:
                left = badge.right() + self._line
        elif self.is_cramped and not hint:
            return
        painter.setFont(self._small)
        words = self._metrics.elidedText(hint or detail, Qt.TextElideMode.ElideRight, right - left)
        entries = [] if hint else [(f"{mark} {name}", ink) for mark, ink, name in key]
        widths = [self._metrics.horizontalAdvance(text) + self._line for text, _ in entries]
        used = self._metrics.horizontalAdvance(words)
        if sum(widths) <= right - left - used:
            for (text, ink), width in zip(entries[::-1], widths[::-1], strict=True):
                right -= width
                _write(painter, theme, right + self._line, top, text, ink)
        painter.setOpacity(1.0 if hint else 0.6)
        _write(painter, theme, right - used if is_plot else left, top, words, "text")
        painter.setOpacity(1.0)


captions_for = lru_cache(32)(Captions)  # a playing episode asks for the same layout at every frame


def label_font(font: QFont, room: QRectF) -> QFont:
    """Return the font for a picture's own labels, which shrink with a small picture."""
    line, (width, height) = QFontMetricsF(font).height(), _FULL_LABELS
    share = min(room.width() / width, room.height() / height) / line
    return font if share >= 1 else _resized(font, max(share, _LEAST_LABEL))


def _shrunk_to_fit(font: QFont, text: str, room: float) -> QFont:
    share = room / max(QFontMetricsF(font).horizontalAdvance(text), 1)
    return font if share >= 1 else _resized(font, max(0.95 * share, 0.6), is_bold=True)


def _write(painter: QPainter, theme: Theme, left: float, top: float, text: str, ink: str) -> None:
    if text:
        painter.setPen(theme.colour(ink))
        painter.drawStaticText(QPointF(left, top), _shaped(text, painter.font().key()))


@lru_cache(128)
def _shaped(text: str, font_key: str) -> QStaticText:
    """Return text that Qt need not lay out again, as long as it is drawn in the same font."""
    shaped = QStaticText(text)
    shaped.setTextFormat(Qt.TextFormat.PlainText)
    return shaped


def _resized(font: QFont, factor: float, is_bold: bool = False) -> QFont:
    resized = QFont(font)
    if font.pixelSize() > 0:
        resized.setPixelSize(round(font.pixelSize() * factor))
    else:
        resized.setPointSizeF(font.pointSizeF() * factor)
    resized.setWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
    return resized
