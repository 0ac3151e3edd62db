"""Weights and their effects, in the words that both fronts use."""

from typing import NamedTuple

from arena.tuning.edits import WeightKey, differences
from arena.tuning.findings import Comparison
from arena.tuning.version import Version
from engines.game import Game
from engines.score import HUNDREDTHS


class WeightChange(NamedTuple):
    name: str
    before: str
    after: str
    step: str = ""
    key: WeightKey | None = None
    """None for a setting of the search."""


def changes_between(before: Version, after: Version) -> list[WeightChange]:
    changes = [
        WeightChange(name, before.options.get(name, "usual"), after.options.get(name, "usual"))
        for name in {**before.options, **after.options}
        if before.options.get(name) != after.options.get(name)
    ]
    for key, old, new in differences(before.evaluation, after.evaluation):
        step = f"{round((new or 0) - (old or 0), 3):+g}"
        changes.append(WeightChange(str(key), weight_text(old), weight_text(new), step, key))
    return changes


def title_of(name: str) -> str:
    return name.replace("_", " ").capitalize()


def signed(hundredths: int) -> str:
    return f"{hundredths / HUNDREDTHS:+.2f}" if hundredths else "0.00"


def weight_text(value: float | None) -> str:
    return "off" if value is None else f"{round(value, 3) + 0.0:g}"


def rank_change(rank: int, baseline_rank: int) -> str:
    return "" if rank == baseline_rank else f"{'▲' if rank < baseline_rank else '▼'} {abs(baseline_rank - rank)}"


def error_unit(game: Game, comparison: Comparison) -> str:
    return "points" if comparison.slope else game.unit


def error_text(comparison: Comparison, error: float | None) -> str:
    return "–" if error is None else f"{error:.{4 if comparison.slope else 2}f}"
