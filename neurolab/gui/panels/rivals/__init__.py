"""The panels for worlds in which brains play against each other."""
