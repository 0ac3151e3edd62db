"""What a player reports while it thinks, and how a report that may hold anything is made fit to store."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from engines.position import Move
from engines.score import Score

_MAX_PLIES = 9999
_MAX_COUNT = 10**18


@dataclass(frozen=True, slots=True)
class Alternative:
    """A line of play that a search has found, with its score."""

    score: Score
    pv: tuple[Move, ...]


@dataclass(frozen=True, slots=True)
class Info:
    """What a search has found. Nodes, seconds and counters run from the start of the move."""

    depth: int = 0
    nodes: int = 0
    score: Score | None = None
    """A plain number, in the game's unit, is accepted too."""
    pv: tuple[Move, ...] = ()
    extra: Mapping[str, float] = field(default_factory=dict)
    seconds: float = 0.0
    """Filled in by `Context.report`."""
    alternatives: tuple[Alternative, ...] = ()
    """The next best lines, where several were asked for."""

    def __post_init__(self) -> None:
        # What cannot be converted is left for `storable` to warn of.
        if self.score is not None and not isinstance(self.score, Score):
            with suppress(Exception):
                object.__setattr__(self, "score", Score(float(self.score)))
        if not isinstance(self.pv, tuple):
            with suppress(Exception):
                object.__setattr__(self, "pv", tuple(self.pv.split() if isinstance(self.pv, str) else self.pv))

    @property
    def speed(self) -> float:
        """Nodes a second."""
        return self.nodes / self.seconds if self.seconds > 0 else 0.0


def storable(info: Info, warnings: dict[str, str]) -> Info:
    """The report with what can be converted, and without the rest. Each odd field gets a sentence in `warnings`."""

    def read(name: str, value: Any, convert: Callable[[Any], object], wanted: str, default: Any) -> Any:
        try:
            return convert(value)
        except Exception:
            warn(name, value, wanted, "left out")
            return default

    def whole(name: str, value: Any, most: int, default: int | None) -> Any:
        if type(value) is int and 0 <= value <= most:
            return value
        wanted = f"an int from 0 to {most:,}"
        warn(name, value, wanted, "converted")
        return read(name, value, lambda each: range(most + 1).index(int(each)), wanted, default)

    def warn(name: str, value: Any, wanted: str, fate: str) -> None:
        shown = f"of type {type(value).__name__}"
        with suppress(Exception):
            shown = f"{' '.join(repr(value).split()):.40}"
        warnings[name] = f"{name} should be {wanted}, and was {shown}, so it is {fate}"

    def read_score(score: Score) -> Score:
        plies = None if score.plies is None else whole("score.plies", score.plies, _MAX_PLIES, None)
        return Score(float(_finite(score.value)), bool(score.proven), plies, bool(score.outcome_proven))

    def read_lines(lines: Any) -> tuple[Alternative, ...]:
        return tuple(Alternative(read_score(line.score), _moves(line.pv)) for line in lines)

    counters = read("extra", info.extra, lambda each: {str(key): each[key] for key in each}, "a dict of numbers", {})
    extra = {key: read(f"extra[{key!r:.40}]", each, _finite, "a finite number", None) for key, each in counters.items()}
    return Info(
        whole("depth", info.depth, _MAX_PLIES, 0),
        whole("nodes", info.nodes, _MAX_COUNT, 0),
        None if info.score is None else read("score", info.score, read_score, "a finite number or a Score", None),
        read("pv", info.pv, _moves, "a list of moves", ()),
        {key: value for key, value in extra.items() if value is not None},
        read("seconds", info.seconds, lambda each: max(0.0, float(_finite(each))), "a finite number", 0.0),
        read("alternatives", info.alternatives, read_lines, "a list of lines", ()),
    )


def _finite(value: Any) -> float:
    if type(value) is int and abs(value) <= _MAX_COUNT:
        return value
    if not math.isfinite(number := float(value)):
        raise ValueError
    return number


def _moves(line: Any) -> tuple[Move, ...]:
    return tuple(map(str, line))
