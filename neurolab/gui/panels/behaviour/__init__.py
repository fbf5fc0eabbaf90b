"""Panels that show the range of behaviours that a search has found."""
