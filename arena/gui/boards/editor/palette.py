"""The pieces that can be put on the board, and an eraser."""

from PySide6.QtCore import QRectF, QSize, Signal
from PySide6.QtGui import QIcon
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QToolButton, QWidget

from arena.gui import theme
from arena.gui.widgets.parts import icon_button
from engines.game import Game
from engines.position import Piece, Side

_ICON, _PIXELS = 34, 102


class Palette(QWidget):
    chosen = Signal(object)
    """With a piece, or None for the eraser."""

    def __init__(self, game: Game, kinds: tuple[str, ...]) -> None:
        super().__init__()
        self.buttons: dict[Piece | None, QToolButton] = {}
        self._group, self._grid = QButtonGroup(self), QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        rows = 2 if len(kinds) > 1 else 1
        for place, piece in enumerate(Piece(side, kind) for side in Side for kind in kinds):
            self._add(piece, f"{game.side_names[piece.side]} {piece.kind}", *divmod(place, 2 * len(kinds) // rows))
            self.buttons[piece].setIcon(_icon_of(game, piece))
        self._add(None, "Remove", rows - 1, 2 * len(kinds) // rows)
        self._grid.setColumnStretch(self._grid.columnCount(), 1)

    def _add(self, piece: Piece | None, title: str, row: int, column: int) -> None:
        button = self.buttons[piece] = icon_button("remove", title, lambda: self.chosen.emit(piece))
        button.setStyleSheet("QToolButton { padding: 0; } QToolButton:checked { background: palette(highlight); }")
        button.setCheckable(True)
        button.setIconSize(QSize(_ICON, _ICON) if piece else button.iconSize())
        button.setFixedSize(_ICON + 10, _ICON + 10)
        self._group.addButton(button)
        self._grid.addWidget(button, row, column)


def _icon_of(game: Game, piece: Piece) -> QIcon:
    """On a square of the board, where both colours show in both themes."""
    pixmap = theme.blank_pixmap(QSize(_PIXELS, _PIXELS))
    with theme.smooth_painter(pixmap) as painter:
        theme.filled(painter, game.files.square_colours[0]).drawRoundedRect(QRectF(pixmap.rect()), 10, 10)
        QSvgRenderer(game.files.drawing_of(piece).encode()).render(painter)
    return QIcon(pixmap)
