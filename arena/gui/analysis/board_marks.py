"""What analysis draws on the board: arrows or values for the best moves, and tints for a marked one."""

from collections.abc import Sequence

from PySide6.QtGui import QColor

from arena.gui import theme
from arena.gui.analysis.flow import MARK_COLOURS
from arena.gui.boards.marks import Arrow, Label, Marks
from arena.gui.boards.painter import BoardPainter
from arena.review.model import JudgedMove, Verdict
from engines.game import Move, Position
from engines.score import Score

_BEST, _BETTER = "#ffe27a", "#2fd3b0"


def analysis_marks(
    painter: BoardPainter, position: Position, verdicts: Sequence[Verdict], tints: dict[str, QColor]
) -> Marks:
    scale, legal = position.game.review_scale, position.legal_moves()
    verdicts = [verdict for verdict in verdicts if verdict.line[0] in legal]
    if not verdicts:
        return Marks(tints)
    best = max(verdict.score.value for verdict in verdicts)
    if scale.values_every_move:
        labels = {
            route[-1]: Label(_value(each.score), is_best, _BEST if is_best else "#ffffff")
            for each in verdicts
            for is_best in [each.score.value == best]
            for route in painter.routes(position, each.line[0])
        }
        return Marks(tints, labels)
    arrows = [Arrow(verdicts[0].line[0])]
    for each in verdicts[1:]:
        behind = (scale.standing(verdicts[0].score) - scale.standing(each.score)) / scale.thresholds.blunder
        if behind < 1:
            arrows.append(Arrow(each.line[0], 0.45 * (1 - max(0.0, behind))))
    return Marks(tints, arrows=arrows)


def mark_tints(painter: BoardPainter, before: Position, judged: JudgedMove) -> dict[str, QColor]:
    """The move that was played, in its mark's colour, and the better one."""
    if judged.mark is None:
        return {}

    def tinted(move: Move, colour: QColor) -> dict[str, QColor]:
        return {square: colour for route in painter.routes(before, move)[:1] for square in route[:2]}

    played = theme.tint(getattr(theme.LIGHT, MARK_COLOURS[judged.mark]), 0.75)
    return tinted(judged.best.line[0], theme.tint(_BETTER, 0.5)) | tinted(judged.move, played)


def _value(score: Score) -> str:
    text = f"{score.value:+.{0 if score.proven or score.outcome_proven or abs(score.value) >= 9.95 else 1}f}"
    return ("0" if float(text) == 0 else text.replace("-", "−")) + ("✓" if score.proven else "")
