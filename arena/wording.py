"""Results and quantities in the words that both fronts and the exports use."""

from collections.abc import Sequence

from engines.game import Game
from engines.position import Outcome, Side
from engines.score import Score
from players.player import Info

_WINS = {
    "checkmate": "{winner} mates",
    "resignation": "{loser} resigns",
    "timeout": "{loser} loses on time",
    "illegal-move": "{loser} makes an illegal move",
    "crash": "{loser} crashes",
    "adjudication": "{winner} wins by adjudication",
    "tablebase": "{winner} wins by the endgame tables",
    "unknown": "{winner} wins",
}
_DRAWS = {
    "timeout": "Draw: the time ran out against a side that cannot win",
    "fifty-moves": "Draw by the fifty-move rule",
    "repetition": "Draw by threefold repetition",
    "move-limit": "Draw at the move limit",
    "tablebase": "Draw by the endgame tables",
    "unknown": "Draw",
}


def for_first_side(score: Score, mover: Side) -> Score:
    """A mover's score as people are shown it."""
    return score if mover is Side.FIRST else -score


def describe_outcome(game: Game, outcome: Outcome) -> str:
    reason = outcome.reason.replace("-", " ")
    if outcome.winner is None:
        return "Draw" if outcome.margin is not None else _DRAWS.get(outcome.reason, f"Draw by {reason}")
    winner, loser = game.side_names[outcome.winner], game.side_names[outcome.winner.other]
    if outcome.margin is not None:
        return f"{winner} wins by {outcome.margin} {game.unit}"
    return _WINS.get(outcome.reason, "{winner} wins by {reason}").format(winner=winner, loser=loser, reason=reason)


def search_counters(info: Info) -> dict[str, str]:
    """A search's counters by name: AlphaBeta's as rates, and a bot's or engine's as they came."""
    counters, shown = dict(info.extra), {}
    if "branching_factor" in counters:
        shown["Branching"] = f"{counters.pop('branching_factor'):.1f}"
    if {"cutoffs", "first_move_cutoffs"} <= counters.keys():
        cutoffs, first = counters.pop("cutoffs"), counters.pop("first_move_cutoffs")
        shown |= {"Cutoffs": count_text(cutoffs), "On first move": f"{first / cutoffs:.0%}" if cutoffs else "–"}
    if {"table_probes", "table_hits"} <= counters.keys():
        probes, hits = counters.pop("table_probes"), counters.pop("table_hits")
        shown["Table hits"] = f"{hits / probes:.0%}" if probes else "–"
    return shown | {
        name.replace("_", " ").capitalize(): count_text(value) if value >= 1000 else f"{value:.4g}"
        for name, value in counters.items()
    }


def result_text(winner: Side | None) -> str:
    return "½–½" if winner is None else "1–0" if winner is Side.FIRST else "0–1"


def points_text(points: float) -> str:
    whole = int(points)
    return f"{whole or ''}½" if points != whole else str(whole)


def count_text(count: float) -> str:
    """Such as 950, 12.3 k or 1.2 M."""
    for size, prefix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if count >= 0.9995 * size:
            return f"{count / size:.{0 if count >= 99.95 * size else 1}f} {prefix}"
    return f"{count:.0f}"


def seconds_text(seconds: float) -> str:
    """A measured time, such as 12 ms or 1.25 s."""
    return f"{seconds * 1000:.{int(seconds < 0.00995)}f} ms" if seconds < 0.9995 else f"{seconds:.2f} s"


def short_seconds(seconds: float) -> str:
    """For the ticks of an axis."""
    return f"{seconds * 1000:g} ms" if 0 < seconds < 0.1 else f"{seconds:g} s"


def rough_duration(seconds: float) -> str:
    """An estimate, such as "4 minutes"."""
    for size, unit in ((86400, "day"), (3600, "hour"), (60, "minute")):
        if seconds >= 1.5 * size:
            return plural(round(seconds / size), unit)
    return plural(max(1, round(seconds)), "second")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_of(items: Sequence[str], most: int = 10, separator: str = ", ") -> str:
    return separator.join(items[:most]) + (f", and {len(items) - most:,} more" if len(items) > most else "")
