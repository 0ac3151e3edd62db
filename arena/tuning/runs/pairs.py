"""Pairs of games between players that change from one pair to the next. They are not stored."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple

from arena.match.tasks import PlayGame, TryOut
from arena.settings.event import core_count
from arena.storage.rows import Opening, Pairing
from arena.tournament.jobs import game_setup
from arena.tournament.pool import Assignment, Job, Pool, PoolListener
from arena.tuning.runs.games import fault_in
from arena.tuning.runs.run import Run, Session
from engines.errors import InputError
from engines.position import Side
from players.specs.spec import PlayerSpec


class Pair(NamedTuple):
    number: int
    opening: Opening
    players: tuple[PlayerSpec, PlayerSpec]


def play_pairs(run: Run, session: Session, usual: PlayerSpec, pairs: Iterator[Pair]) -> Iterator[tuple[int, int]]:
    """Yields each pair's number, and its first player's wins less its losses. Raises Stopped.

    `usual` is tried out first. A pair is drawn only when a worker is free for it, after the results so far.
    """
    game, settings, first_legs = run.game, run.games, dict[int, int]()

    class Progress(PoolListener):
        def preparing(self, player: str, share: float) -> None:
            session.preparing(run, share)

    pool = Pool(Progress(), session.jobs or settings.jobs or core_count())
    play = partial(pool.play, remedy="Resume to try again", draws_ahead=False)
    trial = Assignment(TryOut(game.name, str(game.start()), usual, settings.rules), (0,))
    with closing(pool), session.stopping(pool):
        for _, result in play(iter([[trial]])):
            if result.problem:
                raise InputError(f"{run.start.name} cannot play: {result.problem.splitlines()[0]}")
        for played, record in play(_job(run, pair) for pair in pairs):
            assert played.pairing
            if fault := fault_in(record, settings):
                raise fault
            number, winner = played.pairing.pair, record.outcome.winner
            lead = 0 if winner is None else 1 if played.seats[winner is Side.SECOND] == 0 else -1
            if number in first_legs:
                yield number, first_legs.pop(number) + lead
            else:
                first_legs[number] = lead
    session.context.check()


def _job(run: Run, pair: Pair) -> Job:
    def game(first: int, second: int) -> Assignment:
        setup = game_setup(run.games, pair.players[first], pair.players[second], pair.opening, (pair.number, first))
        return Assignment(PlayGame(setup), (first, second), Pairing(0, 0, 1, pair.number))

    return [game(0, 1), game(1, 0)]
