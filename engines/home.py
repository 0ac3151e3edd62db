"""Where the user's data and settings are kept."""

import os
from pathlib import Path

import platformdirs


def home_folder() -> Path:
    moved = os.environ.get("ARENA_HOME")
    return Path(moved).expanduser() if moved else platformdirs.user_data_path("arena", False)
