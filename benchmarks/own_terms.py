"""A user's compiled evaluator beside the same one built in, and the time from saving it to searching with it.

python benchmarks/own_terms.py

Both must search the very same nodes. They take turns, and the quickest round of each counts, in CPU time.
"""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from arena import AlphaBeta, Context, Game, Limits, Position, get_game
from engines.evaluation.linear import Evaluation
from engines.evaluation.weights import load_evaluation, with_code
from players.external.build import build_player
from players.specs.engine_cache import EngineCache
from players.specs.parsing import parse_spec
from players.specs.rules import HouseRules

TERMS = Path(__file__).parent / "terms"
EXAMPLES = Path(__file__).parents[1] / "examples" / "terms"
REVERSI, CHESS = get_game("reversi"), get_game("chess")
ROUNDS, NODES = 7, 500_000


def rewritten(game: Game, built_in: Evaluation, file: Path) -> Evaluation:
    """The same evaluation from the file's terms alone."""
    weights = {
        f"{term.name}_{name}": tuple((phase[slot],) for phase in built_in.weights[term.name])
        for term in built_in.terms
        if not term.by_square
        for slot, name in enumerate(term.weights)
    }
    if "piece_squares" in built_in.weights:
        weights |= {"middle_squares": ((1000,), (0,)), "end_squares": ((0,), (1000,))}
    return Evaluation("own", game.name, with_code(game, built_in, file).vocabulary, weights)


def positions_of(game: Game) -> list[Position]:
    rng, line = random.Random(1), [game.start()]
    while len(line) <= 32:
        line.append(line[-1].play(rng.choice(line[-1].legal_moves())))
    return line[8::8]


def search(game: Game, evaluation: Evaluation) -> tuple[float, list[object]]:
    seconds, results = 0.0, []
    for position in positions_of(game):
        with closing(AlphaBeta(evaluation, backend="compiled")) as player:
            player.prepare(game)
            context, began = Context(Limits(nodes=NODES), analysing=True), time.process_time()
            player.choose(position, context)
            seconds += time.process_time() - began
            results += [(report.nodes, report.score, report.pv) for report in context.reports]
    return seconds, results


def compare_speed(title: str, game: Game, built_in: Evaluation, file: Path) -> None:
    own = rewritten(game, built_in, file)
    rounds = [(search(game, built_in), search(game, own)) for _ in range(ROUNDS)]
    if any(theirs[1] != ours[1] for theirs, ours in rounds):
        raise SystemExit(f"{title}: the two searches differ")
    theirs, ours = (min(seconds for seconds, _ in side) for side in zip(*rounds, strict=True))
    print(f"{title:36} built in {theirs:.3f} s, own {ours:.3f} s: {theirs / ours:.0%} of the speed (target 80%)")


def cpu_seconds() -> float:
    family = [psutil.Process(), *psutil.Process().children()]
    return sum(sum(process.cpu_times()[:2]) for process in family)


@contextmanager
def timed(title: str) -> Iterator[None]:
    began, spent = time.perf_counter(), cpu_seconds()
    yield
    print(f"    {title:32} {time.perf_counter() - began:.2f} s, of CPU {cpu_seconds() - spent:.2f} s (target 3 s)")


def time_to_ready(game: Game, file: Path) -> None:
    """A new process also starts Python and loads Numba, and a player's loads the kernels from their cache."""
    print(f"{file.name}, from saving until")
    with tempfile.TemporaryDirectory() as folder, EngineCache() as engine_cache:
        saved = Path(folder) / file.name
        for title in ("explained, by a new process", "explained, when saved again"):
            saved.write_text(f"{file.read_text(encoding='utf-8')}# {title}\n", encoding="utf-8")
            with timed(title):
                load_evaluation(game, str(saved)).explain(game.start())
        with timed("played, by a new process"):
            spec = parse_spec(f"alphabeta eval='{saved}'", game)
            with closing(build_player(spec, game, HouseRules(), engine_cache)) as player:
                player.choose(game.start(), Context(Limits(depth=1)))


def main() -> None:
    if sys.argv[1:]:
        time_to_ready(get_game(sys.argv[1]), Path(sys.argv[2]))
        return
    classic = load_evaluation(CHESS, "classic")
    placement = {name: classic.weights[name] for name in ("material", "piece_squares")}
    compare_speed("Reversi, classic", REVERSI, load_evaluation(REVERSI, "classic"), TERMS / "reversi_classic.py")
    compare_speed("Chess, material", CHESS, load_evaluation(CHESS, "material"), TERMS / "chess_plain.py")
    tables = Evaluation("tables", CHESS.name, CHESS.vocabulary, placement)
    compare_speed("Chess, material and piece squares", CHESS, tables, TERMS / "chess_plain.py")
    for file in (EXAMPLES / "reversi_terms.py", TERMS / "reversi_classic.py", EXAMPLES / "chess_terms.py"):
        # Each in a new process, which has nothing loaded.
        subprocess.run([sys.executable, __file__, file.stem.partition("_")[0], file], check=True)


if __name__ == "__main__":
    main()
