"""The folder of the user's tables. A table enters it only after it has been verified."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from engines.errors import InputError
from engines.home import home_folder
from engines.retrograde.container import DamagedTable, read_container, write_container
from engines.retrograde.endgame import Endgame, Stage, Walker, Watcher
from engines.retrograde.table import EndgameTable, identity_of

_BUILDING_SHARE = 0.7
_LOCK_PATIENCE_SECONDS = 0.2

_loaded: dict[Endgame, tuple[object, EndgameTable]] = {}
"""Each with the place, size and age of its file. Every game of an event opens the tables anew."""


def _unwatched(stage: Stage) -> None:
    pass


class TableFolder:
    """The folder of endgame tables, which loads, builds and verifies them."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home_folder() / "tables"

    def path_of(self, endgame: Endgame) -> Path:
        return self.folder / f"{endgame.game}-{endgame.name}.table"

    def checkpoint_of(self, endgame: Endgame) -> Path:
        return self.path_of(endgame).with_suffix(".unfinished")

    def load(self, endgame: Endgame) -> EndgameTable | None:
        """None if it has not been built. Raises InputError."""
        path = self.path_of(endgame)
        try:
            status = path.stat()
        except OSError:
            return None
        stamp = path, status.st_size, status.st_mtime_ns, status.st_ino
        if endgame not in _loaded or _loaded[endgame][0] != stamp:
            try:
                _loaded[endgame] = (
                    stamp,
                    EndgameTable(endgame, read_container(path, identity_of(endgame), endgame.size)),
                )
            except DamagedTable as error:
                raise DamagedTable(f"{error}: run `arena tables build {endgame.name}`") from None
        return _loaded[endgame][1]

    def build(self, endgame: Endgame, watch: Watcher = _unwatched, *, again: bool = False) -> EndgameTable:
        """Build what it needs too. A sound table that is there already is kept, unless `again`."""
        from engines.retrograde.building import build_table
        from engines.retrograde.verifying import verify_table

        def report(activity: str, share: float) -> None:
            watch(Stage(endgame.name, activity, share))

        needed, checkpoint = [self.build(need, watch) for need in endgame.needs], self.checkpoint_of(endgame)
        if not again and (table := self._sound(endgame)):
            return table
        with self._lock(endgame, watch):
            if not again and (table := self._sound(endgame)):  # another process has built it meanwhile
                return table
            walker = _walker(endgame, needed, watch)
            table = build_table(
                endgame, walker, checkpoint, lambda doing, share: report(doing, share * _BUILDING_SHARE)
            )
            try:
                rest = 1 - _BUILDING_SHARE
                verify_table(table, needed, walker, lambda share: report("Verifying", _BUILDING_SHARE + share * rest))
            except DamagedTable:
                checkpoint.unlink(missing_ok=True)
                raise
            write_container(self.path_of(endgame), identity_of(endgame), table.entries, compression=6)
            checkpoint.unlink(missing_ok=True)
        return table

    def verify(self, endgame: Endgame, watch: Watcher = _unwatched) -> EndgameTable:
        """It takes the tables that this one needs on trust. Raises DamagedTable, or InputError if one is missing."""
        from engines.retrograde.verifying import verify_table

        table, *needed = map(self._required, (endgame, *endgame.needs))
        walker = _walker(endgame, needed, watch)
        try:
            verify_table(table, needed, walker, lambda share: watch(Stage(endgame.name, "Verifying", share)))
        except DamagedTable as error:
            raise DamagedTable(f"{error}: run `arena tables build {endgame.name} --again`") from None
        return table

    def _sound(self, endgame: Endgame) -> EndgameTable | None:
        with suppress(DamagedTable):
            return self.load(endgame)
        return None

    def _required(self, endgame: Endgame) -> EndgameTable:
        _loaded.pop(endgame, None)
        if table := self.load(endgame):
            return table
        raise InputError(f"{endgame.name} has not been built: run `arena tables build {endgame.name}`")

    @contextmanager
    def _lock(self, endgame: Endgame, watch: Watcher) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(self.path_of(endgame).with_suffix(".lock"))
        while not lock.is_locked:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                lock.acquire(_LOCK_PATIENCE_SECONDS)
            except Timeout:
                watch(Stage(endgame.name, "Waiting for another build", 0.0))
            except OSError as error:
                raise InputError(f"cannot write tables in {self.folder}: {error.strerror or error}") from None
        try:
            yield
        finally:
            lock.release()


def _walker(endgame: Endgame, needed: Sequence[EndgameTable], watch: Watcher) -> Walker:
    watch(Stage(endgame.name, "Preparing", 0.0))
    return endgame.walker({table.endgame.name: table.entries for table in needed})
