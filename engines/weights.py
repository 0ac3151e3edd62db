"""Weights files: the TOML form of an evaluation. `docs/evaluations.md` describes the format."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from assets import ASSETS
from engines.errors import InputError, unknown_name
from engines.evaluation import WEIGHT_SCALE, Evaluation, Term, TermWeights, Vocabulary
from engines.game import Game
from engines.textfiles import check_version, parse_toml, read_bytes, read_text

FORMAT_VERSION = 1
MAX_WEIGHT = 1000
"""In the game's unit. It keeps every sum far below the value of a won game."""
MAX_FILE_BYTES = 16 * 2**20
_KEPT = 8
"""How many sets of tables a process keeps parsed."""

_vocabularies: list[tuple[Game, Vocabulary]] = []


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
    text = read_text(path, MAX_FILE_BYTES)
    return parse_evaluation(game, text, path.name, read_tables(game, text, path))


def read_tables(game: Game, text: str, path: Path) -> bytes | None:
    """The tables that the weights file at `path` names: a file relative to it, or else a built-in one."""
    name = _document(game, text, path.name).get("tables")
    if name is None:
        return None
    beside, built_in = path.parent / name, ASSETS / "weights" / game.name / name
    return read_bytes(built_in if built_in.is_file() and not beside.is_file() else beside, MAX_FILE_BYTES)


def parse_evaluation(game: Game, text: str, source: str, tables: bytes | None = None) -> Evaluation:
    """`tables` is the content of the file that the text names. Without it, that must be a built-in one."""
    name = _document(game, text, source).get("tables")
    if name is None:
        return _evaluation(game, text, source, None)
    if tables is None:
        tables = read_bytes(ASSETS / "weights" / game.name / name, MAX_FILE_BYTES)
    return _evaluation(game, text, source, _vocabulary_with(game, name, tables))


@lru_cache(maxsize=256)
def _document(game: Game, text: str, source: str) -> dict[str, Any]:
    document = parse_toml(text, source)
    check_version(document, FORMAT_VERSION, source)
    try:
        _check_keys({"tables": None, **document}, ("game", "tables", "terms"), "the file")
        if str(document["game"]).lower() not in (game.name, *game.aliases):
            raise InputError(f"these weights are for {document['game']}, not for {game.name}")
        name = document.get("tables", "optional")
        if not isinstance(name, str) or not name or "\0" in name:
            raise InputError(f'tables must be the name of a file, such as "patterns.bin", not {name!r}')
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    return document


def _vocabulary_with(game: Game, name: str, data: bytes) -> Vocabulary:
    # Each game of an event brings a new copy of the same bytes, and comparing them is far quicker than hashing.
    for owner, vocabulary in _vocabularies:
        if owner is game and vocabulary.tables and (vocabulary.tables.name, vocabulary.tables.data) == (name, data):
            return vocabulary
    vocabulary = game.vocabulary_with(name, data)
    _vocabularies[:] = [(game, vocabulary), *_vocabularies[: _KEPT - 1]]
    return vocabulary


@lru_cache(maxsize=64)
def _evaluation(game: Game, text: str, source: str, with_tables: Vocabulary | None) -> Evaluation:
    vocabulary, document = with_tables or game.vocabulary, _document(game, text, source)
    terms = {term.name: term for term in vocabulary.terms}
    try:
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
