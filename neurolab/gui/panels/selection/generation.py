"""The Generation panel: all individuals at once, the stages of breeding, and breeding by hand."""

from functools import partial

from PySide6.QtWidgets import QToolButton

from neurolab.gui.panels.base import Panel
from neurolab.gui.style import styled
from neurolab.gui.views.tile_grid import TileGrid
from neurolab.gui.widgets.basic import Text, button, capitalised, padded, row, tooltip
from neurolab.lab.generations.board import Board

_MOST_STAGES = 6


class GenerationPanel(Panel):
    """Shows a tile for each individual, below a button for each stage of a generation."""

    title = "Generation"
    about = "every brain at once"

    def build(self) -> None:
        lab, grid = self.lab, self.lab.grid
        self.heading = Text(bold=True, elastic=True)
        self.caption = Text(wrap=True, elastic=True)
        # These buttons can evolve a generation, so the code in the editor is applied first.
        breeding = partial(lab.attempt, self.documents.worlds.with_shown_code)
        self.stages: list[QToolButton] = []
        for index in range(_MOST_STAGES):
            self.stages.append(button("Stage", "", partial(breeding, partial(grid.go_to, index))))
            self.stages[-1].setCheckable(True)
            styled(self.stages[-1], "segment")
        self.next = button(
            "Next ▸", "Go on by one stage, as Step does", partial(breeding, lab.step)
        )
        self.pick = button(
            "Pick parents", "Choose who breeds, by clicking tiles", self._toggle_picking
        )
        self.pick.setCheckable(True)
        self.breed = button(
            "Breed them",
            "Make the next generation from your picks",
            partial(breeding, grid.breed),
        )
        self.tiles = TileGrid(self.theme)
        self.tiles.chosen.connect(lambda rank: lab.attempt(self._choose, rank))
        self.setLayout(
            padded(
                row(self.heading, self.breed, self.pick, grow=self.heading, margin=0),
                row(*self.stages, self.next, margin=0),
                self.caption,
                self.tiles,
                grow=self.tiles,
            )
        )

    def why_empty(self) -> str:
        lab = self.lab
        lab.grid.watch()
        if not (lab.run.can_evolve or lab.run.has_begun):
            return "Nothing evolves here. Open an experiment that has a task, such as the lander."
        if not lab.run.has_begun:
            return "Press Evolve to watch a whole generation at once, or Step to go stage by stage."
        if lab.grid.board is None:
            return capitalised(lab.grid.problem) or "Recording the generation…"
        return ""

    def refresh(self) -> None:
        grid, agent = self.lab.grid, self.lab.playback.agent
        board, steps = grid.board, grid.steps
        assert board
        number = board.recording.generation.number
        selected = agent.rank if agent and agent.generation == number else None
        self.tiles.present(board, grid.cursor.frame, selected, grid.picked)
        for index, stage in enumerate(self.stages):
            stage.setChecked(index == grid.stage)
        self.pick.setChecked(grid.is_picking)
        refusal = grid.why_no_picking if grid.is_picking else ""
        if not self.is_stale("words", board, steps, grid.picked, grid.is_picking, refusal):
            return
        for index, stage in enumerate(self.stages):
            stage.setVisible(index < len(steps))
            if index < len(steps):
                stage.setText(f"{index + 1} {steps[index].title}")
                stage.setAccessibleName(steps[index].title)
                stage.setToolTip(tooltip(f"Show this stage: {steps[index].title.lower()}"))
        self.breed.setVisible(grid.is_picking)
        self.breed.setEnabled(bool(grid.picked))
        self.heading.setText(self._heading(board))
        picking = f"Click the tiles that are to be parents. Picked: {len(grid.picked)}."
        if grid.is_picking:
            self.caption.setText(refusal or picking)
        else:
            self.caption.setText(board.text or _legend(board))
        # keeps the grid from jumping
        self.caption.setMinimumHeight(2 * self.fontMetrics().lineSpacing())

    def _heading(self, board: Board) -> str:
        recording, history = board.recording, self.lab.run.history
        size, number = len(recording.generation.ranking.order), recording.generation.number
        name = history.name_of(number).capitalize() if history else ""
        if len(recording.ranks) < size:
            return f"{name}: {len(recording.ranks)} of {size:,} brains, from best to worst"
        return f"{name}: {size} {'brain' if size == 1 else 'brains'}"

    def _choose(self, rank: int) -> None:
        grid = self.lab.grid
        grid.select(rank)
        if grid.is_picking and not grid.why_no_picking:
            grid.toggle_pick(rank)

    def _toggle_picking(self) -> None:
        grid = self.lab.grid
        self.lab.attempt(grid.stop_picking if grid.is_picking else grid.start_picking)


def _legend(board: Board) -> str:
    recording = board.recording
    episodes = len(recording.generation.episodes)
    task = recording.generation.evaluator.experiment.task
    score = "training error" if task.fitness_is_error else "fitness"
    words = f"Best first, each with its {score}."
    if recording.world.ports.has_time and episodes > 1:
        words = f"Best first. Each plays 1 of the {episodes:,} tries that its {score} comes from."
    if len(recording.trajectories) < len(recording.ranks):
        words += " Those that could not be played in time show their genes."
    return f"{words} Click one to look inside."
