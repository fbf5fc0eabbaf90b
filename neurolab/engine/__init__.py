"""Experiments, their simulation, and the one evolution loop."""
