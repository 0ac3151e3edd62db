"""Package data that any layer may read: weights, opening suites, icons and themes."""

from pathlib import Path

ASSETS = Path(__file__).parent
