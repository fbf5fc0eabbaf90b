"""The names by which a desktop matches neurolab's window to its entry in the menu."""

DESKTOP_FILE_NAME = "neurolab"
WINDOWS_APPLICATION_ID = "neurolab.neurolab"
