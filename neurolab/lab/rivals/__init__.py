"""Games in the window: the agent that is watched, a run's tournament, and playing by hand."""
