from contextlib import suppress

import psutil

from arena import get_game
from arena.analysis.analysts import EVERY_MOVE
from arena.review.model import verdicts_in
from engines.errors import Stopped
from engines.position import PASS
from engines.search.backend import StopFlag
from tests.engines.reversi.slow_solver import move_margins
from tests.players.external.test_engines import served
from tests.positions import live_position
from tests.support import program

CHESS, REVERSI = get_game("chess"), get_game("reversi")


def analyse_until(analyst, position, is_enough):
    stop, seen = StopFlag(), []

    def hear(info):
        if is_enough(info):
            seen.append(info)
            stop.set()

    with suppress(Stopped):
        analyst.analyse(position, stop, hear)
    return seen[0]


def values_of(info):
    return {each.line[0]: each.score.value for each in verdicts_in(info)}


def test_an_engine_with_one_line_values_every_reversi_move(analyst):
    engine = served("reversi", "nboard", "alphabeta backend=python eval=discs")
    position = live_position(REVERSI, 3, 53)
    assert len(position.legal_moves()) > 2
    last = analyse_until(analyst("reversi", engine, EVERY_MOVE), position, lambda info: info.depth >= 8)
    assert values_of(last) == move_margins(position)


def test_a_forced_pass_is_the_one_line(analyst):
    position = REVERSI.start("d3c3b3b2f5a3a1c1")
    info = analyse_until(analyst("reversi", lines=EVERY_MOVE), position, lambda info: info.depth > 2)
    assert list(values_of(info)) == [PASS]


def test_a_uci_engine_gives_several_lines_and_keeps_its_process_when_stopped(analyst):
    program("stockfish")
    stockfish = analyst("chess", "uci cmd=stockfish option.Hash=1", lines=3)
    processes = psutil.Process().children()
    for moves, best in (("e4 e5 Nf3 Qh4", "f3h4"), ("f3 e5 g4", "d8h4")):
        position = CHESS.start(moves)
        info = analyse_until(stockfish, position, lambda info: info.depth > 3 and len(info.alternatives) == 2)
        assert info.pv[0] == best
        assert len(set(values_of(info)) & set(position.legal_moves())) == 3
    assert psutil.Process().children() == processes != []
