"""Weights files: the TOML form of an evaluation. `docs/evaluations.md` describes the format."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from assets import ASSETS
from engines.errors import InputError, unknown_name
from engines.evaluation.linear import WEIGHT_SCALE, Evaluation, TermWeights
from engines.evaluation.terms import NO_EVALUATION, EvaluatedGame, Term, Vocabulary
from engines.textfiles import check_version, parse_toml, read_bytes, read_text

FORMAT_VERSION = 1
MAX_WEIGHT = 1000
"""In the game's unit. It keeps every sum far below the value of a won game."""
MAX_FILE_BYTES = 16 * 2**20
ORIGINAL = "original"
"""Names `Game.original_evaluation`, in a SPEC that is to hold for every game."""
_KEPT = 8
"""How many sets of tables a process keeps parsed."""

_vocabularies: list[tuple[EvaluatedGame, Vocabulary]] = []


class _CodeFile(NamedTuple):
    name: str
    source: str
    path: Path | None


def built_in_evaluations(game: EvaluatedGame) -> list[str]:
    return sorted(path.stem for path in game.weights_folder.glob("*.toml")) or [NO_EVALUATION]


def weights_path(game: EvaluatedGame, name_or_path: str) -> Path:
    """The file behind a built-in evaluation's name, or behind a user's path."""
    if name_or_path.lower() == ORIGINAL:
        name_or_path = game.original_evaluation
    if name_or_path.lower() == NO_EVALUATION:
        return ASSETS / "weights" / "none.toml"
    if name_or_path.lower() in built_in_evaluations(game):
        return game.weights_folder / f"{name_or_path.lower()}.toml"
    path = Path(name_or_path).expanduser()
    if path.suffix.lower() in (".toml", ".py") or path.is_file():
        return path
    known = [*built_in_evaluations(game), "a .toml file", "a .py file"]
    raise unknown_name(f"{game.title} evaluation", name_or_path, known)


def load_evaluation(game: EvaluatedGame, name_or_path: str) -> Evaluation:
    """It runs none of a user's code."""
    path = weights_path(game, name_or_path)
    text = read_weights(game, path)
    code = _code_file(_document(game, text, path.name), path.parent)
    return _parse(game, text, path.name, read_tables(game, text, path), code)


def read_weights(game: EvaluatedGame, path: Path) -> str:
    """The text of a weights file. A Python file stands for one that gives each of its terms the weight 1."""
    text = read_text(path, MAX_FILE_BYTES)
    if path.suffix.lower() != ".py":
        return text
    import tomli_w

    vocabulary = _with_code(game, game.vocabulary, _CodeFile(path.name, text, path.absolute()))
    assert vocabulary.code
    if not vocabulary.code.terms:
        raise InputError(f"{path.name} has no terms: define a function such as evaluate(position)")
    terms = {term.name: {term.weights[0]: dict.fromkeys(vocabulary.phases, 1)} for term in vocabulary.code.terms}
    return tomli_w.dumps({"version": FORMAT_VERSION, "game": game.name, "code": path.name, "terms": terms})


def read_tables(game: EvaluatedGame, text: str, path: Path) -> bytes | None:
    """The tables that the weights file at `path` names: a file relative to it, or else a built-in one."""
    name = _document(game, text, path.name).get("tables")
    if name is None:
        return None
    beside, built_in = path.parent / name, game.weights_folder / name
    return read_bytes(built_in if built_in.is_file() and not beside.is_file() else beside, MAX_FILE_BYTES)


def read_code(game: EvaluatedGame, text: str, path: Path) -> str | None:
    """The source of the terms that the weights file at `path` names or holds."""
    code = _code_file(_document(game, text, path.name), path.parent)
    return code.source if code else None


def parse_evaluation(
    game: EvaluatedGame, text: str, source: str, tables: bytes | None = None, code: str | None = None
) -> Evaluation:
    """`tables` and `code` are the content of the files that the text names.

    Without them, tables must be built in, and code must be held in the text or named by an absolute path.
    """
    return _parse(game, text, source, tables, _code_file(_document(game, text, source), Path(), code))


def with_code(game: EvaluatedGame, evaluation: Evaluation, path: Path | None) -> Evaluation:
    """With the terms that are in the file now, or with none of a user's. One that had no weight gets 0."""
    tables = evaluation.vocabulary.tables
    vocabulary = _vocabulary_with(game, tables.name, tables.data) if tables else game.vocabulary
    weights = dict(evaluation.built_in_part.weights)
    if path:
        code = _CodeFile(str(path.absolute()), read_text(path, MAX_FILE_BYTES), path.absolute())
        vocabulary = _with_code(game, vocabulary, code)
    for term in vocabulary.code.terms if vocabulary.code else ():
        weights[term.name] = evaluation.weights.get(term.name, ((0,),) * len(vocabulary.phases))
    return Evaluation(evaluation.name, game.name, vocabulary, weights)


def _parse(game: EvaluatedGame, text: str, source: str, tables: bytes | None, code: _CodeFile | None) -> Evaluation:
    vocabulary = None
    if name := _document(game, text, source).get("tables"):
        data = read_bytes(game.weights_folder / name, MAX_FILE_BYTES) if tables is None else tables
        vocabulary = _vocabulary_with(game, name, data)
    if code:
        vocabulary = _with_code(game, vocabulary or game.vocabulary, code)
    return _evaluation(game, text, source, vocabulary)


@lru_cache(maxsize=256)
def _document(game: EvaluatedGame, text: str, source: str) -> dict[str, Any]:
    try:
        document = parse_toml(text, source)
    except InputError as error:
        raise InputError(f"{error}{_quoted_line(text, str(error))}") from None
    check_version(document, FORMAT_VERSION, source)
    try:
        optional = dict.fromkeys(("version", "tables", "code"))
        inner = {term.name: f"terms.{term.name}" for term in game.vocabulary.terms}
        _check_keys({**optional, **document}, ("game", *optional, "terms"), "the file", inner=inner)
        if str(document["game"]).lower() not in (game.name, *game.aliases, "any"):
            raise InputError(f"game: these weights are for {document['game']}, not for {game.name}")
        _check_file_name(document.get("tables", "optional"), "tables", "patterns.bin")
        if isinstance(code := document.get("code", "optional"), dict):
            _check_keys(code, ("name", "source"), "code")
            _check_file_name(code["name"], "code.name", "mine.py")
            if not isinstance(code["source"], str):
                raise InputError(f"code.source must be text, not {code['source']!r}")
        else:
            _check_file_name(code, "code", "mine.py")
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    return document


def _quoted_line(text: str, message: str) -> str:
    """The line that the TOML parser names, which shows the key."""
    place, lines = re.search(r"\(at (?:line (\d+), column \d+|end of document)\)$", message), text.split("\n")
    line = lines[min(int(place[1] or len(lines)), len(lines)) - 1].strip() if place else ""
    return f", in: {line[:120]}" if line else ""


def _check_file_name(name: Any, key: str, example: str) -> None:
    if not isinstance(name, str) or not name or "\0" in name:
        raise InputError(f'{key} must be the name of a file, such as "{example}", not {name!r}')


def _code_file(document: dict[str, Any], folder: Path, source: str | None = None) -> _CodeFile | None:
    if (name := document.get("code")) is None:
        return None
    if isinstance(name, dict):
        name, source = name["name"], name["source"]
    if source is None:
        return _CodeFile(name, read_text(folder / name, MAX_FILE_BYTES), (folder / name).absolute())
    return _CodeFile(name, source, Path(name) if Path(name).is_absolute() else None)


def _vocabulary_with(game: EvaluatedGame, name: str, data: bytes) -> Vocabulary:
    # Each game of an event brings a new copy of the same bytes, and comparing them is far quicker than hashing.
    for owner, vocabulary in _vocabularies:
        if owner is game and vocabulary.tables and (vocabulary.tables.name, vocabulary.tables.data) == (name, data):
            return vocabulary
    if (widened := game.vocabulary_with(name, data)) is None:
        raise InputError(f"{game.title} has no use for the tables {name}")
    _vocabularies[:] = [(game, widened), *_vocabularies[: _KEPT - 1]]
    return widened


@lru_cache(maxsize=_KEPT)
def _with_code(game: EvaluatedGame, vocabulary: Vocabulary, file: _CodeFile) -> Vocabulary:
    """Kept, so that new weights find the terms measured and compiled."""
    from engines.evaluation.own_terms.code import OwnCode

    code = OwnCode(game, vocabulary, *file)
    return replace(vocabulary, terms=vocabulary.terms + code.terms, code=code)


@lru_cache(maxsize=64)
def _evaluation(game: EvaluatedGame, text: str, source: str, widened: Vocabulary | None) -> Evaluation:
    vocabulary, document = widened or game.vocabulary, _document(game, text, source)
    terms = {term.name: term for term in vocabulary.terms}
    try:
        inner = {weight: term.name for term in reversed(vocabulary.terms) for weight in term.weights}
        _check_keys(document["terms"], list(terms), "terms", all_needed=False, inner=inner)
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


def _unknown_key(key: str, keys: Sequence[str], where: str, inner: Mapping[str, str]) -> InputError:
    """`inner` has the keys that belong one level further down, each with what to suggest for it."""
    import difflib

    meanings = {**inner, **{name.lower(): name for name in keys}}
    nearest = difflib.get_close_matches(key.lower(), meanings, n=1, cutoff=0)
    advice = f"did you mean {meanings[nearest[0]]!r}? Choose from: {', '.join(keys)}" if keys else "it takes none"
    return InputError(f"unknown key {key!r} in {where}: {advice}")


def _check_keys(
    table: Any, keys: Sequence[str], where: str, *, all_needed: bool = True, inner: Mapping[str, str] | None = None
) -> None:
    if not isinstance(table, dict):
        raise InputError(f"{where} must be a table with the keys {', '.join(keys)}, not {table!r:.60}")
    for key in table:
        if key not in keys:
            raise _unknown_key(key, keys, where, inner or {})
    if all_needed and (missing := [key for key in keys if key not in table]):
        raise InputError(f"{where} lacks {', '.join(missing)}")
