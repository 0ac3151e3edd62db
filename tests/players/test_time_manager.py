import time

import pytest

from arena import AlphaBeta, Context, Limits, TimeControl, get_game
from players.search.limits import ClockReading
from players.search.time_manager import TimeManager

CHESS, REVERSI = get_game("chess"), get_game("reversi")


def patience_after(game, depths, **parameters):
    time_manager = TimeManager(game.start(), Context(Limits(tc=TimeControl(60))), parameters)
    for move, value in depths:
        time_manager.note_depth(move, value)
    return time_manager.patience()


def test_a_changing_move_and_a_falling_value_earn_time_and_a_clear_move_saves_it():
    steady = [("e2e4", 0.3)] * 8
    assert patience_after(CHESS, steady) < 1 < patience_after(CHESS, [*steady, ("d2d4", 0.3)])
    assert patience_after(CHESS, [*steady, ("e2e4", 0.0)]) > patience_after(CHESS, [*steady, ("e2e4", 0.6)])
    assert patience_after(REVERSI, [("d3", 5.0), ("c4", -5.0)]) == 1


def test_parameters_switch_off_the_time_for_doubt_and_for_a_fall():
    shaken = [("e2e4", 0.3), ("d2d4", 0.0)]
    assert patience_after(CHESS, shaken, clock_doubt=0, clock_fall=0) == 1
    assert patience_after(CHESS, shaken, clock_doubt=0, clock_fall=200) == pytest.approx(1.2)  # a tenth of a lead


def test_a_player_spends_its_clock_by_its_parameters():
    def depth(share):
        context = Context(Limits(tc=TimeControl(600), depth=4), started=time.perf_counter() - 5)
        player = AlphaBeta(parameters={"clock_share": share, "clock_doubt": 0})
        player.choose(CHESS.start(), context)
        return context.reports[-1].depth

    assert (depth(10), depth(200)) == (1, 4)


@pytest.mark.parametrize(("evaluation", "longest"), [("classic", 250), ("network", 264)])
def test_each_evaluation_spends_its_clock_by_its_own_defaults(evaluation, longest, monkeypatch):
    allowances, allowance = [], TimeManager.allowance
    monkeypatch.setattr(TimeManager, "allowance", lambda self: allowances.append(allowance(self)) or allowances[-1])
    context = Context(Limits(tc=TimeControl(600), depth=1))
    AlphaBeta(evaluation).choose(CHESS.start(), context)
    assert allowances[0].deadline - context.deadline == pytest.approx((longest / 100 - 1) * context.budget)


@pytest.mark.parametrize(("longest", "least_left"), [(250, 0.005), (264, 0.005), (400, 0)])
@pytest.mark.parametrize("control", ["5+0.05", "1+2", "60", "3/2", "1/1"])
def test_thinking_as_long_as_allowed_never_empties_the_clock(control, longest, least_left):
    tc = TimeControl.parse(control)
    remaining = tc.base
    for move in range(60):
        context = Context(Limits(tc=tc), clock=ClockReading(remaining, tc.moves and tc.moves - move % tc.moves))
        remaining -= (
            TimeManager(CHESS.start(), context, {"clock_longest": longest}).allowance().deadline - context.started
        )
        assert remaining > least_left
        remaining += tc.increment + (tc.base if tc.moves and (move + 1) % tc.moves == 0 else 0)


def test_a_time_for_each_move_is_never_stretched():
    context = Context(Limits(move_time=1))
    assert TimeManager(CHESS.start(), context).allowance().deadline == context.deadline
