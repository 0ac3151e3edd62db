"""Setting up a chess position."""

from collections.abc import Iterator
from itertools import combinations

import chess

from engines.chess.rules import BLACK, WHITE, ChessPosition
from engines.editing import Draft, Flaw, PositionEditor
from engines.errors import InvalidPosition
from engines.position import Position

_COLOURS = {chess.WHITE: "White", chess.BLACK: "Black"}
_HOME_RANKS = {chess.WHITE: chess.BB_RANK_1, chess.BLACK: chess.BB_RANK_8}
_USUAL_CASTLING = ("e1h1", "e1a1", "e8h8", "e8a8")


class ChessEditor(PositionEditor):
    """Sets up chess positions.

    A castling right is the switch of its king's and rook's squares, and en passant that of the passed square.
    """

    kinds = ("king", "queen", "rook", "bishop", "knight", "pawn")

    def draft_of(self, position: Position) -> Draft:
        assert isinstance(position, ChessPosition)
        board = position.shared_board
        switches = {key for key, _, rook in _castlings(board) if board.castling_rights & chess.BB_SQUARES[rook]}
        if board.ep_square is not None:
            switches.add(chess.square_name(board.ep_square))
        counters = board.halfmove_clock, board.fullmove_number
        return self.tidied(Draft(position.pieces(), position.turn, frozenset(switches), counters))

    def read(self, text: str) -> Draft:
        try:
            return self.draft_of(ChessPosition(chess.Board(text.strip(), chess960=True)))
        except ValueError as error:
            raise InvalidPosition(f"cannot read the FEN: {error}") from None

    def sketch(self, draft: Draft) -> ChessPosition:
        board = _pieces_alone(draft)
        for switch in sorted(draft.switches):
            if len(switch) == 2:
                board.ep_square = chess.parse_square(switch)
            else:
                board.castling_rights |= chess.BB_SQUARES[chess.parse_square(switch[2:])]
                board.chess960 |= switch not in _USUAL_CASTLING
        board.halfmove_clock, board.fullmove_number = draft.counters or (0, 1)
        return ChessPosition(board)

    def switches_for(self, draft: Draft) -> dict[str, str]:
        board, titles = _pieces_alone(draft), {}
        for key, king, rook in _castlings(board):
            side, way = _COLOURS[bool(board.color_at(king))], "O-O" if rook > king else "O-O-O"
            titles[key] = f"{side} may castle {way}" + ("" if key in _USUAL_CASTLING else f" with {key[2:]} (Chess960)")
        for square in chess.SquareSet(chess.BB_RANK_6 if board.turn else chess.BB_RANK_3):
            board.ep_square = square
            if not board.status() & chess.STATUS_INVALID_EP_SQUARE and board.has_legal_en_passant():
                titles[chess.square_name(square)] = f"En passant on {chess.square_name(square)}"
        return titles

    def flaws(self, draft: Draft) -> list[Flaw]:
        board = self.sketch(draft).shared_board
        flaws = [flaw for colour in _COLOURS for flaw in _flaws_of_army(board, colour)]
        if stray := board.pawns & chess.BB_BACKRANKS:
            flaws.append(Flaw("A pawn cannot stand on the first or last rank.", _names(stray)))
        if len(passed := sorted(switch for switch in draft.switches if len(switch) == 2)) > 1:
            flaws.append(Flaw("Only one pawn can just have made a double step.", tuple(passed)))
        if board.status() & chess.STATUS_INVALID_CASTLING_RIGHTS:
            flaws.append(Flaw("A king can castle with only one rook on each side.", _names(board.castling_rights)))
        if all(len(board.pieces(chess.KING, colour)) == 1 for colour in _COLOURS):
            flaws += _flaws_of_checks(board)
        return flaws


def _pieces_alone(draft: Draft) -> chess.Board:
    board = chess.Board.empty()
    for square, piece in draft.pieces.items():
        kind = chess.PIECE_NAMES.index(piece.kind)
        board.set_piece_at(chess.parse_square(square), chess.Piece(kind, piece.side is WHITE))
    board.turn = draft.turn is not BLACK
    return board


def _castlings(board: chess.Board) -> Iterator[tuple[str, chess.Square, chess.Square]]:
    for colour, rank in _HOME_RANKS.items():
        kings = board.pieces(chess.KING, colour)
        for king in kings & rank & ~chess.BB_CORNERS if len(kings) == 1 else ():
            for rook in reversed(board.pieces(chess.ROOK, colour) & rank):
                yield chess.square_name(king) + chess.square_name(rook), king, rook


def _flaws_of_army(board: chess.Board, colour: chess.Color) -> Iterator[Flaw]:
    name, kings, pawns = _COLOURS[colour], board.pieces(chess.KING, colour), board.pieces(chess.PAWN, colour)
    if len(kings) != 1:
        yield Flaw(f"{name} has {f'{len(kings)} kings' if kings else 'no king'}, and needs exactly one.", _names(kings))
    bishops = board.pieces(chess.BISHOP, colour)
    groups = [
        *((board.pieces(kind, colour), 2) for kind in (chess.KNIGHT, chess.ROOK)),
        *((bishops & shade, 1) for shade in (chess.BB_LIGHT_SQUARES, chess.BB_DARK_SQUARES)),
        (board.pieces(chess.QUEEN, colour), 1),
    ]
    promoted = sum(max(0, len(group) - usual) for group, usual in groups)
    if len(pawns) > 8:
        yield Flaw(f"{name} has {len(pawns)} pawns, and began with eight.", _names(pawns))
    elif len(pawns) + promoted > 8:
        surplus = tuple(square for group, usual in groups if len(group) > usual for square in _names(group))
        text = f"{name}'s extra pieces need {promoted} of its pawns promoted, but only {8 - len(pawns)} can be."
        yield Flaw(text, surplus)
    elif (captures := _fewest_captures(pawns)) > (lost := 16 - board.occupied_co[not colour].bit_count()) >= 0:
        text = f"{name}'s pawns need {captures} of {_COLOURS[not colour]}'s men taken to reach these files"
        yield Flaw(f"{text}, but {lost or 'none'} can have been.", _names(pawns), is_fatal=False)


def _fewest_captures(pawns: chess.SquareSet) -> int:
    """Each pawn came from a file of its own, and changes file only by taking."""
    files = sorted(map(chess.square_file, pawns))
    return min(
        sum(abs(file - home) for file, home in zip(files, homes, strict=True))
        for homes in combinations(range(8), len(files))
    )


def _flaws_of_checks(board: chess.Board) -> Iterator[Flaw]:
    mover, other = _COLOURS[board.turn], _COLOURS[not board.turn]
    king, other_king = (board.pieces(chess.KING, colour).pop() for colour in (board.turn, not board.turn))
    if chess.square_distance(king, other_king) == 1:
        yield Flaw("The kings stand next to each other.", _names(board.kings))
    elif attackers := board.attackers(board.turn, other_king):
        squares = *_names(attackers), chess.square_name(other_king)
        yield Flaw(f"{other} is in check on {mover}'s turn, so the king could be taken.", squares)
    elif board.status() & chess.STATUS_IMPOSSIBLE_CHECK:
        checkers = _names(board.checkers())
        text = f"No single move of {other}'s can have given this check, from {' and '.join(checkers)}."
        yield Flaw(text, (*checkers, chess.square_name(king)))


def _names(squares: chess.IntoSquareSet) -> tuple[str, ...]:
    return tuple(map(chess.square_name, chess.SquareSet(squares)))


EDITOR = ChessEditor()
