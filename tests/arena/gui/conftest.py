import psutil
import pytest

from arena.gui.settings import window_settings
from arena.gui.window import MainWindow


@pytest.fixture
def opponent():
    """Who the Play page remembers. With None it seats its own default, whose process loads Numba and the kernels."""
    return "Random"


@pytest.fixture
def open_window(qtbot, opponent):
    if opponent:
        settings = window_settings(None)
        settings.setValue("play/second", opponent)
        settings.sync()
    windows = []

    def open_one():
        window = MainWindow()
        windows.append(window)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return window

    yield open_one
    for window in windows:
        window.close()
    assert psutil.Process().children() == []


@pytest.fixture
def window(open_window):
    return open_window()
