"""The user's folder, and the database in it."""

from pathlib import Path

from engines.home import home_folder

__all__ = ["default_database", "home_folder"]


def default_database() -> Path:
    return home_folder() / "arena.db"
