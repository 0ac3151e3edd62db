"""Analysis and reviews as tasks. The engine stays ready from one to the next."""

from contextlib import suppress

from arena.review.analyst import Analyst
from arena.review.cache import cache_review
from arena.review.model import Effort, Review, Verdict
from arena.review.reviewer import review_game
from arena.review.summary import Selection, Summary, selected_games, summaries
from arena.storage.store import Store
from arena.workers.task import Message, Result, Task, TaskContext
from engines.catalog import get_game
from engines.errors import Stopped
from engines.position import Move
from engines.records.annotated import AnnotatedGame
from engines.score import Score
from players.player import Info
from players.specs.parsing import parse_spec


class _OnMoves(Task[Result], frozen=True):
    engine: str
    """A SPEC."""
    game: str
    start: str
    moves: tuple[Move, ...]

    def annotated(self) -> AnnotatedGame:
        return AnnotatedGame.of_moves(get_game(self.game).start(self.start), self.moves)


class Lines(Message, frozen=True):
    """The engine's best lines so far."""

    info: Info
    is_final: bool = False
    table: str | None = None
    """The endgame table from which they come."""


class Analyse(_OnMoves[Lines], frozen=True):
    """Searches the last position until it is solved or the task is stopped."""

    lines: int

    def run(self, context: TaskContext) -> Lines:
        analyst, position = _analyst(context, self.engine, self.game, self.lines), self.annotated().end.position
        last = analyst.analyse(position, context.stop, lambda info: context.update(Lines(info)))
        return Lines(last, True, analyst.prober.table_name(position) if not last.nodes and last.score else None)


class Judge(_OnMoves[Verdict], frozen=True):
    """Values the last position as a review would."""

    effort: Effort

    def run(self, context: TaskContext) -> Verdict:
        position = self.annotated().end.position
        return _analyst(context, self.engine, self.game).judge(position, self.effort, context.stop, boost=2.5)


class ReviewProgress(Message, frozen=True):
    share: float
    scores: tuple[Score | None, ...]


class ReviewGame(_OnMoves[Review], frozen=True):
    effort: Effort

    def run(self, context: TaskContext) -> Review:
        game, analyst = self.annotated(), _analyst(context, self.engine, self.game)
        review = review_game(
            game,
            analyst,
            self.effort,
            context.stop,
            lambda share, scores: context.update(ReviewProgress(share, (*scores,))),
        )
        cache_review(game, review)
        return review


class Summarise(Task[Summary], frozen=True):
    """Reviews a player's games, and reports a summary after each. If it is stopped, the last one is the result."""

    engine: str
    selection: Selection
    effort: Effort
    database: str | None = None

    def run(self, context: TaskContext) -> Summary:
        summary = None
        with Store(self.database) as store, suppress(Stopped):
            name, game_ids = selected_games(store, self.selection)
            analyst = _analyst(context, self.engine, name)
            for summary in summaries(store, self.selection.player, game_ids, analyst, self.effort, context.stop):
                context.update(summary)
                context.check()
        if summary is None:
            raise Stopped
        return summary


def _analyst(context: TaskContext, engine: str, game_name: str, lines: int = 1) -> Analyst:
    def start() -> Analyst:
        spec = parse_spec(engine, game := get_game(game_name))
        with context.preparing(spec.name) as progress:
            return Analyst(spec, game, lines, progress)

    return context.resources.get("analyst", (engine, game_name, lines), start)
