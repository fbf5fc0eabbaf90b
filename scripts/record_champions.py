"""Record the episodes that the welcome screen plays, in resources/recordings.

Run this after changing a bundled champion or a world's physics. A change to a world's picture
needs no new recording.
"""

from pathlib import Path

from neurolab.core.cancel import Cancel
from neurolab.core.trajectory import Trajectory
from neurolab.engine.replay import Replay
from neurolab.files.bundled import starters
from neurolab.files.library import load
from neurolab.files.recordings import recording_path, write_recording

LONGEST_SECONDS = 8


def first_test_episode(champion: Path) -> Trajectory:
    """Play the episode that opening this champion shows first, and return its beginning."""
    agent = load(champion).agent()
    trajectory = Replay.of(agent, Cancel()).trajectory
    if not agent.is_animated:
        return trajectory
    return trajectory.up_to(round(LONGEST_SECONDS * agent.experiment.world.replay_speed))


if __name__ == "__main__":
    for starter in starters():
        assert starter.champion, f"{starter.title} has no champion"
        path = recording_path(starter.champion)
        path.parent.mkdir(exist_ok=True)
        write_recording(starter.champion, first_test_episode(starter.champion))
        print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB", flush=True)
