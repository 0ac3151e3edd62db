"""A fit as a run: self-play if it is wanted, then measuring the positions, then the regression."""

import math
import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import msgspec

from arena.storage.store import Store
from arena.tournament.entry import Plan, plan_event
from arena.tuning.fit_options import FitOptions, Losses, free_slots
from arena.tuning.runs.games import game_settings, play_event, player_words
from arena.tuning.runs.run import Run, Session, StoredVersion
from arena.tuning.sample_games import event_of
from arena.tuning.version import Version
from arena.wording import plural
from engines.errors import InputError

USUAL_SELF_PLAY = 1000
MAX_SELF_PLAY = 200_000


class FitRun(Run, kw_only=True, tag="fit"):
    title = "Fit"

    sources: list[str]
    """The names of stored events."""
    self_play: int
    options: FitOptions
    positions: int = 0
    games_used: int = 0
    losses: tuple[Losses, ...] = ()
    """At the start, and after each step."""
    point: tuple[float, ...] = ()
    """Where the optimiser stands."""
    fitted: StoredVersion | None = None

    @classmethod
    def plan(
        cls,
        start: Version,
        sources: Sequence[str],
        self_play: int,
        options: FitOptions,
        *,
        nodes: int | None = None,
        jobs: int | None = None,
        database: str | None = None,
    ) -> "FitRun":
        """All that can be wrong is checked before the slow part. Raises InputError."""
        free_slots(start.evaluation, options.locked)
        if not sources and not self_play:
            raise InputError("a fit needs games: choose a stored event, or self-play", key="games")
        if self_play and not 2 <= self_play <= MAX_SELF_PLAY:
            raise InputError(f"self-play must be from 2 to {MAX_SELF_PLAY:,} games, not {self_play}", key="games")
        with Store(database) as store:
            sources = [event_of(store, start.game, name).name for name in sources]
        given = {"nodes": nodes, "pairs": math.ceil(self_play / 2) or None, "seed": options.seed or None}
        games = game_settings(start, {**given, "jobs": jobs, "openings": "uneven"})
        snapshot = StoredVersion.of(start)
        return cls(
            start=snapshot, games=games, database=database, sources=sources, self_play=self_play, options=options
        )

    @property
    def loss_name(self) -> str:
        return "Cross-entropy" if self.game.max_margin is None else f"Squared error in {self.game.unit}"

    @property
    def source_text(self) -> str:
        return f"{plural(self.positions, 'position')} from {plural(self.games_used, 'game')}"

    @property
    def is_worse(self) -> bool:
        return self.losses[-1].held_out > self.losses[0].held_out

    @property
    def may_end_early(self) -> bool:
        return bool(self.point)

    def work(self, session: Session) -> None:
        start = self.start.version()
        played = [play_event(self, session, self._plan, lambda standings: None)] if self.self_play else []
        self.fitted, self.point = StoredVersion.of(self._fit(session, start, [*self.sources, *played])), ()
        shutil.rmtree(self.folder / "batches", ignore_errors=True)

    def findings(self) -> str:
        if not self.losses:
            return ""
        before, after = self.losses[0].held_out, self.losses[-1].held_out
        course = "rose" if self.is_worse else "fell"
        text = f"{self.source_text}. The held-out loss {course} from {before:.5g} to {after:.5g}"
        if self.is_worse and self.fitted:
            return f"{text}, so these weights may be worse: fit on more games, or with more caution."
        return f"{text}."

    def result(self) -> Version | None:
        return self.fitted.version() if self.fitted else None

    def _plan(self) -> Plan:
        # Under one limit, the two games of a pair would be the same.
        start, nodes = self.start.version(), self.games.nodes or 1
        players = tuple(
            start.spec(name=f"{start.name[:70]} at {limit} nodes", nodes=str(limit), **player_words(self.games))
            for limit in (nodes, nodes + math.ceil(nodes / 4))
        )
        return plan_event(msgspec.structs.replace(self.games, name=self.name, players=players))

    def _fit(self, session: Session, start: Version, event_names: Sequence[str]) -> Version:
        # Only now, since the window has no use for NumPy and SciPy.
        import numpy as np

        from arena.tuning.fit import FitStep, Regression
        from arena.tuning.runs.batches import measured_batches

        self.game.bulk_measurer(partial(session.preparing, self))
        start.evaluation.run_code_here()
        with Store(self.database) as store:
            batches = measured_batches(self, session, start, store, event_names)
            regression = Regression(self.game, start.evaluation, batches, self.options)
        if self.positions != regression.positions or not self.point:  # it is new, or an event has grown meanwhile
            self.losses, self.point = (regression.before,), ()
        self.positions, self.games_used = regression.positions, regression.games

        def on_step(step: FitStep) -> None:
            self.losses, self.point = (*self.losses, step.losses), tuple(step.point.tolist())
            session.advance(self, "Fitting", step.number, self.options.steps)
            session.context.check()

        last = FitStep(len(self.losses) - 1, self.losses[-1], np.array(self.point)) if self.point else None
        found = regression.solve(on_step, last)
        self.losses = *self.losses[: max(1, found.steps)], found.after  # the last is of the weights as they are rounded
        return replace(start, evaluation=found.evaluation)
