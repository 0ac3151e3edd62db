"""The file in which the window remembers its size, its page and the last choices."""

from PySide6.QtCore import QObject, QSettings

from engines.home import home_folder


def window_settings(parent: QObject | None = None) -> QSettings:
    return QSettings(str(home_folder() / "window.ini"), QSettings.Format.IniFormat, parent)
