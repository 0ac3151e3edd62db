"""Who is who: an event's entrants, their earlier versions, and what their files hold now."""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.storage.rows import Entrant, StoredEvent
from arena.storage.store import Store
from arena.tournament.players import read_players
from engines.catalog import get_game
from engines.errors import InputError, unknown_name
from players.external.protocols.program import FILE_PREFIX
from players.specs.catalog import get_kind
from players.specs.parsing import parse_spec, read_words, with_original_evaluation
from players.specs.spec import PlayerSpec
from players.specs.words import split_spec


class Roll:
    """An event's entrants, by seat. It tells which of them a player that has been read from disk stands for."""

    def __init__(self, store: Store, event: StoredEvent) -> None:
        self.game = get_game(event.settings.game)
        self.entrants = {entrant.seat: entrant for entrant in store.entrants(event)}
        self.versions = {each.id: each for each in (*store.entrants(event, superseded=True), *self.entrants.values())}
        self._specs = {each.id: store.spec(each, with_files=False) for each in self.versions.values()}
        self.students = {seat: entrant.student for seat, entrant in self.entrants.items()}
        """Also of those that entered before numbers were stored, as far as their files tell."""
        self.on_disk: dict[int, PlayerSpec] = {}
        """What each entrant's own source holds now, if it can be read."""
        self.in_class: dict[int, PlayerSpec] = {}
        """What the class holds for an entrant that has been replaced from elsewhere."""
        self.newcomers: list[PlayerSpec] = []
        self._read_disk(event)

    def stored(self, entrant: Entrant) -> PlayerSpec:
        """Without its files."""
        return self._specs[entrant.id]

    def find(self, word: str) -> Entrant:
        """By name, or else by the student's number. Raises InputError."""
        found = [each for each in self.entrants.values() if each.name.casefold() == word.strip().casefold()]
        found = found or [each for each in self.entrants.values() if self.students[each.seat] == word.strip()]
        if len(found) != 1:
            raise unknown_name("entrant", word, [each.name for each in found or self.entrants.values()])
        return found[0]

    def is_same(self, entrant: Entrant, spec: PlayerSpec) -> bool:
        """An engine's file counts only if its checksum was taken when the engine entered."""
        stored = self.stored(entrant).options
        options = {
            key: value for key, value in spec.options.items() if key in stored or not key.startswith(FILE_PREFIX)
        }
        return replace(spec, options=options).content_hash() == entrant.hash

    def earlier(self, entrant: Entrant, spec: PlayerSpec) -> Entrant | None:
        """The version that is no longer in the entrant's seat, and equals the spec."""
        in_seat = (each for each in self.versions.values() if each.seat == entrant.seat and each.id != entrant.id)
        return next((each for each in in_seat if self.is_same(each, spec)), None)

    def match(
        self, specs: Sequence[PlayerSpec], of_classes: Container[str], taken: Container[int] = ()
    ) -> list[tuple[Entrant | None, PlayerSpec]]:
        """Each spec with its entrant, if it has one. No entrant is matched twice."""
        index = defaultdict(list)
        for version in reversed(self.versions.values()):  # so that a student comes before their copy as a reference
            seat, student = version.seat, self.students[version.seat]
            index["text", self.stored(version).text].append(seat)
            index["kind", self.stored(version).kind].append(seat)
            if version is self.entrants[seat]:
                index["name", version.name.casefold()].append(seat)
                index["student", student or ""].append(seat)
                index["lost", "" if seat in self.on_disk else version.hash].append(seat)

        def candidates(spec: PlayerSpec) -> list[int]:
            if spec.text not in of_classes:
                return index["name", spec.name.casefold()]
            if spec.student and index["student", spec.student]:
                return index["student", spec.student]
            keys = [("text", spec.text), ("name", spec.name.casefold())]
            if spec.student:  # a namesake's number comes and goes with the download
                plain = spec.name.removesuffix(f" {spec.student}").casefold()
                keys += [("name", f"{plain} {spec.student}"), ("name", plain), ("lost", spec.content_hash())]
            seats = (seat for key in keys for seat in index[key] if not (spec.student and self.students[seat]))
            return [seat for seat in seats if seat in index["kind", spec.kind]]  # a student may be called Greedy

        free = {seat: entrant for seat, entrant in self.entrants.items() if seat not in taken}
        found: dict[int, Entrant] = {}
        tests: tuple[Callable[[Entrant, PlayerSpec], bool], ...]
        tests = self.is_same, lambda entrant, spec: entrant.name == spec.name, lambda entrant, spec: True
        for fits in tests:
            for number, spec in enumerate(specs):
                for seat in candidates(spec) if number not in found else ():
                    if seat in free and fits(free[seat], spec):
                        found[number] = free.pop(seat)
                        break
        return [(found.get(number), spec) for number, spec in enumerate(specs)]

    def _read_disk(self, event: StoredEvent) -> None:
        roots, classes = list[Path](), list[PlayerSpec]()
        for texts in (event.settings.references, event.settings.players):
            sources = {text: root for text in texts if (root := self._root_of(text))}
            with suppress(InputError):
                classes += read_players(sources, event.settings).specs
                roots += sources.values()
        by_text = {spec.text: spec for spec in classes}
        for seat, entrant in self.entrants.items():
            with suppress(InputError):
                spec = stored = self.stored(entrant)
                if not get_kind(spec.kind).stays_as_stored:
                    spec = by_text.get(spec.text) or parse_spec(spec.text, self.game)
                if spec.has_evaluation and not self.is_same(entrant, spec):  # the default may have been another then
                    original = parse_spec(with_original_evaluation(spec.text), self.game)
                    spec = replace(original, text=spec.text) if self.is_same(entrant, original) else spec
                if stored.kind == "alphabeta" and stored.options["backend"] == "python":  # the game had no other then
                    spec = replace(spec, options=spec.options | {"backend": "python"})
                if not (spec.student and entrant.student) or spec.student == entrant.student:
                    self._note_on_disk(seat, spec)

        taken = {seat for seat, spec in self.on_disk.items() if spec.text in by_text}
        claimed = {spec.text for spec in self.on_disk.values()}
        for own, spec in self.match([spec for spec in classes if spec.text not in claimed], by_text, taken):
            if own is None:
                self.newcomers.append(spec)
            elif own.seat not in self.on_disk and any(map(self._path_of(own).is_relative_to, roots)):
                self._note_on_disk(own.seat, spec)
            else:
                self.in_class[own.seat] = spec
                self.students[own.seat] = self.students[own.seat] or spec.student or None

    def _note_on_disk(self, seat: int, spec: PlayerSpec) -> None:
        self.on_disk[seat] = spec
        self.students[seat] = self.students[seat] or spec.student or None

    def _root_of(self, text: str) -> Path | None:
        """The bots' file or folder. An older event's is relative, so it counts only if an entrant came from there."""
        with suppress(InputError):
            root = Path(path) if (path := read_words(text, Path())[1].get("path")) else None
            if (
                root
                and root.exists()
                and any(self._path_of(each).is_relative_to(root) for each in self.versions.values())
            ):
                return root
        return None

    def _path_of(self, entrant: Entrant) -> Path:
        return Path(split_spec(self.stored(entrant).text)[1].get("path", ""))
