"""The parts of a page that its script draws: players of episodes, and charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from neurolab.core.shapes import Scene
from neurolab.figures.web.episode import Clip, episode_data
from neurolab.figures.web.parts import Writing, escaped
from neurolab.figures.web.reel import MOST_FRAMES, packed, reel_of
from neurolab.figures.weight_scale import WeightScale

__all__ = ["Chart", "Clip", "Player", "frames_for_each", "player_html"]

FRAMES_PER_PLAYER = 12_000


def frames_for_each(episodes: int) -> int:
    """Return the most frames that an episode may have, if a player holds this many."""
    return min(FRAMES_PER_PLAYER // max(episodes, 1), MOST_FRAMES)


def player_html(outline: dict[str, Any], episodes: Sequence[str], labels: Sequence[str]) -> str:
    """Return a player's element, which resources/web/player.js fills.

    Args:
        outline: Says how the reader moves between the episodes.
        episodes: Each one's data, from `packed`. The script unpacks one when it is first shown.
        labels: What a reader whose browser runs no scripts is told that the player holds.
    """
    names = escaped(", ".join(labels))
    notice = f'<p class="text faint">A browser that runs JavaScript plays this: {names}</p>'
    return f'<section class="player">{packed(outline)}{"".join(episodes)}{notice}</section>'


@dataclass(frozen=True, eq=False)
class Player:
    """Episodes on one clock, with a button to play them and a slider to move through them.

    Attributes:
        side_by_side: Show all the clips at once. Otherwise the reader chooses one by its label.
        shows_brain: Show the weights and the neurons beside the world.
        paused_at: Wait at this many seconds for the reader to press play. Otherwise it plays.
        most_frames: For each clip. By default, the more clips there are, the fewer frames each has.
    """

    clips: Sequence[Clip]
    side_by_side: bool = False
    shows_brain: bool = True
    paused_at: float | None = None
    most_frames: int | None = None

    def html(self, writing: Writing) -> str:
        if not self.clips:
            return ""
        limits = (
            each.weight_limit or WeightScale.of(each.replay.agent).limit for each in self.clips
        )
        shared, episodes = max(limits), []
        for clip in self.clips:
            scale = WeightScale(clip.weight_limit or shared) if self.shows_brain else None
            frames = self.most_frames or frames_for_each(len(self.clips))
            episodes.append(packed(episode_data(clip, writing, scale, frames)))
            writing.progress(len(episodes), len(self.clips))
        labels = [clip.name for clip in self.clips]
        outline = {"labels": labels, "sideBySide": self.side_by_side, "pausedAt": self.paused_at}
        return player_html(outline, episodes, labels)


@dataclass(frozen=True, eq=False)
class Chart:
    """A still scene, such as a fitness plot, which follows the page's theme and width."""

    scene: Scene
    title: str = ""

    def html(self, writing: Writing) -> str:
        data = {"label": self.title, "reel": reel_of([self.scene], writing.cancel), "steps": [0]}
        return player_html({"labels": [self.title], "isChart": True}, [packed(data)], [self.title])
