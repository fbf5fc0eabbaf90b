"""The parts of a page that its script draws: players of episodes, and charts."""

from collections.abc import Sequence
from dataclasses import dataclass

from neurolab.core.shapes import Scene
from neurolab.engine.replay import Replay
from neurolab.figures.web.parts import Text, Writing
from neurolab.worlds.capabilities import Headline


@dataclass(frozen=True, eq=False)
class Clip:
    """One episode for a player.

    Attributes:
        label: Names the episode. By default it is the label of the replay's agent.
        headline: A test score to show large, such as `assess(...).headline`.
        weight_limit: The end of the weights' colour scale. By default the clips of a player share
            a scale that covers them all.
    """

    replay: Replay
    label: str = ""
    headline: Headline | None = None
    weight_limit: float | None = None


@dataclass(frozen=True, eq=False)
class Player:
    """Episodes on one clock, with a button to play them and a slider to move through them.

    Attributes:
        side_by_side: Show all the clips at once. Otherwise the reader chooses one by its label.
        shows_brain: Show the weights and the neurons beside the world.
    """

    clips: Sequence[Clip]
    side_by_side: bool = False
    shows_brain: bool = True

    def html(self, writing: Writing) -> str:
        return Text(", ".join(each.label or each.replay.agent.label for each in self.clips)).html(
            writing
        )


@dataclass(frozen=True, eq=False)
class Chart:
    """A still scene, such as a fitness plot, which follows the page's theme and width."""

    scene: Scene
    title: str = ""

    def html(self, writing: Writing) -> str:
        return Text(self.title).html(writing)
