"""What the Lab asks of its worker process, and what comes back."""

from arena.lab.trees.growth import Growth
from arena.lab.trees.tree import Recipe, Trace
from arena.lab.trees.visits import Algorithm, Method
from arena.workers.wire import Message, Ticketed
from engines.position import Move
from players.search.limits import Limits


class TraceSearch(Message, frozen=True):
    position: Recipe
    evaluation: str
    method: Method
    limits: Limits


class MeasureGrowth(Message, frozen=True):
    search: TraceSearch


class TraceTyped(Message, frozen=True):
    text: str
    algorithm: Algorithm
    root_maximises: bool


class TraceLesson(Message, frozen=True):
    puzzle: str
    texts: tuple[str, ...]
    backtracks: bool


class Solve(Message, frozen=True):
    position: Recipe
    seconds: float


class FindExample(Message, frozen=True):
    game: str


Job = TraceSearch | MeasureGrowth | TraceTyped | TraceLesson | Solve | FindExample


class Order(Ticketed, frozen=True):
    job: Job


class Status(Message, frozen=True):
    text: str


class Traced(Message, frozen=True):
    trace: Trace


class Grown(Message, frozen=True):
    growth: Growth


class Solved(Message, frozen=True):
    verdict: str
    detail: str
    line: tuple[Move, ...]


class MoveSolved(Message, frozen=True):
    move: Move
    notation: str
    result: str
    rank: tuple[float, float]


class Example(Message, frozen=True):
    position: Recipe


class Ended(Message, frozen=True):
    error: str = ""


Finding = Status | Traced | Grown | Solved | MoveSolved | Example | Ended


class Answer(Ticketed, frozen=True):
    finding: Finding
