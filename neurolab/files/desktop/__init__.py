"""Adding neurolab to the user's menu, and opening run files with it, on each system."""

import sys

from neurolab.files.desktop.entries import add, remove

if sys.platform == "win32":
    from neurolab.files.desktop.windows import entries, refresh
elif sys.platform == "darwin":
    from neurolab.files.desktop.macos import entries, refresh
else:
    from neurolab.files.desktop.linux import entries, refresh

__all__ = ["add", "entries", "refresh", "remove"]
