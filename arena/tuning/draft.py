"""What is being tuned: a candidate that is edited in undoable steps, and the baseline that it has to beat."""

import hashlib
import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar, cast

import msgspec

from arena.storage.files import read_document, write_document
from arena.tuning.edits import WeightKey, reweighted, term_named, weight_at, with_values, zero_weights
from arena.tuning.history import FORMAT_VERSION, History, Proof
from arena.tuning.player_version import PlayerVersion
from arena.tuning.version import AnyVersion, PackedVersion, Version
from arena.tuning.wording import value_title
from engines.errors import InputError
from engines.evaluation.linear import Evaluation, TermWeights
from engines.evaluation.weights import built_in_evaluations
from engines.game import Game

Tuned = TypeVar("Tuned", bound=AnyVersion)

_MOST_STEPS = 500


class _Step(NamedTuple, Generic[Tuned]):
    title: str
    candidate: Tuned
    baseline: Tuned


class Draft(Generic[Tuned]):
    """The candidate that is being edited, with its baseline, locks and undo history."""

    def __init__(self, history: History, start: Tuned) -> None:
        self.game = history.game
        self.history = history
        self.candidate = self.baseline = start
        self.problem = ""
        self.program = start.program
        """Whose versions it edits. Empty for weights."""
        self.on_change: Callable[[], object] = lambda: None
        self.on_history_change: Callable[[], object] = lambda: None
        self._locked: frozenset[str] = frozenset()
        self._promoted = ""
        self._past: list[_Step[Tuned]] = []
        self._future: list[_Step[Tuned]] = []
        self._gesture: Hashable = None
        self._naming: tuple[object, str, str] = None, "", ""
        """What was looked up last, the fingerprint of the version that the candidate came from, and a new name."""

    @property
    def name(self) -> str:
        """What the candidate is called: from its first change on, the name under which it will be kept."""
        candidate, baseline, history = self.candidate, self.baseline, self.history
        with suppress(InputError):  # saving tells why
            if self._naming[0] != (asked := (candidate.name, baseline.name, history.entries())):
                self._naming = asked, history.fingerprint_of(candidate.name), history.name_for(candidate, baseline.name)
            if candidate.fingerprint != self._naming[1]:
                return self._naming[2] if self.is_changed else baseline.name
        return candidate.name

    @property
    def named_candidate(self) -> Tuned:
        return cast(Tuned, self.candidate.named(self.name))

    @property
    def is_changed(self) -> bool:
        """Whether the candidate differs from the baseline."""
        return self.candidate.fingerprint != self.baseline.fingerprint

    @property
    def locked(self) -> frozenset[str]:
        """The names of what runs must leave alone."""
        return self._locked

    def lock(self, *names: str, locked: bool = True) -> None:
        self._locked = self._locked.union(names) if locked else self._locked.difference(names)
        self.on_change()

    def load(self, name: str) -> Tuned:
        """One of its saved versions. Raises InputError."""
        return cast(Tuned, self.history.load_any(name))

    # Keeping it while the window is closed.

    def remember(self) -> None:
        raise NotImplementedError

    def _recall(self, path: Path, read: Callable[[Path], bool]) -> None:
        """`read` takes up the file, and says whether there is one. A version promoted since becomes the baseline."""
        try:
            is_stored = read(path)
        except InputError as error:
            is_stored, self.problem = False, f"The last draft could not be opened: {error}"
            with suppress(OSError):
                self.problem += f". It is kept as {path.replace(path.with_stem(f'draft-{time.time_ns()}')).name}"
        try:
            if (promoted := self.history.promoted(self.program)) not in ("", self._promoted):  # by a command
                self.baseline, self._promoted = self.load(promoted), promoted
                self.candidate = self.candidate if is_stored else self.baseline
        except InputError as error:
            self.problem = self.problem or str(error)

    # Undoable steps.

    def adopt(self, version: Tuned, title: str) -> None:
        """Give the candidate all of a version but its name. `title` completes "Undo …"."""
        self._take(title, cast(Tuned, version.named(self.candidate.name)), self.baseline)

    def set_option(self, key: str, value: str, gesture: Hashable = None) -> None:
        """Successive changes with one `gesture`, such as a drag, are one step until `end_gesture`."""
        candidate = cast(Tuned, self.candidate.with_options({key: value}))
        self._take(f"the change of {value_title(key)}", candidate, self.baseline, gesture)

    def end_gesture(self) -> None:
        self._gesture = None

    def start_from(self, version: Tuned) -> None:
        self._take(f"starting from {version.name}", version, version)

    def edit(self, version: Tuned) -> None:
        self._take(f"editing {version.name}", version, self.baseline)

    def compare_with(self, version: Tuned) -> None:
        self._take(f"comparing with {version.name}", self.candidate, version)

    def reset(self) -> None:
        if self.is_changed:
            self._take("the reset", self.baseline, self.baseline)

    @property
    def undo_title(self) -> str:
        return self._past[-1].title if self._past else ""

    @property
    def redo_title(self) -> str:
        return self._future[-1].title if self._future else ""

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    # Versions. These raise InputError.

    def save(self, name: str, *, overwrite: bool = False) -> Tuned:
        try:
            saved = self.history.save(self.candidate, name, parent=self.candidate.name, overwrite=overwrite)
            self.candidate = cast(Tuned, saved)
        finally:
            self.on_history_change()
        self.on_change()
        return self.candidate

    def recognise(self, saved: Tuned) -> None:
        """Take note of a version that a run has saved. A candidate that plays like it takes its name."""
        self._adopted(saved)
        self.on_change()

    def record(self, tested: Tuned, proof: Proof) -> Tuned:
        """`tested` is the candidate as it was when the match began. It is saved if need be, and returned as saved."""
        saved = self._adopted(self.history.record(tested, proof))
        self.on_change()
        return saved

    def promote(self, winner: Tuned) -> Tuned:
        """Make it the baseline. It is saved if need be, and returned as saved."""
        saved = self._adopted(self.history.promote(winner))
        self._promoted = saved.name
        self.compare_with(saved)
        return saved

    def remove(self, name: str) -> None:
        self.history.remove(name)
        self.on_history_change()

    def _adopted(self, version: AnyVersion) -> Tuned:
        saved = cast(Tuned, version)
        if saved.fingerprint == self.candidate.fingerprint:
            self.candidate = saved
        self.on_history_change()
        return saved

    def _take(self, title: str, candidate: Tuned, baseline: Tuned, gesture: Hashable = None) -> None:
        if gesture is None or gesture != self._gesture:
            self._past = [*self._past[1 - _MOST_STEPS :], _Step(title, self.candidate, self.baseline)]
        self._future, self._gesture = [], gesture
        self.candidate, self.baseline = candidate, baseline
        self.on_change()

    def _travel(self, source: list[_Step[Tuned]], destination: list[_Step[Tuned]]) -> None:
        if source:
            step, self._gesture = source.pop(), None
            destination.append(_Step(step.title, self.candidate, self.baseline))
            self.candidate, self.baseline = step.candidate, step.baseline
            self.on_change()


class _Stored(msgspec.Struct):
    version: int
    candidate: PackedVersion
    baseline: PackedVersion
    locked: list[str]
    promoted: str


class TuningDraft(Draft[Version]):
    """A draft of weights, and of the search parameters that go with them."""

    def __init__(self, history: History, start: Version) -> None:
        super().__init__(history, start)
        self._set_aside: dict[str, TermWeights] = {}
        """The weights of the terms that were switched off."""

    @classmethod
    def recall(cls, history: History) -> "TuningDraft":
        """As `remember` left it, or else from the promoted version. What cannot be read is told in `problem`."""
        draft = cls(history, Version.load(history.game, _first_start(history.game)))
        draft._recall(history.folder / "draft.json", draft._read)
        return draft

    def remember(self) -> None:
        candidate, baseline = self.candidate.pack(), self.baseline.pack()
        stored = _Stored(FORMAT_VERSION, candidate, baseline, sorted(self._locked), self._promoted)
        write_document(self.history.folder / "draft.json", stored)

    @property
    def is_changed(self) -> bool:
        """Whether the candidate differs from the baseline."""
        candidate, baseline = self.candidate, self.baseline
        return candidate.evaluation.weights != baseline.evaluation.weights or (
            candidate.fingerprint != baseline.fingerprint
        )

    @property
    def locked(self) -> frozenset[str]:
        """The candidate's `term.weight`s that fitting must leave alone."""
        terms = self.candidate.evaluation.terms
        return self._locked & {f"{term.name}.{weight}" for term in terms for weight in term.weights}

    def propose(self, evaluation: Evaluation, title: str, options: Mapping[str, str] | None = None) -> None:
        """Give the candidate new weights, and perhaps new options. `title` completes "Undo …"."""
        options = self.candidate.options if options is None else options
        self._take(title, Version(self.candidate.name, evaluation, options), self.baseline)

    def set_weights(self, values: Mapping[WeightKey, float], title: str, gesture: Hashable = None) -> None:
        evaluation = with_values(self.candidate.evaluation, values)
        if evaluation.weights != self.candidate.evaluation.weights:
            self._take(title, replace(self.candidate, evaluation=evaluation), self.baseline, gesture)

    def set_option(self, key: str, value: str, gesture: Hashable = None) -> None:
        """A default is left out, so that a slider that is moved back has changed nothing."""
        options = {**self.candidate.options, key: value}
        if value == str(self.candidate.defaults.get(key)):
            del options[key]
        self._take(
            f"the change of {value_title(key)}", replace(self.candidate, options=options), self.baseline, gesture
        )

    def include(self, term: str, takes_part: bool) -> None:
        """A term that is switched on again has the weights that it had."""
        evaluation = self.candidate.evaluation
        weights, vocabulary = dict(evaluation.weights), evaluation.vocabulary
        if takes_part and term not in weights:
            known = self._set_aside.get(term) or self.baseline.evaluation.weights.get(term)
            weights[term] = known or zero_weights(vocabulary, term_named(vocabulary, term))
        elif not takes_part and term in weights:
            self._set_aside[term] = weights.pop(term)
        self.propose(reweighted(evaluation, weights), f"switching {term} {'on' if takes_part else 'off'}")

    def revert(self, key: WeightKey) -> None:
        self.set_weights({key: weight_at(self.baseline.evaluation, key)}, f"reverting {value_title(str(key))}")

    def _read(self, path: Path) -> bool:
        if stored := read_document(path, _Stored, FORMAT_VERSION):
            self.candidate, self.baseline = stored.candidate.unpack(self.game), stored.baseline.unpack(self.game)
            self._locked, self._promoted = frozenset(stored.locked), stored.promoted
        return stored is not None


class _StoredPlayers(msgspec.Struct):
    version: int
    candidate: PlayerVersion
    baseline: PlayerVersion
    promoted: str


class PlayerDraft(Draft[PlayerVersion]):
    """A draft of the options of an engine or a bot. Each SPEC that is opened has its own."""

    def __init__(self, history: History, start: PlayerVersion) -> None:
        """As `remember` left it, or else from the promoted version, or else from `start`."""
        super().__init__(history, start)
        self.start = start
        self._path = history.folder / "drafts" / f"{hashlib.sha256(start.spec().encode()).hexdigest()[:16]}.json"
        self._recall(self._path, self._read)

    def remember(self) -> None:
        write_document(self._path, _StoredPlayers(FORMAT_VERSION, self.candidate, self.baseline, self._promoted))

    def renew(self, old: PlayerVersion, new: PlayerVersion) -> None:
        """`new` is `old` with its program rebuilt. That is no step, since it cannot be undone."""
        self.candidate, self.baseline = (new if each == old else each for each in (self.candidate, self.baseline))
        self.on_change()

    def _read(self, path: Path) -> bool:
        if stored := read_document(path, _StoredPlayers, FORMAT_VERSION):
            self.candidate, self.baseline, self._promoted = stored.candidate, stored.baseline, stored.promoted
        return stored is not None


def _first_start(game: Game) -> str:
    """Sliders mean more on terms that a person wrote than on trained tables."""
    return "classic" if "classic" in built_in_evaluations(game) else game.default_evaluation
