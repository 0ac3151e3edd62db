"""A game's moves as a book prints them: the main line, with comments and indented side lines."""

from collections.abc import Mapping

from PySide6.QtWidgets import QScrollArea

from arena.gui.widgets.flow import MARK_COLOURS, ROW_HEIGHT, FlowText, Word, prose
from arena.gui.widgets.parts import scrolled
from arena.review.model import JudgedMove
from arena.review.notes import move_label
from engines.position import Side
from engines.records.annotated import GLYPHS, Node

_SIGNS = {7: " □", 10: " =", 13: " ∞", 14: " +=", 15: " =+", 16: " ±", 17: " ∓", 18: " +−", 19: " −+", 146: " N"}
_GLYPH_COLOURS = {mark.glyph: colour for mark, colour in MARK_COLOURS.items()}
_INDENT, _DEEPEST_INDENT = 16, 8


class MoveTree(FlowText):
    def __init__(self) -> None:
        super().__init__("Moves")
        self.area: QScrollArea = scrolled(self)
        self._root: Node | None = None
        self._notation: dict[Node, tuple[str, str]] = {}
        """Each move's number and text."""

    def show_tree(self, root: Node, judged: Mapping[Node, JudgedMove]) -> None:
        if root is not self._root:
            self._root, self._notation = root, {}
        words = prose(root.comment)
        # Each entry is the first move of a stretch of a line, and the line's depth.
        waiting = [(child, 0) for child in root.children[:1]]
        while waiting:
            node, depth = waiting.pop()
            indent: int | None = _INDENT * min(depth, _DEEPEST_INDENT)
            if node.preface.strip():
                words += prose(node.preface, indent=indent)
                indent = None
            needs_number = True
            while True:
                words.append(self._word(node, needs_number, depth, judged.get(node))._replace(indent=indent))
                words += prose(node.comment)
                assert node.parent
                side_lines = node.parent.children[1:] if node.parent.children[0] is node else []
                if side_lines or not node.children:
                    waiting += [(child, depth) for child in node.children[:1]]
                    waiting += [(other, depth + 1) for other in reversed(side_lines)]
                    break
                node, needs_number, indent = node.children[0], bool(node.comment), None
        self.show_words(words or prose("Make moves on the board, or open or paste a game."))

    def go_to(self, node: Node) -> None:
        self.set_current(node)
        rect = self.rect_of(node)
        self.resize(self.width(), max(self.height(), self.minimumHeight()))  # the area follows only later
        self.area.ensureVisible(0, rect.center().y() if rect else 0, 0, 3 * ROW_HEIGHT // 2)

    def _word(self, node: Node, needs_number: bool, depth: int, judged: JudgedMove | None) -> Word:
        assert node.parent and node.move  # noqa: PT018
        before = node.parent.position
        if node not in self._notation:
            self._notation[node] = move_label(before), before.notation(node.move)
        label, text = self._notation[node]
        number = f"{label} " if needs_number or before.turn is Side.FIRST else ""
        own_glyph = next((glyph for glyph in node.glyphs if glyph in GLYPHS), 0)
        glyph = own_glyph or (judged.mark.glyph if judged and judged.mark else 0)
        signs = GLYPHS.get(glyph, "") + "".join(_SIGNS.get(each, "") for each in node.glyphs)
        colour = _GLYPH_COLOURS.get(glyph, "muted" if depth else "text")
        return Word(text + signs, node, colour, is_bold=bool(glyph) and not depth, number=number)
