"""Setting up a Morris position. The counters of a draft are White's and Black's stones in hand."""

from collections.abc import Mapping

from engines.editing import Draft, Flaw, PositionEditor
from engines.morris.board import POINT_INDEX, STONES
from engines.morris.formats import miscounts, position_of, read_diagram
from engines.morris.rules import BLACK, MorrisPosition
from engines.position import Position, Side

_PLACING = "placing"


class MorrisEditor(PositionEditor):
    kinds = ("stone",)

    def draft_of(self, position: Position) -> Draft:
        assert isinstance(position, MorrisPosition)
        hands = tuple(map(position.in_hand, Side))
        return Draft(position.pieces(), position.turn, frozenset([_PLACING] if any(hands) else []), hands)

    def read(self, text: str) -> Draft:
        return self.draft_of(read_diagram(text))

    def sketch(self, draft: Draft) -> MorrisPosition:
        white, black = _stones(draft)
        white_hand, black_hand = draft.counters or (0, 0)
        return position_of(white, black, (white_hand, black_hand), draft.turn)

    def flaws(self, draft: Draft) -> list[Flaw]:
        position = self.sketch(draft)
        flaws = [Flaw(f"{text}.") for text in miscounts(position)]
        white, black = map(position.in_hand, Side)
        if (white or black) and black - white != (draft.turn is BLACK):
            flaws.append(Flaw("The sides place in turn, so no game leaves these stones in hand.", is_fatal=False))
        return flaws

    def switches_for(self, draft: Draft) -> Mapping[str, str]:
        return {_PLACING: "Stones are still being placed"} if any(_fullest_hands(draft)) else {}

    def tidied(self, draft: Draft) -> Draft:
        """While stones are being placed, an edit leaves as many in hand as the board and the turn allow."""
        draft = super().tidied(draft)
        return Draft(draft.pieces, draft.turn, draft.switches, _fullest_hands(draft) if draft.switches else ())


def _stones(draft: Draft) -> list[int]:
    return [sum(1 << POINT_INDEX[at] for at, piece in draft.pieces.items() if piece.side is side) for side in Side]


def _fullest_hands(draft: Draft) -> tuple[int, int]:
    (white, black), lead = _stones(draft), draft.turn is BLACK
    black_hand = min(STONES - white.bit_count() + lead, STONES - black.bit_count())
    return (black_hand - lead, black_hand) if black_hand > 0 else (0, 0)


EDITOR = MorrisEditor()
