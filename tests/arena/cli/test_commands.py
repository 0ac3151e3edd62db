import json
import os
import subprocess
import sys

import pytest

from tests.support import ARENA, FIRST_MOVE, arena, arena_json, arena_process, bot_doing, slow, write


def test_analyse_gives_a_mate_as_its_distance():
    found = arena_json("analyse", "--game", "chess", "--position", "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "--depth", "5")
    assert (found["move"], found["proven"], found["plies"], found["pv"][0]) == ("a1a6", True, 3, "a1a6")
    assert min(found["score"], found["depth"], found["nodes"], found["seconds"]) > 0


def test_analyse_shows_each_depth_in_the_games_notation():
    lines = arena("analyse", "--game", "chess", "--position", "f3 e5 g4", "--player", "minmax", "--depth", "1").stdout
    assert lines.splitlines()[1].split()[:2] == ["1", "#1"]
    assert "Best move: Qh4# (#1)" in lines


def test_analyse_looks_past_a_forced_pass():
    position = "OX" + "-" * 62 + " X"
    found = arena_json("analyse", "--game", "reversi", "--position", position, "--player", "minmax", "--depth", "2")
    assert (found["move"], found["pv"], found["score"], found["proven"]) == ("pass", ["pass", "c1"], -64, True)


@pytest.mark.parametrize(("game", "depth", "nodes"), [("reversi", 9, 3_005_288), ("chess", 3, 8902)])
def test_perft(game, depth, nodes):
    assert arena_json("perft", "--game", game, "--depth", depth)["nodes"] == nodes


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("variables", "advice"),
    [({}, "there is no display"), ({"QT_QPA_PLATFORM": "nonsense"}, "QT_QPA_PLATFORM=nonsense|Qt cannot be loaded")],
)
def test_without_a_screen_arena_says_what_to_do(variables, advice):
    environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    errors = arena_process(status=1, env=environment | variables).stderr
    assert any(words in errors for words in advice.split("|"))
    assert "arena --help" in errors


@pytest.mark.skipif(sys.platform != "linux", reason="uses the dynamic loader's search path")
def test_a_missing_qt_library_is_named(tmp_path):
    (tmp_path / "libEGL.so.1").write_text("no library")
    errors = arena_process(status=1, env={**os.environ, "LD_LIBRARY_PATH": str(tmp_path)}).stderr
    assert "apt install" in errors


@pytest.mark.parametrize("game", ["reversi", slow("chess")])
def test_a_new_bot_passes_the_check_and_is_never_overwritten(tmp_path, game):
    arena("bot", "new", tmp_path / "mine.py")
    assert "mine: passes" in arena("bot", "check", tmp_path / "mine.py", "--game", game, "--move-time", "5").stdout
    assert "exists" in arena("bot", "new", tmp_path / "mine.py", status=2).stderr


@pytest.mark.parametrize(
    ("game", "statement", "trial"),
    [
        ("chess", "return position.legal_moves()[0][:4]", "moves when it must promote"),
        ("reversi", "assert position.last_move != 'pass'", "moves after the opponent's pass"),
    ],
)
def test_the_check_finds_what_only_special_positions_show(tmp_path, game, statement, trial):
    bot_doing(tmp_path / "class", statement)
    write(tmp_path / "class" / "bob.py", FIRST_MOVE)
    done = arena("bot", "check", tmp_path / "class", "--game", game, "--move-time", "5", "--json", status=1)
    ada, bob = json.loads(done.stdout)["bots"]
    assert (ada["passed"], bob["passed"]) == (False, True)
    assert next(each["trial"] for each in ada["findings"] if not each["passed"]) == trial


@pytest.mark.parametrize("flags", [[], ["--position", "f5d6"]])
def test_a_forfeit_is_rerun_under_the_debugger(tmp_path, flags):
    command = [*ARENA, "bot", "check", bot_doing(tmp_path, "1 / 0"), "--debug", *flags]
    shown = subprocess.run(command, input="p position.game.name * 2\nquit\n", capture_output=True, text=True).stdout
    assert "ada.py(3)choose()" in shown
    assert "'reversireversi'" in shown


def serve(game, protocol, *commands):
    words = ["serve", "--game", game, "--protocol", protocol, "--player", "minmax depth=1"]
    return arena_process(*words, input="\n".join(commands) + "\n").stdout


def test_serving_uci():
    lines = serve(
        "chess",
        "uci",
        "uci",
        "nonsense",
        "isready",
        "position startpos moves e2e5",
        "go",
        "position startpos moves f2f3 e7e5 g2g4",
        "go depth 1",
    ).splitlines()
    assert [line for line in lines if line.startswith(("uciok", "readyok", "bestmove"))] == [
        *("uciok", "readyok", "bestmove 0000", "bestmove d8h4")
    ]
    assert "score mate 1" in lines[-2]


def test_serving_gtp():
    moves = [
        f"play {'bw'[ply % 2]} {move}" for ply, move in enumerate(["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5"])
    ]
    replies = serve("reversi", "gtp", "7 boardsize 19", "play b a1", "what", *moves, "9 genmove black", "final_score")
    assert [reply for reply in replies.split("\n\n") if reply not in ("=", "")] == [
        *("?7 unacceptable size", "? illegal move", "? unknown command", "=9 c5", "= B+64")
    ]
