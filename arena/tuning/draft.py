"""What is being tuned: a candidate that is edited in undoable steps, and the baseline that it has to beat."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import NamedTuple

import msgspec

from arena.tuning.edits import WeightKey, with_values
from arena.tuning.history import FORMAT_VERSION, History, Proof, read_stored, write_stored
from arena.tuning.version import Version
from engines.evaluation import Evaluation

_MOST_STEPS = 500


class _Step(NamedTuple):
    title: str
    candidate: Version
    baseline: Version


class _Kept(msgspec.Struct):
    name: str
    weights: str
    options: Mapping[str, str]


class _Stored(msgspec.Struct):
    version: int
    candidate: _Kept
    baseline: _Kept
    locked: list[str]
    promoted: str


class Draft:
    def __init__(self, history: History, start: Version) -> None:
        self.game = history.game
        self.history = history
        self.candidate = self.baseline = start
        self.on_change: Callable[[], object] = lambda: None
        self.on_history_change: Callable[[], object] = lambda: None
        self._locked: frozenset[str] = frozenset()
        self._past: list[_Step] = []
        self._future: list[_Step] = []
        self._gesture: Hashable = None

    @classmethod
    def recall(cls, history: History) -> "Draft":
        """As `remember` left it, or else from the promoted version. Raises InputError."""
        stored, promoted = read_stored(history.folder / "draft.json", _Stored), history.promoted()
        if stored is None:
            return cls(history, history.load(promoted or history.game.default_evaluation))
        candidate, baseline = (
            Version.parse(history.game, kept.name, kept.weights, kept.options)
            for kept in (stored.candidate, stored.baseline)
        )
        # A command may have promoted another version since.
        draft = cls(history, history.load(promoted) if promoted and promoted != stored.promoted else baseline)
        draft.candidate, draft._locked = candidate, frozenset(stored.locked)
        return draft

    def remember(self) -> None:
        candidate, baseline = (_Kept(each.name, each.text, each.options) for each in (self.candidate, self.baseline))
        stored = _Stored(FORMAT_VERSION, candidate, baseline, sorted(self._locked), self.history.promoted())
        write_stored(self.history.folder / "draft.json", stored)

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

    def lock(self, *weights: str, locked: bool = True) -> None:
        self._locked = self._locked.union(weights) if locked else self._locked.difference(weights)
        self.on_change()

    # Undoable steps.

    def propose(self, evaluation: Evaluation, title: str, options: Mapping[str, str] | None = None) -> None:
        """Give the candidate new weights, and perhaps new options. `title` completes "Undo …"."""
        options = self.candidate.options if options is None else options
        self._take(title, Version(self.candidate.name, evaluation, options), self.baseline)

    def set_weights(self, values: Mapping[WeightKey, float], title: str, gesture: Hashable = None) -> None:
        """Successive changes with one `gesture`, such as a drag, are one step until `end_gesture`."""
        evaluation = with_values(self.candidate.evaluation, values)
        if evaluation.weights != self.candidate.evaluation.weights:
            self._take(title, replace(self.candidate, evaluation=evaluation), self.baseline, gesture)

    def end_gesture(self) -> None:
        self._gesture = None

    def start_from(self, version: Version) -> None:
        self._take(f"starting from {version.name}", version, version)

    def edit(self, version: Version) -> None:
        self._take(f"editing {version.name}", version, self.baseline)

    def compare_with(self, version: Version) -> None:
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

    def save(self, name: str, *, overwrite: bool = False) -> Version:
        try:
            self.candidate = self.history.save(self.candidate, name, parent=self.baseline.name, overwrite=overwrite)
        finally:
            self.on_history_change()
        self.on_change()
        return self.candidate

    def record(self, tested: Version, proof: Proof) -> Version:
        """`tested` is the candidate as it was when the match began. It is saved if need be, and returned as saved."""
        saved = self._adopted(self.history.record(tested, proof))
        self.on_change()
        return saved

    def promote(self, winner: Version) -> Version:
        """Make it the baseline. It is saved if need be, and returned as saved."""
        saved = self._adopted(self.history.promote(winner, parent=self.baseline.name))
        self.compare_with(saved)
        return saved

    def _adopted(self, saved: Version) -> Version:
        if saved.fingerprint == self.candidate.fingerprint:
            self.candidate = saved
        self.on_history_change()
        return saved

    def _take(self, title: str, candidate: Version, baseline: Version, gesture: Hashable = None) -> None:
        if gesture is None or gesture != self._gesture:
            self._past = [*self._past[1 - _MOST_STEPS :], _Step(title, self.candidate, self.baseline)]
        self._future, self._gesture = [], gesture
        self.candidate, self.baseline = candidate, baseline
        self.on_change()

    def _travel(self, source: list[_Step], destination: list[_Step]) -> None:
        if source:
            step, self._gesture = source.pop(), None
            destination.append(_Step(step.title, self.candidate, self.baseline))
            self.candidate, self.baseline = step.candidate, step.baseline
            self.on_change()
