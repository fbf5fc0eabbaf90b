"""The parts of the window around the panels: commands, workspaces, header and status bar."""
