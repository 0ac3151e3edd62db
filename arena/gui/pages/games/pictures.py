"""A board as a picture: turned and marked as it is on screen, at a size of its own."""

import copy
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize
from PySide6.QtGui import QImage, QPaintDevice
from PySide6.QtSvg import QSvgGenerator

from arena.gui import theme
from arena.gui.boards.marks import paint_marked_scene
from arena.gui.boards.painter import Scene
from arena.gui.boards.view import BoardView
from engines.errors import InputError
from engines.textfiles import atomic_writer

KINDS = {".png": "PNG picture", ".svg": "SVG drawing"}
_PIXELS = 1024
_POINTS = 340
"""The size of a drawing on a page: 12 cm."""


def board_image(board: BoardView) -> QImage:
    image = theme.blank_pixmap(QSize(_PIXELS, _PIXELS)).toImage()
    _paint(board, image)
    return image


def save_board(board: BoardView, path: Path) -> None:
    """The ending chooses the kind. Raises InputError."""
    buffer = QBuffer()
    if path.suffix.lower() == ".png":
        board_image(board).save(buffer, "PNG")  # type: ignore[call-overload]
    elif path.suffix.lower() == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setSize(QSize(_POINTS, _POINTS))
        drawing.setViewBox(QRect(0, 0, _PIXELS, _PIXELS))
        drawing.setTitle(board.scene.position.game.title)
        drawing.setDescription(str(board.scene.position))
        _paint(board, drawing)
    else:
        raise InputError(f"{path.name}: a board is saved as {' or '.join(KINDS)}")
    with atomic_writer(path) as file:
        file.buffer.write(bytes(buffer.data().data()))


def _paint(board: BoardView, device: QPaintDevice) -> None:
    artist, position = copy.copy(board.painter), board.scene.position
    artist.rect, artist.is_thumbnail = QRectF(0, 0, _PIXELS, _PIXELS), False
    with theme.smooth_painter(device) as painter:
        painter.setFont(board.font())
        painter.save()
        artist.paint_board(painter)
        painter.restore()
        paint_marked_scene(painter, artist, Scene(position, position.pieces(), position.pieces()), board.marks)
