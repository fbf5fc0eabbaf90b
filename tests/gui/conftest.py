import gc

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tests.gui.user import User


def watch_for_unanswered_dialogs(unanswered):
    """Dismiss and record any dialog that stays open for 20 s, which would hang the whole suite."""
    seen = [None]

    def look():
        dialog = QApplication.activeModalWidget()
        if dialog is not None and dialog is seen[0]:
            unanswered.append(f"{type(dialog).__name__}: {dialog.windowTitle()}")
            dialog.close()
        seen[0] = dialog

    timer = QTimer(interval=20_000)
    timer.timeout.connect(look)
    timer.start()
    return timer


@pytest.fixture
def user(qtbot, tmp_path_factory):
    gc.disable()  # as in the application: a collection in another thread would destroy Qt objects
    # What earlier tests left alive is set aside, or each collection would scan all of it again.
    gc.collect()
    gc.freeze()
    user = User(qtbot, tmp_path_factory.mktemp("user"))
    unanswered = []
    watch = watch_for_unanswered_dialogs(unanswered)
    yield user
    box = user.window.messages.error_box
    unread = box.text() + box.detailedText() if box.isVisible() else ""
    user.quit()
    watch.stop()
    gc.collect()
    gc.enable()
    assert not unread
    assert not unanswered
    assert not [w for w in QApplication.topLevelWidgets() if w.isVisible()]
