"""The worker that analyses and reviews for the window."""

from contextlib import suppress

from arena.match.control import Cancelled
from arena.review import messages
from arena.review.analyst import Analyst
from arena.review.cache import cache_review
from arena.review.reviewer import review_game
from arena.review.summary import selected_games, summaries
from arena.storage.store import Store
from arena.workers.inside import take_pipes
from arena.workers.latest import Job, LatestWorker
from arena.workers.wire import Preparing
from engines.catalog import get_game
from engines.records.annotated import AnnotatedGame
from engines.search.backend import StopFlag
from players.specs.parsing import parse_spec


class AnalysisWorker(LatestWorker[messages.Request]):
    exit_grace_seconds = 1.0  # in which an outside engine is asked to quit
    _analyst: tuple[tuple[str, str, int], Analyst] | None = None

    def answer(self, job: Job[messages.Request]) -> None:
        with suppress(Cancelled):
            self._answer(job.request, job.stop)

    def release(self) -> None:
        if self._analyst:
            self._analyst[1].close()
            self._analyst = None

    def _answer(self, request: messages.Request, stop: StopFlag) -> None:
        ticket, send, hold = request.ticket, self.outbox.send, self.outbox.hold
        if isinstance(request, messages.Summarise):
            with Store() as store:
                name, game_ids = selected_games(store, request.selection)
                analyst = self._ready(ticket, request.engine, name)
                for summary in summaries(store, request.selection.player, game_ids, analyst, request.effort, stop):
                    (send if summary.games == summary.of_games else hold)(messages.Summarised(ticket, summary))
            return
        game = AnnotatedGame.of_moves(get_game(request.game).start(request.start), request.moves)
        lines = request.lines if isinstance(request, messages.Ponder) else 1
        analyst, position = self._ready(ticket, request.engine, request.game, lines), game.end.position
        match request:
            case messages.Ponder():
                last = analyst.ponder(position, stop, lambda info: hold(messages.Lines(ticket, info)))
                table = analyst.prober.table_name(position) if not last.nodes and last.score else None
                send(messages.Lines(ticket, last, True, table))
            case messages.Judge():
                send(messages.Judged(ticket, analyst.judge(position, request.effort, stop, boost=2.5)))
            case messages.ReviewGame():
                review = review_game(
                    game,
                    analyst,
                    request.effort,
                    stop,
                    lambda share, scores: hold(messages.Reviewing(ticket, share, tuple(scores))),
                )
                cache_review(game, review)
                send(messages.Reviewed(ticket, review))

    def _ready(self, ticket: int, engine: str, game_name: str, lines: int = 1) -> Analyst:
        if self._analyst is None or self._analyst[0] != (engine, game_name, lines):
            self.release()
            game = get_game(game_name)
            spec = parse_spec(engine, game)
            analyst = Analyst(spec, game, lines, lambda share: self.outbox.hold(Preparing(ticket, spec.name, share)))
            self._analyst = (engine, game_name, lines), analyst
        return self._analyst[1]


if __name__ == "__main__":
    requests, answers = take_pipes()
    AnalysisWorker(answers).serve(requests, messages.Request)
