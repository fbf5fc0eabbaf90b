"""The window's model: its state and its commands, without Qt."""
