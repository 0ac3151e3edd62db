"""What can be tuned in the compiled chess search. Margins are in hundredths of a pawn, reductions in those of a ply."""

from dataclasses import replace

from engines.search.parameters import ClockParameters, declared_in, parameter


class ChessParameters(ClockParameters):
    aspiration_width: int = parameter(16, 2, 200, 4, "How far the first window reaches from the last depth's value.")
    aspiration_depth: int = parameter(5, 2, 16, 1, "The least depth that is searched in a narrow window.")
    aspiration_relief: int = parameter(2, 0, 4, 1, "The most plies by which a search past the window's top is shorter.")

    surplus_per_ply: int = parameter(75, 10, 400, 10, "Reverse futility: the lead over beta, per ply, that cuts.")
    surplus_depth: int = parameter(7, 0, 16, 1, "The greatest depth of reverse futility.")

    probcut_margin: int = parameter(
        0, 0, 1000, 25, "ProbCut: the lead over beta with which a capture cuts after a short search. 0 is off."
    )

    null_move_depth: int = parameter(3, 1, 16, 1, "The least depth at which a pass is tried.")
    null_move_reduction: int = parameter(4, 1, 8, 1, "Plies by which the search after a pass is shorter, at least.")
    null_move_lead: int = parameter(180, 30, 800, 25, "The lead over beta that shortens it by one more ply.")

    futility_base: int = parameter(90, 0, 500, 15, "How far below alpha a position must be for quiet moves to go.")
    futility_per_ply: int = parameter(95, 10, 400, 12, "What each ply of depth adds to that margin.")
    futility_depth: int = parameter(6, 0, 16, 1, "The greatest reduced depth at which quiet moves are futile.")
    late_move_count: int = parameter(
        4, 1, 32, 1, "Moves tried, beyond the depth squared, before quiet ones go.", when_cold=32
    )
    poor_history_per_ply: int = parameter(
        2731, 200, 12000, 400, "The bad record, per ply, that drops a quiet move.", when_cold=12000
    )
    capture_loss_per_ply: int = parameter(100, 10, 400, 12, "The material that a capture may lose, per ply.")
    quiet_loss_per_ply: int = parameter(28, 2, 150, 5, "The material that a quiet move may lose, per ply squared.")
    capture_margin: int = parameter(170, 0, 900, 25, "Quiescence: what a capture may gain beyond the material.")
    capture_count: int = parameter(2, 1, 32, 1, "Quiescence: captures tried before only recaptures and checks are.")

    reward_per_ply: int = parameter(200, 20, 600, 25, "What a cutoff adds to a move's record, per ply.")
    reward_for_gain: int = parameter(6, 0, 20, 2, "What a quiet move's record gains with the static value.")
    penalty_percent: int = parameter(100, 0, 300, 20, "What a move that was tried in vain loses, against that reward.")
    older_history_percent: int = parameter(0, 0, 200, 20, "The weight of a record as a sequel four plies on.")
    heeds_threats: int = parameter(0, 0, 1, 1, "1 keeps separate records for moves from and to attacked squares.")

    reduction_base: int = parameter(70, 0, 250, 12, "The reduction of any late move.")
    reduction_growth: int = parameter(42, 0, 120, 5, "What it grows by, times ln(depth) × ln(moves tried).")
    reduction_expecting_cutoff: int = parameter(100, 0, 300, 20, "More reduction where a cutoff is expected.")
    reduction_not_improving: int = parameter(60, 0, 300, 20, "More reduction when the position has not improved.")
    reduction_noisy_hint: int = parameter(70, 0, 300, 20, "More for a quiet move when the table's is a capture.")
    reduction_often_refuted: int = parameter(80, 0, 300, 20, "More once several moves before it have been refuted.")
    relief_main_line: int = parameter(100, 0, 300, 20, "Less reduction on the main line.")
    relief_former_line: int = parameter(0, 0, 300, 20, "Less reduction where the main line is, or once was.")
    relief_check: int = parameter(100, 0, 300, 20, "Less reduction for a check.")
    relief_killer: int = parameter(100, 0, 300, 20, "Less reduction for a killer move or a capture.")
    relief_history: int = parameter(180, 0, 600, 25, "Less reduction for a quiet move with a good record.")
    surprise_margin: int = parameter(50, 10, 1000, 10, "The gain by a reduced move that earns it an extra ply.")
    unhinted_depth: int = parameter(4, 2, 16, 1, "The least depth at which a node without a table move loses a ply.")

    check_extension: int = parameter(1, 0, 1, 1, "The plies that a safe check is followed further.")
    hindsight_depth: int = parameter(
        0, 0, 8, 1, "The reduction from which a ply is given back, if the static value has risen. 0 is off."
    )
    singular_depth: int = parameter(6, 4, 16, 1, "The least depth at which the table's move may be extended.")
    singular_margin: int = parameter(32, 4, 160, 5, "The lead over other moves that extends it, per 16 plies.")
    double_extension_margin: int = parameter(22, 0, 200, 5, "The further lead that extends it by two plies.")


_WITH_A_NETWORK = {
    "aspiration_width": 11,
    "surplus_per_ply": 79,
    "probcut_margin": 189,
    "null_move_lead": 146,
    "futility_base": 98,
    "futility_per_ply": 91,
    "poor_history_per_ply": 2357,
    "capture_loss_per_ply": 85,
    "quiet_loss_per_ply": 27,
    "capture_margin": 129,
    "reward_per_ply": 226,
    "penalty_percent": 139,
    "older_history_percent": 54,
    "heeds_threats": 1,
    "reduction_base": 100,
    "reduction_growth": 48,
    "reduction_expecting_cutoff": 109,
    "reduction_not_improving": 85,
    "relief_main_line": 9,
    "relief_former_line": 70,
    "relief_check": 150,
    "relief_history": 132,
    "check_extension": 0,
    "hindsight_depth": 3,
    "singular_margin": 28,
    "double_extension_margin": 20,
    "clock_share": 45,
    "clock_doubt": 56,
    "clock_fall": 390,
    "clock_longest": 264,
}
"""A network's defaults, from SPSA. Those above never change, so that stored players play as they did."""

PARAMETERS = tuple(replace(each, with_tables=_WITH_A_NETWORK.get(each.name)) for each in declared_in(ChessParameters))
