"""Making an event, and changing who is in it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from arena.settings.event import Event, core_count
from arena.settings.warnings import warnings_about
from arena.storage.rows import Opening, StoredEvent
from arena.storage.store import Store
from arena.tournament.openings import load_openings
from arena.tournament.results import Results
from arena.tournament.schedules.formats import make_schedule
from arena.tournament.schedules.swiss import max_rounds
from arena.tournament.state import EventState
from engines.catalog import get_game
from engines.errors import InputError, blaming, unknown_name
from players.external.sandbox import check_sandbox
from players.search.limits import Limits
from players.specs.catalog import get_kind
from players.specs.parsing import parse_entrants, parse_spec, parse_specs
from players.specs.spec import PlayerSpec

_SPARE_OPENINGS = 2000
"""Stored beyond what the schedule needs, for late entrants and tie-breaks."""
_MAX_PAIRS_A_ROUND = 1_000_000
"""In a Swiss event or a knockout, whose rounds are held in memory. The other formats draw one pairing at a time."""
_SECONDS_AROUND_A_GAME = 0.05


@dataclass(frozen=True)
class Plan:
    """An event that has been checked whole, and not yet stored."""

    event: Event
    specs: list[PlayerSpec]
    references: int
    openings: list[Opening]
    games: int
    warnings: list[str]

    @property
    def has_human(self) -> bool:
        return any(get_kind(spec.kind).is_human for spec in self.specs)

    def estimated_seconds(self) -> float | None:
        """None where depth or nodes limit the search, whose cost cannot be told in advance."""
        moves = get_game(self.event.game).typical_plies / 2
        costs = []
        for spec in self.specs:
            use, allowed = get_kind(spec.kind).time_use, _allowed(self.event.limits.overridden_by(spec.limits), moves)
            if use and allowed is None:
                return None
            costs.append(use * (allowed or 0.0))
        at_once = min(self.event.jobs or core_count(), max(1, self.games // 2))
        return self.games * (2 * sum(costs) / len(costs) + _SECONDS_AROUND_A_GAME) / at_once

    def store(self, store: Store) -> StoredEvent:
        return store.add_event(self.event, self.specs, self.references, self.openings, self.games)


def _allowed(limits: Limits, moves: float) -> float | None:
    if limits.tc:
        return limits.tc.base * (moves / limits.tc.moves if limits.tc.moves else 1) + limits.tc.increment * moves
    return None if limits.move_time is None else limits.move_time * moves


def plan_event(event: Event) -> Plan:
    """Read the players and the openings, and check everything. Raises InputError."""
    event.check()
    game = get_game(event.game)
    with blaming("players"):
        specs = parse_entrants([*event.references, *event.players], game)
        references = sum(len(parse_specs(text, game)) for text in event.references) or 1
        _check_field(event, len(specs), references)
    has_rounds, most_pairs = event.format in ("swiss", "knockout"), _MAX_PAIRS_A_ROUND // (len(specs) // 2)
    if has_rounds and event.pair_count > most_pairs:
        field = f"a {event.format} event of {len(specs):,} players"
        raise InputError(f"pairs must be at most {most_pairs:,} in {field}, not {event.pair_count:,}", key="pairs")
    with blaming("anchor"):
        if event.anchor is not None and event.anchor not in [spec.name for spec in specs]:
            raise unknown_name("anchor", event.anchor, [spec.name for spec in specs])
    with blaming("sandbox"):
        if event.sandbox:
            check_sandbox()
    with blaming("syzygy"), event.adjudication.adjudicator(game):
        syzygy = event.syzygy and str(Path(event.syzygy).absolute())
    seed = random.SystemRandom().randrange(10**9) if event.seed is None else event.seed
    event = msgspec.structs.replace(event, game=game.name, seed=seed, syzygy=syzygy)

    games = make_schedule(event, range(len(specs)), references, Results(None)).planned_games()
    # Where all meet on the same openings, the size of the field must not change how these are drawn and shuffled.
    needed = games // 2 if has_rounds else event.pair_count
    with blaming("openings"):
        openings = load_openings(game, event.openings, needed, seed)
    random.Random(seed).shuffle(openings)
    return Plan(event, specs, references, openings[: needed + _SPARE_OPENINGS], games, warnings_about(event, specs))


def _check_field(event: Event, players: int, references: int) -> None:
    if players < 2:
        raise InputError("an event needs at least two players: add a player")
    if references == players:
        raise InputError(f"all {references} players are references: add a player to meet them")
    if event.sprt and players != 2:
        raise InputError(f"an SPRT needs exactly two players, the candidate first, and there are {players}")
    if (event.rounds or 0) > max_rounds(players):
        raise InputError(f"{players} players can play at most {max_rounds(players)} rounds without meeting twice")


@dataclass(frozen=True)
class ChangedEntrant:
    """An entrant that is no longer what is on disk."""

    name: str
    now: PlayerSpec | None
    """None if it cannot be read any more."""
    can_keep: bool
    """Whether the stored version can still be played. An engine's program is not stored."""


def find_changes(store: Store, event: StoredEvent) -> list[ChangedEntrant]:
    game, changes = get_game(event.settings.game), []
    for entrant in store.entrants(event):
        stored = store.spec(entrant)
        can_keep = not any(key.endswith("checksum") for key in stored.options)
        try:
            now = replace(parse_spec(stored.text, game), name=entrant.name)
        except InputError:
            if not can_keep and entrant.problem is None:
                changes.append(ChangedEntrant(entrant.name, None, can_keep))
            continue
        if now.content_hash() != entrant.hash:
            changes.append(ChangedEntrant(entrant.name, now, can_keep))
    return changes


def enter_players(store: Store, event: StoredEvent, specs: Sequence[PlayerSpec]) -> list[str]:
    """Add each player, or put it in place of the entrant of its name. Returns what was done, a line for each."""
    with store.lock(event):
        state = EventState(store, event, keep_rows=True)
        by_name = {entrant.name.casefold(): entrant for entrant in state.entrants.values()}
        entries, stale, done = [], set[int](), []
        next_seat = len(state.entrants)
        for spec in specs:
            old = by_name.get(spec.name.casefold())
            if old and old.hash == spec.content_hash() and old.problem is None:
                continue
            if old and old.problem is None:
                touched = {row.id for row in state.rows if state.schedule.touches(old.seat, row.pairing)}
                stale |= touched
                entries.append((old.seat, replace(spec, name=old.name), old.first_round))
                done.append(f"{old.name} is replaced; its {len(touched)} games are kept as superseded")
            else:
                first_round = _round_to_join(store, state, spec.name, fills_a_seat=old is not None)
                entries.append((old.seat if old else next_seat, spec, first_round))
                next_seat += old is None
                done.append(f"{spec.name} enters")
        if entries:
            store.seat_entrants(event, entries, stale)
    return done


def _round_to_join(store: Store, state: EventState, name: str, *, fills_a_seat: bool) -> int:
    settings = state.event.settings
    if settings.sprt and not fills_a_seat:
        raise InputError(f"{name} cannot enter: an SPRT has two players. Give it the name of the one that it replaces")
    drawn = store.games.drawn_matches(state.event) if settings.format in ("swiss", "knockout") else {}
    if not drawn:
        return 0
    if settings.format == "knockout" or state.event.finished:
        raise InputError(
            f"{name} cannot enter: the rounds of this {settings.format} event are drawn. Start a new event"
        )
    return max(drawn) + 1
