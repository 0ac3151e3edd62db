"""How a searching player gets its evaluator, from Python or from a spec."""

from dataclasses import replace

from engines.evaluation.linear import Evaluation, Evaluator
from engines.evaluation.weights import (
    ORIGINAL,
    built_in_evaluations,
    load_evaluation,
    parse_evaluation,
    read_code,
    read_tables,
    read_weights,
    weights_path,
)
from engines.game import Game
from engines.search.parameters import SearchParameter, suited_to
from players.specs.spec import WEIGHTS_FILE, Option, PlayerSpec

_TABLES, _CODE = "tables.bin", "terms.py"
_DESCRIPTION = "A built-in evaluation, a weights file, or a Python file of terms."

EVALUATION_OPTION = Option("eval", _DESCRIPTION, "evaluation", lambda game: game.default_evaluation)
GREEDY_EVALUATION_OPTION = Option("eval", _DESCRIPTION, "evaluation", lambda game: game.greedy_evaluation)


def resolve_evaluator(evaluator: Evaluator | str, game: Game) -> Evaluator:
    """A string is the name of a built-in evaluation, or the path of a weights file."""
    return load_evaluation(game, evaluator) if isinstance(evaluator, str) else evaluator


def with_weights(spec: PlayerSpec, game: Game) -> tuple[PlayerSpec, str]:
    """The spec with the weights that `eval` names inside it, and a value of `eval` that holds in any folder."""
    name = spec.options["eval"]
    path = weights_path(game, name)
    text = read_weights(game, path)
    tables, code = read_tables(game, text, path), read_code(game, text, path)
    has_own_terms = bool(parse_evaluation(game, text, path.name, tables, code).own_terms)
    files = {WEIGHTS_FILE: text.encode(), **({_TABLES: tables} if tables else {})}
    if code and has_own_terms:
        files[_CODE] = code.encode()
    # The content stands for the file, so that moving or renaming it changes no hash.
    options = {key: value for key, value in spec.options.items() if key != "eval"}
    source = name.lower() if name.lower() in (ORIGINAL, *built_in_evaluations(game)) else str(path.absolute())
    return replace(spec, options=options, files={**spec.files, **files}), source


def evaluation_in(spec: PlayerSpec, game: Game) -> Evaluation:
    files = spec.files
    code = files[_CODE].decode() if _CODE in files else ""
    return parse_evaluation(game, files[WEIGHTS_FILE].decode(), WEIGHTS_FILE, files.get(_TABLES), code)


def search_parameters_in(spec: PlayerSpec, game: Game) -> tuple[SearchParameter, ...]:
    """With the defaults for its evaluation."""
    return suited_to(game.search_parameters, has_tables=_TABLES in spec.files)


def own_code_in(spec: PlayerSpec) -> bytes | None:
    """The source of a user's terms, if the player searches with any. It must then play in a process of its own."""
    return spec.files.get(_CODE) if spec.has_evaluation else None
