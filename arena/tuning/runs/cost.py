"""How long a run will take, as far as can be told before it starts."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from arena.settings.event_file import make_event
from arena.tournament.entry import Plan
from arena.tuning.version import AnyVersion, Version
from engines.evaluation.training import Trainer, TrainingPlan
from players.specs.spec import PlayerSpec


class _Pace(NamedTuple):
    """Seconds of one core, for each game of self-play, with a trainer's usual settings."""

    playing: float
    proving: float
    fitting: float
    """For one pass."""


_PACES = {"network": _Pace(0.013, 0.012, 1.1e-4), "patterns": _Pace(0.002, 0.003, 2e-5)}
_SECONDS_AROUND_A_CYCLE, _GROWTH_WITH_DEPTH = 15, 2.5


def match_seconds(version: AnyVersion, given: Mapping[str, Any], games: int) -> float | None:
    """`given` has the keys of an event file. None under a limit of nodes or depth. Raises InputError."""
    event = make_event({"game": version.game.name} | {key: value for key, value in given.items() if value is not None})
    player = PlayerSpec("alphabeta" if isinstance(version, Version) else version.kind, version.name)
    return Plan(event, [player, player], 0, [], games, []).estimated_seconds()


def training_seconds(trainer: Trainer, plan: TrainingPlan, cycles_done: int, jobs: int) -> float | None:
    """If every cycle gains, and every proof runs to its cap. None for a trainer whose pace is not known."""
    if not (pace := _PACES.get(trainer.name)):
        return None
    usual = trainer.usual_plan
    effort = plan.nodes / usual.nodes * _GROWTH_WITH_DEPTH ** (plan.depth - usual.depth)
    games = plan.games * (pace.playing * effort + pace.proving) / jobs
    fit = plan.games * plan.passes * pace.fitting * plan.hidden / usual.hidden
    cycles = range(cycles_done + 1, plan.cycles + 1)
    return sum(games + fit * min(cycle, plan.window) + _SECONDS_AROUND_A_CYCLE for cycle in cycles)
