"""Events through the real command."""

import os
import sys

import pytest

from arena import get_game, run_tournament
from tests.support import FIRST_MOVE, arena, arena_json, arena_process, bot_doing, exported_games, players, slow, write

QUICK = ["--game", "reversi", "--depth", "1", "--seed", "1"]
LAST_MOVE = FIRST_MOVE.replace("[0]", "[-1]")


def essence(games):
    return [[game[key] for key in ("first", "second", "start", "moves", "winner", "reason")] for game in games]


@pytest.mark.parametrize("game", ["reversi", slow("chess")])
def test_a_round_robin_is_the_same_whatever_the_jobs(tmp_path, game):
    field = players("random", "greedy", "minmax depth=1", "alphabeta")
    run = ["run", "--game", game, *field, "--nodes", "300", "--seed", "7", "--max-moves", "45"]
    result = arena_json(*run, "--jobs", "1", "--name", "one")
    arena(*run, "--jobs", "3", "--name", "three")
    games = exported_games("one", tmp_path)
    assert essence(games) == essence(exported_games("three", tmp_path))
    assert arena_json("standings", "one") == result == arena_json("resume", "one")

    for player in result["players"]:
        won = sum(each["winner"] is not None and each[each["winner"]] == player["name"] for each in games)
        assert (player["games"], player["wins"], player["points"]) == (6, won, won + player["draws"] / 2)
        assert player["elo_error"] > 0
    assert [player["points"] for player in result["players"]] == sorted(
        (p["points"] for p in result["players"]), reverse=True
    )
    openings = [tuple(each["moves"][: each["opening_plies"]]) for each in games]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) == 1
    for one, other in zip(games[::2], games[1::2], strict=True):
        assert (one["first"], one["second"]) == (other["second"], other["first"])
        outcome = get_game(game).replay(one["start"], one["moves"]).outcome()
        assert (
            (outcome.winner, outcome.reason) == (one["winner"], one["reason"])
            if outcome
            else one["reason"] == "move-limit"
        )


def test_events_are_listed_renamed_and_deleted(tmp_path):
    db = ["--db", tmp_path / "my games" / "a.db"]
    name = "[red]Robert'); DROP TABLE events;--"
    table = arena("run", *QUICK, *players("random name=[bold]R", "greedy", "minmax"), "--name", name, *db).stdout
    assert name in table
    assert "[bold]R" in table
    assert "exists" in arena("run", *QUICK, *players("random", "greedy"), "--name", name, *db, status=2).stderr
    arena("rename", name, "plain", *db)
    assert [(each["name"], each["status"]) for each in arena_json("list", *db)["events"]] == [("plain", "finished")]
    assert arena_json("list")["events"] == []
    assert "--yes" in arena("delete", "plain", *db, status=2).stderr
    arena("delete", "plain", "--yes", *db)
    assert arena_json("list", *db)["events"] == []


def test_an_event_file_is_read_from_its_own_folder_and_flags_override_it(tmp_path):
    write(tmp_path / "course" / "bots" / "ada.py", FIRST_MOVE)
    write(tmp_path / "course" / "starts.txt", "f5f6")
    text = 'game = "Othello"\nplayers = ["bots/", "greedy"]\nmove_time = 9\n'
    text += 'pairs = 5\nopenings = "starts.txt"\nname = "Zoë"\n'
    (tmp_path / "course" / "event.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    result = arena_json("run", tmp_path / "course" / "event.toml", "--pairs", "1", "--depth", "1")
    assert {player["name"] for player in result["players"]} == {"ada", "Greedy"}
    assert [game["moves"][:2] for game in exported_games("Zoë", tmp_path)] == [["f5", "f6"]] * 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["run", "--game", "go", *players("random", "greedy")], "unknown game"),
        (["run", *players("random", "greedy")], "game is missing"),
        (["run", *QUICK, *players("random")], "two players"),
        (["run", *QUICK, *players("random", "human")], "window"),
        (["run", *QUICK, *players("random", "greedy"), "--pairs", "0"], "pairs must be"),
        (["run", *QUICK, *players("random", "greedy"), "--format", "knockout", "--pairs", "10000000"], "1,000,000 in"),
        (["run", *QUICK, *players(*["random"] * 4), "--format", "swiss", "--pairs", "10000000"], "500,000 in"),
        (["run", *QUICK, *players("random", "greedy"), "--jobs", "0"], "jobs must be"),
        (["run", *QUICK, *players("random", "greedy"), "--tc", "fast"], "time control"),
        (["run", *QUICK, *players("random", "greedy"), "--tc", "1", "--move-time", "1"], "only one"),
        (["run", *QUICK, *players("random", "greedy"), "--sprt", "5,0"], "ELO0 below ELO1"),
        (["run", *QUICK, *players("random", "greedy"), "--sprt", "5"], "two numbers"),
        (["run", *QUICK, *players("random", "greedy"), "--format", "swis"], "did you mean 'swiss'"),
        (["run", *QUICK, *players("random", "greedy"), "--openings", "nowhere.epd"], "neither a file"),
        (["run", *QUICK, *players("random", "greedy"), "--anchor", "Nobody"], "unknown anchor"),
        (["run", *QUICK, *players("random", "gtp cmd=no-such-engine")], "no program"),
        (["run", "nowhere.toml"], "cannot read"),
        (["run", "--colour"], "No such option"),
        (["resume", "nothing"], "no event"),
        (["analyse", "--game", "chess", "--position", "f3 e5 g4 Qh4"], "game is over"),
        (["perft", "--game", "chess", "--position", "8/8/8/8/8/8/8/8 w - -", "--depth", "1"], "no king"),
        (["serve", "--game", "chess", "--protocol", "gtp"], "uci"),
        (["nowhere.toml"], "no file"),
    ],
)
def test_a_mistake_gets_one_line_and_stores_nothing(words, cause):
    done = arena(*words, status=2)
    assert cause in done.stderr.splitlines()[-1]
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1 or cause == "no program"
    if cause == "no program":
        assert arena_json("list")["events"] == []


def test_broken_bots_cannot_stop_an_event_and_unplayed_games_are_not_scored(tmp_path):
    write(tmp_path / "bots" / "good.py", FIRST_MOVE)
    write(tmp_path / "bots" / "twin.py", FIRST_MOVE)
    write(tmp_path / "bots" / "syntax.py", "def choose(:")
    bot_doing(tmp_path / "bots", "os._exit(1)", "quitter")
    done = arena("run", *QUICK, "--player", tmp_path / "bots", "--name", "class")
    assert "syntax cannot start, and is left out: syntax.py, line 1" in done.stderr
    assert "Identical entrants: good, twin" in done.stdout
    by_name = {player["name"]: player for player in arena_json("standings", "class")["players"]}
    assert (by_name["syntax"]["games"], by_name["syntax"]["elo"], by_name["good"]["games"]) == (0, None, 4)
    assert (by_name["quitter"]["points"], by_name["quitter"]["forfeits"]) == (0, {"crash": 4})

    write(tmp_path / "bots" / "syntax.py", LAST_MOVE)
    assert {player["games"] for player in arena_json("resume", "class", "--update")["players"]} == {6}


def test_a_replaced_bot_and_a_late_entrant_play_only_their_own_games(tmp_path):
    ada = write(tmp_path / "ada.py", FIRST_MOVE)
    arena("run", *QUICK, *players("random", ada, "greedy"), "--name", "e")
    before = exported_games("e", tmp_path)
    ada.write_text(LAST_MOVE)
    assert "ada has changed" in arena("resume", "e", status=2).stderr
    arena("resume", "e", "--keep")
    assert exported_games("e", tmp_path) == before

    arena("resume", "e", "--update", "--player", "minmax")
    after = exported_games("e", tmp_path)
    assert [game for game in after if game in before] == [
        each for each in before if "ada" not in (each["first"], each["second"])
    ]
    assert exported_games("e", tmp_path, "--superseded") == [game for game in before if game not in after]
    arena("run", *QUICK, *players("random", ada, "greedy", "minmax"), "--name", "afresh")
    assert essence(after) == essence(exported_games("afresh", tmp_path))


@pytest.mark.parametrize("format", ["swiss", "knockout", "gauntlet"])
@pytest.mark.slow
def test_a_replacement_in_each_format_leaves_a_whole_event(tmp_path, format):
    field = players(*(f"random name={name}" for name in "abcde"))
    arena("run", *QUICK, *field, "--format", format, "--name", "e")
    before = exported_games("e", tmp_path)
    result = arena_json("resume", "e", "--player", "minmax depth=2 eval=classic name=e")
    after = exported_games("e", tmp_path)
    assert result["finished"]
    assert result["games_played"] == result["games_planned"] == len(after)
    assert result["players"][0]["name"] == "e"
    if format != "knockout":
        assert [(each["first"], each["second"]) for each in after] == [
            (each["first"], each["second"]) for each in before
        ]


def test_a_replaced_engine_is_noticed_and_cannot_be_kept(tmp_path):
    script = write(tmp_path / "engine.py", "import sys; from arena.cli.main import main; main()")
    engine = f"gtp cmd='{sys.executable} {script} serve --game reversi --protocol gtp --player random'"
    arena("run", *QUICK, *players("random", engine), "--name", "e")
    script.write_text(script.read_text() + "\n")
    assert "engine has changed" in arena("resume", "e", "--keep", status=2).stderr


@pytest.mark.parametrize(
    ("field", "flags", "verdict"),
    [
        (("minmax eval=classic", "random"), [], "accepted"),
        (("random", "minmax eval=classic"), ["--sprt-model", "logistic", "--alpha", "0.1"], "rejected"),
        (("greedy", "greedy"), ["--pairs", "2"], "inconclusive"),
    ],
)
def test_an_sprt_ends_with_a_verdict_that_does_not_depend_on_the_jobs(field, flags, verdict):
    run = ["run", *QUICK, *players(*field), "--sprt", "0,100", *flags]
    one, three = (arena_json(*run, "--jobs", jobs, "--name", jobs) for jobs in "13")
    assert one["sprt"]["result"] == verdict
    assert (one["sprt"], one["games_played"]) == (three["sprt"], three["games_played"])
    assert one["games_played"] == 2 * sum(one["match"]["pentanomial"]) < 100
    summary = [line for line in arena("standings", "1").stdout.splitlines() if line[6:8] == "| "]
    assert [line[:5].strip() for line in summary] == ["Elo", "SPRT", "LLR", "Games", "Penta"]
    assert one["sprt"]["model"] in summary[1]


def test_duplicate_games_are_counted_and_flagged(tmp_path):
    field = players("minmax eval=discs", "minmax eval=squares")
    assert (
        arena_json("run", *QUICK, *field, "--openings", "none", "--pairs", "3", "--name", "e")["duplicate_games"] == 4
    )
    assert [game["duplicate"] for game in exported_games("e", tmp_path)] == [False] * 2 + [True] * 4


def test_a_sandbox_that_cannot_work_refuses_to_run(tmp_path):
    bot = write(tmp_path / "ada.py", FIRST_MOVE)
    done = arena_process(
        "run", *QUICK, *players(bot, "random"), "--sandbox", status=2, env={**os.environ, "PATH": str(tmp_path)}
    )
    assert "bubblewrap" in done.stderr


def test_the_library_runs_an_event():
    standings = run_tournament("reversi", ["random", "minmax eval=classic"], depth=2, pairs=2, seed=1, anchor="Random")
    assert [(player.name, player.games) for player in standings.players] == [("MinMax", 4), ("Random", 4)]
    assert standings.players[1].elo == 0


def test_an_sprt_that_forfeits_decide_says_so_and_is_listed_as_one(tmp_path):
    field = players("random", bot_doing(tmp_path, "return None"))
    lines = arena("run", *QUICK, *field, "--sprt", "0,400", "--jobs", 1, "--name", "e").stdout.splitlines()
    games = len(exported_games("e", tmp_path))
    verdict = f"H1 accepted, with {games} of {games} games forfeited (ada: {games} illegal-move): Random's lead"
    assert any(line.startswith(verdict) for line in lines)
    assert f"Fault | ada: {games} illegal-move" in lines
    assert arena_json("list")["events"][0]["format"] == "sprt"


def test_an_event_with_a_doubtful_setting_runs_after_a_warning():
    done = arena("run", *QUICK, *players("random", "greedy"), "--anchor-elo", 1500)
    assert "Warning: anchor-elo has no effect without anchor." in done.stderr
