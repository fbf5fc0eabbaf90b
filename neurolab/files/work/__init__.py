"""Pieces of work: all that the window has open, kept in neurolab's own folder."""
