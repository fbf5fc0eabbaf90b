"""Figures for print, and animations. They need no screen."""
