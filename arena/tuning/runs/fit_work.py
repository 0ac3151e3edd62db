"""The heavy part of a fit. Each measured batch is saved, so that a resumed fit measures nothing twice."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING
from zipfile import BadZipFile

import numpy as np

from arena.storage.store import Store
from arena.tuning.fit import FitStep, Regression
from arena.tuning.fit_options import events_of
from arena.tuning.fit_samples import Samples, collect_samples
from arena.tuning.runs.run import Session
from arena.tuning.version import Version
from engines.errors import InputError

if TYPE_CHECKING:
    from arena.tuning.runs.fit import FitRun

_GAMES_IN_A_BATCH = 100


def fit(run: "FitRun", session: Session, start: Version, event_names: Sequence[str]) -> Version:
    run.game.bulk_measurer(partial(session.preparing, run))
    start.evaluation.run_code_here()
    with Store(run.database) as store:
        batches = _batches(run, session, start, store, event_names)
        regression = Regression(run.game, start.evaluation, batches, run.options)
    if run.positions != regression.positions or not run.point:  # it is new, or an event has grown meanwhile
        run.losses, run.point = (regression.before,), ()
    run.positions, run.games_used = regression.positions, regression.games

    def on_step(step: FitStep) -> None:
        run.losses, run.point = (*run.losses, step.losses), tuple(step.point.tolist())
        session.advance(run, "Fitting", step.number, run.options.steps)
        session.context.check()

    last = FitStep(len(run.losses) - 1, run.losses[-1], np.array(run.point)) if run.point else None
    found = regression.solve(on_step, last)
    run.losses = *run.losses[: max(1, found.steps)], found.after  # the last is of the weights as they are rounded
    return replace(start, evaluation=found.evaluation)


def _batches(run: "FitRun", session: Session, start: Version, store: Store, names: Sequence[str]) -> Iterator[Samples]:
    # A game's id may be given out again after its event is deleted, so the event's time of creation goes with it.
    games = [(event.created, id) for event in events_of(store, run.game, names) for id in store.games.game_ids(event)]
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
