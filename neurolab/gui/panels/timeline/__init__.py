"""The timeline: the strip under every workspace, with the run's controls and its plot."""
