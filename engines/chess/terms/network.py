"""The term that reads a trained network. `kernel/evaluate_network.py` is its compiled twin."""

from dataclasses import replace
from functools import partial

import chess

from engines.chess.network import Network, parse_network
from engines.chess.rules import ChessPosition
from engines.chess.terms import VOCABULARY
from engines.chess.terms.network_inputs import inputs_of
from engines.evaluation.terms import Feature, Term, TrainedTables, Vocabulary
from engines.score import HUNDREDTHS

TERM = "network"


def network_vocabulary(name: str, data: bytes) -> Vocabulary:
    """The written terms, and the one that reads the network in `data`."""
    network = parse_network(data, name)
    term = Term(
        TERM,
        "What a trained network adds. A piece's share is what the network would lose without it.",
        ("output",),
        partial(_by_piece, network),
        amounts_per_unit=HUNDREDTHS,
        summarise=partial(_whole, network),
    )
    return replace(VOCABULARY, terms=(*VOCABULARY.terms, term), tables=TrainedTables(name, data, network, (term,)))


def _whole(network: Network, position: ChessPosition) -> list[Feature]:
    return [] if _is_mop_up(position.shared_board) else [(0, network.output(inputs_of(position)), None)]


def _by_piece(network: Network, position: ChessPosition) -> list[Feature]:
    """What no single piece accounts for is on no square."""
    board = position.shared_board
    if _is_mop_up(board):
        return []
    whole, features = network.output(inputs_of(position)), list[Feature]()
    for square in chess.scan_forward(board.occupied & ~board.kings):
        (without := board.copy(stack=False)).remove_piece_at(square)
        features.append((0, whole - network.output(inputs_of(ChessPosition(without))), square))
    return [*features, (0, whole - sum(amount for _, amount, _ in features), None)]


def _is_mop_up(board: chess.Board) -> bool:
    """Without pawns against a bare king, the written terms lead to mate, and the network could only blur them."""
    return not board.pawns and any(not side & ~board.kings for side in board.occupied_co)
