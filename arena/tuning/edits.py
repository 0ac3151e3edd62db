"""Single weights of an evaluation: naming, reading, changing and comparing them. Values are in the game's unit."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from engines.errors import InputError, unknown_name
from engines.evaluation.linear import WEIGHT_SCALE, Evaluation, TermWeights
from engines.evaluation.terms import Term, Vocabulary
from engines.evaluation.weights import MAX_WEIGHT, with_code
from engines.game import Game


class WeightKey(NamedTuple):
    """One number of a weights file, written `mobility.move.middle` or `squares.disc.middle.a1`."""

    term: str
    weight: str
    phase: str
    square: str | None = None

    def __str__(self) -> str:
        return ".".join(filter(None, self))


class Difference(NamedTuple):
    """A weight is None where its term takes no part."""

    key: WeightKey
    before: float | None
    after: float | None


def term_named(vocabulary: Vocabulary, name: str) -> Term:
    for term in vocabulary.terms:
        if term.name == name:
            return term
    raise unknown_name("term", name, [term.name for term in vocabulary.terms])


def keys_of(vocabulary: Vocabulary, term: Term) -> Iterator[WeightKey]:
    for weight in term.weights:
        for phase in vocabulary.phases:
            for square in vocabulary.squares if term.by_square else (None,):
                yield WeightKey(term.name, weight, phase, square)


def keys_named(vocabulary: Vocabulary, text: str) -> list[WeightKey]:
    """The weights that `TERM[.WEIGHT[.PHASE[.SQUARE]]]` stands for. Raises InputError."""
    name, *parts = text.strip().split(".")
    term = term_named(vocabulary, name)
    choices = [("weight", term.weights), ("phase", vocabulary.phases), ("square", vocabulary.squares)]
    if len(parts) > 2 + term.by_square:
        raise InputError(f"{text!r} has too many parts: write {name}.WEIGHT.PHASE{'.SQUARE' * term.by_square}")
    for part, (what, known) in zip(parts, choices, strict=False):
        if part not in known:
            raise unknown_name(f"{what} of {name}:", part, known)
    return [key for key in keys_of(vocabulary, term) if list(key[1 : len(parts) + 1]) == parts]


def weight_at(evaluation: Evaluation, key: WeightKey) -> float:
    """0 in a term that takes no part."""
    if key.term not in evaluation.weights:
        return 0.0
    phase, slot = _place_of(evaluation.vocabulary, key)
    return evaluation.weights[key.term][phase][slot] / WEIGHT_SCALE


def row_of(evaluation: Evaluation, term: Term, weight: str) -> TermWeights:
    """One weight, by phase and then by square, in thousandths. 0 in a term that takes no part."""
    size = len(evaluation.vocabulary.squares) if term.by_square else 1
    first = term.weights.index(weight) * size
    weights = evaluation.weights.get(term.name) or zero_weights(evaluation.vocabulary, term)
    return tuple(values[first : first + size] for values in weights)


def table_of(evaluation: Evaluation, term: str, weight: str, phases: Sequence[str]) -> dict[str, float]:
    """By square, the mean over these phases."""
    return {
        square: round(fmean(weight_at(evaluation, WeightKey(term, weight, phase, square)) for phase in phases), 3)
        for square in evaluation.vocabulary.squares
    }


def shifted(evaluation: Evaluation, keys: Sequence[WeightKey], mean: float) -> dict[WeightKey, float]:
    """These weights, all moved by one amount so as to have this mean."""
    values = {key: weight_at(evaluation, key) for key in keys}
    step = round(mean - fmean(values.values()), 3)
    return {key: value + step for key, value in values.items()}


def read_number(text: str, what: str, key: str = "", limit: int | None = None) -> float:
    """As people type it, with a real minus sign too. `limit` bounds its size. Raises InputError."""
    try:
        number = float(text.replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or (limit and abs(number) > limit):
        bounds = f" from -{limit} to {limit}" if limit else ""
        raise InputError(f"{what} must be a number{bounds}, not {text.strip()!r}", key=key or what)
    return number


def parse_weight(text: str, what: str) -> float:
    return read_number(text.replace(",", "."), what, limit=MAX_WEIGHT)


def with_values(evaluation: Evaluation, values: Mapping[WeightKey, float]) -> Evaluation:
    """A term that took no part joins, with 0 for its other weights. Raises InputError."""
    vocabulary = evaluation.vocabulary
    changed: dict[str, list[list[int]]] = {}
    for key, value in values.items():
        if not abs(value) <= MAX_WEIGHT:
            raise InputError(f"{key} must be a number from -{MAX_WEIGHT} to {MAX_WEIGHT}, not {value:g}")
        if key.term not in changed:
            old = evaluation.weights.get(key.term) or zero_weights(vocabulary, term_named(vocabulary, key.term))
            changed[key.term] = [*map(list, old)]
        phase, slot = _place_of(vocabulary, key)
        changed[key.term][phase][slot] = round(value * WEIGHT_SCALE)
    return reweighted(evaluation, evaluation.weights | {name: (*map(tuple, new),) for name, new in changed.items()})


def with_setting(evaluation: Evaluation, setting: str) -> Evaluation:
    """`KEY=VALUE` sets the weights that the key stands for, and `TERM=off` switches a term off. Raises InputError."""
    name, equals, text = map(str.strip, setting.partition("="))
    if not equals:
        raise InputError(f"{setting!r} has no value: write it as {name or 'TERM.WEIGHT'}=0.5")
    keys = keys_named(evaluation.vocabulary, name)
    if text.lower() == "off" and "." not in name:
        return reweighted(evaluation, {term: each for term, each in evaluation.weights.items() if term != name})
    return with_values(evaluation, dict.fromkeys(keys, parse_weight(text, name)))


def reweighted(evaluation: Evaluation, weights: Mapping[str, TermWeights]) -> Evaluation:
    return Evaluation(evaluation.name, evaluation.game, evaluation.vocabulary, weights)


def with_own_terms(game: Game, evaluation: Evaluation, path: Path | None) -> Evaluation:
    """With the terms that the file has now. One that was switched off stays off. Raises InputError."""
    off = {term.name for term in evaluation.vocabulary.terms} - evaluation.weights.keys()
    new = with_code(game, evaluation, path)
    return reweighted(new, {name: weights for name, weights in new.weights.items() if name not in off})


def zero_weights(vocabulary: Vocabulary, term: Term) -> TermWeights:
    slots = len(term.weights) * (len(vocabulary.squares) if term.by_square else 1)
    return ((0,) * slots,) * len(vocabulary.phases)


def differences(before: Evaluation, after: Evaluation) -> list[Difference]:
    found = []
    for name in dict.fromkeys((*after.weights, *before.weights)):
        if before.weights.get(name) != after.weights.get(name):
            old, new = values_of(before, name), values_of(after, name)
            found += [
                Difference(key, old.get(key), new.get(key))
                for key in new | old
                if old.get(key, 0.0) != new.get(key, 0.0)
            ]
    return found


def count_differences(before: Evaluation, after: Evaluation) -> int:
    """As many as `differences` lists, but quick enough to follow a slider."""
    count = 0
    for name in before.weights.keys() | after.weights.keys():
        old, new = before.weights.get(name, ()), after.weights.get(name, ())
        if old != new:
            count += sum(a != b for a, b in zip_longest(chain(*old), chain(*new), fillvalue=0))
    return count


def values_of(evaluation: Evaluation, name: str) -> dict[WeightKey, float]:
    if name not in evaluation.weights:
        return {}
    keys = keys_of(evaluation.vocabulary, term_named(evaluation.vocabulary, name))
    return {key: weight_at(evaluation, key) for key in keys}


def _place_of(vocabulary: Vocabulary, key: WeightKey) -> tuple[int, int]:
    slot = term_named(vocabulary, key.term).weights.index(key.weight)
    if key.square is not None:
        slot = slot * len(vocabulary.squares) + vocabulary.squares.index(key.square)
    return vocabulary.phases.index(key.phase), slot
