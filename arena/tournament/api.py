"""Events from Python."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from engines.errors import InputError
from engines.game import Game

if TYPE_CHECKING:
    from arena.tournament.standings import Standings


def run_tournament(
    game: Game | str, players: Sequence[str | Path], *, db: Path | str | None = None, **settings: object
) -> "Standings":
    """Play an event on worker processes, store it, and return its standings.

    `players` are SPECs. `settings` are the flags of `arena run`, such as `pairs=10` or `move_time=0.05`.
    """
    # Imported here, so that a bot's `from arena import *` stays quick.
    from arena.settings.event_file import make_event
    from arena.storage.store import Store
    from arena.tournament.entry import plan_event
    from arena.tournament.runner import Runner

    entry = {"game": game if isinstance(game, str) else game.name, "players": [os.fspath(each) for each in players]}
    given = {key: os.fspath(value) if isinstance(value, Path) else value for key, value in settings.items()}
    plan = plan_event(make_event({**entry, **given}))
    if plan.has_human:
        raise InputError("a human can only enter an event in the window")
    with Store(db, create=True) as store:
        name = plan.store(store).name
    return Runner(db, name).run()
