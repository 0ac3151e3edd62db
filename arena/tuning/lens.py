"""What the Tuning page asks of its process, where all its searches run, and what that answers."""

from arena.tuning.findings import Comparison, Course, Reference
from arena.tuning.position_sets import Listing, Source
from arena.tuning.ranking import Ranking
from arena.tuning.sample_games import Line
from arena.tuning.version import Packed
from arena.workers.wire import Preparing, Refused, Ticketed

MODULE = "arena.tuning.lens_main"


# Each request makes the one before it obsolete.


class Look(Ticketed, frozen=True):
    game: str
    candidate: Packed
    baseline: Packed


class RankMoves(Look, frozen=True):
    line: Line
    depth: int


class FollowGame(Look, frozen=True):
    line: Line


class CompareSet(Look, frozen=True):
    source: Source
    edition: int
    """Another one has the source read afresh."""
    reference: Reference
    """Where the positions have no results, a deep search stands in for them."""
    depth: int
    wants_listing: bool


Request = RankMoves | FollowGame | CompareSet


class Ranked(Ticketed, frozen=True):
    ranking: Ranking
    is_final: bool


class Followed(Ticketed, frozen=True):
    course: Course


class Listed(Ticketed, frozen=True):
    listing: Listing


class Compared(Ticketed, frozen=True):
    comparison: Comparison


Answer = Preparing | Ranked | Followed | Listed | Compared | Refused
