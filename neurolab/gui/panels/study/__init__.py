"""Panels for studies, which compare settings over many runs."""
