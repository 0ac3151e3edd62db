"""How the `arena tune` commands name a candidate and a baseline."""

from typing import Annotated

import typer

from arena.cli.output import errors, note
from arena.tuning.history import History
from arena.tuning.version import Version
from engines.catalog import get_game
from engines.evaluation.own_terms.watchdog import WATCHDOG

_KINDS = "A saved version, a built-in evaluation or a weights file."
EvalOption = Annotated[str | None, typer.Option("--eval", metavar="EVAL", help=f"{_KINDS} By default the baseline.")]
BaselineOption = Annotated[
    str | None, typer.Option(metavar="EVAL", help="By default the version promoted last, or else the game's usual one.")
]


def load_pair(game_name: str, candidate: str | None, baseline: str | None) -> tuple[Version, Version]:
    history = History(get_game(game_name))
    old = history.load(baseline or history.promoted() or history.game.default_evaluation)
    new = history.load(candidate) if candidate else old
    _end_if_terms_hang(new, old)
    return new, old


def _end_if_terms_hang(*versions: Version) -> None:
    def report(error: Exception) -> None:
        note(f"arena: {error}")
        errors.show_cursor()  # a progress bar has hidden it

    if any(version.evaluation.own_terms for version in versions):
        WATCHDOG.start(report)
