"""What is being tuned: a candidate that is edited in undoable steps, and the baseline that it has to beat."""

import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import msgspec

from arena.storage.files import read_document, write_document
from arena.tuning.edits import WeightKey, reweighted, term_named, weight_at, with_values, zero_weights
from arena.tuning.history import FORMAT_VERSION, History, Proof
from arena.tuning.version import PackedVersion, Version
from engines.errors import InputError
from engines.evaluation.linear import Evaluation, TermWeights
from engines.evaluation.weights import built_in_evaluations
from engines.game import Game

_MOST_STEPS = 500


class _Step(NamedTuple):
    title: str
    candidate: Version
    baseline: Version


class _Stored(msgspec.Struct):
    version: int
    candidate: PackedVersion
    baseline: PackedVersion
    locked: list[str]
    promoted: str


class TuningDraft:
    """The candidate that is being edited, with its baseline, locks and undo history."""

    def __init__(self, history: History, start: Version) -> None:
        self.game = history.game
        self.history = history
        self.candidate = self.baseline = start
        self.problem = ""
        self.on_change: Callable[[], object] = lambda: None
        self.on_history_change: Callable[[], object] = lambda: None
        self._locked: frozenset[str] = frozenset()
        self._promoted = ""
        self._past: list[_Step] = []
        self._future: list[_Step] = []
        self._gesture: Hashable = None
        self._set_aside: dict[str, TermWeights] = {}
        """The weights of the terms that were switched off."""

    @classmethod
    def recall(cls, history: History) -> "TuningDraft":
        """As `remember` left it, or else from the promoted version. What cannot be read is told in `problem`."""
        game, path = history.game, history.folder / "draft.json"
        draft = cls(history, Version.load(game, _first_start(game)))
        try:
            if stored := read_document(path, _Stored, FORMAT_VERSION):
                draft.candidate, draft.baseline = stored.candidate.unpack(game), stored.baseline.unpack(game)
                draft._locked, draft._promoted = frozenset(stored.locked), stored.promoted
        except InputError as error:
            stored, draft.problem = None, f"The last draft could not be opened: {error}"
            with suppress(OSError):
                draft.problem += f". It is kept as {path.replace(path.with_stem(f'draft-{time.time_ns()}')).name}"
        try:
            if (promoted := history.promoted()) not in ("", draft._promoted):  # by a command, in the meantime
                draft.baseline, draft._promoted = history.load(promoted), promoted
                draft.candidate = draft.candidate if stored else draft.baseline
        except InputError as error:
            draft.problem = draft.problem or str(error)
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
        self.set_weights({key: weight_at(self.baseline.evaluation, key)}, f"reverting {key}")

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
            self.candidate = self.history.save(self.candidate, name, parent=self.candidate.name, overwrite=overwrite)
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
        saved = self._adopted(self.history.promote(winner))
        self._promoted = saved.name
        self.compare_with(saved)
        return saved

    def remove(self, name: str) -> None:
        self.history.remove(name)
        self.on_history_change()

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


def _first_start(game: Game) -> str:
    """Sliders mean more on terms that a person wrote than on trained tables."""
    return "classic" if "classic" in built_in_evaluations(game) else game.default_evaluation
