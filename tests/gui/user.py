"""The vocabulary of the GUI tests: what a user does in the window, and what the window shows.

Tests name commands, panels, buttons and tables as the window does. When the window is rearranged,
only this file and driver.py should need to change. They touch the model, as `_lab`, only to wait
for background work and to imitate a crash. Nothing that they return comes from the model.
"""

import re

from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QTableView,
)

import neurolab
from neurolab.core.shapes import Line
from neurolab.files.bundled import bundled_presets
from neurolab.files.disk import file_name
from neurolab.files.run.file import RunFile
from neurolab.gui.panels.timeline.pin_button import PinButton
from neurolab.lab.runner import PACES
from tests.gui.driver import WindowDriver, named_in


class User(WindowDriver):
    """Does everyday tasks in a real window, and reads what it shows."""

    # Everyday tasks

    def start_opening(self, path):
        """Open a file as a drop on the window would, and do not wait for it."""
        self.window.documents.open(path)

    def open(self, path):
        openings = self._lab.document.openings
        self.start_opening(path)
        self.until(lambda: self._lab.document.openings > openings)
        self.settle()

    def open_preset(self, preset):
        """Open a preset that the test has made, by way of a file."""
        (folder := self._new_path("")).mkdir()
        neurolab.save(preset, path := folder / f"{file_name(getattr(preset, 'title', ''))}.toml")
        self.open(path)

    def open_bundled(self, name):
        self.open(bundled_presets()[name])

    def continue_work(self):
        """Choose File ▸ Continue, and wait for the work to open."""
        openings = self._lab.document.openings
        self.press("Continue")
        self.until(lambda: self._lab.document.openings > openings)
        self.settle()

    def relaunch(self):
        """Quit, start again, and continue the latest work."""
        self.quit()
        self.launch()
        self.continue_work()

    def rename(self, name):
        self.click(field := self.window.header.name)
        self.type(field, name)

    def in_work_list(self, action):
        """Open File ▸ Your Work, call `action` with its dialog, and return what that returns."""
        results = []

        def act(dialog):
            try:
                results.append(action(dialog))
            finally:
                if dialog.isVisible():
                    dialog.reject()

        self.will_answer(act)
        self.press("Your Work")
        return results[0]

    def listed_work(self):
        """Return the name and the summary of each piece of work in File ▸ Your Work."""

        def read(dialog):
            items = map(dialog.list.topLevelItem, range(dialog.list.topLevelItemCount()))
            return [(item.text(0), item.text(1)) for item in items]

        return self.in_work_list(read)

    def set(self, key, value):
        """Enter a setting such as "world.gravity" in the Experiment panel."""
        self.panel("Experiment")
        self.set_all({key: value})

    def set_all(self, settings):
        """Enter several settings, and leave the panels arranged as they are."""
        for key, value in settings.items():
            field = self._field(key)
            if isinstance(field, QComboBox):
                self.choose(field, value)
            elif not isinstance(field, QCheckBox):
                self.type(field, value)
            elif field.isChecked() != value:
                field.click()

    def evolve(self, generations=None):
        if generations:
            self.set("run.generations", generations)
        if not self.is_checked("Full Speed"):
            self.press("Full Speed")
        self.press("Evolve")
        self.until_finished()

    def show_generation(self, number):
        """Click a generation on the fitness plot, and step to it if the click lands beside it."""
        plot = self._read("Fitness").plot
        self.click_at(plot, (number, plot.chart.view[3]))
        miss = round(number - self.marked_generation)
        for _ in range(abs(miss)):
            self.press("Later" if miss > 0 else "Earlier")
        self.settle()

    def pick_pace(self, notch):
        """Choose a pace: 0 is the slowest, and -1 the fastest that is short of Full Speed."""
        self.pick("Pace", range(len(PACES))[notch])

    def enlarge_timeline(self):
        """Drag the timeline taller, which brings out its full chart."""
        docks = self.window.docks
        docks.moveSplitter(docks.height() - 260, 1)
        QApplication.processEvents()
        self.window.tick()

    def show_episode(self, number):
        """Show the first frame of an episode, counting from 1."""
        self.seek(0)
        named_in("Episode", self._read("World")).setValue(number)
        self.settle()

    def seek(self, frame):
        """Hold the episode at a frame. A negative frame counts from the end."""
        self.press("Frame Back")  # which pauses, even if the slider need not move
        slider = named_in("Time", self._read("World"))
        slider.setValue(frame if frame >= 0 else slider.maximum() + 1 + frame)
        self.window.tick()

    def select_part(self, name):
        """Select a neuron, a sensor, or a weight such as "vy -> main"."""
        self.will_answer(lambda dialog: (dialog.setTextValue(name), dialog.accept()))
        self.press("Select Part")

    def set_weight(self, name, value):
        self.select_part(name)
        self.type(self.find("Value of the selection", "Weights"), value)
        self.settle()

    def export(self, path, kind, title=None):
        """Export a table or a figure, and return the text of its file."""

        def fill_in(dialog):
            self.choose(dialog.kind, kind)
            self.choose(dialog.format, path.suffix)
            if title is not None:
                dialog.heading.setText(title)
            dialog.accept()

        self.will_answer(fill_in, path)
        self.press("Export")
        self.until(lambda: not self.window.exporter.task.busy)
        return path.read_text("utf-8-sig")

    def saved_preset(self):
        """Save the brain on show and the settings to a new file, and load that file."""
        self.settle()
        (folder := self._new_path("")).mkdir()

        def keep_name(dialog):
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            name = field.text()
            dialog.setDirectory(str(folder))  # or Qt selects an earlier file of the same name
            field.setText(str(folder / name))
            dialog.accept()

        self.will_answer(keep_name)
        self.press("Save Preset As")
        return neurolab.load(next(folder.iterdir()))

    def save_run(self):
        """Save the run to a new file, and return its path."""
        self.will_answer(path := self._new_path(".nlrun"))
        self.press("Save Run As")
        return path

    def saved_history(self):
        return RunFile.open(self.save_run()).run.history

    # What is shown

    @property
    def title(self):
        return self.window.windowTitle()

    @property
    def saved_label(self):
        """What the header says beside the work's name, such as "Saved"."""
        return self.window.header.saved.text()

    @property
    def progress(self):
        """The status bar's account of the run."""
        return self.window.status.progress.text()

    @property
    def verdict(self):
        """The status bar's account of the brain on show."""
        return self.window.status.verdict.text()

    @property
    def generations_done(self):
        """The count in the status bar."""

        def read():
            self.window.status.refresh()  # a running window does so only at every fourth frame
            return re.match(r"Ready|Generation ([\d,]+)", self.progress)

        if not read():
            self.until(read)
        return int((read()[1] or "0").replace(",", ""))

    @property
    def is_evolving(self):
        return self.is_enabled("Pause")

    @property
    def caption(self):
        """The World panel's name for the brain on show."""
        return self._read("World").view.caption

    @property
    def marked_generation(self):
        """The generation that is marked on the fitness plot, or None."""
        marker = self._read("Fitness").plot.marker
        return marker.value() if marker.isVisible() else None

    @property
    def selected_part(self):
        """The name of the part that the Weights panel offers to edit, or None."""
        editor = self._read("Weights").editor
        if not editor.is_editing:
            return None
        return re.sub(r"^Sensor |^Neuron ", "", editor.name.text())

    def is_enabled(self, command):
        self.window.commands.refresh()
        return self.window.commands[command].isEnabled()

    def is_checked(self, command):
        self.window.commands.refresh()
        return self.window.commands[command].isChecked()

    def setting(self, key):
        """Return the text in a setting's field."""
        return self._field(key).text()

    def text(self, panel):
        """Return the words of every label that a panel shows, one label to a line."""
        shown = self.panel(panel)
        if shown.notice.isVisible():  # it covers the rest
            return shown.notice.text()
        return "\n".join(each.text() for each in shown.findChildren(QLabel) if each.isVisible())

    def table(self, panel):
        """Return the rows of a panel's table, as text."""
        model = self.panel(panel).findChild(QTableView).model()
        columns = range(model.columnCount())
        return [[model.index(row, at).data() for at in columns] for row in range(model.rowCount())]

    def scene(self):
        """Return what the World panel draws."""
        return self._read("World").view.scene

    def gauge(self, label):
        return next(each.reading for each in self.scene().gauges if each.label == label)

    def episode_fitness(self):
        """Go to the end of the episode, and read its fitness, which has four digits."""
        self.settle()
        self.seek(-1)
        shown = re.search(r"fitness (\S+)", self._read("World").view.detail)
        return shown and float(shown[1])

    def traces(self, group):
        """Return the Neurons panel's traces of "sensors", "neurons" or "actuators", by name."""
        self.settle()
        self._read("Neurons").groups[group].click()
        return {trace.name: trace.values for trace in self._read("Neurons").chart.traces}

    def genes(self):
        """Return the genome that the Weights panel draws."""
        self.settle()
        return self._read("Weights").heatmap._genome.copy()

    def champion_genes(self):
        self.press("Play Best")
        return self.genes()

    def fitness_curves(self):
        """Return the points of each line of the fitness plot, by its name."""
        shapes = self.panel("Fitness").plot.chart.shapes
        return {shape.name: shape.points for shape in shapes if isinstance(shape, Line)}

    def milestones(self):
        """Return the generation of each event that is labelled on the full fitness plot."""
        self.enlarge_timeline()
        return {event.text: event.x for event in self.panel("Fitness").plot.chart.events}

    def pins(self):
        """Return the name of each pin that the timeline shows, by its letter."""
        buttons = self.panel("Fitness").findChildren(PinButton)
        return {
            each.accessibleName()[-1]: each.accessibleDescription()
            for each in buttons
            if each.isVisible()
        }

    @property
    def seed(self):
        """The first line of the timeline's More menu, such as "Seed 1"."""
        menu = self.open_menu("More")
        menu.close()
        return menu.actions()[0].text()

    def read_error(self):
        box = self.window.messages.error_box
        self.until(box.isVisible)
        box.accept()
        return box.text()

    def _read(self, title):
        """Return an up-to-date panel without raising it, which might cover the one under test."""
        panel = self.window.docks.panels[title]
        panel.catch_up()
        assert panel.notice.isHidden(), panel.notice.text()
        return panel

    def _field(self, key):
        section, name = key.split(".")
        panel = self._read("Experiment")
        panel.all_settings.click()
        panel.catch_up()
        return panel.kinds[section] if name == "kind" else panel.forms[section].fields[name]

    def _new_path(self, suffix):
        return next(self._new_paths).with_suffix(suffix)
