"""Runs AlphaBeta on one position."""

from contextlib import closing

from arena import AlphaBeta, Context, Limits, get_game

REVERSI = get_game("reversi")


def reports(position, limits=None, evaluation=None, **options):
    """Every report of the search, in order."""
    seen = []
    with closing(AlphaBeta(evaluation, **{"hash_megabytes": 1, **options})) as player:
        player.prepare(REVERSI)
        context = Context(limits or Limits(), analysing=True, on_report=lambda search: seen.append(search[-1]))
        assert player.choose(position, context) == seen[-1].pv[0]
    return seen


def result(position, limits=None, evaluation=None, **options):
    return reports(position, limits, evaluation, **options)[-1]
