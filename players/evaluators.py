"""How a searching player gets its evaluator, from Python or from a spec."""

from dataclasses import replace

from engines.evaluation import Evaluation, Evaluator
from engines.game import Game
from engines.textfiles import read_text
from engines.weights import (
    MAX_FILE_BYTES,
    built_in_evaluations,
    load_evaluation,
    parse_evaluation,
    read_tables,
    weights_path,
)
from players.spec import Option, PlayerSpec

_WEIGHTS, _TABLES = "weights.toml", "tables.bin"
_DESCRIPTION = "A built-in evaluation, or a weights file."

EVALUATION_OPTION = Option("eval", _DESCRIPTION, "evaluation", lambda game: game.default_evaluation)
GREEDY_EVALUATION_OPTION = Option("eval", _DESCRIPTION, "evaluation", lambda game: game.greedy_evaluation)


def resolve_evaluator(evaluator: Evaluator | str, game: Game) -> Evaluator:
    """A string is the name of a built-in evaluation, or the path of a weights file."""
    return load_evaluation(game, evaluator) if isinstance(evaluator, str) else evaluator


def with_weights(spec: PlayerSpec, game: Game) -> tuple[PlayerSpec, str]:
    """The spec with the weights that `eval` names inside it, and a value of `eval` that holds in any folder."""
    name = spec.options["eval"]
    path = weights_path(game, name)
    text = read_text(path, MAX_FILE_BYTES)
    tables = read_tables(game, text, path)
    parse_evaluation(game, text, path.name, tables)
    files = {_WEIGHTS: text.encode(), **({_TABLES: tables} if tables else {})}
    # The content stands for the file, so that moving or renaming it changes no hash.
    options = {key: value for key, value in spec.options.items() if key != "eval"}
    source = name.lower() if name.lower() in built_in_evaluations(game) else str(path.absolute())
    return replace(spec, options=options, files={**spec.files, **files}), source


def evaluation_in(spec: PlayerSpec, game: Game) -> Evaluation:
    return parse_evaluation(game, spec.files[_WEIGHTS].decode(), _WEIGHTS, spec.files.get(_TABLES))
