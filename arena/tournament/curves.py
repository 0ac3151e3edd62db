"""What an event's plots show: ratings as the games came in, and depth and time through a game."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from arena.storage.store import Store
from arena.tournament.results import Results
from arena.tournament.standings import ratings_of
from arena.tournament.state import EventState
from engines.position import Side

MAX_PLAYERS = 8
_CHECKPOINTS = 24
_GAMES_SAMPLED = 40
"""For each player."""
_LAST_MOVE = 100

Curve = list[tuple[float, float]]


@dataclass(frozen=True)
class Curves:
    """The lines of an event's plots, each by player's name."""

    ratings: Mapping[str, Curve]
    """Against the event's games played."""
    depths: Mapping[str, Curve]
    """Against the move number."""
    seconds: Mapping[str, Curve]


def curves_of(store: Store, state: EventState, seats: Sequence[int]) -> Curves:
    """For the first few of `seats`. The state must have kept its rows."""
    names = {seat: state.entrants[seat].name for seat in seats[:MAX_PLAYERS]}
    ratings: dict[str, Curve] = {name: [] for name in names.values()}
    results, step = Results(state.game.max_margin), max(1, len(state.rows) // _CHECKPOINTS)
    for count, row in enumerate(state.rows, 1):
        results.add(row)
        if count % step == 0 or count == len(state.rows):
            for seat, rating in ratings_of(state, results).items():
                if seat in names:
                    ratings[names[seat]].append((count, rating.elo))
    through_game = {name: _through_game(store, state, seat) for seat, name in names.items()}
    depths, seconds = ({name: both[which] for name, both in through_game.items()} for which in (0, 1))
    return Curves(ratings, depths, seconds)


def _through_game(store: Store, state: EventState, seat: int) -> tuple[Curve, Curve]:
    rows = [row for row in state.rows if seat in (row.first, row.second)]
    depths, seconds = defaultdict(list), defaultdict(list)
    for row in rows[:: max(1, len(rows) // _GAMES_SAMPLED)]:
        record, side = store.games.record(row.id), Side.FIRST if row.first == seat else Side.SECOND
        own = record.plies[state.game.start(record.start).turn is not side :: 2]
        for number, ply in enumerate(own[:_LAST_MOVE], 1):
            if ply.was_chosen:
                seconds[number].append(ply.seconds)
            if ply.info and ply.info.depth:
                depths[number].append(ply.info.depth)
    return _means(depths), _means(seconds)


def _means(samples: Mapping[int, Sequence[float]]) -> Curve:
    return [(x, fmean(values)) for x, values in sorted(samples.items())]
