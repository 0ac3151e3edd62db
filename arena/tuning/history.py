"""A game's named versions: a weights file for each, and `history.json` with their results."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Literal

import msgspec

from arena.storage.files import read_document, write_document, write_text
from arena.storage.locks import UpdateLock
from arena.storage.roster import Roster
from arena.tuning.version import Version, tuning_folder
from engines.errors import InputError, unknown_name
from engines.evaluation.weights import built_in_evaluations
from engines.game import Game
from engines.textfiles import read_text
from players.specs.words import checked_name

FORMAT_VERSION = 1


class NameTaken(InputError):
    """Saving would replace a version."""


class Proof(msgspec.Struct, frozen=True):
    """How a version did in a match against another."""

    against: str
    verdict: Literal["accepted", "rejected", "inconclusive"]
    games: int
    elo: float | None = None
    elo_error: float | None = None
    """Half the width of the 95% interval."""
    event: str = ""
    """The stored event that holds the games. A later proof from the same one replaces this."""
    summary: str = ""
    """The verdict in plain words."""
    bounds: tuple[float, float] | None = None
    """Of the SPRT, in normalized Elo."""

    def __str__(self) -> str:
        words = (
            ("Kept up with", "Did not keep up with") if self.bounds and self.bounds[0] < 0 else ("Beat", "Did not beat")
        )
        word = {"accepted": words[0], "rejected": words[1], "inconclusive": "Undecided against"}[self.verdict]
        error = "" if self.elo_error is None else f" ± {self.elo_error:.0f}"
        elo = "" if self.elo is None else f"{self.elo:+.0f}{error} Elo in "
        return f"{word} {self.against}: {elo}{self.games:,} games"


class HistoryEntry(msgspec.Struct):
    """A saved version, with its origin and its proofs."""

    name: str
    file: str
    saved: str
    """In UTC, as ISO 8601."""
    parent: str = ""
    player: str = ""
    """Its name in the roster."""
    options: Mapping[str, str] = {}
    proofs: list[Proof] = []


class _Index(msgspec.Struct):
    version: int = FORMAT_VERSION
    baseline: str = ""
    versions: list[HistoryEntry] = []


class History:
    """A game's saved versions.

    Each call reads the files afresh, and each change holds a lock, so that the window and the commands can share
    them. All raise InputError.
    """

    def __init__(self, game: Game, roster: Roster | None = None) -> None:
        self.game = game
        self.folder = tuning_folder(game)
        self._roster = roster or Roster()
        self._lock = UpdateLock(self.folder / "history.json")

    def entries(self) -> list[HistoryEntry]:
        """The oldest first."""
        return self._read().versions

    def promoted(self) -> str:
        """The name of the version that was promoted last, if any."""
        return self._read().baseline

    def path_of(self, entry: HistoryEntry) -> Path:
        return self.folder / entry.file

    def load(self, name: str) -> Version:
        """A saved version, a built-in evaluation, or a weights file."""
        entries = self.entries()
        if entry := _named(entries, name):
            return self._version_of(entry)
        built_in = built_in_evaluations(self.game)
        if name.lower() in built_in or re.search(r"[/\\]|\.(toml|py)$", name, re.IGNORECASE) or Path(name).is_file():
            return Version.load(self.game, name)
        known = [*built_in, *(entry.name for entry in entries), "a .toml file"]
        raise unknown_name(f"{self.game.title} evaluation", name, known)

    def is_edited(self, version: Version) -> bool:
        """Whether it differs from the saved or built-in version whose name it bears."""
        return self._is_taken(version.name) and not self._holds(version.name, version)

    def free_name(self, after: str) -> str:
        """The next in a series: `classic`, `classic-2`, `classic-3`."""
        stem, entries = re.sub(r"-\d+$", "", after)[:90], self.entries()
        return next(name for number in count(2) if not _named(entries, name := f"{stem}-{number}"))

    def save(self, version: Version, name: str, *, parent: str = "", overwrite: bool = False) -> Version:
        """It is at once a player. Overwriting with other weights drops the results, which were not theirs."""
        with self._lock:
            index, version = self._read(), replace(version, name=checked_name(name))
            if version.name.lower() in built_in_evaluations(self.game):
                raise InputError(f"{version.name} is a built-in evaluation: choose another name")
            old = _named(index.versions, version.name)
            if old and not overwrite:
                raise NameTaken(f"there is a version called {old.name} already: choose another name")
            now = datetime.now(UTC).isoformat(timespec="seconds")
            parent = old.parent if old and parent == old.name else parent
            entry = HistoryEntry(version.name, old.file if old else self._free_file(version.name), now, parent)
            entry.options, entry.player = dict(version.options), old.player if old else ""
            entry.proofs = old.proofs if old and self._holds(old.name, version) else []
            text = f"# {version.name}. Weights are in {self.game.unit}.\n{version.text}"
            write_text(self.path_of(entry), text, to_store=True)
            index.versions = [*(other for other in index.versions if other is not old), entry]
            self._write(index)  # first, so that a roster that cannot be written loses no version
            spec = version.spec_at(self.path_of(entry))
            if self._is_enrolled(entry):
                self._roster.change(entry.player, entry.player, spec)
            else:
                (entry.player,) = self._roster.add([(version.name, spec)])
            self._write(index)
            return version

    def kept(self, version: Version) -> Version:
        """The saved version with these weights. If there is none, it is saved under a new name."""
        with self._lock:
            for entry in sorted(self.entries(), key=lambda entry: entry.name != version.name):
                if self._holds(entry.name, version):
                    return replace(version, name=entry.name)
            if self._is_taken(version.name):
                return self.save(version, self.free_name(version.name), parent=version.name)
            return self.save(version, version.name)

    def record(self, tested: Version, proof: Proof) -> Version:
        """Keep the result with the version that was tested, which is saved if need be."""
        with self._lock:
            tested = self.kept(tested)
            index = self._read()
            entry = self._entry(index, tested.name)
            entry.proofs = [*(old for old in entry.proofs if not (old.event and old.event == proof.event)), proof]
            self._write(index)
            return tested

    def promote(self, version: Version) -> Version:
        with self._lock:
            version = self.kept(version)
            self._write(msgspec.structs.replace(self._read(), baseline=version.name))
            return version

    def remove(self, name: str) -> None:
        """Its player goes too. Its weights file moves to the folder `removed`."""
        with self._lock:
            index = self._read()
            entry = self._entry(index, name)
            if self._is_enrolled(entry):
                self._roster.remove(entry.player)
            index.versions.remove(entry)
            index.baseline = "" if index.baseline == entry.name else index.baseline
            self._write(index)
            if (path := self.path_of(entry)).exists():
                removed = self.folder / "removed" / f"{entry.saved.replace(':', '')}-{path.name}"
                write_text(removed, read_text(path), to_store=True)
                path.unlink()

    def _is_enrolled(self, entry: HistoryEntry) -> bool:
        self._roster.reload()
        return self._roster.weights_file(entry.player) == self.path_of(entry).absolute()

    def _version_of(self, entry: HistoryEntry) -> Version:
        return replace(Version.load(self.game, str(self.path_of(entry))), name=entry.name, options=entry.options)

    def _is_taken(self, name: str) -> bool:
        return name.lower() in built_in_evaluations(self.game) or _named(self.entries(), name) is not None

    def _holds(self, name: str, version: Version) -> bool:
        try:
            return self.load(name).fingerprint == version.fingerprint
        except InputError:
            return False

    def _entry(self, index: _Index, name: str) -> HistoryEntry:
        if entry := _named(index.versions, name):
            return entry
        raise unknown_name("version", name, [entry.name for entry in index.versions])

    def _free_file(self, name: str) -> str:
        stem = re.sub(r"[^\w-]+", "-", name.lower()).strip("-")[:60] or "version"
        stem += "-1" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem) else ""  # devices, on Windows
        names = (f"versions/{stem}{f'-{number}' * (number > 1)}.toml" for number in count(1))
        return next(file for file in names if not (self.folder / file).exists())

    def _read(self) -> _Index:
        return read_document(self.folder / "history.json", _Index, FORMAT_VERSION) or _Index()

    def _write(self, index: _Index) -> None:
        write_document(self.folder / "history.json", index)


def _named(entries: list[HistoryEntry], name: str) -> HistoryEntry | None:
    return next((entry for entry in entries if entry.name.casefold() == name.casefold()), None)
