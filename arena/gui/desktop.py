"""How Arena appears in the task bar, and in the menu of applications."""

import ctypes
import re
import sys
from pathlib import Path

import platformdirs
from PySide6.QtGui import QGuiApplication, QIcon

from assets import ASSETS
from engines.textfiles import atomic_writer

_ID = "reversi-chess-arena"
_ICON = ASSETS / "icons" / "arena.svg"


def application_icon() -> QIcon:
    return QIcon(str(_ICON))


def introduce_application() -> None:
    """Without an identity of its own, the window would be filed under Python, with Python's icon."""
    QGuiApplication.setApplicationName("Arena")
    QGuiApplication.setDesktopFileName(_ID)
    QGuiApplication.setWindowIcon(application_icon())
    if sys.platform == "win32":
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID(_ID)


def write_menu_entry() -> Path:
    """A freedesktop.org entry for this installation. Wayland takes the task bar's icon from it. Raises OSError."""
    program = re.sub(r'["`$\\]', r"\\\g<0>", sys.executable).replace("%", "%%")
    entry = {
        "Type": "Application",
        "Name": "Arena",
        "Comment": "Play Reversi, chess and Morris, and run bot tournaments",
        "Exec": f'"{program}" -P -m arena %F',
        "Icon": str(_ICON),
        "Categories": "Game;BoardGame;",
        "MimeType": "application/vnd.chess-pgn;application/x-chess-pgn;",
        "StartupWMClass": "Arena",
    }
    path = platformdirs.user_data_path("applications") / f"{_ID}.desktop"
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_writer(path) as file:
        lines = "".join(f"{key}={value}\n" for key, value in entry.items())
        file.write("[Desktop Entry]\n" + lines.replace("\\", "\\\\"))
    return path
