"""Panels for a network that is fitted to a table of data."""
