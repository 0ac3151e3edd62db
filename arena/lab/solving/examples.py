"""A position that is small enough to solve, for any game."""

import random

from arena.lab.solving.prover import Prover
from engines.game import Game
from engines.position import Position
from engines.retrograde.prober import TableProber
from engines.search.backend import Allowance

_MOST_GAMES, _MOST_PLIES = 40, 400
_MOVES_LEFT = 12
_NODES_FOR_A_TRY = 4000


def small_position(game: Game, rng: random.Random) -> Position:
    """From near the end of a random game: a dozen moves from the last, or two moves from a mate if one is found."""
    prober, fallback = TableProber(game, ()), game.start()
    for _ in range(_MOST_GAMES):
        position = game.start()
        for _ in range(_MOST_PLIES):
            if position.outcome():
                break
            if (left := position.max_moves_left()) is not None and left <= _MOVES_LEFT:
                return position
            position = position.play(rng.choice(position.legal_moves()))
        if (outcome := position.outcome()) and outcome.winner and position.previous:
            fallback = position.previous
            for earlier in position.history()[-4:-9:-2]:
                prover = Prover(earlier, prober)
                prover.work(Allowance(nodes=_NODES_FOR_A_TRY))
                if prover.found and len(prover.found.line) > 1:
                    return earlier
    return fallback
