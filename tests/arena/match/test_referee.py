import sys
import threading

import pytest

from arena import Human, Info, Limits, Outcome, Player, Random, Resign, Side, TimeControl, get_game, play_game
from arena.match.adjudication import Adjudication
from arena.match.clock import GameClock
from arena.match.record import MoveRecord
from tests.support import referee


class Scripted(Player):
    def __init__(self, choose):
        self.choose, self.closed = choose, 0

    def choose(self, position, context): ...

    def close(self):
        self.closed += 1


def overrun(position, context):
    threading.Event().wait(context.seconds_to_flag() + 0.02)
    return position.legal_moves()[0]


def resign(position, context):
    raise Resign


@pytest.mark.parametrize(
    ("choose", "reason"),
    [
        (lambda position, context: "a1", "illegal-move"),
        (lambda position, context: None, "illegal-move"),
        (lambda position, context: "pass", "illegal-move"),
        (lambda position, context: 1 / 0, "crash"),
        (lambda position, context: sys.exit(), "crash"),
        (overrun, "timeout"),
        (resign, "resignation"),
    ],
)
def test_why_a_game_ended_is_recorded(choose, reason):
    player = Scripted(choose)
    record = play_game("reversi", player, Random(), Limits(move_time=0.2))
    assert (record.outcome, record.moves, player.closed) == (Outcome(Side.SECOND, reason), (), 1)
    assert (record.incident is None) == (reason == "resignation")


@pytest.mark.parametrize("limits", [Limits(move_time=0.01), Limits(tc=TimeControl(0.01, 5)), Limits(0.01, depth=1)])
@pytest.mark.parametrize(
    ("fen", "winner"), [("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", None), ("4k1n1/8/8/8/8/8/4P3/4K3 w - - 0 1", Side.SECOND)]
)
def test_a_flag_against_a_side_that_cannot_mate_is_a_draw(limits, fen, winner):
    assert play_game("chess", Scripted(overrun), Random(), limits, start=fen).outcome == Outcome(winner, "timeout")


def test_the_referee_plays_a_forced_pass_and_records_the_opening():
    def choose(position, context):
        assert not position.must_pass()
        context.report(Info(depth=2, nodes=7, score=1.5))
        return position.legal_moves()[0]

    record = play_game("reversi", Scripted(choose), Scripted(choose), Limits(depth=1), start="d3c3b3b2f5a3a1c1")
    assert [ply.source for ply in record.plies[:10]] == ["opening"] * 8 + ["forced", "player"]
    assert (record.plies[9].info.nodes, record.plies[9].info.score.value) == (7, 1.5)
    assert record.plies[9].seconds > 0
    assert record.final_position().outcome() == record.outcome


def test_preparation_is_on_nobodys_clock():
    class SlowStarter(Random):
        def prepare(self, game, progress=None):
            threading.Event().wait(1.2)

    assert play_game("reversi", SlowStarter(), Random(), Limits(tc=TimeControl(1))).outcome.reason == "discs"


def test_a_human_plays_the_moves_that_are_handed_in():
    white, black = Human(), Human()
    for human, move in ((white, "f2f3"), (black, "e7e5"), (white, "g2g4"), (black, "d8h4")):
        human.submit(move)
    assert play_game("chess", white, black, Limits()).outcome == Outcome(Side.SECOND, "checkmate")


def test_a_clock_adds_increments_and_periods():
    clock, seen = GameClock(TimeControl.parse("2/10+1")), []
    for seconds in (4, 5, 2):
        clock.charge(seconds)
        seen.append((clock.reading().remaining, clock.reading().moves_to_go))
    assert seen == [(7, 1), (13, 2), (12, 1)]


@pytest.mark.parametrize(
    ("scores", "outcome"),
    [
        ([6, -6, 7, -7], Outcome(Side.FIRST, "adjudication")),
        ([-6, 6, -7, 7], Outcome(Side.SECOND, "adjudication")),
        ([6, 6, 7, 7], None),
        ([6, -6, None, -7], None),
        ([0, 0.1, 0, 0], None),
        ([9, 9, 0, 0.1, 0, 0], Outcome(None, "adjudication")),
        ([None] * 8, Outcome(None, "move-limit")),
    ],
)
def test_adjudication_needs_both_players_to_agree(scores, outcome):
    rules, game = Adjudication(5, 2, 0.1, 2, 3, 4), get_game("chess")
    with rules.adjudicator(game) as judge:
        assert judge(game.start(), [MoveRecord("", search=(Info(1, 1, score),)) for score in scores]) == outcome


@pytest.mark.reference
@pytest.mark.parametrize(
    ("fen", "winner"),
    [("8/8/8/5k2/8/8/1Q6/K7 b - - 0 1", Side.FIRST), ("8/8/8/8/8/k7/P7/K7 w - - 0 1", None)],
)
def test_syzygy_tables_decide_a_game(reference, fen, winner):
    record = referee("chess", "random", start=fen, adjudication=Adjudication(syzygy=str(reference / "chess/syzygy")))
    assert (record.outcome, record.moves) == (Outcome(winner, "tablebase"), ())


@pytest.mark.reference
def test_a_table_win_that_the_fifty_moves_would_spoil_is_played_on(reference):
    rules = Adjudication(syzygy=str(reference / "chess/syzygy"))
    assert (
        referee("chess", "random", start="8/8/8/8/8/2k5/1R6/K7 w - - 98 90", adjudication=rules).outcome.winner is None
    )
