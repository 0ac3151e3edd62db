"""Writes a sample of each stored format: `python -m tests.released.make_samples FOLDER`.

When a format changes, add a new folder beside the old ones, which never change. Files name the folder in which they
were made, so choose one that gives nothing away, and copy it to `samples/` afterwards.
"""

import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from arena import Limits, Side, get_game
from arena.bots.check import check_player, version_of
from arena.bots.check_log import Check, CheckLog
from arena.gui.pages.analysis.last_board import Viewpoint, board_saver
from arena.match.record import MoveRecord
from arena.play.autosave import Autosave, GameSnapshot, SaveSlot
from arena.play.casual_game import CasualGame
from arena.progress import deck
from arena.progress.names import choose_names
from arena.progress.tasks import ReviewOwnGames, UpdateProgress
from arena.review.editor import GameEditor
from arena.review.model import Effort
from arena.settings.event_file import make_event, write_event
from arena.storage.opening_names import keep_names
from arena.storage.roster import Roster
from arena.storage.search import Query
from arena.storage.store import Store
from arena.studies.pgn import import_studies
from arena.tuning.draft import TuningDraft
from arena.tuning.history import History
from arena.workers.task import TaskContext
from engines.evaluation.weights import load_evaluation
from engines.records.formats import Source
from engines.records.opening_names import read_table
from players.specs.parsing import parse_spec
from players.specs.rules import HouseRules
from tests.support import FIRST_MOVE, arena, arena_json, players, write

ANNOTATED = '[White "Åse"]\n[Black "Bo"]\n\n1. f3 $2 {Weak.} (1. e4 e5) e5 2. g4 Qh4# 0-1\n'
TERMS = "def choices(position):\n    return len(position.legal_moves())\n"
QUICK = "--jobs", 1, "--depth", 1
NOW = 1_800_000_000.0


def events(folder):
    write(folder / "ada.py", FIRST_MOVE)
    write(folder / "bo.py", "def choose(position, context):\n    print('thinking')\n    return 'z9'\n")
    field = players("ada.py", "bo.py", "alphabeta eval=classic", "random")
    arena("run", "--game", "reversi", *field, "--pairs", 1, "--name", "Week 1", *QUICK)
    arena("export", "Week 1", "week.json")
    for number in (11, 12):
        write(folder / "class" / f"Wei_{number}_assignsubmission_file" / "mine.py", FIRST_MOVE)
    arena("run", "--game", "reversi", *players("random", "class"), "--max-moves", 2, "--name", "Class", *QUICK)
    arena("export", "Class", "class.json")
    arena("resume", "Class", "--player", "greedy name='Wei 11'", "--withdraw", 12)
    field = players("random", "greedy", "random name=Other")
    arena("run", "--game", "chess", *field, "--pairs", 2, "--max-moves", 8, "--name", "Stopped", *QUICK)
    arena("export", "Stopped", "stopped.json")
    with closing(sqlite3.connect(folder / "home" / "arena.db")) as database, database:
        database.execute("PRAGMA foreign_keys = ON")
        database.execute("DELETE FROM listings WHERE id > (SELECT max(id) - 5 FROM listings)")
        database.execute("UPDATE events SET finished = 0 WHERE name = 'Stopped'")
    settings = {"name": "Week 2", "game": "reversi", "players": ["ada.py", "greedy"], "pairs": 2, "depth": 1}
    write_event(make_event(settings), folder / "event.toml")


def games(folder):
    arena("import", write(folder / "club.pgn", ANNOTATED), "--name", "Club")
    arena("review", "club.pgn")
    casual = CasualGame.begin(
        get_game("reversi").start(), {Side.FIRST: "human", Side.SECOND: "random"}, Limits(depth=1)
    )
    casual = replace(casual, plies=(MoveRecord("f5", seconds=1.5), MoveRecord("d6")))
    autosave = Autosave(lambda problem: problem and sys.exit(problem))
    autosave.save(SaveSlot(), GameSnapshot(casual, casual.setup()))
    autosave.flush()
    Roster().add([("Shallow", "minmax depth=2")])


def coaching(folder):
    choose_names(["Åse"])
    import_studies([Source.of_file(folder / "club.pgn")])
    ReviewOwnGames("chess", Effort.QUICK).run(TaskContext())
    deck.answer(UpdateProgress("chess").run(TaskContext()).deck.sitting[0], was_right=False, now=NOW)
    chess = get_game("chess")
    keep_names(chess, read_table(chess, write(folder / "names.tsv", "A00\tÅse's Opening\t1. f3\n")), ["names.tsv"])
    with Store() as store:
        editor = GameEditor(store.games.load(store.search.ids(Query(player="Åse"))[0]))
    board_saver(editor, Viewpoint(Side.SECOND))()


def checks(folder):
    reversi = get_game("reversi")
    spec = parse_spec("bo.py", reversi)
    findings = tuple(check_player(spec, reversi, Limits(depth=1), HouseRules()))
    CheckLog().put("bo", "reversi", Check(version_of([spec]), NOW, findings))


def tuning(folder):
    reversi = "--game", "reversi"
    arena("tune", "save", "mine.toml", *reversi, "--eval", "classic", "--set", "mobility.move.middle=2.5")
    arena("tune", "save", "own.toml", *reversi, "--eval", write(folder / "terms.py", TERMS).name)
    arena("tune", "save", "chess.toml", "--game", "chess", "--eval", "classic", "--set", "material.rook.end=7")
    arena("tune", "save", "eager", *reversi, "--eval", "mine.toml")
    arena("tune", "prove", *reversi, "--eval", "eager", "--baseline", "discs", "--sprt", "0,150", "--promote", *QUICK)
    arena("tune", "fit", *reversi, "--eval", "eager", "--self-play", 12, "--nodes", 100, "--save", "fitted")
    tunable = "--eval", "eager", "--tune", "mobility.move.middle"
    arena("tune", "spsa", *reversi, *tunable, "--pairs", 2, *QUICK)
    arena("tune", "sweep", *reversi, *tunable, "--values", "0:1:2", "--pairs", 1, *QUICK)
    draft = TuningDraft.recall(History(get_game("reversi")))
    draft.include("parity", False)
    draft.lock("mobility.move")
    draft.remember()
    arena("tune", "train", *reversi, "--folder", "training", "--cycles", 1, "--games", 100, "--depth", 1, "--solve", 6)
    arena("tune", "train", "--game", "chess", "--folder", "network", "--cycles", 1, "--games", 100, "--hidden", 64)
    player = "--game", "chess", "--player", "alphabeta eval=classic", "--tune", "search.futility_base"
    arena("tune", "spsa", *player, "--pairs", 1, "--save", "pruning", *QUICK)
    arena("tables", "build", "KQK")


def answers(folder):
    """What this version makes of the files, for later ones to agree with."""
    asked = [(name, "reversi", "f5d6c3d3c4f4f6") for name in ("mine.toml", "own.toml", "training/patterns.toml")]
    ending = "8/5pk1/6p1/8/3R4/6P1/5PK1/2b5 w - - 0 40"
    asked += [(name, "chess", ending) for name in ("chess.toml", "network/network.toml")]
    values = [(*each, load_evaluation(get_game(each[1]), each[0])(get_game(each[1]).start(each[2]))) for each in asked]
    write(folder / "values.json", json.dumps(values))
    explored = {game: arena_json("explore", "--game", game) for game in ("chess", "reversi")}
    write(folder / "explored.json", json.dumps(explored))
    runs = [arena_json("tune", "resume", path.name) for path in sorted(folder.glob("home/tuning/runs/*/"))]
    write(folder / "runs.json", json.dumps(runs))


def main(folder):
    folder.mkdir()
    os.chdir(folder)
    os.environ["ARENA_HOME"] = str(folder / "home")
    for make in (events, games, coaching, checks, tuning, answers):
        make(folder)
    for path in sorted(folder.rglob("*"), reverse=True):
        if "lock" in path.name or path.name == "__pycache__" or path.suffix == ".log":
            shutil.rmtree(path) if path.is_dir() else path.unlink()


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
