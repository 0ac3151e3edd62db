"""Nine Men's Morris behind the Game interface."""

from types import MappingProxyType
from typing import TYPE_CHECKING

from engines.game import Game
from engines.morris.formats import parse_position
from engines.morris.rules import BLACK, START, WHITE
from engines.morris.terms import VOCABULARY
from engines.position import Position

if TYPE_CHECKING:
    from engines.records.files import GameFiles
    from engines.retrograde.endgame import Endgame


class Morris(Game):
    name = "morris"
    title = "Morris"
    aliases = ("mill", "nine-mens-morris")
    side_names = MappingProxyType({WHITE: "White", BLACK: "Black"})
    unit = "stones"
    decisive_lead = 1.5
    typical_plies = 70
    default_evaluation = "classic"
    greedy_evaluation = "stones"
    vocabulary = VOCABULARY

    def start(self, text: str | None = None) -> Position:
        return parse_position(text) if text and text.strip() else START

    @property
    def files(self) -> "GameFiles":
        from engines.morris.files import MorrisFiles

        return MorrisFiles(self)

    def endgames(self) -> "tuple[Endgame, ...]":
        from engines.morris.endgames import ENDGAMES

        return ENDGAMES

    def perft(self, position: Position, depth: int) -> int:
        # The last ply's moves need only be counted, not played.
        return (len(position.legal_moves()) or 1) if depth == 1 else super().perft(position, depth)


GAME = Morris()
