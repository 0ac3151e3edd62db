"""SPSA, sweeps, proofs and fits as runs: what they find, and that they survive being stopped or killed."""

import json
import math
import random
import signal
import subprocess
from dataclasses import replace

import pytest

from arena import InputError, get_game
from arena.cli.app import run_command
from arena.statistics.head_to_head import head_to_head
from arena.storage.store import Store
from arena.tournament.openings import load_openings
from arena.tuning.edits import WeightKey, weight_at, with_values
from arena.tuning.fit_options import FitOptions
from arena.tuning.history import History
from arena.tuning.runs import batches
from arena.tuning.runs.fit import FitRun
from arena.tuning.runs.games import game_settings
from arena.tuning.runs.prove import ProveRun
from arena.tuning.runs.run import Session, version_named
from arena.tuning.runs.spsa import SpsaRun
from arena.tuning.runs.store import add_run, all_runs, carry_on, load_run
from arena.tuning.runs.sweep import SweepRun
from arena.tuning.runs.tunables import chosen_tunables, with_tunables
from arena.tuning.version import Version
from arena.workers.task import Stop
from engines.errors import Failure
from engines.evaluation.weights import load_evaluation
from tests.support import ARENA, wait_until, write

REVERSI = get_game("reversi")
PHASES = REVERSI.vocabulary.phases
QUICK = ["--game", "reversi", "--depth", "1", "--jobs", "1", "--seed", "1"]


def classic(game="reversi"):
    return Version.load(get_game(game), "classic")


def afraid_of_corners():
    start = classic()
    wrong = {WeightKey("corners", "corner", phase): -40.0 for phase in PHASES}
    return replace(start, name="afraid", evaluation=with_values(start.evaluation, wrong))


@pytest.fixture
def tune(capsys):
    def command(*words):
        capsys.readouterr()
        assert run_command(["tune", *map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return command


def stored_games():
    with Store() as store:
        return sum(event.games for event in store.events())


def stopping_when(condition):
    """A session that looks at every change, and not only ten a second."""

    class Stopping(Session):
        def advance(self, run, *progress):
            super().advance(run, *progress)
            if condition(run):
                self.context.receive(Stop())

    return Stopping(jobs=1)


@pytest.mark.parametrize("game", ["reversi", "chess", "morris"])
def test_fresh_openings_are_distinct_playable_and_new_for_each_seed(game):
    game = get_game(game)
    one, again, other = (load_openings(game, "fresh", 25, seed) for seed in (1, 1, 2))
    positions = [game.replay(*opening) for opening in one]
    assert len({position.key() for position in positions if not position.outcome()}) == 25
    assert one == again
    assert not set(one) & {*other, *load_openings(game, "builtin")}


def test_spsa_climbs_a_known_hill_from_noisy_games_and_keeps_to_its_bounds():
    start, rng = classic(), random.Random(1)
    tunables = chosen_tunables(start, ["mobility.move.middle=0.5", "search.reply_cost", "search.ordering_depth"])
    best = [2.5, 20, -50]

    def elo(values):
        return -sum(
            8 * abs(value - top) / tunable.step for tunable, value, top in zip(tunables, values, best, strict=True)
        )

    run = SpsaRun.plan(start, tunables, game_settings(start, {"pairs": 8000, "seed": 1}))
    for number in range(8000):
        one, other = run.rivals(number)
        chance = 1 / (1 + 10 ** ((elo(other) - elo(one)) / 400))
        run.learn(number, sum(1 if rng.random() < chance else -1 for _ in range(2)))
    result = run.result()
    assert weight_at(result.evaluation, WeightKey("mobility", "move", "middle")) == pytest.approx(2.5, abs=0.5)
    assert int(result.options["search.reply_cost"]) == pytest.approx(20, abs=15)
    assert result.options["search.ordering_depth"] == "2"
    assert (run.trajectory[0], run.trajectory[-1][0]) == ((0, [1.0, 70, 4]), 8000)


@pytest.mark.slow
def test_spsa_mends_a_weight_by_real_games_and_a_stop_changes_nothing():
    start = afraid_of_corners()
    tunables = chosen_tunables(start, ["corners.corner=40", "search.reply_cost"], locked=["corners.corner.opening"])
    games = game_settings(start, {"pairs": 16, "depth": 1, "seed": 1})
    whole, parts = (add_run(SpsaRun.plan(start, tunables, games)).name for _ in range(2))
    stopped = carry_on(parts, stopping_when(lambda run: run.pairs == 6))
    assert (stopped.finished, load_run(parts).pairs) == (False, 6)
    resumed, straight = (carry_on(name, Session(jobs=1)) for name in (parts, whole))
    assert (resumed.finished, resumed.trajectory) == (True, straight.trajectory)
    weights = [weight_at(resumed.result().evaluation, WeightKey("corners", "corner", each)) for each in PHASES]
    assert weights[0] == -40
    assert weights[1] + weights[2] > -60


def test_a_sweep_measures_each_value_on_the_same_openings(tune, tmp_path):
    out = tmp_path / "best.toml"
    flags = ["--tune", "corners.corner", "--values", "-60, 8", "--pairs", 8, "--out", out]
    found = tune("sweep", *QUICK, "--eval", "classic", *flags)
    bad, good = found["points"]
    assert (bad["value"], bad["games"], good["games"]) == (-60, 16, 16)
    assert bad["elo"] + bad["elo_error"] < 0
    assert bad["elo"] < good["elo"]
    assert load_evaluation(REVERSI, str(out)).weights["corners"][1][0] == 8000
    with Store() as store:
        rows = list(store.games.rows(store.event(found["run"])))
        starts = {(row.pair, store.games.record(row.id).moves[:8]) for row in rows}
    assert len(starts) == 8


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("mobility.move.middle", "0:2:5", [0, 0.5, 1.5, 2]),
        ("mobility.move.middle", "", [0, 0.5, 0.75, 1.25, 1.5, 2]),
        ("search.ordering_depth", "", [2, 3, 5, 6, 8]),
        ("squares.disc.end.a1", " 3;−1  3,", [-1, 3]),
    ],
)
def test_the_values_of_a_sweep(name, text, values):
    run = SweepRun.plan(classic(), name, text, game_settings(classic(), {}))
    assert [point.value for point in run.points] == values


@pytest.mark.slow
def test_a_killed_proof_goes_on_and_its_verdict_enters_the_history(tune, tmp_path):
    history, good = History(REVERSI), tmp_path / "good.toml"
    history.save(afraid_of_corners(), "afraid")
    good.write_text(classic().text)
    command = [*ARENA, "tune", "prove", *QUICK, "--eval", good, "--baseline", "afraid", "--sprt", "0,40"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(stored_games)
        finally:
            process.kill()
    (run,) = all_runs()

    found = tune("resume", run.name, "--promote", "--jobs", 1)
    assert (found["verdict"], found["llr"] >= math.log(19)) == ("accepted", True)
    assert found["findings"].startswith("good is stronger than afraid. It won")
    assert tune("resume", run.name) == found
    (proof,) = history.entries()[-1].proofs
    assert (history.promoted(), proof.against, proof.games) == ("good", "afraid", found["games"])
    with Store() as store:
        assert [(event.name, event.games) for event in store.events()] == [(run.name, found["games"])]


@pytest.mark.parametrize(
    ("sprt", "pairs", "verdict", "words"),
    [
        ("0,20", [30, 10, 20, 5, 5], "rejected", "afraid is weaker than classic."),
        ("0,20", [9, 0, 0, 0, 0], "rejected", "afraid is weaker than classic."),
        ("0,20", [100, 200, 400, 200, 101], "rejected", "afraid gains too little over classic"),
        ("-10,0", [100, 200, 400, 200, 101], "accepted", "afraid is about as strong as classic"),
        ("0,20", [1, 2, 4, 2, 1], "inconclusive", "Too close to call"),
    ],
)
def test_a_verdict_claims_no_more_than_the_games_show(sprt, pairs, verdict, words):
    run = ProveRun.plan(afraid_of_corners(), classic(), game_settings(classic(), {"sprt": sprt}))
    run.figures, run.verdict = head_to_head(pairs), verdict
    assert run.headline().startswith(words)


def test_only_an_accepted_candidate_is_promoted(tune):
    run = ProveRun.plan(afraid_of_corners(), classic(), game_settings(classic(), {"sprt": "0,20"}))
    run.verdict, run.event, run.finished = "rejected", ("games", 0.0), True
    tune("resume", add_run(run).name, "--promote")
    history = History(REVERSI)
    assert (history.promoted(), history.entries()[0].proofs[0].verdict) == ("", "rejected")


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.slow
def test_ctrl_c_stops_a_run_which_only_one_process_may_work_on(tmp_path):
    flags = [
        "--eval",
        "classic",
        "--tune",
        "mobility",
        "--game",
        "morris",
        "--pairs",
        "100000",
        "--out",
        tmp_path / "out.toml",
    ]
    with subprocess.Popen([*ARENA, "tune", "spsa", *QUICK, *flags], stderr=subprocess.PIPE, text=True) as process:
        try:
            (run,) = wait_until(lambda: [run for run in all_runs() if run.pairs])
            with pytest.raises(Failure, match="already running"):
                carry_on(run.name, Session())
        finally:
            process.send_signal(signal.SIGINT)
        assert f"To go on: arena tune resume {run.name}" in process.communicate()[1]
    assert process.returncode == 1
    assert load_run(run.name).pairs >= run.pairs
    assert not (tmp_path / "out.toml").exists()


def test_a_fit_of_morris_self_play_goes_on_from_each_stage_and_measures_nothing_twice(monkeypatch):
    measured, collect = [], batches.collect_samples
    monkeypatch.setattr(batches, "_GAMES_IN_A_BATCH", 2)
    monkeypatch.setattr(batches, "collect_samples", lambda *given: measured.append(1) or collect(*given))
    start = classic("morris")
    name = add_run(FitRun.plan(start, [], 6, FitOptions(caution=0.1, seed=1), nodes=30)).name
    for stage, done in (("Playing games", 0), ("Measuring games", 4), ("Fitting", 2)):
        run = carry_on(name, stopping_when(lambda run, at=(stage, done): (run.stage, run.done) == at))
        assert (run.finished, run.stage, run.result()) == (False, stage, None)
    losses = run.losses
    assert len(measured) == 3
    next((run.folder / "batches").iterdir()).write_bytes(b"PK damaged")
    run = carry_on(name, Session())
    assert (run.finished, len(measured), run.losses[:2]) == (True, 4, losses[:2])
    assert run.losses[-1].training < run.losses[0].training
    assert run.result().evaluation.weights != start.evaluation.weights
    assert not (run.folder / "batches").exists()


def test_a_file_that_appears_during_a_run_is_not_overwritten_and_the_result_is_kept(tune, tmp_path):
    start, out = classic(), tmp_path / "mine.toml"
    run = SpsaRun.plan(start, chosen_tunables(start, ["search.reply_cost"]), game_settings(start, {"pairs": 1}))
    run.learn(0, 2)
    run.finished, run.out = True, str(out)
    add_run(run)
    out.write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        tune("resume", run.name)
    assert out.read_text() == "mine"
    tune("resume", run.name, "--save", "tuned")
    assert History(REVERSI).load("tuned").options == run.result().options != {}
    assert [each["run"] for each in tune("runs")["runs"]] == [run.name]
    assert run_command(["tune", "forget", run.name]) == 0
    assert all_runs() == []


def test_search_parameters_follow_the_name_of_a_version():
    version = version_named(History(REVERSI), "classic search.reply_cost=90")
    (tunable,) = chosen_tunables(version, ["search.reply_cost"])
    assert tunable.start == 90
    assert with_tunables(version, [tunable], [1e6]).options == {"search.reply_cost": "500"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("spsa --tune mobilty", "did you mean 'mobility'"),
        ("spsa --tune search.reply_cots", "did you mean 'reply_cost'"),
        ("spsa --tune search.probcut_depth", "unknown search parameter"),
        ("spsa --tune mobility=nan", "must be a number"),
        ("spsa --tune search.reply_cost=0.1", "must be from 1"),
        ("spsa --tune mobility --lock mobility.move", "nothing to tune"),
        ("spsa --tune mobility --rate 0", "rate must be"),
        ("spsa --tune mobility --pairs 0", "pairs must be"),
        ("spsa --tune mobility --openings nowhere.epd", "neither a file"),
        ("spsa --tune mobility --save Classic", "built-in"),
        ("spsa --tune search --game morris", "no search parameters"),
        ("sweep --tune corners", "one weight"),
        ("sweep --tune mobility --values 1:2", "LOW:HIGH:COUNT"),
        ("sweep --tune mobility --values 5000", "from -1000 to 1000"),
        ("sweep --tune mobility.move.middle --values 1", "has already"),
        ("prove --baseline classic", "the same as the baseline"),
        ("prove --sprt 5,0", "ELO0 below ELO1"),
        ("fit --save mine", "needs games"),
        ("fit --self-play 10", "--out FILE"),
        ("fit --self-play 1 --save mine", "self-play must be"),
    ],
)
def test_a_mistake_is_named_before_anything_is_stored(words, message):
    command, *flags = words.split()
    with pytest.raises(InputError, match=message):
        run_command(["tune", command, "--game", "reversi", "--eval", "classic", *flags])
    assert all_runs() == []


OWN_TERMS = """
import os
def lead(position):
    if position.max_moves_left() == 17 and os.path.exists({trap!r}):
        return 1 / 0
    return (position.mover.bit_count() - position.opponent.bit_count()) / 2
"""


@pytest.mark.slow
def test_own_terms_are_fitted_as_built_in_ones_and_their_errors_stop_a_run(tune, tmp_path):
    trap = tmp_path / "trap"
    own = write(tmp_path / "own.py", OWN_TERMS.format(trap=str(trap)))
    assert run_command(["run", *QUICK, "--player", "greedy", "--player", "random", "--pairs", "5", "--name", "g"]) == 0
    fit = ["fit", "--game", "reversi", "--games", "g", "--caution", "1e-6", "--overwrite", "--out", tmp_path / "f.toml"]
    weights = [
        [each for (each,) in load_evaluation(REVERSI, tune(*fit, "--eval", start)["out"]).weights[term]]
        for start, term in ((own, "lead"), ("discs", "discs"))
    ]
    assert weights[0] == pytest.approx([2 * each for each in weights[1]], abs=10)

    trap.touch()
    for words in (fit, ["spsa", *QUICK, "--tune", "lead"], ["prove", *QUICK, "--baseline", "discs", "--pairs", 1]):
        with pytest.raises(InputError, match=r"own\.py, line 5: ZeroDivisionError"):
            tune(*words, "--eval", own)
    trap.unlink()
    own.unlink()
    found = tune("resume", all_runs()[0].name, "--jobs", 1)
    assert (found["verdict"], found["games"]) == ("inconclusive", 2)
    with Store() as store:
        assert {row.reason for row in store.games.rows(store.event(found["run"]))} == {"discs"}
