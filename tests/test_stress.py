"""Short seeded runs of the stress benchmarks."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")]


def run(script, flags):
    done = subprocess.run([sys.executable, BENCHMARKS / script, *flags.split()], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_random_kills_lose_no_game_and_leave_no_process():
    report = run("stress_kills.py", "--kills 9 --seed 1")
    assert report.startswith("9 kills")
    assert "20 of 20 games stored" in report


def test_a_monkey_cannot_break_the_window():
    report = run("stress_window.py", "--minutes 0.25 --windows 2 --pause 0 --seed 1")
    assert re.search(r"on [1-9]\d* distinct controls", report)
    assert "2 closings" in report
