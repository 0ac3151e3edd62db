"""What narrows the choice before a chess search: a Polyglot opening book, and Syzygy endgame tables."""

import hashlib
import random
import struct
from pathlib import Path

import chess
import chess.polyglot
import chess.syzygy

from engines.chess.rules import ChessPosition
from engines.errors import InputError
from engines.position import Move, Position
from engines.score import Score
from engines.search.backend import Guidance, RootGuide

_BOOK_ENTRY_BYTES = 16
_BOOK_SAMPLES = 256
_SIGNATURES = {".rtbw": chess.Board.tbw_magic, ".rtbz": chess.Board.tbz_magic}
_FIFTY_MOVES = 100
TABLE_WIN = 50.0
"""In pawns. The tables prove a win, but give no distance to mate."""


class PolyglotBook(RootGuide):
    """An opening book. Plays one of the book's moves, each as often as its weight says."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            size = path.stat().st_size
            if not path.is_file() or not size or size % _BOOK_ENTRY_BYTES:
                raise InputError(f"{path} is not a Polyglot book, which is a file of {_BOOK_ENTRY_BYTES}-byte entries")
            self._reader = chess.polyglot.open_reader(path)
        except OSError as error:
            raise InputError(f"cannot read the book {path}: {error.strerror or error}") from None
        count = len(self._reader)
        keys = [self._reader[index].key for index in range(0, count, 1 + count // _BOOK_SAMPLES)]
        if not keys or keys != sorted(keys):
            self.close()
            raise InputError(f"{path} is not a Polyglot book: its entries are not sorted by position")

    def guide(self, position: Position, rng: random.Random) -> Guidance | None:
        assert isinstance(position, ChessPosition)
        entries = [
            entry for entry in self._reader.find_all(position.board) if entry.move.uci() in position.legal_moves()
        ]
        if not entries:
            return None
        (chosen,) = rng.choices(entries, [entry.weight for entry in entries])
        return Guidance((chosen.move.uci(),))

    def checksum(self) -> str:
        with self._path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]

    def close(self) -> None:
        self._reader.close()


class SyzygyTables(RootGuide):
    """A folder of Syzygy tables, as a guide.

    Leaves the search only the moves that keep the best result, and of winning ones those that make progress.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            self._files = sorted(
                path for path in folder.iterdir() if path.suffix in _SIGNATURES and chess.syzygy.is_tablename(path.stem)
            )
            for path in self._files:
                with path.open("rb") as file:
                    if file.read(4) != _SIGNATURES[path.suffix] or path.stat().st_size % 64 != 16:
                        raise InputError(f"{path} is damaged or incomplete: fetch it again, or remove it")
        except OSError as error:
            raise InputError(f"cannot read the Syzygy tables in {folder}: {error.strerror or error}") from None
        if {path.suffix for path in self._files} != set(_SIGNATURES):
            raise InputError(f"{folder} must hold Syzygy tables of both kinds, such as KQvK.rtbw and KQvK.rtbz")
        self._most_pieces = max(len(path.stem) - 1 for path in self._files)
        self._tables = chess.syzygy.open_tablebase(str(folder))

    def guide(self, position: Position, rng: random.Random) -> Guidance | None:
        assert isinstance(position, ChessPosition)
        if position.shared_board.occupied.bit_count() > self._most_pieces or position.shared_board.castling_rights:
            return None
        try:
            ranks = {move: self._rank(position, move) for move in position.legal_moves()}
        except KeyError:  # a table is missing
            return None
        except (OSError, IndexError, struct.error) as error:
            raise InputError(f"a Syzygy table in {self._folder} is damaged: {error}") from None
        best = max(ranks.values())
        moves = tuple(move for move, rank in ranks.items() if rank == best)
        result, plies = best
        if result == 0:
            return Guidance(moves, Score(0.0, proven=True))
        return Guidance(moves, Score.mate(1, winning=True) if plies == 0 else Score(result * TABLE_WIN, proven=True))

    def _rank(self, position: ChessPosition, move: Move) -> tuple[int, int]:
        """Higher is better: the result from -1 to 1, then haste in a win and delay in a loss."""
        after = position.play(move)
        if outcome := after.outcome():
            return (0, 0) if outcome.winner is None else (1, 0)
        # The tables count the plies to the next capture, pawn move or mate, from the opponent's view.
        clock, distance = after.shared_board.halfmove_clock, self._tables.probe_dtz(after.board)
        if distance == 0 or clock + abs(distance) > _FIFTY_MOVES:
            return 0, 0
        plies = 1 + abs(distance) if clock else 1
        return (1, -plies) if distance < 0 else (-1, plies)

    def checksum(self) -> str:
        # The tables can fill a disk. Each ends with a checksum of its own, so the ends stand for the whole.
        digest = hashlib.sha256()
        for path in self._files:
            with path.open("rb") as file:
                file.seek(-16, 2)
                digest.update(path.name.encode() + file.read())
        return digest.hexdigest()[:16]

    def close(self) -> None:
        self._tables.close()
