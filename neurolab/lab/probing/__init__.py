"""Testing how the displayed brain's score changes as its conditions are varied."""
