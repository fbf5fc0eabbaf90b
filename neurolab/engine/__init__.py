"""Experiments, their simulation, and the evolution loop."""
