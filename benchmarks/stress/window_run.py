"""One life of the window's process, opened as `arena` opens it, with the monkey inside.

Whatever goes wrong is written to standard error. Standard output has one JSON object a line.
"""

import faulthandler
import json
import logging
import random
import re
import signal
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

from arena.gui import launch
from arena.gui.window import MainWindow
from arena.settings.event import Event
from players.external.protocols import discovery
from stress.monkey import Gesture, Monkey, next_step
from stress.props import CLIPPINGS, Files

HANG_SECONDS = 60
_MAX_EVENTS = 2
_BUG_IN_WORDS = re.compile(r"[Uu]nexpected (error|\w+Error)|Traceback|process has died")


def say(**facts: object) -> None:
    print(json.dumps(facts), flush=True)


def confine(files: Files, rng: random.Random) -> None:
    """Replace the ways out of the temporary folder."""

    def filters(args: tuple[object, ...], options: dict[str, object]) -> str:
        return str(options.get("filter") or (args[3] if len(args) > 3 else ""))

    def one(*args: object, **options: object) -> tuple[str, str]:
        path = files.to_open(filters(args, options), rng) if rng.random() < 0.9 else ""
        say(did=f"  opens {Path(path).name}")
        return path, ""

    def several(*args: object, **options: object) -> tuple[list[str], str]:
        return [path for _ in range(rng.choice((1, 1, 3))) if (path := one(*args, **options)[0])], ""

    QFileDialog.getOpenFileName, QFileDialog.getOpenFileNames = one, several
    QFileDialog.getSaveFileName = lambda *args, **options: files.to_save(filters(args, options), rng)
    QFileDialog.getExistingDirectory = lambda *args, **options: rng.choice((str(files.folder / "bots"), ""))
    QDesktopServices.openUrl = lambda url: True
    discovery._KNOWN_ENGINES = ()


class MonkeyRun(QObject):
    """Lets the monkey use the window for a time, samples the process each second, and then closes the window."""

    def __init__(self, window: MainWindow, files: Files, rng: random.Random, seconds: float, pause: int) -> None:
        super().__init__(window)
        self._window, self._files, self._rng, self._pause = window, files, rng, pause
        self._began, self._seconds = time.monotonic(), seconds
        self._monkey = Monkey(window, files, rng, lambda text: say(did=text))
        self._gesture: Gesture = iter(())
        self._gestures = 0
        self._idle_since = -float("inf")
        self._shown_bugs: set[str] = set()
        self._turned_at = time.thread_time()
        self._quit = next(each for each in window.findChildren(QAction) if each.text() == "&Quit")
        self._quit.setEnabled(False)
        QApplication.clipboard().setText(CLIPPINGS[0])
        self._rounds = QTimer(self, interval=1000)
        self._rounds.timeout.connect(self._do_rounds)
        self._rounds.start()
        QTimer.singleShot(0, self._turn)

    def _turn(self) -> None:
        if (stall := time.thread_time() - self._turned_at) > 0.5:
            say(stall=stall)
        self._turned_at = time.thread_time()
        overtime = time.monotonic() - self._began - self._seconds
        if overtime > 0 and (self._is_searching() or overtime > 10):
            self._close()
            return
        try:
            step = next_step(self._gesture)
            if not step:
                self._gestures += 1
                self._gesture = self._monkey.gesture()
        except Exception:  # Qt hands over an error of the window's at the next call, and the monkey must outlive it
            QTimer.singleShot(1, self._turn)
            raise
        if step:
            QTimer.singleShot(1, self._turn)
            step()
        else:
            # A longer pause now and then lets slow answers arrive.
            QTimer.singleShot(self._pause * self._rng.choice((0, 1, 1, 1, 1, 1, 1, 1, 1, 12)), self._turn)

    def _is_searching(self) -> bool:
        with suppress(psutil.Error):
            return any(each.status() == psutil.STATUS_RUNNING for each in psutil.Process().children())
        return False

    def _close(self) -> None:
        self._rounds.stop()
        way = self._rng.choice(("button", "menu", "signal"))
        if QApplication.activeModalWidget():  # which blocks the other two
            way = "signal"
        say(did=f"  closes by {way}")
        say(
            used=sorted(self._monkey.used),
            seen=sorted(self._monkey.seen),
            gestures=self._gestures,
            in_mid_search=self._is_searching(),
        )
        self._quit.setEnabled(True)
        if way == "signal":
            signal.raise_signal(signal.SIGTERM)
        else:
            self._window.close() if way == "button" else self._quit.trigger()

    def _do_rounds(self) -> None:
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        self._keep_a_tournament_running()
        objects = self._window.findChildren(QObject)
        for text in {each.text() for each in objects if isinstance(each, QLabel)} - self._shown_bugs:
            if _BUG_IN_WORDS.search(text):
                self._shown_bugs.add(text)
                print(f"The window says: {text}", file=sys.stderr)
        process = psutil.Process()
        sample = {
            "megabytes": process.memory_info().rss / 2**20,
            "children": len(process.children(recursive=True)),
            "widgets": len(QApplication.allWidgets()),
            "objects": len(objects),
            "threads": threading.active_count(),
            "files": process.num_handles() if sys.platform == "win32" else process.num_fds(),
        }
        kinds = Counter(type(each).__name__ for each in objects)
        with suppress(psutil.Error, IndexError):
            for child in process.children():
                kinds[child.cmdline()[-1]] += 1
                if sys.platform != "win32":  # they share the window's core
                    child.nice(process.nice() + 5)
        say(sample=sample, kinds=kinds, has_event=bool(self._window.tournaments.runs))

    def _keep_a_tournament_running(self) -> None:
        page, now = self._window.tournaments, time.monotonic()
        for run in list(page.runs.values())[:-_MAX_EVENTS]:
            run.runner.pool.stop()
        if any(not run.is_paused for run in page.runs.values()):
            self._idle_since = now
        elif now - self._idle_since > 3:
            self._idle_since = now
            say(did="  an event is started")
            players = (str(self._files.folder / "bots" / "dozy.py"), "greedy", "minmax")
            game = self._rng.choice(("reversi", "chess", "morris"))
            page.setup.show_event(Event(game=game, players=players, pairs=10, depth=2, max_moves=40, jobs=1))
            page.setup.start()


def main(seed: str, seconds: str, pause: str) -> int:
    faulthandler.enable()
    faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
    rng, files, show = random.Random(seed), Files(Path.cwd()), MainWindow.show
    confine(files, rng)
    logging.basicConfig()  # Qt's warnings and the errors of background work
    logging.getLogger("arena.workers").setLevel(logging.INFO)  # a worker's death, which the window would survive
    MainWindow.show = lambda window: (show(window), MonkeyRun(window, files, rng, float(seconds), int(pause)))
    return launch.open_window(None)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
