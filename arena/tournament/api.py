"""Events from Python."""

import os
from collections.abc import Sequence
from pathlib import Path

from arena.tournament.entry import plan_event
from arena.tournament.event_file import make_event
from arena.tournament.runner import Runner
from arena.tournament.standings import Standings, standings_of
from arena.tournament.state import EventState
from arena.tournament.store import Store
from engines.errors import InputError
from engines.game import Game


def run_tournament(
    game: Game | str, players: Sequence[str | Path], *, db: Path | str | None = None, **settings: object
) -> Standings:
    """Play an event on worker processes, store it, and return its standings.

    `players` are SPECs. `settings` are the flags of `arena run`, such as `pairs=10` or `move_time=0.05`.
    """
    entry = {"game": game if isinstance(game, str) else game.name, "players": [os.fspath(player) for player in players]}
    given = {key: os.fspath(value) if isinstance(value, Path) else value for key, value in settings.items()}
    plan = plan_event(make_event({**entry, **given}))
    if plan.has_human:
        raise InputError("a human can only enter an event in the window")
    with Store(db, create=True) as store:
        name = plan.store(store).name
    return Runner(db, name).run()


def load_standings(store: Store, name: str) -> Standings:
    event = store.event(name)
    return standings_of(EventState(store, event), store.efforts(event))
