"""Recording what the window has on show, as a lesson's step."""

from dataclasses import replace

from neurolab.files.preset import Preset
from neurolab.gui.shell.docks import TIMELINE, Docks
from neurolab.gui.shell.view_controls import read_controls
from neurolab.lab.lab import Lab
from neurolab.lab.lessons.draft import StepTable
from neurolab.lab.lessons.lesson import MOST_PANELS
from neurolab.lab.lessons.view import Arrangement, RecordedView

_TALL_TIMELINE = 0.25  # of the height
_PRIVATE_PANELS = (
    "Assignment",
    "Marking",
)  # a step holds nothing of theirs, so they would be empty


def record_window(lab: Lab, docks: Docks) -> tuple[Preset, RecordedView, StepTable]:
    """Return the open preset, the view, and those keys of a step that describe the view."""
    panels = _panels_on_show(docks)
    view = RecordedView.of(lab, shows_ranking="Surgery" in panels)
    controls = {title: read_controls(docks.panels[title]) for title in panels}
    view = replace(view, controls=controls, arrangement=_arrangement_of(docks, panels))
    cursor = lab.comparison.cursor if view.compared_moment else lab.playback.cursor
    return lab.document.preset, view, {"panels": panels, "play": cursor.playing}


def _arrangement_of(docks: Docks, titles: list[str]) -> Arrangement:
    """Return the panels in columns, as they lie. Panels with the same left edge form a column."""
    places = {title: docks.widgets[title].geometry() for title in titles if title != TIMELINE}
    columns: dict[int, list[str]] = {}
    for title in sorted(places, key=lambda title: (places[title].x(), places[title].y())):
        columns.setdefault(places[title].x(), []).append(title)
    width = sum(places[first].width() for first, *_ in columns.values())
    arrangement = []
    for stacked in columns.values():
        height = sum(places[title].height() for title in stacked)
        shares = tuple((places[title].height() / height, title) for title in stacked)
        arrangement.append((places[stacked[0]].width() / width, shares))
    return tuple(arrangement)


def _panels_on_show(docks: Docks) -> list[str]:
    """Return the panels that can be seen, largest first. The timeline counts only if it is tall."""
    # A dock behind another's tab claims to be visible, but none of it is.
    seen = {
        title: dock.width() * dock.height()
        for title, dock in docks.widgets.items()
        if not dock.visibleRegion().isEmpty() and title not in _PRIVATE_PANELS
    }
    if docks.widgets[TIMELINE].height() < _TALL_TIMELINE * docks.height():
        seen.pop(TIMELINE, None)
    elif TIMELINE in seen and docks.widgets[TIMELINE].height() < 0.4 * docks.height():
        seen[TIMELINE] = 0  # naming it first would give it half of the height
    # The world keeps the large place, unless another panel is clearly larger.
    order = sorted(seen, key=lambda title: -seen[title] * (2 if title == "World" else 1))
    return order[:MOST_PANELS] or ["World"]
