"""A line under the moves that tells or asks something, without a dialog in the way of the board."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy, QWidget

from arena.gui.widgets.parts import button, label, row


class Prompt(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text = label(wrap=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.yes, self.no = button("", self._agree, "primary"), button("", self.say)
        self._on_yes: Callable[[], object] = lambda: None
        self.setLayout(row(self.text, self.no, self.yes, grow=self.text))
        self.hide()

    def say(self, text: str = "") -> None:
        self.text.setText(text)
        self.yes.hide()
        self.no.hide()
        self.setVisible(bool(text))

    def ask(self, text: str, yes: str, no: str, on_yes: Callable[[], object]) -> None:
        self.say(text)
        self._on_yes = on_yes
        for each, title in ((self.yes, yes), (self.no, no)):
            each.setText(title)
            each.show()

    def _agree(self) -> None:
        self.say()
        self._on_yes()
