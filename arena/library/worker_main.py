"""The process that imports and exports for the window, which so stays quick."""

import gc
import threading
from pathlib import Path

from arena.library.importing import Cancelled, import_games, sources_of
from arena.library.messages import Advanced, Export, ExportEnded, Import, ImportEnded, Report, Stopped
from arena.library.reading import pasted
from arena.storage.store import Store
from arena.tournament.export.formats import export_games
from arena.workers.inside import take_pipes
from arena.workers.wire import frame, read_frames
from engines.catalog import get_game
from engines.errors import Failure, InputError


def main() -> None:
    """Does one job. Any further message, or the end of its input, cancels it."""
    thresholds = gc.get_threshold()
    commands, reports = take_pipes()
    gc.set_threshold(*thresholds)  # a tree of moves is freed only by the collector
    jobs, cancelled = read_frames(commands, Import | Export), threading.Event()
    job = next(jobs, None)

    def watch() -> None:
        next(jobs, None)
        cancelled.set()

    def send(report: Report) -> None:
        try:
            reports.write(frame(report))
            reports.flush()
        except OSError:
            cancelled.set()

    def advance(share: float, games: int) -> None:
        send(Advanced(share, games))
        if cancelled.is_set():
            raise Cancelled

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        with Store(create=True) as store:
            if isinstance(job, Import):
                sources = sources_of([*map(Path, job.paths)]) if job.paths else [pasted(job.text)]
                preferred = get_game(job.preferred) if job.preferred else None
                send(ImportEnded(import_games(store, sources, preferred=preferred, on_progress=advance)))
            elif job:
                send(ExportEnded(export_games(store, job.ids, Path(job.path), advance)))
    except (InputError, Failure, Cancelled) as error:
        send(Stopped(str(error)))
    except Exception as error:
        send(Stopped(f"unexpected {type(error).__name__}: {error}"))
    watcher.join()


if __name__ == "__main__":
    main()
