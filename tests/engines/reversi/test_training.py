import math
import shutil

import numpy as np
import pytest

from engines.errors import InputError
from engines.evaluation.training import TrainingPlan
from engines.evaluation.weights import load_evaluation, parse_evaluation
from engines.reversi.pattern_terms import weights_text
from engines.reversi.tables import PatternTables
from tests.engines.reversi.searches import REVERSI
from tests.engines.reversi.slow_solver import margin

PLAN = TrainingPlan(cycles=1, games=1500, depth=1, solved_empties=6, passes=6)


class Interruption(Exception):
    pass


def train(folder, plan=PLAN, stop_at=None):
    def progress(doing, done, total):
        if stop_at and doing.endswith(stop_at):
            raise Interruption

    return list(REVERSI.trainer(folder).train(plan, progress))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    return folder, *train(folder)


@pytest.fixture(scope="module")
def batches(trained):
    from engines.reversi.training.games import play_batch

    return play_batch(load_evaluation(REVERSI, "classic"), np.random.default_rng(1), 1, 6)


def test_a_cycle_gives_weights_that_beat_the_disc_count(trained):
    from engines.reversi.training.games import match_score

    folder, report = trained
    learned, discs = (load_evaluation(REVERSI, name) for name in (str(folder / "patterns.toml"), "discs"))
    assert match_score(learned, discs, np.random.default_rng(1), 1) > 0.9
    assert list(report.errors) == ["1-10", "11-20", "21-30", "31-40", "41-50", "51-60"]
    assert REVERSI.trainer(folder).reports() == [report]
    assert train(folder) == []


@pytest.mark.slow
def test_an_interrupted_run_ends_with_the_same_tables(trained, tmp_path):
    with pytest.raises(Interruption):
        train(tmp_path, stop_at="fitting")
    (games,) = tmp_path.glob("*/games-*")
    written = games.stat().st_mtime_ns
    assert train(tmp_path) == [trained[1]]
    assert (tmp_path / "patterns.bin").read_bytes() == (trained[0] / "patterns.bin").read_bytes()
    assert games.stat().st_mtime_ns == written


def test_the_last_positions_are_labelled_with_their_exact_results(batches):
    from engines.reversi.training.games import label, position_in, records_of

    labelled = batches.copy()
    label(labelled, 6)
    (batch,) = records_of(labelled)
    for game in np.flatnonzero(batch.lengths == 60)[:20]:
        position = position_in(batch, game, 54)
        for_black = margin(str(position)) * (1 if str(position).endswith("X") else -1)
        assert batch.values[game, 54] == 100 * for_black


def test_the_fit_lowers_the_error_and_reports_that_of_the_real_evaluation(batches):
    from engines.reversi.training.games import position_in, records_of
    from engines.reversi.training.regression import HELD_OUT_GAMES, Fitter

    (batch,) = records_of(batches)
    fitter = Fitter(None)
    before = fitter.errors_by_phase([batch])
    fitter.fit([batch], 8, lambda: None)
    after = fitter.errors_by_phase([batch])
    assert sum(after) < 0.7 * sum(before)

    tables = PatternTables(fitter.rounded_weights(), None).to_bytes()
    evaluation = parse_evaluation(REVERSI, weights_text("fitted.bin"), "fitted.toml", tables)
    errors = [
        evaluation(position_in(batch, game, stage)) - (-1) ** stage * batch.values[game, stage] / 100
        for game in range(HELD_OUT_GAMES)
        for stage in range(10, 20)
    ]
    assert math.sqrt(np.mean(np.square(errors))) == pytest.approx(after[1], abs=0.05)


def test_known_deviations_are_recovered(trained):
    from engines.reversi.training.calibration import fit_deviations

    rng = np.random.default_rng(1)
    samples = [((1.0, x), rng.normal(0, math.exp(0.5 + 1.2 * x))) for x in rng.random(4000)]
    assert fit_deviations(samples) == pytest.approx((0.5, 1.2), abs=0.08)


def test_weights_that_training_did_not_make_are_never_replaced(tmp_path):
    (tmp_path / "patterns.bin").write_bytes(b"mine")
    with pytest.raises(InputError, match="choose another folder"):
        train(tmp_path)
    assert (tmp_path / "patterns.bin").read_bytes() == b"mine"


@pytest.mark.parametrize("name", ["report.json", "games-000000000.npz"])
def test_a_damaged_file_is_named(trained, tmp_path, name):
    folder = shutil.copytree(trained[0], tmp_path / "copy")
    (folder / "cycle-01" / "report.json").unlink()
    (folder / "cycle-01" / name).write_bytes(b"{half")
    with pytest.raises(InputError, match=f"{name} is damaged"):
        train(folder)
