"""A row that shows how far long work has got, with the time left and a way to stop it."""

import time

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from arena.gui.widgets.parts import button, label, row
from arena.wording import rough_duration

_LEAST_SHARE_TO_ESTIMATE_FROM = 0.05


class ProgressRow(QWidget):
    cancelled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.bar, self.text = QProgressBar(maximum=1000, textVisible=False), label(role="muted")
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
        self.bar.setValue(round(1000 * share))
        self.show()
