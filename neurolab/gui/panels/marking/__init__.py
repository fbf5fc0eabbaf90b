"""The panel in which a teacher marks a class."""
