import os
import random
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from arena import get_game
from engines.evaluation.own_terms.measuring import MEASURING_PROCESS

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, on a core that other tests need
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each child process compiles all that it imports again

EXAMPLES = 30 if os.environ.get("ARENA_TESTS_THOROUGH") else 10
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=EXAMPLES,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _compile_the_games_side_by_side(worker_id):
    """With a cold cache, processes that began with the same game would all wait for the one that compiles it."""
    if worker_id != "master":
        games = ["chess", "reversi"]
        for name in reversed(games) if int(worker_id.removeprefix("gw")) % 2 else games:
            get_game(name).load_kernels()


@pytest.fixture(autouse=True)
def arena_home(tmp_path, monkeypatch):
    home = tmp_path / "arena home"
    monkeypatch.setenv("ARENA_HOME", str(home))
    return home


@pytest.fixture(autouse=True)
def _draw_the_same_seeds(monkeypatch):
    """Events, runs and games that are given no seed draw one. A test must see the same games every time."""
    seeds = random.Random(1)
    monkeypatch.setattr(random, "SystemRandom", lambda: seeds)
    random.seed(1)


@pytest.fixture(autouse=True, scope="module")
def _end_the_host_of_own_terms():
    """It stays on purpose, but later tests count this process's children."""
    yield
    MEASURING_PROCESS.close()


@pytest.fixture(scope="session")
def reference():
    folder = os.environ.get("ARENA_REFERENCE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("ARENA_REFERENCE_DATA names no folder of reference data")
    return Path(folder)
