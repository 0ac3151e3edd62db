import os
from dataclasses import replace

import msgspec
import psutil
import pytest

from arena import InputError, Limits, Side, get_game
from arena.match.record import MoveRecord
from arena.play.autosave import Autosave, GameSnapshot, SaveSlot, find_unfinished
from arena.play.casual_game import CasualGame, SavedGame
from arena.storage.files import default_database
from arena.storage.store import Store
from tests.support import FIRST_MOVE, write

FRESH = CasualGame.begin(get_game("reversi").start(), {Side.FIRST: "human", Side.SECOND: "random"}, Limits(depth=1))
BEGUN = replace(FRESH, plies=(MoveRecord("f5", seconds=1.5),))


def keep(casual, slot, problems=None, **flags):
    autosave = Autosave([].append if problems is None else problems.append)
    autosave.save(slot, GameSnapshot(casual, casual.setup(), **flags))
    autosave.flush()
    return autosave


def replace_state(slot, state):
    with Store() as store:
        store.games.save_played(store.games.load(slot.id), state)


def test_a_game_that_made_way_for_another_comes_back_only_when_asked_for():
    keep(BEGUN, slot := SaveSlot())
    assert find_unfinished().casual == BEGUN
    keep(BEGUN, slot, is_on_the_board=False)
    assert find_unfinished() is None
    assert find_unfinished(slot.id).casual == BEGUN


def test_notes_outlast_taking_back_the_whole_game():
    keep(BEGUN, slot := SaveSlot())
    with Store() as store:
        game = store.games.load(slot.id)
        game.end.comment = "Or d3?"
        store.games.save(game)
        keep(FRESH, slot)
        assert (store.games.load(game.id).end.comment, find_unfinished()) == ("Or d3?", None)


def test_a_game_that_is_taken_back_whole_leaves_the_library():
    keep(BEGUN, slot := SaveSlot())
    game_id = slot.id
    keep(FRESH, slot)
    assert find_unfinished(game_id) is None


def test_a_second_window_does_not_write_over_the_firsts_game():
    keep(BEGUN, slot := SaveSlot())
    replace_state(slot, SavedGame(1, BEGUN, (os.getppid(), psutil.Process().parent().create_time())).encode())
    assert find_unfinished() is None
    assert find_unfinished(slot.id).slot.id is None


@pytest.mark.parametrize(("state", "words"), [(b"\xc1", "damaged"), (msgspec.msgpack.encode({"version": 2}), "newer")])
def test_a_state_that_cannot_be_read_is_explained(state, words):
    keep(BEGUN, slot := SaveSlot())
    replace_state(slot, state)
    with pytest.raises(InputError, match=words):
        find_unfinished()


def test_a_failed_save_is_reported_and_made_up_for():
    default_database().mkdir(parents=True)
    autosave = keep(BEGUN, SaveSlot(), problems := [])
    assert "arena.db" in problems[0]
    default_database().rmdir()
    autosave.flush()
    assert find_unfinished().casual == BEGUN


def test_a_missing_opponent_is_reported_once_and_the_game_waits_for_it(tmp_path):
    bot = write(tmp_path / "ada.py", FIRST_MOVE)
    keep(replace(BEGUN, players={Side.FIRST: "human", Side.SECOND: str(bot)}), slot := SaveSlot())
    bot.unlink()
    with pytest.raises(InputError, match=r"ada\.py"):
        find_unfinished()
    assert find_unfinished() is None
    write(bot, FIRST_MOVE)
    assert find_unfinished(slot.id).setup.second.name == "ada"
