"""Panels for drawing a creature's body, and for racing creatures."""
