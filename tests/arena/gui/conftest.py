import psutil
import pytest

from arena.gui.window import MainWindow


@pytest.fixture
def open_window(qtbot):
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
