"""Runs a review or a summary in this process, with its progress."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from arena.analysis.analysts import OWN_ENGINE
from arena.cli.output import compilation_progress, note, progress_bar
from arena.match.control import Cancelled
from arena.review.analyst import Analyst
from arena.review.cache import cache_review
from arena.review.model import Effort, Review
from arena.review.reviewer import review_game
from arena.review.summary import Selection, Summary, selected_games, summaries
from arena.storage.store import Store
from engines.catalog import get_game
from engines.game import Game
from engines.records.annotated import AnnotatedGame
from engines.search.backend import StopFlag
from players.specs.parsing import parse_spec


def reviewed(game: AnnotatedGame, engine: str | None, effort: Effort) -> Review:
    with _at_work(engine, game.game) as (analyst, show_share):
        review = review_game(game, analyst, effort, on_progress=lambda share, scores: show_share(share))
    cache_review(game, review)
    return review


def summarised(selection: Selection, engine: str | None, effort: Effort, database: Path | None) -> Summary:
    """After Ctrl-C, of the games that were done."""
    summary = None
    with Store(database) as store:
        name, game_ids = selected_games(store, selection)
        with suppress(KeyboardInterrupt), _at_work(engine, get_game(name)) as (analyst, show_share):
            for summary in summaries(store, selection.player, game_ids, analyst, effort, StopFlag()):
                show_share(summary.games / summary.of_games)
    if summary is None:
        raise KeyboardInterrupt
    if summary.games < summary.of_games:
        note(f"Stopped after {summary.games} of {summary.of_games} games.")
    return summary


@contextmanager
def _at_work(engine: str | None, game: Game) -> Iterator[tuple[Analyst, Callable[[float], None]]]:
    with compilation_progress() as progress:
        analyst = Analyst(parse_spec(engine or OWN_ENGINE, game), game, progress=progress)
    with closing(analyst), progress_bar() as bar:
        task = bar.add_task("Reviewing", total=1.0)
        try:
            yield analyst, lambda share: bar.update(task, completed=share)
        except Cancelled:
            raise KeyboardInterrupt from None
