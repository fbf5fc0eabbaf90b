"""The area that holds the panels, arranged by a workspace or a lesson, above the timeline."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from functools import partial

from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtWidgets import QApplication, QDockWidget, QMenu, QSplitter

from neurolab.engine.experiment import Experiment
from neurolab.gui.panels import PANEL_GROUPS, PANELS
from neurolab.gui.panels.base import Context, Panel
from neurolab.gui.shell.dock import Dock
from neurolab.gui.shell.dock_area import DockArea
from neurolab.gui.shell.workspaces import WORKSPACES, Plan, column, first_workspace, titles_in
from neurolab.gui.style import GAP

TIMELINE = "Fitness"  # the title of the panel that lies under every arrangement


class _Panels(Mapping[str, Panel]):
    """Every panel by its title. Looking one up builds it."""

    def __init__(self, docks: Mapping[str, Dock]) -> None:
        self._docks = docks

    def __getitem__(self, title: str) -> Panel:
        return self._docks[title].panel

    def __contains__(self, title: object) -> bool:
        return title in self._docks

    def __iter__(self) -> Iterator[str]:
        return iter(self._docks)

    def __len__(self) -> int:
        return len(self._docks)


class Docks(QSplitter):
    """Holds every panel in a dock, arranges the docks, and refreshes the visible panels."""

    requested = Signal()  # emitted when the user asks to see a workspace or a panel

    def __init__(self, context: Context) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=GAP)
        self._lab = context.lab
        self._area = DockArea()
        self.widgets = {
            title: Dock(title, context, self._area, has_header=title != TIMELINE)
            for title in PANELS
        }
        self.panels = _Panels(self.widgets)
        self._movable = {title: dock for title, dock in self.widgets.items() if title != TIMELINE}
        self.widgets[TIMELINE].setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self._area.hold(self._movable)
        self.addWidget(self._area)
        self.addWidget(self.widgets[TIMELINE])
        self.setStretchFactor(0, 1)
        self.workspace = "Evolve"
        self.is_projected = False
        # The user's own arrangements, each under the text of the plan that it began as.
        self.arrangements: dict[str, QByteArray] = {}
        # The panels that the user has brought forward in each workspace, with the latest last.
        self._asked_for: dict[str, list[str]] = {name: [] for name in WORKSPACES}
        self._planned_for: Experiment | None = None
        self._lesson_panels: list[str] = []
        self.lesson_plan: Plan = ()  # how a step's panels lay when it was recorded
        self._maximised = ""  # the title of the panel that has the whole area, if one has
        self._before_maximising = QByteArray(), False  # the area's state and `is_rearranged`
        self._details_set_for: tuple[object, ...] = ()
        self._timeline_share = 0.0  # of the height; 0 gives the timeline its least height
        self._seen = {TIMELINE}
        self.splitterMoved.connect(self._note_timeline_share)
        for title, dock in self._movable.items():
            assert dock.header
            dock.closed.connect(partial(self._note_closed, title))
            dock.header.chosen.connect(self.bring_forward)
            dock.header.maximise_asked.connect(partial(self.toggle_maximised, title))
            # A dock behind another's tab claims to be visible. Only this signal tells the truth.
            dock.visibilityChanged.connect(partial(self._note_visibility, title))

    @property
    def is_maximised(self) -> bool:
        return bool(self._maximised)

    @property
    def shows_lesson(self) -> bool:
        return bool(self._lesson_panels)

    def catch_up(self) -> None:
        """Update the arrangement and the visible panels. The window calls this at every frame."""
        self._follow_experiment()
        self._size_timeline()
        self._area.advise_if_empty()
        for title in list(self._seen):
            self._lab.problems.guard(self._catch_up, title)

    def restyle(self) -> None:
        for panel in self._built():
            panel.restyle()

    def close_down(self) -> None:
        for panel in self._built():
            panel.close_down()

    def export_choices(self) -> dict[str, object]:
        return dict(ChainMap(*(panel.export_choices() for panel in self._built())))

    def export_kinds(self) -> list[str]:
        """Return the names of the exports that the visible panels offer, most prominent first.

        A result that the user asked for comes first while its panel has the keyboard. Next is
        the workspace's main chart, and the others follow from largest to smallest.
        The timeline is always on show, so it is last unless it is the main chart.
        """
        seen = [panel for panel in self._built() if panel.title in self._seen]
        experiment, main = self._lab.document.experiment, WORKSPACES[self.workspace].main_chart
        focused = self.focused()
        seen.sort(
            key=lambda panel: (
                not (panel.title == focused and panel.has_requested_result()),
                not panel.leads(experiment),
                panel.title != main,
                panel.title == TIMELINE,
                -panel.width() * panel.height(),
            )
        )
        return [kind for panel in seen for kind in panel.export_kinds]

    def list_panels(self, menu: QMenu) -> None:
        for group, kinds in PANEL_GROUPS.items():
            submenu = menu.addMenu(group)
            for title in (kind.title for kind in kinds if kind.title != TIMELINE):
                entry = submenu.addAction(title, partial(self._toggle, title))
                entry.setCheckable(True)
                entry.setChecked(not self.widgets[title].isHidden())

    def raise_floating(self) -> None:
        for dock in self._movable.values():
            if dock.isFloating() and dock.isVisible():
                dock.raise_()

    def focused(self) -> str:
        """Return the title of the panel that has the keyboard focus, or ""."""
        # A floating panel is a window of its own, so the main window does not know of its focus.
        for widget in filter(None, (QApplication.focusWidget(), self.window().focusWidget())):
            for title, dock in self.widgets.items():
                if dock.isAncestorOf(widget):
                    return title
        return ""

    def focus_next(self) -> None:
        titles = [title for title, dock in self.widgets.items() if not dock.isHidden()]
        following = titles.index(self.focused()) + 1 if self.focused() in titles else 0
        self.open_here(titles[following % len(titles)]).setFocus()

    def go_to(self, workspace: str) -> None:
        """Show a workspace, as the user last left it."""
        self.workspace = workspace
        self.show_workspace()
        self.requested.emit()

    def begin_experiment(self) -> None:
        """Go to a new experiment's first workspace, with its description and sliders in front."""
        self.go_to(first_workspace(self._lab.document.experiment))
        if not self.widgets["Experiment"].isHidden():
            self.bring_forward("Experiment")
            self.panels[self._area.main_title].setFocus()

    def bring_forward(self, title: str) -> Panel:
        """Show a panel. If it belongs to another workspace, go there, except during a lesson."""
        self.requested.emit()
        if title != TIMELINE:
            if self.widgets[title].isHidden():
                self._restore_from_maximised()
            if not self.shows_lesson:
                self._make_place_for(title)
        panel = self.open_here(title)
        panel.setFocus()
        return panel

    def open_here(self, title: str) -> Panel:
        """Bring a panel to the front of the current arrangement, whichever workspace offers it."""
        if title != TIMELINE:
            self._area.open(self.widgets[title])
        self._catch_up(title)
        return self.panels[title]

    def toggle_maximised(self, title: str = "") -> None:
        """Give one panel the whole area, by default the focused one, or put the others back."""
        if self.is_maximised:
            self._restore_from_maximised()
            return
        title = title or self.focused() or self._area.main_title
        if title == TIMELINE:
            self._timeline_share = 0.0 if self._timeline_share > 0.5 else 0.7
            return
        self._maximised = title
        self._before_maximising = self._area.saveState(), self._area.is_rearranged
        self._area.note_rearranging()
        self._movable[title].setFloating(False)
        for other, dock in self._movable.items():
            dock.setVisible(other == title)
        self.open_here(title).setFocus()

    def set_projected(self, is_projected: bool) -> None:
        """Arrange the panels for the projector or for a desk. A maximised panel stays maximised."""
        maximised, self.is_projected = self._maximised, is_projected
        if self.shows_lesson:
            self.show_only(self._lesson_panels)
        else:
            self.show_workspace()
        if maximised:
            self.toggle_maximised(maximised)

    def show_workspace(self) -> None:
        """Arrange the panels for the current workspace, the open experiment and the projector."""
        self.remember_arrangement()
        experiment = self._planned_for = self._lab.document.experiment
        if not WORKSPACES[self.workspace].suits(experiment):
            self.workspace = first_workspace(experiment)
        if self.shows_lesson:
            self._lesson_panels, self._timeline_share = [], 0.0
        plan = self._plan_for(self.workspace)
        self._arrange(plan, self.arrangements.get(repr(plan)))
        for title in self._asked_for[self.workspace]:
            if not self.widgets[title].isHidden():
                self.open_here(title).setFocus()

    def reset(self) -> None:
        """Undo the user's rearranging of the current workspace, or of a lesson's step."""
        self._restore_from_maximised()
        self._area.is_rearranged, self._timeline_share = False, 0.0
        self._details_set_for = ()
        if self.shows_lesson:
            self.show_only(self._lesson_panels)
            return
        self._asked_for[self.workspace].clear()
        for plan in (self._area.plan, self._plan_for(self.workspace)):
            self.arrangements.pop(repr(plan), None)
        self.show_workspace()

    def remember_arrangement(self) -> None:
        """Record the current workspace's arrangement in `arrangements`, if the user changed it."""
        self._restore_from_maximised()
        if self._area.is_rearranged and not self.shows_lesson:
            self.arrangements[repr(self._area.plan)] = self._area.saveState()

    def show_only(self, titles: list[str]) -> None:
        """Show only a lesson's panels: the first large and outlined, and the others beside it."""
        self.remember_arrangement()
        self._lesson_panels = titles
        first, *others = [title for title in titles if title != TIMELINE] or ["World"]
        # A lesson's card and the timeline leave too little height to stack panels, up to three.
        half = max(len(others) // 2, 1)
        sides = [each for each in (others[:half], others[half:]) if each]
        share = 0.38 if len(sides) == 2 else 0.54
        beside = (
            column((1 - share) / len(sides), *((1 / len(side), (title,)) for title in side))
            for side in sides
        )
        is_recorded = sorted(titles_in(self.lesson_plan)) == sorted([first, *others])
        plan = self.lesson_plan if is_recorded else (column(share, (1, (first,))), *beside)
        if self.is_projected and len(others) > 3:  # there is no room to stack so many
            plan = tuple(column(each.share, (1, tuple(titles_in((each,))))) for each in plan)
        self._arrange(plan)
        self.widgets[titles[0]].point_at(True)
        self._timeline_share = 0.5 if titles[0] == TIMELINE else 0.28 * (TIMELINE in titles)

    def _built(self) -> list[Panel]:
        return [dock.built for dock in self.widgets.values() if dock.built]

    def _catch_up(self, title: str) -> None:
        dock = self.widgets[title]
        dock.panel.catch_up()
        if dock.header:
            # A panel under a notice is not refreshed, so its note may be about an earlier brain.
            note = dock.panel.note if dock.panel.notice.isHidden() else ""
            dock.header.present(self._tabs_with(dock), note, self.is_maximised)

    def _tabs_with(self, dock: Dock) -> list[str]:
        """Return the titles of the open panels in a dock's stack, in the order of the plan."""
        stack = [dock, *self._area.tabifiedDockWidgets(dock)]
        titles = {each.objectName() for each in stack if each is dock or not each.isHidden()}
        return [
            each for each in dict.fromkeys([*titles_in(self._area.plan), *PANELS]) if each in titles
        ]

    def _toggle(self, title: str) -> None:
        if self.widgets[title].isHidden():
            self._restore_from_maximised()
            self._area.note_rearranging()
            self.open_here(title)
        else:
            self.widgets[title].close()

    def _plan_for(self, workspace: str, wanted: str = "") -> Plan:
        asked_for = [*self._asked_for[workspace], wanted]
        document = self._lab.document
        return WORKSPACES[workspace].plan(
            document.experiment, asked_for, self.is_projected, document.assignment is not None
        )

    def _make_place_for(self, title: str) -> None:
        """Go to a workspace that offers a panel, or stay here if the panel is open already."""
        experiment, is_open = self._lab.document.experiment, not self.widgets[title].isHidden()
        others = () if is_open else (first_workspace(experiment), *WORKSPACES)
        for name in (self.workspace, *others):
            plan = self._plan_for(name, title)
            if WORKSPACES[name].suits(experiment) and title in titles_in(plan):
                self._asked_for[name] = [*(t for t in self._asked_for[name] if t != title), title]
                if name != self.workspace or plan != self._area.plan:
                    self.go_to(name)
                return

    def _follow_experiment(self) -> None:
        """Rearrange the panels if other ones suit the experiment that is now open."""
        experiment = self._lab.document.experiment
        if experiment is self._planned_for or self.shows_lesson:
            return
        self._planned_for = experiment
        is_suited = WORKSPACES[self.workspace].suits(experiment)
        if not is_suited or self._plan_for(self.workspace) != self._area.plan:
            self.show_workspace()

    def _restore_from_maximised(self) -> None:
        if self._maximised:
            state, was_rearranged = self._before_maximising
            self._area.restoreState(state)
            self._maximised, self._area.is_rearranged = "", was_rearranged
            self._area.keep_proportions()

    def _note_closed(self, title: str) -> None:
        """Put the other panels back if the one that the user closed was maximised."""
        if title == self._maximised:
            self._restore_from_maximised()
            self.widgets[title].hide()
        self._area.note_rearranging()

    def _size_timeline(self) -> None:
        least = self.widgets[TIMELINE].minimumSizeHint().height()
        height = max(least, round(self._timeline_share * self.height()))
        if abs(self.sizes()[1] - height) > 1:
            self.setSizes([max(self.height() - GAP - height, 1), height])

    def _note_timeline_share(self) -> None:
        self._timeline_share = self.sizes()[1] / self.height()

    def _arrange(self, plan: Plan, saved: QByteArray | None = None) -> None:
        for dock in self.widgets.values():
            dock.point_at(False)
        self._area.arrange(plan, saved)
        self._set_details(plan)
        # Otherwise a button would take the focus, and with it Space and the arrow keys.
        self.panels[self._area.main_title].setFocus()

    def _set_details(self, plan: Plan) -> None:
        """Show or hide the panels' details, after a change of workspace or of document.

        Otherwise they stay as the user left them, because a changed setting can rearrange panels.
        """
        situation = (self.workspace, self.shows_lesson, self._lab.document.openings)
        if situation == self._details_set_for:
            return
        self._details_set_for = situation
        is_detailed = WORKSPACES[self.workspace].is_detailed and not self.shows_lesson
        for title in titles_in(plan):
            if PANELS[title].has_details:
                self.panels[title].show_details(is_detailed)

    def _note_visibility(self, title: str, is_seen: bool) -> None:
        if is_seen:
            self._seen.add(title)
        else:
            self._seen.discard(title)
