"""What users stored with a release opens, whole, in every later one, and from another folder than it was made in."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from arena import Side, get_game
from arena.bots.check_log import CheckLog
from arena.gui.pages.analysis.last_board import last_board
from arena.play.autosave import find_unfinished
from arena.progress.names import own_names
from arena.progress.tasks import UpdateProgress
from arena.review.cache import cached_review
from arena.settings.event_file import read_event, write_event
from arena.storage.opening_names import opening_names
from arena.storage.roster import Roster
from arena.storage.search import Query
from arena.storage.store import Store
from arena.studies.files import all_studies
from arena.tuning.draft import TuningDraft
from arena.tuning.history import History
from arena.workers.task import TaskContext
from engines.evaluation.weights import load_evaluation
from players.specs.parsing import parse_spec
from tests.support import arena, arena_json, exported_games, players, write

REVERSI = get_game("reversi")


@pytest.fixture(params=sorted((Path(__file__).parent / "samples").iterdir()), ids=lambda path: path.name, autouse=True)
def folder(request, tmp_path, monkeypatch):
    copy = shutil.copytree(request.param, tmp_path / "moved here")
    monkeypatch.setenv("ARENA_HOME", str(copy / "home"))
    monkeypatch.chdir(copy)
    return copy


def read_json(name):
    return json.loads(Path(name).read_text(encoding="utf-8"))


def as_far_as(old, new):
    """`new` without the keys that have been added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [as_far_as(*pair) for pair in zip(old, new, strict=True)]
    return pytest.approx(new) if isinstance(new, float) else new


def test_an_event_exports_as_it_did_and_takes_a_late_entrant(folder):
    old = read_json("week.json")
    arena("export", "Week 1", "now.json")
    assert as_far_as(old, read_json("now.json")) == old
    (folder / "ada.py").unlink()  # its source is in the database
    arena("resume", "Week 1", "--player", "greedy", "--jobs", 1)
    games = exported_games("Week 1", folder)
    assert len(games) == 5 * 4
    assert {game["reason"] for game in games if {game["first"], game["second"]} == {"ada", "Greedy"}} == {"discs"}


def test_a_stopped_event_goes_on_with_the_games_that_it_lacked(folder):
    def played(games):
        return sorted((game["first"], game["second"], game["start"], game["moves"]) for game in games)

    assert len(exported_games("Stopped", folder)) == 7
    arena("resume", "Stopped", "--jobs", 1)
    assert played(exported_games("Stopped", folder)) == played(read_json("stopped.json")["games"])


def test_a_replacement_and_a_withdrawal_can_still_be_undone(folder):
    if not Path("class.json").exists():
        pytest.skip("the first release had neither students' numbers nor withdrawals")
    arena("resume", "Class", "--undo", 11, "--undo", 12, "--jobs", 1)
    assert as_far_as(old := read_json("class.json")["games"], exported_games("Class", folder)) == old


def test_an_event_file_runs():
    found = arena_json("run", "event.toml", "--jobs", 1)
    assert {(player["name"], player["games"]) for player in found["players"]} == {("ada", 4), ("Greedy", 4)}


def test_an_imported_game_keeps_its_notes_and_its_review():
    with Store() as store:
        (game,) = map(store.games.load, store.search.ids(Query(player="Åse")))
    first, side_line = game.root.children
    assert (game.names[Side.FIRST], game.moves) == ("Åse", ("f2f3", "e7e5", "g2g4", "d8h4"))
    assert (first.comment, first.glyphs, side_line.move) == ("Weak.", (2,), "e2e4")
    assert cached_review(game).moves == game.moves


def test_the_explorer_finds_the_stored_games():
    assert (
        arena_json("explore", "--game", "chess", "--position", "f3 e5 g4", "--games", "Club")["moves"][0]["wins"] == 1
    )
    for game, old in (read_json("explored.json") if Path("explored.json").exists() else {}).items():
        assert as_far_as(old, arena_json("explore", "--game", game)) == old


def test_the_players_names_and_study_are_kept():
    if not Path("explored.json").exists():
        pytest.skip("the first release had neither")
    (study,), problems = all_studies()
    assert (own_names(), problems) == (("You", "Åse"), [])
    assert study.chapters[0].annotated().root.children[0].comment == "Weak."


def test_the_deck_checks_opening_names_and_analysis_board_are_kept():
    if not Path("names.tsv").exists():
        pytest.skip("the first release had none of them")
    chess = get_game("chess")
    deck = UpdateProgress("chess").run(TaskContext()).deck
    assert deck.size - deck.new == 1
    assert "z9" in CheckLog().get("bo", "reversi").failures[0].message
    assert opening_names(chess).of_line(chess.start("f3 e5")).name == "Åse's Opening"
    editor, viewpoint = last_board()
    assert (editor.game.moves[-1], viewpoint.own_side) == ("d8h4", Side.SECOND)


def test_the_unfinished_game_comes_back():
    casual = find_unfinished().casual
    assert [(ply.move, ply.seconds) for ply in casual.plies] == [("f5", 1.5), ("d6", 0)]
    assert casual.players == {Side.FIRST: "human", Side.SECOND: "random"}


def test_the_players_can_play():
    games = {"Shallow": REVERSI, "eager": REVERSI, "fitted": REVERSI}
    games |= {"pruning": get_game("chess")} if Path("network").exists() else {}
    assert [parse_spec(spec, games[name]).name for name, spec in Roster().added.items()] == list(games)


@pytest.mark.parametrize(("name", "then"), [("reversi", "patterns"), ("chess", "classic")])
def test_players_of_the_first_version_keep_the_evaluation_that_was_the_default(folder, name, then):
    game, listed = get_game(name), 'players = ["alphabeta name=Mine", "minmax depth=2", "greedy"]'
    wanted = [f"alphabeta eval={then}", f"minmax depth=2 eval={then}", "greedy"]
    write(folder / "home" / "players.toml", f"version = 1\n{listed}")
    Roster().add([("New", "alphabeta")])
    event = read_event(write(folder / "old.toml", f'version = 1\ngame = "{name}"\n{listed}'))
    write_event(event, folder / "new.toml")

    def hashes(specs):
        return [parse_spec(spec, game).content_hash() for spec in specs]

    assert hashes(Roster().added.values()) == hashes([*wanted, "alphabeta eval=network"])
    assert hashes(event.players) == hashes(read_event(folder / "new.toml").players) == hashes(wanted)


@pytest.mark.parametrize("game", ["reversi", "chess"])
def test_an_event_goes_on_unasked_with_the_default_that_it_began_with(folder, monkeypatch, game):
    with monkeypatch.context() as then:
        then.setattr(type(get_game(game)), "default_evaluation", get_game(game).original_evaluation)
        field = players("alphabeta depth=2", "minmax depth=1")
        arena("run", "--game", game, *field, "--pairs", 1, "--max-moves", 4, "--name", "Then", "--jobs", 1)
    before = exported_games("Then", folder)
    arena("resume", "Then", "--player", "random", "--jobs", 1)
    after = exported_games("Then", folder)
    assert (after[:2], len(after)) == (before, 6)


@pytest.mark.parametrize("name", ["mine.toml", "own.toml", "chess.toml", "training/patterns.toml"])
def test_a_weights_file_keeps_its_terms(name):
    written = tomllib.loads(Path(name).read_text(encoding="utf-8"))
    evaluation = load_evaluation(get_game(written["game"]), name)
    assert set(evaluation.weights) == set(written["terms"])


def test_weights_and_trained_tables_give_the_values_that_they_gave():
    for name, game, text, value in read_json("values.json"):
        assert load_evaluation(get_game(game), name)(get_game(game).start(text)) == value


def test_versions_and_the_draft():
    history = History(REVERSI)
    eager, fitted = history.entries()
    assert (history.promoted(), fitted.parent, eager.proofs[0].verdict) == ("eager", "eager", "accepted")
    draft = TuningDraft.recall(history)
    assert (draft.problem, draft.locked) == ("", {"mobility.move"})
    assert set(draft.baseline.evaluation.weights) - set(draft.candidate.evaluation.weights) == {"parity"}


def test_every_kind_of_run_is_shown_again():
    shown = read_json("runs.json")
    assert {run["run"].partition("-")[0] for run in shown} >= {"fit", "prove", "spsa", "sweep"}
    for old in shown:
        assert as_far_as(old, arena_json("tune", "resume", old["run"])) == old


@pytest.mark.parametrize(("game", "name"), [("reversi", "training"), ("chess", "network")])
def test_a_training_folder_keeps_its_cycles(game, name):
    if game == "chess" and not Path(name).exists():
        pytest.skip("the first release had no chess network")
    (report,) = get_game(game).trainer(Path(name)).reports()
    assert (report.cycle, report.plan.games) == (1, 100)


def test_an_endgame_table_verifies():
    assert "all 46,137 positions verified" in arena("tables", "verify", "KQK").stdout
