"""The chosen node: its board, its value and window at this step, and what happened to it."""

from PySide6.QtWidgets import QFrame

from arena.gui.boards.view import BoardView
from arena.gui.pages.lab.pictures import BoardIllustrator, Illustrator, Picture
from arena.gui.widgets.parts import Notice, column, holder, label, padded, scrolled
from arena.lab.trees.layout import TreeLayout
from arena.wording import plural

WIDTH = 248
_PADDING = 12


class Inspector(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedWidth(WIDTH)
        self.board: BoardView | None = None
        self._picture = Picture()
        self.way = label(role="heading", wrap=True)
        self.facts, self.note = Notice("muted"), label(wrap=True)
        self._pictures = column(self._picture, spacing=0)
        self._size = WIDTH - 2 * _PADDING - 2
        self._picture.setFixedSize(self._size, self._size)
        text = scrolled(holder(column(self.way, self.facts, self.note, None)))
        self.setLayout(padded(column(self._pictures, text, grow=text, spacing=_PADDING), _PADDING))
        self._picture.hide()

    def show_node(self, tree_layout: TreeLayout, index: int, step: int, illustrator: Illustrator | None) -> None:
        tree, node, state = tree_layout.tree, tree_layout.tree.nodes[index], tree_layout.state_at(index, step)
        self._illustrate(illustrator, tree.moves_to(index))
        labels = [tree.nodes[each].label or tree.nodes[each].value for each in tree.path(index)[not tree.is_given :]]
        self.way.setText((" › " if tree.is_given else " " if node.role else ", ").join(labels) or "The root")
        below = tree_layout.sizes[index] - 1
        facts = (
            tree.has_values and node.role and tree_layout.children[index] and f"{tree.role_names[node.role]} to move",
            tree.has_values
            and state.value
            and node.role
            and f"Value {state.value}{'' if state.is_left else ' so far'}",
            state.is_entered and node.window and f"Handed down: {_window_words(node.window)}",
            state.window != node.window and state.window and f"Now: {_window_words(state.window)}",
            below and f"{plural(below, 'node')} below",
            node.unrecorded and f"{node.unrecorded:,} more were left out by the cap",
        )
        self.facts.say("\n".join(fact for fact in facts if isinstance(fact, str) and fact))
        waiting = "The search is still below this node." if node.entered < step else "The search has come down here."
        self.note.setText(node.note if state.is_left else waiting if state.is_entered else "Not reached yet.")

    def _illustrate(self, illustrator: Illustrator | None, moves: list[str]) -> None:
        has_board = isinstance(illustrator, BoardIllustrator)
        if isinstance(illustrator, BoardIllustrator):
            position = illustrator.position(moves)
            if self.board is None:
                self.board = BoardView(position, is_thumbnail=True)
                self.board.setFixedSize(self._size, self._size)
                self._pictures.addWidget(self.board)
            self.board.show_position(position, animate=False)
        elif illustrator:
            self._picture.show_moves(illustrator, moves)
        self._picture.setVisible(illustrator is not None and not has_board)


def _window_words(window: str) -> str:
    return f"[α, β] = {window}" if window.startswith("[") else window
