"""Compiled terms against the same functions in plain Python."""

import re
import subprocess
import sys
from contextlib import closing

import pytest

from arena import AlphaBeta, Context, Limits, MinMax
from engines.evaluation.linear import Evaluation
from engines.evaluation.own_terms.errors import TermError
from engines.evaluation.own_terms.template import starter_source
from engines.evaluation.weights import load_evaluation, with_code
from tests.engines.chess.searchers import KIWIPETE, searcher_for
from tests.engines.own_terms.files import CHESS, EXAMPLES, REVERSI, evaluation_of, terms_file
from tests.positions import live_position, random_line


def score(player, position, depth):
    context = Context(Limits(depth=depth), analysing=True)
    with closing(player):
        player.choose(position, context)
    return context.reports[-1].score


@pytest.mark.parametrize("game", [REVERSI, CHESS], ids=str)
def test_the_example_is_searched_with_the_values_that_are_explained(game):
    evaluation = load_evaluation(game, str(EXAMPLES / f"{game.name}.toml"))
    for seed in range(12):
        position = live_position(game, seed, 5 * seed)
        searched = score(AlphaBeta(evaluation, backend="compiled", selective=False, hash_megabytes=1), position, 1)
        assert searched == score(MinMax(evaluation), position, 1)
        assert sum(part.value for part in evaluation.explain(position)) == evaluation.value(position)


def test_terms_add_exactly_to_trained_tables(tmp_path):
    file = terms_file(tmp_path, starter_source(REVERSI))
    widened = with_code(REVERSI, load_evaluation(REVERSI, "patterns"), file)
    evaluation = Evaluation("", "reversi", widened.vocabulary, {**widened.weights, "centre": ((777,), (-1,), (3001,))})
    for seed in range(6):
        position = live_position(REVERSI, seed, 9 * seed)
        searched = score(AlphaBeta(evaluation, backend="compiled", selective=False, hash_megabytes=1), position, 2)
        assert searched == score(MinMax(evaluation), position, 2)


def test_bit_tricks_tables_and_every_chess_bitboard_mean_what_they_do_in_python(tmp_path):
    source = """
    import chess
    TOP, PAIRS = 1 << 63, [(1, 2), (3, 4)]
    ZONES = [(bits.named('h'), 0.25), (bits.named('8'), 2)]
    def _size(board, each=1):
        size = 0
        while board:
            board &= board - 1
            size += each
        return size
    @compiled
    def tricks(mover, opponent, pawns, knights, bishops, rooks, queens, kings, castling_rooks):
        total = _size(opponent | TOP) + (opponent >> 57) + (opponent & -opponent).bit_length()
        for number, board in enumerate([mover, pawns, knights, bishops, rooks, queens, kings, castling_rooks]):
            total += (board * 0x9E3779B97F4A7C15 & bits.ALL) >> 60 + number % 2
        for low, high in PAIRS:
            total -= high / low
        king = (kings & opponent).bit_length() - 1
        return total + (chess.BB_KING_ATTACKS[king] & chess.BB_RANK_8).bit_count() + chess.square_rank(king) / 3
    @compiled
    def comprehensions(own, pawns):
        yield from ((square, sum(worth for mask, worth in ZONES if mask >> square & 1)) for square in bits.squares(own))
        if any(own & pawns & mask for mask, _ in ZONES) and not all(own & mask for mask, _ in ZONES):
            yield from bits.squares(own & bits.named("2"))
    """
    evaluation = evaluation_of(tmp_path, source, CHESS)
    searcher = searcher_for(evaluation)
    for position in random_line(CHESS, 3, 60, KIWIPETE):
        searcher.take_up(position)
        assert searcher.evaluate() == evaluation.value(position)


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("x = 1\n    return len(list(bits.squares(own)))", 5, "cannot build a list"),
        ("x = 1\n    return bin(own).count('1')", 5, "cannot compile f: Numba has no bin"),
        ("return 1 if own > 0 else 0", 3, "when compiled and .* in plain Python"),
    ],
)
def test_what_cannot_be_compiled_is_refused_with_its_line_and_still_works_in_python(tmp_path, body, line, cause):
    evaluation = evaluation_of(tmp_path, f"@compiled\ndef f(own):\n    {body}")
    with pytest.raises(TermError, match=cause) as caught:
        AlphaBeta(evaluation).prepare(REVERSI)
    assert (caught.value.file, caught.value.line) == ("mine.py", line)
    start = REVERSI.start()
    assert score(AlphaBeta(evaluation, backend="python"), start, 1).value == -evaluation(start.play("f5"))


RARE = {
    REVERSI: ("f5d6c3d3c4", "c3 d3 c4 d4 e4 d5 e5 f5 d6 f4"),
    CHESS: ("7k/8/8/8/8/8/P7/K7 w", "a1 a4 g8"),
}


@pytest.mark.parametrize(
    ("game", "fault", "line", "cause"),
    [
        (REVERSI, "1 // (mover - mover)", 6, "ZeroDivisionError"),
        (REVERSI, "TABLE[bits.count(mover) + 2]", 6, "IndexError"),
        (REVERSI, "math.inf", 4, "f gave inf"),
        (CHESS, "math.nan", 4, "f gave nan.* in the position 6k1/8/8/8/P7/8/8/K7 w"),
    ],
)
def test_a_fault_deep_in_a_search_ends_it_and_is_never_a_score(tmp_path, game, fault, line, cause):
    start, occupied = RARE[game]
    source = f"""
    TABLE, RARE = [1, 2], bits.named("{occupied}")
    @compiled
    def f(mover, opponent):
        if mover | opponent == RARE:
            return {fault}
        return 0
    """
    evaluation = evaluation_of(tmp_path, source, game)
    with pytest.raises(TermError, match=cause) as caught:
        score(AlphaBeta(evaluation, selective=False, hash_megabytes=1, threads=2), game.start(start), 9)
    assert caught.value.line == line


@pytest.mark.slow
def test_a_hang_deep_in_a_compiled_search_ends_the_command_and_names_the_term_and_the_position(tmp_path):
    start, occupied = RARE[REVERSI]
    source = f"""
    RARE = bits.named("{occupied}")
    @compiled
    def f(mover, opponent):
        while mover | opponent == RARE:
            pass
        return 0
    """
    impatient = "from engines.evaluation.own_terms.watchdog import WATCHDOG; WATCHDOG.patience = 1"
    program = f"{impatient}; from arena.cli.main import main; main()"
    words = "tune", "rank", "--game", "reversi", "--eval", terms_file(tmp_path, source), "--position", start
    done = subprocess.run([sys.executable, "-c", program, *words], capture_output=True, text=True, timeout=300)
    found = re.search(r"mine.py, line 4: f gave no answer within 1 s in the position (.*): does", done.stderr)
    assert (done.returncode, set(REVERSI.start(found[1]).pieces())) == (2, set(occupied.split()))
