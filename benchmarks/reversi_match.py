"""Plays AlphaBeta against an outside Reversi engine, and measures the CPU time that each spends on its moves.

python benchmarks/reversi_match.py "gtp cmd='gtp-rhino -l 3 -b 0'" --pairs 100
python benchmarks/reversi_match.py "nboard cmd=PATH/TO/NTEST depth=12" --pairs 100 --equal-cpu
"""

import argparse
import math
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable

import psutil

from arena import Context, Limits, Player, get_game
from arena.match.control import Control, Observer
from arena.match.record import MoveRecord
from arena.match.referee import Referee, Seat
from arena.tournament.openings import load_openings
from engines.game import Game
from engines.position import Move, Position, Side
from engines.search.backend import Progress
from players.external.build import build_player
from players.specs.engine_cache import EngineCache
from players.specs.parsing import parse_spec
from players.specs.rules import HouseRules

RULES = HouseRules(move_ceiling=600)


class Meter:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.clock = clock
        self.seconds = 0.0
        self.moves = 0
        self.longest = 0.0


class Metered(Player):
    def __init__(self, player: Player, meter: Meter) -> None:
        self._player, self._meter = player, meter

    def prepare(self, game: Game, progress: Progress | None = None) -> None:
        self._player.prepare(game, progress)

    def choose(self, position: Position, context: Context) -> Move:
        meter, before = self._meter, self._meter.clock()
        move = self._player.choose(position, context)
        meter.longest = max(meter.longest, context.elapsed())
        meter.seconds += meter.clock() - before
        meter.moves += 1
        return move

    def close(self) -> None:
        self._player.close()


def children_cpu_time() -> float:
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer", help="a SPEC")
    parser.add_argument("--player", default="alphabeta")
    parser.add_argument("--pairs", type=int, default=100)
    parser.add_argument("--move-time", type=float, default=0.1)
    parser.add_argument("--equal-cpu", action="store_true", help="steer the move time, so that the totals are equal")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    game = get_game("reversi")
    specs = parse_spec(options.player, game), parse_spec(options.peer, game)
    meters = ours, theirs = Meter(time.process_time), Meter(children_cpu_time)
    openings = random.Random(options.seed).sample(load_openings(game, "builtin"), options.pairs)
    move_time, pair_scores, results, forfeits, lead = options.move_time, [], Counter(), Counter(), 0
    with EngineCache() as engine_cache:
        for number, (start, moves) in enumerate(openings, 1):
            spent, points = ours.seconds, 0.0
            for side in Side:
                limits = Limits(move_time=move_time), specs[1].limits or Limits(depth=60)
                seats = {
                    seat: Seat(spec.name, Metered(build_player(spec, game, RULES, engine_cache), meter), limit)
                    for seat, spec, meter, limit in zip((side, side.other), specs, meters, limits, strict=True)
                }
                played = [MoveRecord(move, "opening") for move in moves]
                record = Referee(game.start(start), played, seats, "", RULES, Observer(), Control()).run()
                sign = {side: 1, None: 0, side.other: -1}[record.outcome.winner]
                results[sign] += 1
                points, lead = points + (1 + sign) / 4, lead + sign * (record.outcome.margin or 0)
                if record.incident:
                    forfeits[f"{record.name_of(record.incident.side)} {record.outcome.reason}"] += 1
            pair_scores.append(points)
            if options.equal_cpu:  # the peer's usual time for a pair, and a share of what it is owed
                wanted = theirs.seconds / number + (theirs.seconds - ours.seconds) / 5
                move_time *= min(1.5, max(0.6, math.sqrt(max(0, wanted) / (ours.seconds - spent))))
            if number % 10 == 0 or number == options.pairs:
                error = 1.96 * statistics.pstdev(pair_scores) / math.sqrt(number)
                print(
                    f"{2 * number} games: +{results[1]} ={results[0]} -{results[-1]}, "
                    f"{statistics.mean(pair_scores):.1%} ± {error:.1%}, {lead / number / 2:+.1f} discs a game. "
                    f"CPU {ours.seconds:.1f} s against {theirs.seconds:.1f} s, "
                    f"{ours.seconds / ours.moves:.3f} s against {theirs.seconds / theirs.moves:.3f} s a move. "
                    f"Our longest move {ours.longest:.3f} s. Forfeits: {dict(forfeits) or 'none'}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
