"""Weights files: the TOML form of an evaluation. `docs/evaluations.md` describes the format."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from assets import ASSETS
from engines.errors import InputError, unknown_name
from engines.evaluation import WEIGHT_SCALE, Evaluation, Term, TermWeights, Vocabulary
from engines.game import Game
from engines.textfiles import check_version, parse_toml, read_text

FORMAT_VERSION = 1
MAX_WEIGHT = 1000
"""In the game's unit. It keeps every sum far below the value of a won game."""


def built_in_evaluations(game: Game) -> list[str]:
    return sorted(path.stem for path in (ASSETS / "weights" / game.name).glob("*.toml"))


def weights_path(game: Game, name_or_path: str) -> Path:
    """The file behind a built-in evaluation's name, or behind a user's path."""
    if name_or_path.lower() in built_in_evaluations(game):
        return ASSETS / "weights" / game.name / f"{name_or_path.lower()}.toml"
    path = Path(name_or_path).expanduser()
    if path.suffix.lower() == ".toml" or path.is_file():
        return path
    raise unknown_name(f"{game.title} evaluation", name_or_path, [*built_in_evaluations(game), "a .toml file"])


def load_evaluation(game: Game, name_or_path: str) -> Evaluation:
    path = weights_path(game, name_or_path)
    return parse_evaluation(game, read_text(path), path.name)


@cache
def parse_evaluation(game: Game, text: str, source: str) -> Evaluation:
    document = parse_toml(text, source)
    check_version(document, FORMAT_VERSION, source)
    vocabulary = game.vocabulary
    terms = {term.name: term for term in vocabulary.terms}
    try:
        _check_keys(document, ("game", "terms"), "the file")
        if str(document["game"]).lower() not in (game.name, *game.aliases):
            raise InputError(f"these weights are for {document['game']}, not for {game.name}")
        _check_keys(document["terms"], list(terms), "terms", all_needed=False)
        weights = {name: _read_term(terms[name], table, vocabulary) for name, table in document["terms"].items()}
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    return Evaluation(Path(source).stem, game.name, vocabulary, weights)


def _read_term(term: Term, table: Any, vocabulary: Vocabulary) -> TermWeights:
    _check_keys(table, term.weights, f"terms.{term.name}")
    slots: list[list[int]] = [[] for _ in vocabulary.phases]
    for weight in term.weights:
        key = f"terms.{term.name}.{weight}"
        _check_keys(table[weight], vocabulary.phases, key)
        for phase_slots, phase in zip(slots, vocabulary.phases, strict=True):
            value, where = table[weight][phase], f"{key}.{phase}"
            phase_slots += _read_table(value, where, vocabulary) if term.by_square else [_read_number(value, where)]
    return tuple(map(tuple, slots))


def _read_table(rows: Any, key: str, vocabulary: Vocabulary) -> list[int]:
    layout = vocabulary.table_rows
    if not isinstance(rows, list) or len(rows) != len(layout):
        raise InputError(f"{key} must be a list of {len(layout)} rows")
    slots = [0] * len(vocabulary.squares)
    for number, (row, squares) in enumerate(zip(rows, layout, strict=True), 1):
        if not isinstance(row, list) or len(row) != len(squares):
            raise InputError(f"row {number} of {key} must be a list of {len(squares)} numbers")
        for value, square in zip(row, squares, strict=True):
            slots[square] = _read_number(value, f"{key} at {vocabulary.squares[square]}")
    return slots


def _read_number(value: Any, key: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= MAX_WEIGHT:
        raise InputError(f"{key} must be a number from -{MAX_WEIGHT} to {MAX_WEIGHT}, not {value!r}")
    return round(value * WEIGHT_SCALE)


def _check_keys(table: Any, keys: Sequence[str], where: str, *, all_needed: bool = True) -> None:
    if not isinstance(table, dict):
        raise InputError(f"{where} must be a table with the keys {', '.join(keys)}")
    for key in table:
        if key not in keys:
            raise unknown_name(f"key in {where}:", key, keys)
    if all_needed and (missing := [key for key in keys if key not in table]):
        raise InputError(f"{where} lacks {', '.join(missing)}")
