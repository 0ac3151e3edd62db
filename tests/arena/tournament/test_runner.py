"""One player's trouble, or the coordinator's, costs the others nothing."""

import threading

import pytest

from arena.match.live import TurnBegan
from arena.settings.event import Event, core_count
from arena.storage.store import Store
from arena.tournament.entry import plan_event
from arena.tournament.runner import Listener, Runner
from tests.players.external.test_engines import scripted
from tests.support import arena, players


def reasons_of(listener=None, **settings):
    with Store(create=True) as store:
        event = plan_event(Event(name="e", game="chess", openings="none", max_moves=3, **settings)).store(store)
        Runner(None, "e", listener, jobs=1).run()
        return [row.reason for row in store.games.rows(event)]


@pytest.mark.slow
def test_an_engine_that_freezes_loses_one_game_and_is_started_again(tmp_path):
    field = scripted("uci", "freezes-once", dir=str(tmp_path)), "random", "greedy"
    assert sorted(reasons_of(players=field, nodes=1, move_ceiling=2)) == ["move-limit"] * 5 + ["timeout"]


@pytest.mark.slow
def test_an_engine_that_misses_a_ping_between_games_is_started_again_and_loses_nothing(tmp_path):
    field = scripted("uci", "deaf-after-a-game", log=str(tmp_path / "log")), "random"
    assert reasons_of(players=field, nodes=1, startup_time=4) == ["move-limit"] * 2
    assert (tmp_path / "log").read_text().count("< uciok") == 2


@pytest.mark.slow
def test_a_stalled_front_is_on_nobodys_clock():
    stalls = []

    class Stalling(Listener):
        watches_games = True

        def game_report(self, worker, report):
            if isinstance(report, TurnBegan) and not stalls:
                stalls.append(threading.Event().wait(1.5))

    assert reasons_of(Stalling(), players=("random", "greedy"), move_time=1) == ["move-limit"] * 2
    assert stalls


def test_more_timed_games_at_once_than_cores_get_a_warning():
    run = ["run", "--game", "reversi", *players("random", "greedy"), "--move-time", "5"]
    assert "may lose on time" in arena(*run, "--jobs", core_count() + 1).stderr
    assert "may lose on time" not in arena(*run).stderr
