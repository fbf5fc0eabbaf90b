"""Questions about a brain: what it needs, how it compares, and how its state moves."""
