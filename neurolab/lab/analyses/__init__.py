"""Analyses of the brain on show, each computed in the background."""
