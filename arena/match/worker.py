"""Starts a worker that plays games."""

from collections.abc import Callable

from arena.match.messages import Report
from arena.workers.worker import Worker


def start_game_worker(on_report: Callable[[Worker, Report], None]) -> Worker:
    return Worker(on_report, "arena.match.worker_main", Report)
