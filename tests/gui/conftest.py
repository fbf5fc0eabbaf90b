import gc

import pytest
from PySide6.QtWidgets import QApplication

from tests.gui.user import User


@pytest.fixture
def user(qtbot, tmp_path_factory):
    gc.disable()  # as in the application: a collection in another thread would destroy Qt objects
    user = User(qtbot, tmp_path_factory.mktemp("user"))
    yield user
    box = user.window.messages.error_box
    unread = box.text() + box.detailedText() if box.isVisible() else ""
    user.quit()
    gc.collect()
    gc.enable()
    assert not unread
    assert not [w for w in QApplication.topLevelWidgets() if w.isVisible()]
