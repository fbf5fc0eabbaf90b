"""Probes and robustness checks of the brain on show."""
