"""What the parts of the Tuning page share. Each game has a state, and a set of tabs, of its own."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from arena.gui.page import SharedState
from arena.tuning.draft import TuningDraft


class TuningState(QObject):
    """One game's candidate and baseline, with signals for their changes."""

    changed = Signal()
    """The candidate, the baseline or the locks. It comes at each step of a slider, so its slots must be quick."""
    history_changed = Signal()
    tab_wanted = Signal(str)
    """Emit a tab's name to have it shown."""

    def __init__(self, shared: SharedState, draft: TuningDraft, parent: QObject) -> None:
        super().__init__(parent)
        self.shared = shared
        self.draft = draft
        self.game = draft.game
        draft.on_change = self.changed.emit
        draft.on_history_change = self.history_changed.emit
        self.history_changed.connect(shared.roster_changed)


class TuningTab(QWidget):
    """One of the views beside the sliders. It is built when it is first shown."""

    busy_changed = Signal(bool)
    """Emit it as long work begins and ends, to mark the tab's name."""
    is_wide = False
    """Whether it takes the place of the sliders too."""

    def __init__(self, tuning: TuningState) -> None:
        super().__init__()
        self.tuning = tuning

    def shut_down(self) -> None:
        """End every thread and process. The window is closing."""
