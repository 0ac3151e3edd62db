"""How the `arena tune` commands name a candidate and a baseline."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from arena.tuning.version import Version

_KINDS = "A saved version, a built-in evaluation or a weights file."
EvalOption = Annotated[str | None, typer.Option("--eval", metavar="EVAL", help=f"{_KINDS} By default the baseline.")]
BaselineOption = Annotated[
    str | None, typer.Option(metavar="EVAL", help="By default the version promoted last, or else the game's usual one.")
]


def load_pair(game_name: str, candidate: str | None, baseline: str | None) -> tuple["Version", "Version"]:
    from arena.tuning.history import History
    from engines.catalog import get_game

    history = History(get_game(game_name))
    old = history.load(baseline or history.promoted() or history.game.default_evaluation)
    new = history.load(candidate) if candidate else old
    _end_if_terms_hang(new, old)
    return new, old


def _end_if_terms_hang(*versions: "Version") -> None:
    from arena.cli.output import errors, note
    from engines.evaluation.own_terms.watchdog import WATCHDOG

    def report(error: Exception) -> None:
        note(f"arena: {error}")
        errors.show_cursor()  # a progress bar has hidden it

    if any(version.evaluation.own_terms for version in versions):
        WATCHDOG.start(report)
