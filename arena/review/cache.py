"""The latest review of each game, kept in the user's folder so that it need not be made again."""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec

from arena.home import home_folder
from arena.review.model import Effort, Review
from engines.errors import InputError
from engines.records.annotated import AnnotatedGame
from engines.textfiles import atomic_writer
from players.specs.spec import PlayerSpec

FORMAT_VERSION = 1


class _File(msgspec.Struct):
    version: int
    review: Review


def cached_review(game: AnnotatedGame) -> Review | None:
    """A file that is damaged or of another version counts as none: the review can be made again."""
    with suppress(OSError, msgspec.DecodeError):
        found = msgspec.json.decode(_path_of(game).read_bytes(), type=_File)
        if found.version == FORMAT_VERSION and found.review.moves == game.moves:
            return found.review
    return None


def cache_review(game: AnnotatedGame, review: Review) -> None:
    """A review that cannot be kept is still worth showing, so a failure is silent."""
    with suppress(OSError, InputError):
        path = _path_of(game)
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_writer(path) as file:
            file.write(msgspec.json.encode(_File(FORMAT_VERSION, review)).decode())


def serves(review: Review, spec: PlayerSpec, effort: Effort) -> bool:
    """Whether this engine made the review, with at least this effort."""
    return review.engine_hash == spec.content_hash() and review.effort.factor >= effort.factor


def _path_of(game: AnnotatedGame) -> Path:
    digest = hashlib.sha256(repr((game.game.name, str(game.start), game.moves)).encode()).hexdigest()
    return home_folder() / "reviews" / f"{digest[:32]}.json"
