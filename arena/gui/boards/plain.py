"""The view of a game that has no painter: the position's text, and a button for each move."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPainter

from arena.gui import theme
from arena.gui.boards.painter import BoardPainter, Route, Scene
from arena.gui.widgets.tables import CENTRED
from engines.position import Move, Position, Side

_MARGIN_SHARE = 0.05
_MOST_BUTTON_SHARE = 0.5
_FEWEST_COLUMNS = 5
_BUTTON_ASPECT = 2.0
_SMALLEST_TEXT = 6


class Painter(BoardPainter):
    def __init__(self) -> None:
        super().__init__()
        self._position: Position | None = None
        self._places: dict[Move, int] = {}
        self._font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        self._font.setStyleHint(QFont.StyleHint.Monospace)

    def routes(self, position: Position, move: Move) -> list[Route]:
        return [(move,)]

    def target_at(self, point: QPointF, entered: Route) -> str | None:
        return next((move for move in self._places if self.target_rect(move).contains(point)), None)

    def target_rect(self, target: str, entered: Route = ()) -> QRectF:
        if target not in self._places or self.is_thumbnail:
            return QRectF()
        area, columns = self._button_area()
        row, column = divmod(self._places[target], columns)
        width = area.width() / columns
        height, gap = width / _BUTTON_ASPECT, width * 0.035
        indent = (columns - min(columns, len(self._places) - row * columns)) / 2
        cell = QRectF(area.left() + (indent + column) * width, area.top() + row * height, width, height)
        return cell.adjusted(gap, gap, -gap, -gap)

    def ring_target(self, painter: QPainter, position: Position, target: str, colour: QColor, weight: float) -> None:
        rect = self.target_rect(target)
        if position is self._position and not rect.isEmpty():
            theme.inked(painter, colour, weight * rect.height())
            painter.drawRoundedRect(rect, rect.height() / 8, rect.height() / 8)

    def tally(self, position: Position, side: Side) -> str:
        return ""

    def paint_board(self, painter: QPainter) -> None:
        """Nothing is kept as a picture, because every colour follows the theme."""

    def paint_scene(self, painter: QPainter, scene: Scene) -> None:
        self.take_up(scene.position)
        painter.setPen(QColor(theme.tokens.line))
        painter.setBrush(QColor(theme.tokens.card))
        painter.drawRoundedRect(self.rect.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        text_area = self._inside()
        if not self.is_thumbnail:
            text_area.setBottom(self._button_area()[0].top() - self.rect.width() * _MARGIN_SHARE / 2)
            for move in self._places:
                self._paint_button(painter, scene, move)
        self._paint_text(painter, text_area, scene.position.diagram())

    def take_up(self, position: Position) -> None:
        if position is not self._position:
            self._position = position
            self._places = {move: place for place, move in enumerate(position.legal_moves())}

    def _inside(self) -> QRectF:
        margin = self.rect.width() * _MARGIN_SHARE
        return self.rect.adjusted(margin, margin, -margin, -margin)

    def _button_area(self) -> tuple[QRectF, int]:
        """With its number of columns. Room for two rows is kept, so that the text stays still from move to move."""
        area, columns = self._inside(), _FEWEST_COLUMNS
        while math.ceil(len(self._places) / columns) / columns / _BUTTON_ASPECT > _MOST_BUTTON_SHARE:
            columns += 1
        rows = max(2, math.ceil(len(self._places) / columns))
        area.setTop(area.bottom() - rows * area.width() / columns / _BUTTON_ASPECT)
        return area, columns

    def _paint_button(self, painter: QPainter, scene: Scene, move: Move) -> None:
        rect, tokens, is_open = self.target_rect(move), theme.tokens, move in scene.targets
        is_hovered = is_open and move == scene.hovered
        fill = tokens.accent if is_hovered else tokens.selected if is_open else tokens.raised
        theme.filled(painter, fill).drawRoundedRect(rect, rect.height() / 8, rect.height() / 8)
        text = scene.position.notation(move)
        size = min(rect.height() * 0.4, 1.5 * rect.width() / max(1, len(text)))
        painter.setFont(theme.sized(painter.font(), size))
        painter.setPen(QColor(tokens.on_accent if is_hovered else tokens.text if is_open else tokens.muted))
        painter.drawText(rect, CENTRED, text)

    def _paint_text(self, painter: QPainter, area: QRectF, text: str) -> None:
        """As large as fits, with its columns kept in line. Only a text that would be too small to read is wrapped."""
        sample = QFontMetricsF(theme.sized(self._font, 100)).size(0, text)
        fitting = 98 * min(area.width() / max(1, sample.width()), area.height() / max(1, sample.height()))
        size = math.floor(min(fitting, self.rect.width() / (8 if self.is_thumbnail else 20)))
        smallest = max(_SMALLEST_TEXT, self.rect.width() / 48) if "\n" not in text else 1
        flags = Qt.TextFlag.TextWrapAnywhere.value if size < smallest else 0
        painter.setFont(theme.sized(self._font, max(size, smallest)))
        block = QFontMetricsF(painter.font()).boundingRect(area, flags, text)
        block.moveCenter(area.center())
        theme.inked(painter, theme.tokens.text).drawText(block.adjusted(0, 0, 1, 0).intersected(self.rect), flags, text)
