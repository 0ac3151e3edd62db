"""Runs the `arena` command, and in its window provokes errors while there is work to lose."""

import sys
import threading

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QGuiApplication

from arena.cli.main import main
from arena.gui.error_dialog import ErrorDialog
from arena.gui.window import MainWindow
from tests.arena.gui.clicks import click
from tests.arena.gui.playing import type_move


def wait_until(condition):
    loop, timer = QEventLoop(), QTimer(interval=5)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


def fail(*_):
    raise LookupError("<b>again</b>")


def provoke(window):
    def dialogs():
        return [each for each in window.findChildren(ErrorDialog) if each.isVisible()]

    wait_until(lambda: window.play.view.line.awaits_human)
    failures, storm = [], QTimer(window, interval=0)
    storm.timeout.connect(lambda: (failures.append(None), fail()))
    storm.start()
    threading.Thread(target=lambda: 1 / 0).start()
    wait_until(lambda: len(failures) > 100 and dialogs() and dialogs()[0].heading.text().startswith("2 "))
    (dialog,) = dialogs()
    click(dialog.copy_button)
    print(QGuiApplication.clipboard().text())
    dialog.close()
    wait_until(lambda: len(failures) > 200)
    storm.stop()
    print("dialogs after closing one:", len(dialogs()))

    type_move(window.play.view, "f5")
    wait_until(lambda: window.play.view.line.live.plies)
    window.show_page("Tuning")
    window.current_page.tuning.draft.lock("mobility.move")
    window.current_page.tuning.changed.emit()
    window.page("Players").shut_down = fail


def show_and_provoke(window, show=MainWindow.show):
    def run():
        try:
            provoke(window)
        finally:
            window.close()

    show(window)
    QTimer.singleShot(0, run)


if __name__ == "__main__":
    MainWindow.show = show_and_provoke
    sys.exit(main())
