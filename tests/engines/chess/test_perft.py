import pytest

from arena import InvalidPosition, get_game
from tests.engines.chess.perft_suites import IMPOSSIBLE_IN_SUITE, read_suite

CHESS = get_game("chess")
MAX_LEAVES = 5000


def test_perft_from_the_start():
    assert [CHESS.perft(CHESS.start(), depth) for depth in range(5)] == [1, 20, 400, 8902, 197_281]


@pytest.mark.reference
@pytest.mark.parametrize("name", IMPOSSIBLE_IN_SUITE)
@pytest.mark.slow
def test_perft_agrees_with_the_reference(reference, name):
    refused = 0
    for fen, counts in read_suite(reference / "chess/perft" / name):
        try:
            position = CHESS.start(fen)
        except InvalidPosition:
            refused += 1
            continue
        wanted = {depth: leaves for depth, leaves in counts.items() if leaves <= MAX_LEAVES}
        assert {depth: CHESS.perft(position, depth) for depth in wanted} == wanted, fen
    assert refused == IMPOSSIBLE_IN_SUITE[name]
