"""Morris files: transcripts, and how a report draws the stones."""

from types import MappingProxyType

from engines.morris.board import POINT_INDEX
from engines.morris.rules import START, WHITE, MorrisPosition
from engines.position import Piece, Position
from engines.records.annotated import AnnotatedGame
from engines.records.files import GameFiles
from engines.records.formats import Format

_DRAWING = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-5 -5 70 70"><path d="M-5-5h70v70h-70z" fill="#a87b53"/>'
    '<path d="M0 0h60v60H0zM10 10h40v40H10zM20 20h20v20H20zM30 0v20m0 20v20M0 30h20m20 0h20" '
    'fill="none" stroke="#4b3120" stroke-width="0.5"/></svg>'
)


def write_transcript(game: AnnotatedGame) -> str:
    """One line, which `Game.start` reads."""
    diagram = "" if game.moves and game.start.key() == START.key() else f"{game.start}; "
    return diagram + " ".join(game.moves) + "\n"


class MorrisFiles(GameFiles):
    square_colours = ("#a87b53", "#a87b53")
    board_drawing = _DRAWING
    bot_trials = MappingProxyType(
        {
            "when it can close a mill": "a7 b6 d7 d6",
            "when its three stones fly": "WW./.B./..B/....B./.../.W./B.. w 0 0",
        }
    )

    board_rows = tuple([POINT_INDEX.get(file + rank) for file in "abcdefg"] for rank in "7654321")

    def play_on(self, position: Position) -> Position:
        assert isinstance(position, MorrisPosition)
        fresh = MorrisPosition(
            position.mover, position.opponent, position.hands, position.turn, None, position.last_move
        )
        return position if fresh.outcome() else fresh

    @property
    def formats(self) -> tuple[Format, ...]:
        return *super().formats, Format("Transcript", (".txt",), self.read_starts, write_transcript)

    def drawing_of(self, piece: Piece) -> str:
        colour = "#f6f3ea" if piece.side is WHITE else "#1b1c20"
        return f'<svg viewBox="0 0 100 100"><circle cx="50" cy="50" r="36" fill="{colour}"/></svg>'
