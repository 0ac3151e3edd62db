"""The samples of a fit, in batches. Each is saved, so that a resumed fit measures nothing twice."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from zipfile import BadZipFile

from arena.storage.store import Store
from arena.tuning.fit_samples import Samples, collect_samples
from arena.tuning.runs.run import Run, Session
from arena.tuning.sample_games import event_of
from arena.tuning.version import Version
from engines.errors import InputError

_GAMES_IN_A_BATCH = 100


def measured_batches(
    run: Run, session: Session, start: Version, store: Store, names: Sequence[str]
) -> Iterator[Samples]:
    # A game's id may be given out again after its event is deleted, so the event's time of creation goes with it.
    events = [event_of(store, run.game, name) for name in names]
    games = [(event.created, id) for event in events for id in store.games.game_ids(event)]
    for first in range(0, len(games), _GAMES_IN_A_BATCH):
        session.advance(run, "Measuring games", first, len(games))
        session.context.check()
        wanted = games[first : first + _GAMES_IN_A_BATCH]
        path = run.folder / "batches" / f"{hashlib.sha256(repr(wanted).encode()).hexdigest()[:16]}.npz"
        try:
            batch = Samples.load(path)
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            batch = collect_samples(run.game, start.evaluation, (store.games.record(id) for _, id in wanted))
            with suppress(OSError, InputError):  # a full disk costs only the shortcut
                path.parent.mkdir(exist_ok=True)
                batch.save(path)
        yield batch
