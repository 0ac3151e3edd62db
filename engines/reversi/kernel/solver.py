"""The endgame solver: null-window searches to the end of the game, in discs, which close in on the result.

Below EXACT, a level of certainty lets Multi-ProbCut skip what a shallow search says is hopeless. Those levels give a
good move sooner, and leave the table in the order that the proof needs.
"""

from engines.reversi import probcut
from engines.reversi.kernel import table
from engines.reversi.kernel.candidates import first_choice, is_among, take_best
from engines.reversi.kernel.claims import claim, release
from engines.reversi.kernel.evaluate import (
    estimate_of,
    evaluate,
    final_margin,
    indices_at,
)
from engines.reversi.kernel.indices import advance_indices, set_indices
from engines.reversi.kernel.last_empties import (
    FEW_EMPTIES,
    MOST_NODES,
    NO_MOVE,
    odd_quadrants,
    quadrant_of,
    solve_few,
    stability_ceiling,
)
from engines.reversi.kernel.moves import flipped_by, legal_squares
from engines.reversi.kernel.search import alpha_beta
from engines.reversi.kernel.solver_ordering import list_candidates
from engines.reversi.kernel.solver_table import (
    DEVIATIONS,
    EXACT,
    MIN_EMPTIES_FOR_TABLE,
    MIN_EMPTIES_TO_SHARE,
    UNDECIDED,
    bucket_of,
    known_bound,
    updated,
)
from engines.reversi.kernel.state import NO_SQUARE, PASS_SQUARE, Search, may_spend
from engines.score import HUNDREDTHS
from engines.search.compiling.intrinsics import lowest_square, popcount, prefetch, without_lowest
from engines.search.compiling.jit import inline, kernel, routine

_EXTRA_DEVIATIONS_WITHOUT_SEARCH = 60

_MIN_EMPTIES_TO_PROBE = 10
"""Pattern indices are kept up from here."""

_probe_depth = inline(probcut.ending_probe_depth)


@routine
def _likely_bound(search: Search, ply: int, mover: int, opponent: int, beta: int, empties: int) -> int:
    """Multi-ProbCut: the bound that the result very probably has, or UNDECIDED."""
    deviations, middle = DEVIATIONS[search.certainty], (beta - 1) * HUNDREDTHS
    lead = estimate_of(evaluate(search, ply, mover, opponent)) - middle
    bound = beta if lead >= 0 else beta - 2
    if abs(lead) * 100 > (deviations + _EXTRA_DEVIATIONS_WITHOUT_SEARCH) * search.static_ending_errors[empties]:
        return bound
    margin = deviations * search.probe_ending_errors[empties] // 100
    if 3 * abs(lead) < margin:
        return UNDECIDED
    bar = middle + margin if lead >= 0 else middle - margin
    value = alpha_beta(search, ply, mover, opponent, _probe_depth(empties), bar - 1, bar)
    return bound if (value >= bar) == (lead >= 0) else UNDECIDED


@kernel
def solve(search: Search, ply: int, mover: int, opponent: int, beta: int, empties: int, odd: int) -> int:
    """A bound on the mover's final margin, on the side of `beta` where it lies. Meaningless once stopped."""
    if not may_spend(search, 1):
        return 0
    search.nodes += 1
    bucket, check = bucket_of(search, mover, opponent, empties), table.check_of(mover, opponent, table.ENDING)
    prefetch(bucket, 0)
    ceiling = stability_ceiling(mover, opponent, beta)
    if ply and ceiling < beta:
        return ceiling
    moves, row = legal_squares(mover, opponent), indices_at(search, ply)
    if moves == 0:
        if legal_squares(opponent, mover) == 0:
            return final_margin(mover, opponent)
        advance_indices(row, PASS_SQUARE, 0)
        return -solve(search, ply + 1, opponent, mover, 1 - beta, empties, odd)

    uses_table = empties >= MIN_EMPTIES_FOR_TABLE
    facts, guesses = table.ABSENT, search.guesses
    if uses_table:
        facts = table.find(bucket, check)
        search.table_probes += 1
        search.table_hits += facts != table.ABSENT
        bound = known_bound(search, facts, beta) if ply else UNDECIDED
        if bound != UNDECIDED:
            return bound
    if ply and search.certainty != EXACT and empties >= _MIN_EMPTIES_TO_PROBE and -64 < beta <= 64:
        bound = _likely_bound(search, ply, mover, opponent, beta + (beta & 1), empties)
        if bound != UNDECIDED:
            search.guesses += 1
            return bound

    best_square, excluded = first_choice(search, ply, facts), 0 if ply else search.excluded_at_root
    moves &= ~excluded
    shared_check = check if search.shared_address and empties >= MIN_EMPTIES_TO_SHARE and ply else 0
    best, tried, listed = NO_MOVE, 0, False
    while moves and best < beta:
        if without_lowest(moves) == 0:
            square = lowest_square(moves)
        elif tried == 0 and is_among(moves, best_square):
            square = best_square
        else:
            if not listed:
                listed = True
                bound = list_candidates(search, ply, mover, opponent, moves, beta, odd)
                if bound != UNDECIDED:
                    best, best_square = bound, search.candidates[ply, 0]
                    break
            square = take_best(search, ply, popcount(moves), shared_check if tried else 0)
        moves ^= 1 << square
        flipped = flipped_by(mover, opponent, square)
        next_mover, next_opponent, next_odd = (
            opponent ^ flipped,
            mover | flipped | 1 << square,
            odd ^ quadrant_of(square),
        )
        if 4 <= empties - 1 <= FEW_EMPTIES:
            if not may_spend(search, MOST_NODES[empties - 1]):
                return 0
            value = -solve_few(search, next_mover, next_opponent, 1 - beta, empties - 1, next_odd)
        else:
            if empties > _MIN_EMPTIES_TO_PROBE:
                advance_indices(row, square, flipped)
            if shared_check:
                claim(search, check, square)
            value = -solve(search, ply + 1, next_mover, next_opponent, 1 - beta, empties - 1, next_odd)
            if shared_check:
                release(search, check, square)
                bound = known_bound(search, table.find(bucket, check), beta)
                if value < beta and bound != UNDECIDED:
                    return bound  # another thread has finished this node
        if search.stopped:
            return 0
        best = max(best, value)
        if value >= beta:
            best_square = square
            search.cutoffs += 1
            search.first_move_cutoffs += tried == 0
        tried += 1

    if search.stopped:
        return 0
    if ply == 0 and best >= beta:
        search.root_square, search.root_value = best_square, best
    if uses_table and not excluded:
        certainty = EXACT if search.guesses == guesses else search.certainty
        table.remember(search, bucket, check, updated(facts, best, beta, certainty, empties, best_square))
    return best


@kernel
def solve_root(search: Search, mover: int, opponent: int, lower: int, upper: int, guess: int) -> int:
    """The final margin if it lies between `lower` and `upper`, else a bound at or beyond one of them.

    `search.root_square` is tried first, and becomes each move that is shown to reach a new lower bound.
    """
    empty = ~(mover | opponent)
    set_indices(indices_at(search, 0), mover, opponent)
    if search.certainty == EXACT:
        guess += 2  # a selective round more often misses a good move than a refutation
    while lower < upper:
        # Margins are even, so each test asks whether an even number is reached.
        beta = min(max(guess + (guess & 1), lower + 2), upper)
        guess = solve(search, 0, mover, opponent, beta, popcount(empty), odd_quadrants(empty))
        if search.stopped:
            return 0
        lower, upper = (guess, upper) if guess >= beta else (lower, guess)
    return guess


@kernel
def trace_line(search: Search, mover: int, opponent: int, margin: int) -> None:
    """Follow a solved root's best play into `search.lines[0]`, as far as the allowance lets it be found again."""
    square, length = search.root_square, 0
    search.excluded_at_root = 0
    while legal_squares(mover, opponent) | legal_squares(opponent, mover):
        if legal_squares(mover, opponent) == 0:
            square = PASS_SQUARE
        else:
            if length:
                search.root_square = NO_SQUARE
                if solve_root(search, mover, opponent, margin - 2, margin, margin) < margin or search.stopped:
                    break
                square = search.root_square
            flipped = flipped_by(mover, opponent, square)
            mover, opponent = mover | flipped | 1 << square, opponent ^ flipped
        search.lines[0, length] = square
        mover, opponent, margin, length = opponent, mover, -margin, length + 1
    search.line_lengths[0] = length
