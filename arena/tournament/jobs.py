"""From a place in the schedule to the games that are played there, and from a finished game to its row."""

import hashlib
from collections.abc import Iterator
from functools import lru_cache

from arena.match.messages import PlayGame, TryOut
from arena.match.record import GameRecord, MoveRecord
from arena.match.setup import GameSetup
from arena.storage.effort import EffortTotals
from arena.storage.rows import Entrant, GameRow, Pairing
from arena.storage.store import Store
from arena.tournament.pool import Task
from arena.tournament.state import EventState
from engines.position import Side
from players.specs.catalog import get_kind

_SPECS_IN_MEMORY = 128


class JobMaker:
    def __init__(self, store: Store, state: EventState, tickets: Iterator[int], *, watched: bool) -> None:
        self._state = state
        self._tickets = tickets
        self._watched = watched
        self._spec = lru_cache(_SPECS_IN_MEMORY)(store.spec)
        self._openings = store.openings(state.event)
        settings = state.event.settings
        self._limits, self._rules, self._adjudication = settings.limits, settings.rules, settings.adjudication

    def try_out(self, entrant: Entrant) -> list[Task]:
        usual = str(self._state.game.start())
        start = next((opening.start for opening in self._openings if opening.start != usual), usual)
        order = TryOut(next(self._tickets), self._state.game.name, start, self._spec(entrant), self._rules)
        return [Task(order, (entrant.seat,))]

    def games(self, pairing: Pairing) -> list[Task]:
        """The games of the pairing that have no result yet."""
        return [self._game(pairing, leg) for leg in self._state.results.missing_legs(pairing)]

    def _game(self, pairing: Pairing, leg: int) -> Task:
        settings = self._state.event.settings
        seats = (pairing.high, pairing.low) if leg else (pairing.low, pairing.high)
        first, second = (self._spec(self._state.entrants[seat]) for seat in seats)
        # A meeting's number does not depend on how many have entered, so a late entrant moves nobody's openings.
        meeting = pairing.high * (pairing.high - 1) // 2 + pairing.low
        opening = self._openings[(meeting * settings.pair_count + pairing.pair) % len(self._openings)]
        setup = GameSetup(
            game=settings.game,
            first=first,
            second=second,
            limits=self._limits,
            start=opening.start,
            played=tuple(MoveRecord(move, "opening") for move in opening.moves),
            seed="/".join(map(str, (settings.seed, *pairing, leg))),
            rules=self._rules,
            adjudication=self._adjudication,
        )
        has_human = get_kind(first.kind).is_human or get_kind(second.kind).is_human
        return Task(PlayGame(next(self._tickets), setup, self._watched), seats, pairing, has_human)

    def summarise(self, task: Task, record: GameRecord) -> tuple[GameRow, dict[int, EffortTotals]]:
        """The game's row, still without an id, and each entrant's effort."""
        assert task.pairing
        assert isinstance(task.order, PlayGame)
        identity = hashlib.blake2b(repr((task.seats, record.start, record.moves)).encode(), digest_size=7)
        outcome, first, second = record.outcome, *task.seats
        row = GameRow(
            id=0,
            round=task.pairing.round,
            pair=task.pairing.pair,
            first=first,
            second=second,
            winner=outcome.winner.value if outcome.winner else None,
            reason=outcome.reason,
            margin=outcome.margin,
            plies=len(record.plies),
            digest=int.from_bytes(identity.digest(), "big"),
            forfeiter=record.incident.side.value if record.incident else None,
        )
        begins = self._state.game.start(record.start).turn
        efforts = {
            self._state.entrants[seat].id: EffortTotals.of(
                record.plies[side is not begins :: 2], task.order.setup.limits_of(side)
            )
            for side, seat in zip(Side, task.seats, strict=True)
        }
        return row, efforts
