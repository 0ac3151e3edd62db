"""Training as a run, for both games that have one."""

import json
import re
import shutil
from dataclasses import replace

import msgspec
import pytest

from arena import Context, InputError, Limits, get_game, run_tournament
from arena.cli.app import run_command
from arena.tuning.runs.run import Session
from arena.tuning.runs.store import add_training, all_runs, carry_on
from arena.tuning.runs.train import TrainRun
from arena.tuning.version import Version
from arena.workers.task import Stop, TaskContext
from engines.evaluation.training import TrainingPlan
from players.specs.words import join_spec

CHESS, REVERSI = get_game("chess"), get_game("reversi")
PLAN = TrainingPlan(cycles=1, games=1500, depth=1, solved_empties=6, passes=6)


def train(folder, game=REVERSI, plan=PLAN, *, stops=lambda run: False, jobs=1):
    run = TrainRun.plan(game, folder, plan)
    run.games = msgspec.structs.replace(run.games, nodes=50, pairs=6)
    context = TaskContext(lambda run: isinstance(run, TrainRun) and stops(run) and context.receive(Stop()))
    return carry_on(add_training(run).name, Session(context, jobs))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARENA_HOME", str(tmp_path_factory.mktemp("home")))
        return folder, *train(folder).reports


def test_a_cycle_gives_weights_that_beat_the_disc_count(trained):
    folder, report = trained
    learned = join_spec("alphabeta", {"eval": str(folder / "patterns.toml"), "name": "learned"})
    standings = run_tournament("reversi", [learned, "alphabeta eval=discs"], pairs=5, depth=2, seed=1, jobs=1)
    assert standings.match.balance.wins >= 9
    assert list(report.errors) == ["1-10", "11-20", "21-30", "31-40", "41-50", "51-60"]
    assert report.match_games == 12
    written = (folder / "cycle-01" / "patterns.bin").stat().st_mtime_ns
    assert train(folder).reports == (report,)
    assert (folder / "cycle-01" / "patterns.bin").stat().st_mtime_ns == written


@pytest.mark.slow
def test_an_interrupted_run_ends_with_the_same_tables_and_verdict_with_any_jobs(trained, tmp_path):
    assert not train(tmp_path, stops=lambda run: "fitting" in run.stage).finished
    assert not train(tmp_path, stops=lambda run: "proving" in run.stage).finished
    written = {path: path.stat().st_mtime_ns for path in tmp_path.glob("cycle-01/*")}
    assert train(tmp_path, jobs=2).reports == (trained[1],)
    assert (tmp_path / "patterns.bin").read_bytes() == (trained[0] / "patterns.bin").read_bytes()
    assert [path.stat().st_mtime_ns for path in written] == list(written.values())
    assert len(written) == 2
    assert len(all_runs()) == 1


def test_weights_that_training_did_not_make_are_never_replaced(trained, tmp_path):
    (tmp_path / "patterns.bin").write_bytes(b"mine")
    with pytest.raises(InputError, match="choose another folder"):
        train(tmp_path)
    assert (tmp_path / "patterns.bin").read_bytes() == b"mine"
    with pytest.raises(InputError, match="another game"):
        train(trained[0], CHESS)


@pytest.mark.parametrize("name", ["report.json", "games-000000000.npz"])
def test_a_damaged_file_is_named(trained, tmp_path, name):
    folder = shutil.copytree(trained[0], tmp_path / "copy")
    (folder / "cycle-01" / "report.json").unlink()
    (folder / "cycle-01" / name).write_bytes(b"{half")
    with pytest.raises(InputError, match=f"{name} is damaged"):
        train(folder)


@pytest.mark.slow
def test_a_trained_network_is_a_player_and_can_be_saved_as_a_version(tmp_path, capsys):
    folder, plan = tmp_path / "Zoë's net", TrainingPlan(1, 30, nodes=30)
    run = train(folder, CHESS, replace(plan, hidden=64, passes=3))
    assert len(run.losses) == 4
    assert run.losses[-1][1] == run.reports[0].errors["with the network"]
    assert run_command(["tune", "resume", run.name, "--save", "mine", "--json"]) == 0
    weights = json.loads(capsys.readouterr().out)["weights"]
    assert run_command(["tune", "explain", "--game", "chess", "--eval", "mine"]) == 0
    assert "network" in capsys.readouterr().out.lower()
    player = join_spec("alphabeta", {"eval": weights})
    assert run_command(["analyse", "--game", "chess", "--player", player, "--depth", "4", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["backend"] == "compiled"


def test_a_network_that_adds_nothing_searches_like_the_teacher_in_its_proof():
    classic, network = Version.load(CHESS, "classic"), Version.load(CHESS, "network")
    silent = Version.parse(
        CHESS, "silent", re.sub(r"(?m)^output = .*", "output = { middle = 0, end = 0 }", network.text)
    )

    def nodes(version):
        context = Context(Limits(depth=9))
        version.player(lines=1).choose(CHESS.start(), context)
        return context.reports[-1].nodes

    assert nodes(silent) == nodes(classic.searching_like(silent)) != nodes(classic)
