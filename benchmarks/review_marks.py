"""Compares the marks of the default chess review with those of Stockfish at depth 16, in games of level 4 against 5.

python benchmarks/review_marks.py STOCKFISH [--pairs 6] [--seed 1] [--cache FOLDER] [--effort normal]

Of Stockfish's mistakes and blunders, 95% should get a mark, and 70% should be graded as a mistake or worse. Of our
mistakes and blunders, at most 10% should be moves that Stockfish does not mark. Each seed gives other games.
Stockfish needs most of the time, so `--cache` keeps its reviews in a folder.
"""

import argparse
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import msgspec

from arena import get_game, run_tournament
from arena.analysis.analysts import OWN_ENGINE
from arena.review.analyst import Analyst
from arena.review.cache import review_key
from arena.review.model import Effort, Mark, Review
from arena.review.reviewer import review_game
from arena.storage.store import Store
from engines.records.annotated import AnnotatedGame
from players.specs.parsing import parse_spec
from players.specs.words import join_spec

CHESS = get_game("chess")
SERIOUS = (Mark.MISTAKE, Mark.BLUNDER)


def played_games(pairs: int, seed: int, folder: Path) -> list[AnnotatedGame]:
    database, players = folder / "games.db", ["level number=4", "level number=5"]
    run_tournament(CHESS, players, db=database, name="Games", pairs=pairs, seed=seed, nodes=100_000, jobs=1)
    with Store(database) as store:
        records = [store.games.record(game_id) for game_id in store.games.game_ids(store.event("Games"))]
    return [AnnotatedGame.of_moves(CHESS.start(record.start), record.moves) for record in records]


def reference_review(game: AnnotatedGame, stockfish: str, cache: Path) -> Review:
    path = cache / f"{review_key(CHESS.name, str(game.start), game.moves)}.json"
    if not path.exists():
        spec = parse_spec(join_spec("uci", {"cmd": stockfish, "depth": "16"}), CHESS)
        with closing(Analyst(spec, CHESS)) as analyst:
            path.write_bytes(msgspec.json.encode(review_game(game, analyst)))
    return msgspec.json.decode(path.read_bytes(), type=Review)


def agreement(ours: Review, reference: Review) -> Counter[str]:
    counts: Counter[str] = Counter()
    for own, theirs in zip(ours.judged, reference.judged, strict=True):
        if theirs.mark in SERIOUS:
            counts.update(theirs=1, marked=own.mark is not None, graded=own.mark in SERIOUS)
        if own.mark in SERIOUS:
            counts.update(ours=1, unfounded=theirs.mark is None)
    return counts


def report(counts: Counter[str]) -> str:
    def share(part: str, whole: str) -> str:
        return f"{counts[part]:d} ({counts[part] / max(1, counts[whole]):.0%})"

    return (
        f"of Stockfish's {counts['theirs']} mistakes and blunders, {share('marked', 'theirs')} marked and "
        f"{share('graded', 'theirs')} graded so; of our {counts['ours']}, {share('unfounded', 'ours')} unfounded"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stockfish")
    parser.add_argument("--pairs", type=int, default=6)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--effort", type=Effort, default=Effort.NORMAL)
    options = parser.parse_args()
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, closing(Analyst(parse_spec(OWN_ENGINE, CHESS), CHESS)) as analyst:
        cache = options.cache or Path(folder)
        cache.mkdir(parents=True, exist_ok=True)
        for game in played_games(options.pairs, options.seed, Path(folder)):
            reference = reference_review(game, options.stockfish, cache)
            began = time.process_time()
            counts = agreement(review_game(game, analyst, options.effort), reference)
            print(
                f"{len(game.moves)} plies in {time.process_time() - began:.1f} s of CPU: {report(counts)}", flush=True
            )
            total += counts
    print(f"In all, {report(total)}")


if __name__ == "__main__":
    main()
