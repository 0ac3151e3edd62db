"""A review in words, and written into a game as glyphs, comments and side lines."""

import re
from collections.abc import Iterable

from arena.review.model import JudgedMove, Mark, Review
from arena.wording import for_first_side
from engines.judging import ReviewScale
from engines.position import Move, Position, Side
from engines.records.annotated import GLYPHS, AnnotatedGame
from engines.score import Score

SHOWN_PLIES = 10
"""Of a better line."""
_REFUTING_PLIES = 5
PLURALS = {Mark.INACCURACY: "Inaccuracies", Mark.MISTAKE: "Mistakes", Mark.BLUNDER: "Blunders"}
_EARLIER_NOTE = re.compile(r"\s*(?:Inaccuracy|Mistake|Blunder): loses .*? was best\.(?: Changed most: .*?\d\.(?!\d))?")


def move_label(position: Position) -> str:
    """Such as "12." or "12…"."""
    return f"{position.spoken_number()}{'.' if position.turn is Side.FIRST else '…'}"


def marked_move(position: Position, judged: JudgedMove) -> str:
    sign = GLYPHS[judged.mark.glyph] if judged.mark else ""
    return f"{move_label(position)} {position.notation(judged.move)}{sign}"


def numbered_words(position: Position, moves: Iterable[Move]) -> list[str]:
    """A word for each move of a line, as far as it is legal, with the numbers of a score sheet."""
    words: list[str] = []
    for move in moves:
        if move not in position.legal_moves():
            break
        has_number = position.turn is Side.FIRST or not words
        words.append(f"{move_label(position)} " * has_number + position.notation(move))
        position = position.play(move)
    return words


def loss_text(judged: JudgedMove, scale: ReviewScale) -> str:
    amount = f"{judged.loss:.0f}" if judged.is_exact or judged.loss >= 10 else f"{judged.loss:.1f}"
    return f"{'exactly ' * judged.is_exact}{amount} {scale.loss_unit}"


def shown_score(score: Score, mover: Side, scale: ReviewScale) -> Score:
    """For the mover where values stand on the board, and otherwise for `Side.FIRST`, as each game's players expect."""
    return score if scale.values_every_move else for_first_side(score, mover)


def swing_text(judged: JudgedMove, scale: ReviewScale) -> str:
    best, played = (shown_score(each.score, judged.side, scale) for each in (judged.best, judged.played))
    return f"{best} to {played}".replace(" exact", "")


def mate_text(judged: JudgedMove, forced_win: str = "mate") -> str:
    """Where a mate is why the move is marked, no term of an evaluation explains it."""
    best, played = judged.best.score, judged.played.score
    if played.plies and played.value < 0 and not (best.plies and best.value < 0):
        return f"allows {forced_win} in {(played.plies + 1) // 2}"
    if best.plies and best.value > 0 and not (played.plies and played.value > 0):
        return f"misses {forced_win} in {(best.plies + 1) // 2}"
    return ""


def reason_text(position: Position, judged: JudgedMove) -> str:
    """The sentence that says what is wrong with a marked move, or "" where the lines show nothing certain."""
    if judged.mark is None:
        return ""
    best, played, scale = judged.best, judged.played, position.game.review_scale
    gap = best.score.value - played.score.value
    reason = mate_text(judged, scale.forced_win) or scale.reason(position, played.line, best.line, gap)
    return f"{position.notation(judged.move)} {reason}." if reason else ""


def explanation(position: Position, judged: JudgedMove) -> str:
    """The reason, or else the refuting line. `position` is the one before the move."""
    line = " ".join(numbered_words(position.play(judged.move), judged.played.line[1 : 1 + _REFUTING_PLIES]))
    return reason_text(position, judged) or (f"Play could go on {line}." if line else "")


def changes_text(position: Position, judged: JudgedMove) -> str:
    """The terms of the evaluation in which the move's line differs most from the best one, or "" for none."""
    terms = [
        f"{each.term.removesuffix('_counts').replace('_', ' ').capitalize()}: "
        f"{abs(each.change):.1f} {position.game.unit} {'better' if each.change > 0 else 'worse'}"
        for each in judged.changes
        if round(each.change, 1)
    ]
    return "\n".join([f"Compared with {position.notation(judged.best.line[0])}:", *terms]) if terms else ""


def comment_on(position: Position, judged: JudgedMove) -> str:
    assert judged.mark
    scale = position.game.review_scale
    loss, best = loss_text(judged, scale), position.notation(judged.best.line[0])
    verdict = f"{judged.mark.capitalize()}: loses {loss} ({swing_text(judged, scale)})."
    return " ".join(filter(None, (verdict, explanation(position, judged), f"Instead, {best} was best.")))


def annotate(game: AnnotatedGame, review: Review) -> None:
    """A person's own comments, glyphs and side lines stay, and an earlier review's comment is replaced."""
    for node, judged in zip(game.root.line(), review.judged, strict=False):
        assert node.parent
        own_comment = _EARLIER_NOTE.sub("", node.comment).strip()
        if own_comment != node.comment.strip():
            node.comment = own_comment
            node.glyphs = tuple(glyph for glyph in node.glyphs if glyph not in [mark.glyph for mark in Mark])
        if judged.mark is None:
            continue
        if not GLYPHS.keys() & set(node.glyphs):
            node.glyphs = (judged.mark.glyph, *node.glyphs)
        node.comment = f"{own_comment} {comment_on(node.parent.position, judged)}".strip()
        branch = node.parent
        for move in judged.best.line[:SHOWN_PLIES]:
            branch = branch.play(move)
