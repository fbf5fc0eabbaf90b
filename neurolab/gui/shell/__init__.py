"""The parts of the window around the panels: commands, layouts, toolbar and status bar."""
