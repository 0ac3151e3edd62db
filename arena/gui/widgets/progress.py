"""How far long work has got: the bar, alone or in a row with the time left and a button that cancels."""

import time

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from arena.gui.widgets.parts import button, label, row
from arena.wording import rough_duration

_LEAST_SHARE_TO_ESTIMATE_FROM = 0.05
_STEPS = 1000


class ProgressBar(QProgressBar):
    """A thin bar that shows the share of some work that is done."""

    def __init__(self, name: str = "") -> None:
        super().__init__(maximum=_STEPS, textVisible=False)
        self.setAccessibleName(name)

    def show_share(self, share: float | None) -> None:
        """From 0 to 1, or None for work of unknown length."""
        self.setMaximum(0 if share is None else _STEPS)
        self.setValue(round(_STEPS * (share or 0)))


class ProgressRow(QWidget):
    """The bar, with what is being done, the time left and a Cancel button. It is hidden until there is work."""

    cancelled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.bar, self.text = ProgressBar(), label(role="muted")
        self.cancel_button = button("Cancel", self.cancelled.emit)
        self.setLayout(row(self.text, self.bar, self.cancel_button, grow=self.bar, spacing=12))
        self._first: tuple[str, float, float] = "", 0.0, 0.0
        self.hide()

    def show_share(self, doing: str, share: float) -> None:
        if doing != self._first[0] or share <= self._first[1]:
            self._first = doing, share, time.monotonic()
        _, first_share, began = self._first
        text = doing
        if share - first_share >= _LEAST_SHARE_TO_ESTIMATE_FROM:
            text += f": about {rough_duration((time.monotonic() - began) / (share - first_share) * (1 - share))} left"
        self.text.setText(text)
        self.bar.show_share(share)
        self.show()
