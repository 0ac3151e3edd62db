"""Edits to players that have not been saved."""

from contextlib import suppress

import msgspec
from PySide6.QtCore import QSettings

_KEY = "players/edits"


class UnsavedEdits:
    """The SPEC in each edited player's form. It is kept in the window's settings until it is saved or reverted."""

    def __init__(self, settings: QSettings) -> None:
        self._settings = settings
        self._specs: dict[str, str] = {}
        with suppress(msgspec.DecodeError):
            self._specs = msgspec.json.decode(str(settings.value(_KEY)), type=dict[str, str])

    def get(self, name: str) -> str:
        return self._specs.get(name, "")

    def set(self, name: str, spec: str = "") -> None:
        self._specs = {each: text for each, text in (self._specs | {name: spec}).items() if text}
        self._settings.setValue(_KEY, msgspec.json.encode(self._specs).decode())
