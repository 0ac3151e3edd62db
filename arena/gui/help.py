"""The Help menu and the About box."""

import sys

from PySide6.QtCore import Qt, QUrl, qVersion
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QFormLayout, QLabel, QMenu, QPlainTextEdit, QWidget

from arena import log
from arena.about import VERSION, describe_installation
from arena.gui import desktop, theme
from arena.gui.widgets.parts import Dialog, add_action, button, column, label, padded, row, text_box
from arena.gui.widgets.toast import Toast
from engines.home import home_folder

_LICENCE = (
    "Free software under the GNU GPL, version 3 or later, with no warranty. "
    "The rules of chess and the drawings of its pieces come from python-chess."
)


def fill_help_menu(menu: QMenu, window: QWidget, toast: Toast) -> None:
    def open_data_folder() -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(home_folder().absolute())):
            toast.warn(f"No file manager could be started. Your data is in {home_folder()}")

    def add_to_applications() -> None:
        try:
            toast.say(f"Arena is now among your applications, through {desktop.write_menu_entry()}")
        except OSError as error:
            toast.warn(f"Arena could not be added: {log.summarise(error)}")

    add_action(menu, "Show the &log", "", lambda: LogDialog(window).show())
    add_action(menu, "Open the &data folder", "", open_data_folder)
    if sys.platform == "linux":
        add_action(menu, "Add Arena to the applications &menu", "", add_to_applications)
    menu.addSeparator()
    add_action(menu, "&About Arena", "", lambda: AboutDialog(window).show()).setMenuRole(QAction.MenuRole.AboutRole)


def describe_versions() -> str:
    return f"{describe_installation()}, Qt {qVersion()}"


def listing(name: str, text: str) -> QPlainTextEdit:
    result = text_box(name, text)
    result.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    result.setFont(theme.fixed_font(12))
    return result


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        from engines.search.compiling.kernel_cache import cache_root

        super().__init__(parent, "About Arena")
        picture = QLabel()
        picture.setPixmap(desktop.application_icon().pixmap(64))
        versions = _selectable(describe_versions().partition(", ")[2])
        title = column(label(f"Arena {VERSION}", "title"), versions, spacing=2)
        places = QFormLayout(horizontalSpacing=16)
        for name, path in (("Your data", home_folder()), ("Log", log.log_path()), ("Kernel cache", cache_root())):
            places.addRow(label(name, "muted"), _selectable(str(path)))
        licence, close = label(_LICENCE, "muted", wrap=True), button("Close", self.reject, "primary")
        parts = row(picture, title, None, spacing=16), places, licence, row(None, close)
        self.setLayout(padded(column(*parts, spacing=16), 24))
        self.setMinimumWidth(480)


class LogDialog(Dialog):
    """A viewer for the log, since many systems have no program for files that end in `.log`."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Arena's log")
        try:
            text = log.log_path().read_text(encoding="utf-8", errors="replace")
        except OSError as error:
            text = f"There is no log: {error.strerror}."
        self.text = listing("Log", text)
        self.text.moveCursor(self.text.textCursor().MoveOperation.End)
        foot = row(_selectable(str(log.log_path())), None, button("Close", self.reject, "primary"))
        self.setLayout(padded(column(self.text, foot, grow=self.text), 16))
        self.resize(960, 560)


def _selectable(text: str) -> QLabel:
    result = label(text)
    result.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return result
