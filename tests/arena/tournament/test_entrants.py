"""A student is one entrant with their newest code, and every change of entrants is told and can be undone."""

import csv
import shutil
from dataclasses import replace

import pytest

from arena import get_game
from arena.match.setup import try_out
from arena.settings.event import Event
from arena.storage.store import Store
from arena.tournament.entry import plan_event
from engines.errors import Failure
from players.specs.rules import HouseRules
from tests.players.external.test_submissions import make_zip
from tests.support import FIRST_MOVE, arena, arena_json, exported_games, players, program, slow, write

LAST_MOVE = FIRST_MOVE.replace("[0]", "[-1]")
QUICK = ["--game", "reversi", "--seed", 1, "--jobs", 1, "--name", "e"]
GAUNTLET = [*QUICK, "--max-moves", 2, "--format", "gauntlet", "--reference", "random"]


def moodle(path, **sources):
    return make_zip(path, {f"{student}_assignsubmission_file/a.py": source for student, source in sources.items()})


def entrants():
    return {player["name"]: player for player in arena_json("standings", "e")["players"]}


def would(*flags):
    return arena_json("resume", "e", "--dry-run", *flags)["changes"]


@pytest.mark.slow
def test_a_namesakes_resubmission_replaces_that_student_and_the_old_download_does_not_revert_it(tmp_path):
    download = moodle(tmp_path / "class.zip", Wei_11=FIRST_MOVE, Wei_12=FIRST_MOVE, Ada_13=FIRST_MOVE)
    arena("run", *GAUNTLET, "--player", download)
    before, late = entrants(), moodle(tmp_path / "late.zip", Wei_12=LAST_MOVE, Ada_14=LAST_MOVE)
    told = would("--player", late)
    assert told == [
        "Ada 14 is new, and will enter.",
        "Wei 12 will be replaced by its new version, if that starts; 2 games will no longer count.",
    ]
    assert entrants() == before
    assert arena("resume", "e", "--player", late).stderr.splitlines() == told
    after = entrants()
    assert [name for name in sorted(before) if before[name]["hash"] != after[name]["hash"]] == ["Wei 12"]

    assert "Wei 12 stays as it is" in arena("resume", "e", "--player", download, "--update").stderr
    assert entrants() == after
    arena("export", "e", tmp_path / "marks.csv")
    rows = csv.DictReader((tmp_path / "marks.csv").read_text(encoding="utf-8-sig").splitlines())
    numbers = {"Random": "", "Wei 11": "11", "Wei 12": "12", "Ada": "13", "Ada 14": "14"}
    assert {row["name"]: row["student"] for row in rows} == numbers


def test_of_two_downloads_each_student_enters_with_the_later_attempt(tmp_path):
    def blackboard(day, source):
        return make_zip(tmp_path / f"{day}.zip", {f"W1_ada_attempt_2025-03-0{day}-12-00-00_v{day}.py": source})

    first, second, third = (blackboard(day, f"{FIRST_MOVE}# {day}") for day in (1, 2, 3))
    assert "only the later enters: ada" in arena("run", *GAUNTLET, *players(third, first)).stderr
    assert set(entrants()) == {"Random", "ada"}
    assert would("--player", second) == ["ada stays as it is, since the class holds an older version."]
    assert would("--player", f"{second} name=ada")[0].startswith("ada will be replaced by v2.py in place of v3.py")


@pytest.mark.slow
def test_an_update_tells_of_newcomers_renamed_files_and_missing_ones_from_any_folder(tmp_path, monkeypatch):
    for student in ("ada", "bob", "cy"):
        write(tmp_path / "class" / student / "v1.py", FIRST_MOVE)
    monkeypatch.chdir(tmp_path)
    arena("run", *GAUNTLET, "--player", "class")
    monkeypatch.chdir(tmp_path / "class")
    write(tmp_path / "class" / "random" / "v1.py", FIRST_MOVE)
    assert would() == ["New in the class, and left out without --update: random."]
    (tmp_path / "class" / "ada" / "v1.py").unlink()
    write(tmp_path / "class" / "ada" / "v2.py", LAST_MOVE)
    shutil.rmtree(tmp_path / "class" / "cy")
    assert arena("resume", "e", "--update").stderr.splitlines() == [
        "ada will be replaced by v2.py in place of v1.py, if that starts; 2 games will no longer count.",
        "random-2 is new, and will enter.",
        "cy can no longer be found on disk, and stays as it is stored.",
    ]
    assert {name: player["games"] for name, player in entrants().items()} == {
        "Random": 8,
        **dict.fromkeys(["ada", "bob", "cy", "random-2"], 2),
    }
    arena("resume", "e", "--player", f"{write(tmp_path / 'mail.py', FIRST_MOVE + '#')} name=ada", "--withdraw", "cy")
    (tmp_path / "mail.py").unlink()
    assert would("--update") == ["ada can no longer be found on disk, and stays as it is stored."]


def test_a_replacement_that_cannot_start_changes_nothing(tmp_path):
    arena("run", *QUICK, *players("random", "greedy"))
    before, broken = arena_json("standings", "e"), write(tmp_path / "new.py", "def choose(:")
    told = arena("resume", "e", "--player", f"{broken} name=Greedy").stderr
    assert "Greedy keeps its version and games, since the new one cannot start: new.py, line 1" in told
    assert arena_json("standings", "e") == before


@pytest.mark.parametrize("format", ["round-robin", slow("gauntlet"), slow("swiss"), slow("knockout")])
def test_replacements_and_withdrawals_are_undone_in_any_order_with_the_very_games(tmp_path, format):
    field = players(*(f"random name={name}" for name in "abcde"))
    arena("run", *QUICK, *field, "--format", format)
    standings, games = arena_json("standings", "e"), exported_games("e", tmp_path)
    arena("resume", "e", *players("greedy name=d", "greedy name=c"))
    result = arena_json("resume", "e", "--withdraw", "b")
    last = result["players"][-1]
    assert (last["name"], last["rank"], last["games"], last["withdrawn"]) == ("b", None, 0, True)
    assert (result["finished"], result["games_played"]) == (True, result["games_planned"])
    for name in "dbc":
        arena("resume", "e", "--undo", name)
    assert (arena_json("standings", "e"), exported_games("e", tmp_path)) == (standings, games)
    assert "nothing to undo" in arena("resume", "e", "--undo", "d", status=2).stderr


@pytest.mark.slow
def test_an_undone_sprt_has_the_verdict_that_it_had(tmp_path):
    before = arena_json("run", *QUICK, *players("greedy eval=classic", "random"), "--sprt", "0,200", "--jobs", 3)
    arena("resume", "e", "--player", "random name=Greedy")
    assert "no game is left" in arena("resume", "e", "--withdraw", "Greedy", status=2).stderr
    assert arena_json("resume", "e", "--undo", "Greedy") == before


def test_a_file_that_an_option_names_is_part_of_the_engine_unless_the_engine_writes_it(tmp_path):
    network, log = write(tmp_path / "a.nnue", "1"), write(tmp_path / "log", "")
    engine = f"uci cmd={program('stockfish')} dir='{tmp_path}' option.EvalFile=a.nnue option.Use_NNUE=false"
    engine += f" 'option.Debug Log File={log}'"
    arena("run", "--game", "chess", "--depth", 1, "--max-moves", 1, "--name", "e", *players(engine, "random"))
    assert (would(), bool(log.read_text())) == ([], True)
    network.write_text("22")
    assert "stockfish has changed" in arena("resume", "e", "--keep", status=2).stderr
    with Store() as store, pytest.raises(Failure, match="the EvalFile of stockfish has been changed"):
        try_out(store.spec(store.entrants(store.event("e"))[0]), get_game("chess").start(), HouseRules())


def test_entrants_that_were_stored_without_a_number_or_their_files_checksums_are_still_themselves(tmp_path):
    write(tmp_path / "a.nnue", "1")
    engine = f"uci cmd=engine dir='{tmp_path}' option.EvalFile=a.nnue"
    field = engine, str(moodle(tmp_path / "class.zip", Wei_11=FIRST_MOVE))
    plan = plan_event(Event(name="e", game="chess", openings="none", players=field))
    engine, student = plan.specs
    options = {key: value for key, value in engine.options.items() if key != "file.EvalFile-checksum"}
    assert options != engine.options
    with Store(create=True) as store:
        replace(plan, specs=[replace(engine, options=options), replace(student, student="")]).store(store)
    assert would("--player", moodle(tmp_path / "late.zip", Wei_12=LAST_MOVE)) == ["Wei 12 is new, and will enter."]
    moodle(tmp_path / "class.zip", Wei_10=LAST_MOVE, Wei_11=FIRST_MOVE)
    assert would("--update") == ["Wei 10 is new, and will enter."]
