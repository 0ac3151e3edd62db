"""Random gestures. They enter through the native window, so that popups, dialogs and focus act as for a person."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import (
    QAction,
    QContextMenuEvent,
    QDragEnterEvent,
    QDropEvent,
    QHelpEvent,
    QInputMethodEvent,
    QKeySequence,
    QWindow,
)
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMainWindow,
    QMenu,
    QMenuBar,
    QPlainTextEdit,
    QScrollArea,
    QScrollBar,
    QWidget,
)
from shiboken6 import isValid

from arena.gui.boards.view import BoardView
from stress import props

Gesture = Iterator[Callable[[], object]]
"""Its steps are taken one a turn of the event loop, since any of them may open a dialog and not return.

A press and its release are two steps: QTest's whole clicks crash if the press has deleted the window.
"""

_LEFT, _RIGHT, _PLAIN = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.KeyboardModifier.NoModifier
_STANDARD = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
)
_HANDLERS = ("mousePressEvent", "mouseMoveEvent", "mouseReleaseEvent", "mouseDoubleClickEvent", "wheelEvent")
_KEYS = "Left Right Up Down Home End PgUp PgDown Space Return Esc Tab Del Backspace F2 + - f h".split()  # noqa: SIM905
_FORBIDDEN = re.compile(
    r"^(command|working folder|protocol log|threads|hash.*|.*at once|.*address.*|.*cluster.*)$", re.I
)
"""Fields that name a program or another machine, or that could take all of this one."""


class Monkey:
    def __init__(self, window: QMainWindow, files: props.Files, rng: random.Random, log: Callable[[str], None]) -> None:
        self._window, self._files, self._rng, self._log = window, files, rng, log
        self.used: Counter[str] = Counter()
        self.seen: set[str] = set()
        QApplication.instance().focusChanged.connect(_lock_if_forbidden)

    def gesture(self) -> Gesture:
        popup, dialog = QApplication.activePopupWidget(), QApplication.activeModalWidget()
        if popup:
            return self._in_popup(popup)
        if not QApplication.activeWindow():  # there may be no window manager
            (dialog or self._window).activateWindow()
        if dialog:
            return self._press(dialog, "Esc") if self._rng.random() < 0.03 else self._use_a_control(dialog)
        choices = {
            partial(self._use_a_control, self._window): 86,
            self._open_a_menu: 4,
            self._use_a_shortcut: 1,
            self._press_keys: 5,
            self._drop: 1,
            self._resize: 0.5,
            self._change_page: 2.5,
        }
        return self._rng.choices(list(choices), list(choices.values()))[0]()

    def _choose(self, named: list[tuple[str, object]]) -> object:
        """What has been used least is likeliest, which leads into the states that are rarely on screen."""
        alike = Counter(name for name, _ in named)
        self.seen.update(alike)
        weights = [_appeal(thing) / alike[name] / (1 + self.used[name]) ** 1.5 for name, thing in named]
        name, thing = self._rng.choices(named, weights)[0]
        self.used[name] += 1
        self._log(name)
        return thing

    def _use_a_control(self, root: QWidget) -> Gesture:
        controls = [each for each in root.findChildren(QWidget) if each.isVisible() and _is_control(each)]
        if not controls:
            return
        widget, rng = self._choose([(_name_of(each), each) for each in controls]), self._rng
        for area in _ancestors(widget):
            if isinstance(area, QScrollArea):
                area.ensureWidgetVisible(widget)
        if rng.random() < 0.1:
            yield from self._hover(widget)
        if isinstance(widget, QAbstractButton):
            yield from self._click(widget, widget.rect().center(), twice=rng.random() < 0.05)
        elif isinstance(widget, QLineEdit | QPlainTextEdit):
            yield from self._type(widget)
        elif isinstance(widget, QComboBox):
            yield from self._click(widget, QPoint(widget.width() - 8, widget.height() // 2))
        elif isinstance(widget, BoardView) and rng.random() < 0.7:
            yield from self._make_moves(widget)
        else:
            for _ in range(rng.randint(1, 3)):
                yield from self._handle(widget)

    def _handle(self, widget: QWidget) -> Gesture:
        rng, point = self._rng, self._point_in(widget)
        surface = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        match rng.choice(("click", "click", "click", "double", "double", "drag", "drag", "wheel", "right", "keys")):
            case "click":
                modifier = rng.choice((_PLAIN,) * 6 + (Qt.Modifier.CTRL, Qt.Modifier.SHIFT))
                yield from self._click(surface, point, modifier=Qt.KeyboardModifier(modifier.value))
            case "double":
                yield from self._click(surface, point, twice=True)
                if isinstance(editor := QApplication.focusWidget(), QLineEdit):
                    yield from self._type(editor)
            case "drag":
                yield from self._drag(surface, point, self._point_in(widget) * rng.choice((1, 1, 1, 3, -1)))
            case "wheel":
                native, at = _native(surface, point)
                yield partial(QTest.wheelEvent, native, QPointF(at), QPoint(0, rng.choice((-1200, -120, 120, 1200))))
            case "right":
                yield from self._click(surface, point, _RIGHT)
                if not QApplication.activePopupWidget():
                    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, surface.mapToGlobal(point))
                    yield partial(QApplication.sendEvent, surface, event)
            case "keys":
                widget.setFocus()
                yield from self._press_keys()

    def _point_in(self, widget: QWidget) -> QPoint:
        rng = self._rng
        area = (widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget).rect()
        if isinstance(widget, QAbstractItemView) and not isinstance(widget, QHeaderView) and widget.model():
            model = widget.model()
            last = widget.visualRect(model.index(model.rowCount(widget.rootIndex()) - 1, 0))
            if last.isValid() and rng.random() < 0.9:
                area.setBottom(min(area.bottom(), last.bottom()))
        return QPoint(rng.randint(0, max(0, area.right())), rng.randint(0, max(0, area.bottom())))

    def _click(
        self,
        widget: QWidget,
        point: QPoint,
        button: Qt.MouseButton = _LEFT,
        modifier: Qt.KeyboardModifier = _PLAIN,
        *,
        twice: bool = False,
    ) -> Gesture:
        native, at = _native(widget, point)
        yield partial(QTest.mouseMove, native, at)
        for delay in (10, -1) if twice else (-1,):  # after -1, the next click is no double click
            yield partial(QTest.mousePress, native, button, modifier, at)
            yield partial(QTest.mouseRelease, native, button, modifier, at, delay)

    def _drag(self, widget: QWidget, start: QPoint, end: QPoint) -> Gesture:
        (native, start), (_, end) = _native(widget, start), _native(widget, end)
        yield partial(QTest.mousePress, native, _LEFT, _PLAIN, start)
        for point in ((start + end) / 2, end):
            yield partial(QTest.mouseMove, native, point)
        if self._rng.random() < 0.1:  # the page may change under the hand
            yield from self._use_a_shortcut()
        yield partial(QTest.mouseRelease, native, _LEFT, _PLAIN, end)

    def _hover(self, widget: QWidget) -> Gesture:
        point = self._point_in(widget)
        surface = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        yield partial(QTest.mouseMove, *_native(surface, point))
        yield partial(
            QApplication.sendEvent, surface, QHelpEvent(QEvent.Type.ToolTip, point, surface.mapToGlobal(point))
        )

    def _make_moves(self, board: BoardView) -> Gesture:
        for _ in range(self._rng.choice((2, 6, 30))):
            if not board.isVisible() or QApplication.activeModalWidget():
                return
            targets = sorted(board.scene.targets)
            target = targets and board.painter.target_rect(self._rng.choice(targets), board.scene.entered)
            yield from self._click(board, target.center().toPoint() if target else self._point_in(board))

    def _type(self, field: QLineEdit | QPlainTextEdit) -> Gesture:
        yield from self._click(field, field.rect().center())
        if QApplication.focusWidget() not in (field, field.parent()):
            return
        text, event = props.text_for(field.accessibleName(), self._rng), QInputMethodEvent()
        self._log(f"  types {text[:60]!r}")
        event.setCommitString(text)
        yield from self._press(field, "Ctrl+A", "Backspace")
        if field.hasFocus() and not field.isReadOnly():
            yield partial(QApplication.sendEvent, field, event)
        yield from self._press(field, self._rng.choice(("Return", "Return", "Tab")))

    def _press(self, widget: QWidget, *keys: str | QKeySequence) -> Gesture:
        for each in keys:
            key = QKeySequence(each)[0]
            for half in (QTest.keyPress, QTest.keyRelease):
                yield partial(half, widget.window().windowHandle(), key.key(), key.keyboardModifiers())

    def _press_keys(self) -> Gesture:
        for key in self._rng.choices(_KEYS, k=self._rng.randint(1, 4)):
            self._log(f"  presses {key}")
            yield from self._press(QApplication.activeModalWidget() or self._window, key)

    def _use_a_shortcut(self) -> Gesture:
        actions = [
            each for each in self._window.findChildren(QAction) if each.isEnabled() and not each.shortcut().isEmpty()
        ]
        keys = self._choose([(f"Key {each.shortcut().toString()}", each.shortcut()) for each in actions])
        QApplication.clipboard().setText(self._rng.choice(props.CLIPPINGS))
        yield from self._press(QApplication.activeModalWidget() or self._window, keys)

    def _change_page(self) -> Gesture:
        button = self._rng.choice(list(self._window.page_buttons.values()))
        self._log(f"  goes to {button.text()}")
        yield from self._click(button, button.rect().center())

    def _open_a_menu(self) -> Gesture:
        bar: QMenuBar = self._window.menuBar()
        yield from self._click(bar, bar.actionGeometry(self._rng.choice(bar.actions())).center())

    def _in_popup(self, popup: QWidget) -> Gesture:
        entries: list[tuple[str, object]] = []
        view, owner = popup.findChild(QAbstractItemView), popup.parentWidget()
        if isinstance(popup, QMenu) and not isinstance(owner, QLineEdit | QScrollBar):
            place = "Menu" if isinstance(owner, QMenuBar | QMenu | None) else _name_of(owner)
            entries = [
                (f"{place} > {_plain(each.text())}", each)
                for each in popup.actions()
                if each.isEnabled() and each.isVisible() and each.text()
            ]
        elif view and isinstance(owner, QComboBox):
            entries = [(f"{_name_of(owner)} > {_plain(owner.itemText(row))}", row) for row in range(owner.count())]
        if not entries or self._rng.random() < 0.1:
            yield from self._press(popup, "Esc")
        elif isinstance(entry := self._choose(entries), QAction):
            yield from self._click(popup, popup.actionGeometry(entry).center())
        else:  # by key, since a list ignores a click that comes so soon after it has opened
            view.setCurrentIndex(view.model().index(entry, 0))
            yield from self._press(popup, "Return")

    def _drop(self) -> Gesture:
        data, point = QMimeData(), self._point_in(self._window)
        if self._rng.random() < 0.7:
            data.setUrls([QUrl.fromLocalFile(self._files.to_open("", self._rng))])
        else:
            data.setText(self._rng.choice(props.CLIPPINGS))
        self._log(f"  drops {data.text()[-60:]!r}")
        for kind, at in ((QDragEnterEvent, point), (QDropEvent, QPointF(point))):
            event = kind(at, Qt.DropAction.CopyAction, data, _LEFT, _PLAIN)
            yield partial(_send_holding, self._window.windowHandle(), event, data)
            if not event.isAccepted():
                return

    def _resize(self) -> Gesture:
        yield partial(self._window.resize, self._rng.randint(1000, 1600), self._rng.randint(600, 900))


def next_step(gesture: Gesture) -> Callable[[], object] | None:
    """A gesture ends early if its widget has been deleted meanwhile."""
    try:
        step = next(gesture, None)
    except RuntimeError as error:
        if "already deleted" not in str(error):
            raise
        return None
    return step if all(each is not None and isValid(each) for each in getattr(step, "args", ())) else None


def _send_holding(window: QWindow, event: QEvent, data: QMimeData) -> None:
    """The event does not own its data, which must outlive any dialog that it opens."""
    QApplication.sendEvent(window, event)


def _lock_if_forbidden(old: QWidget | None, new: QWidget | None) -> None:
    """Called before a field gets its first key, however the focus has come to it."""
    if isinstance(new, QLineEdit) and (_FORBIDDEN.match(new.accessibleName()) or "cmd=" in new.text()):
        new.setReadOnly(True)
    elif isinstance(new, QAbstractSpinBox) and _FORBIDDEN.match(new.accessibleName()):
        new.setMaximum(2)


def _is_control(widget: QWidget) -> bool:
    if not widget.isEnabled() or widget.property("role") == "page":
        return False
    if widget.testAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents):
        return False
    own = [vars(kind) for kind in type(widget).__mro__ if kind.__module__.startswith("arena.")]
    return isinstance(widget, _STANDARD) or any(name in members for members in own for name in _HANDLERS)


def _appeal(thing: object) -> float:
    """Boards and lists have many more states behind them than a button has."""
    return 20 if isinstance(thing, BoardView) else 6 if isinstance(thing, QAbstractItemView | QComboBox) else 1


def _ancestors(widget: QWidget) -> Iterator[QWidget]:
    while widget := widget.parentWidget():
        yield widget


def _name_of(widget: QWidget) -> str:
    """The same for rows that differ only in their data, so that the count of controls is not inflated."""
    owners = [type(each).__name__ for each in _ancestors(widget) if type(each).__module__.startswith("arena.")]
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    title = "" if "TermSection" in owners else _plain(widget.accessibleName() or text)
    return f"{'/'.join(reversed(owners[:-1]))}/{type(widget).__name__} {title}".strip()


def _plain(text: str) -> str:
    return re.sub(r"[\d&]+", "", text.partition("\t")[0])[:40]


def _native(widget: QWidget, point: QPoint) -> tuple[QWindow, QPoint]:
    top = widget.window()
    at = widget.mapTo(top, point)
    # QTest warns of a point outside the window, and takes (0, 0) for its centre.
    return top.windowHandle(), QPoint(min(max(1, at.x()), top.width() - 1), min(max(1, at.y()), top.height() - 1))
