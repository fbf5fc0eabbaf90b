"""Brains whose neuron is a class of plain Python that a user wrote."""
