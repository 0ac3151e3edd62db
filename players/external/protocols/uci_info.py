"""Reads a UCI engine's `info` lines, over which it may spread one report's fields in any order."""

from dataclasses import replace

from engines.position import Move
from engines.score import Score
from players.external.protocols.engine import number
from players.player import Alternative, Info

_COUNTERS = ("seldepth", "hashfull", "tbhits")
_KEYWORDS = frozenset(
    "depth seldepth time nodes pv multipv score cp mate lowerbound upperbound wdl currmove currmovenumber "  # noqa: SIM905
    "hashfull nps tbhits sbhits cpuload refutation currline ebf".split()
)


class UciSearch:
    """What an engine has said of one search, in its best `lines` variations."""

    def __init__(self, lines: int) -> None:
        self._wanted = lines
        self._depth = self._nodes = 0
        self._rank = 1
        self._counters: dict[str, float] = {}
        self._lines: dict[int, Info] = {}
        """By rank, the deepest that has a score."""
        self._unscored: dict[int, Info] = {}
        self._is_bound = False

    def read(self, words: list[str]) -> Info | None:
        """The report as it now stands, if the words after `info` have changed it."""
        fields = _fields(words)
        values = {key: value for key, rest in fields.items() if rest and (value := number(rest[0])) is not None}
        if "score" in fields or "depth" in fields:  # otherwise the line continues the one before
            self._is_bound = "lowerbound" in fields or "upperbound" in fields
            self._rank = 1
        self._rank = max(1, int(values.get("multipv", self._rank)))
        self._depth, self._nodes = int(values.get("depth", self._depth)), int(values.get("nodes", self._nodes))
        self._counters = self._counters | {name: values[name] for name in _COUNTERS if values.get(name)}
        if self._is_bound or self._rank > self._wanted:
            return None

        earlier = self._unscored.pop(self._rank, None) or self._lines.get(self._rank)
        earlier = earlier if earlier and earlier.depth == self._depth else Info()
        score, pv = _score(values) or earlier.score, tuple(fields.get("pv", ())[:64]) or earlier.pv
        info = Info(self._depth, self._nodes, score, pv, self._counters)
        if score is None:
            self._unscored[self._rank] = info
            return None
        is_new, self._lines[self._rank] = info != earlier, info
        return self._joined() if is_new and 1 in self._lines else None

    def _joined(self) -> Info:
        """While a depth's lines come in, a move may still stand in the last depth's too."""
        best = self._lines[1]
        by_move: dict[tuple[Move, ...], Alternative] = {}
        for _, info in sorted(self._lines.items()):
            if info.score and info.pv and info.pv[:1] != best.pv[:1]:
                by_move.setdefault(info.pv[:1], Alternative(info.score, info.pv))
        return replace(best, alternatives=tuple(by_move.values())) if by_move else best


def _fields(words: list[str]) -> dict[str, list[str]]:
    """Each keyword with the words up to the next. What follows `string` is free text."""
    fields: dict[str, list[str]] = {}
    rest: list[str] = []
    for word in words[: words.index("string")] if "string" in words else words:
        if word in _KEYWORDS:
            rest = fields[word] = []
        else:
            rest.append(word)
    return fields


def _score(values: dict[str, float]) -> Score | None:
    if (mate := values.get("mate")) is not None:
        return Score.mate(int(2 * mate - 1 if mate > 0 else -2 * mate), winning=mate > 0)
    return Score(values["cp"] / 100) if "cp" in values else None
