"""A second opinion inside a worker, for hints and draw offers. It is our engine's, whoever is playing."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from arena.match.messages import Advice, Consult
from engines.catalog import get_game
from engines.errors import InputError
from engines.position import Position
from players.player import Context, Info
from players.search.limits import Limits

_NODES = {"compiled": 500_000, "python": 15_000}
"""Under half a second's worth. A count, unlike a time, gives the same advice on a busy machine."""
_MOST_SECONDS = 10.0


class Adviser:
    """Searches on a thread of its own, while the referee waits for the person who asked."""

    def __init__(self, answer: Callable[[Advice], None]) -> None:
        self._answer = answer
        self._thread = ThreadPoolExecutor(1, "adviser")

    def consult(self, question: Consult) -> None:
        self._thread.submit(self._advise, question)

    def _advise(self, question: Consult) -> None:
        try:
            advice = Advice(question.ticket, best_line(get_game(question.game).replay(question.start, question.moves)))
        except Exception as error:  # an outside game's fault must not leave the person waiting
            advice = Advice(question.ticket, Info(), str(error) or type(error).__name__)
        self._answer(advice)


def best_line(position: Position) -> Info:
    from players.alphabeta import AlphaBeta

    with closing(AlphaBeta()) as player:
        player.prepare(position.game)
        context = Context(Limits(_MOST_SECONDS, nodes=_NODES[player.backend or "python"]), analysing=True)
        player.choose(position, context)
    if not context.reports:
        raise InputError("the search did not finish its first depth")
    return context.reports[-1]
