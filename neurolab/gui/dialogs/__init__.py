"""Dialogs for questions, errors and help."""
