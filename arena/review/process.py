"""The analysis process. It works on the latest request, and ends when its input closes."""

import os
import queue
import threading
import time
import traceback
from contextlib import suppress
from typing import IO

from arena.match.control import Cancelled
from arena.match.messages import Preparing, read_frames
from arena.match.worker_main import Outbox, take_pipes
from arena.review import messages
from arena.review.analyst import Analyst
from arena.review.reviewer import review_game
from arena.review.shelf import shelve
from arena.review.summary import PlayersGames, summaries
from engines.annotated import AnnotatedGame
from engines.catalog import get_game
from engines.errors import Failure, InputError
from engines.search import StopFlag
from players.external.family import clean_up_after
from players.spec_text import parse_spec

_EXIT_GRACE_SECONDS = 1.0


class AnalysisProcess:
    def __init__(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        self._requests, self._outbox = requests, Outbox(answers)
        self._waiting: queue.SimpleQueue[tuple[messages.Request, StopFlag] | None] = queue.SimpleQueue()
        self._analyst: tuple[tuple[str, str, int], Analyst] | None = None

    def run(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        while (work := self._waiting.get()) is not None:
            request, stop = work
            try:
                with suppress(Cancelled):
                    if isinstance(request, messages.Rest):
                        self._release()
                    elif not stop.is_set():
                        self._answer(request, stop)
            except (InputError, Failure) as error:
                self._release()
                self._outbox.send(messages.Refused(request.ticket, str(error)))
        self._release()

    def _answer(self, request: messages.AboutMoves | messages.Summarise, stop: StopFlag) -> None:
        ticket, send, hold = request.ticket, self._outbox.send, self._outbox.hold
        if isinstance(request, messages.Summarise):
            with PlayersGames() as library:
                name, game_ids = library.find(request.selection)
                analyst = self._ready(ticket, request.engine, name)
                for summary in summaries(library, request.selection.player, game_ids, analyst, request.effort, stop):
                    (send if summary.games == summary.of_games else hold)(messages.Summarised(ticket, summary))
            return
        game = AnnotatedGame.of_moves(get_game(request.game).start(request.start), request.moves)
        lines = request.lines if isinstance(request, messages.Ponder) else 1
        analyst, position = self._ready(ticket, request.engine, request.game, lines), game.end.position
        match request:
            case messages.Ponder():
                last = analyst.ponder(position, stop, lambda info: hold(messages.Lines(ticket, info)))
                table = analyst.oracle.table_name(position) if not last.nodes and last.score else None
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
                shelve(game, review)
                send(messages.Reviewed(ticket, review))

    def _ready(self, ticket: int, engine: str, game_name: str, lines: int = 1) -> Analyst:
        if self._analyst is None or self._analyst[0] != (engine, game_name, lines):
            self._release()
            game = get_game(game_name)
            spec = parse_spec(engine, game)
            analyst = Analyst(spec, game, lines, lambda share: self._outbox.hold(Preparing(ticket, spec.name, share)))
            self._analyst = (engine, game_name, lines), analyst
        return self._analyst[1]

    def _release(self) -> None:
        if self._analyst:
            self._analyst[1].close()
            self._analyst = None

    def _listen(self) -> None:
        stop = StopFlag()
        try:
            for request in read_frames(self._requests, messages.Request):
                stop.set()
                self._waiting.put((request, stop := StopFlag()))
        finally:
            stop.set()
            self._waiting.put(None)
            time.sleep(_EXIT_GRACE_SECONDS)  # a compilation cannot be interrupted
            clean_up_after(os.getpid(), 0.0)
            os._exit(0)


def main() -> None:
    status = 1
    try:
        AnalysisProcess(*take_pipes()).run()
        status = 0
    except Exception:
        traceback.print_exc()
    os._exit(status)  # the listening thread is blocked in a read, which would stall the interpreter's own exit


if __name__ == "__main__":
    main()
