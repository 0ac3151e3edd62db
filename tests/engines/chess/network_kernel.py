"""Compiles the network's kernel alone, for the processor that Numba is told of, and compares it with the twin."""

import chess

from engines.chess.kernel.evaluate_network import network_output, take_network
from engines.chess.kernel.evaluate_pieces import survey
from engines.chess.kernel.state import EMPTY, Geometry, Node, Search
from engines.chess.kernel.tables import geometry
from engines.search.compiling.jit import kernel, signed
from tests.engines.chess.test_network import ALONE, CHESS, evaluation_with, random_line, random_network


@kernel
def output(search: Search, node: Node) -> int:
    survey(search, node, 0)
    survey(search, node, 1)
    return network_output(search, node)


if __name__ == "__main__":
    network, search, node = random_network(1, 128, 200), Search.allocate(), Node.allocate()
    evaluation = evaluation_with(network, ALONE)
    take_network(search, network)
    for name in Geometry.dtype.names:
        search[name] = geometry()[name]
    for position in random_line(CHESS, 1, 100):
        board = position.board
        node.pieces[:] = [
            signed(int(board.pieces(kind, True) | board.pieces(kind, False))) for kind in chess.PIECE_TYPES
        ]
        node.sides[:], node.side = [signed(board.occupied_co[colour]) for colour in chess.COLORS], not board.turn
        node.kinds[:] = [(board.piece_type_at(square) or EMPTY + 1) - 1 for square in chess.SQUARES]
        assert output(search, node) == evaluation.value(position), position
    print("ok")
