import json
import math
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.cli.app import run_command
from arena.tuning.comparison import Comparer
from arena.tuning.edits import keys_of, with_setting, with_values
from arena.tuning.explanation import explain_both
from arena.tuning.measured import MeasuredPositions
from arena.tuning.position_sets import SetSource, load_set
from arena.tuning.ranking import rank_moves
from arena.tuning.sample_games import built_in_games, example_game
from arena.tuning.version import Version
from engines.catalog import get_game
from engines.errors import InputError, Stopped
from engines.position import PASS, Side
from engines.search.backend import StopFlag
from tests.support import players, write

REVERSI, CHESS = get_game("reversi"), get_game("chess")


def edited(version, *settings):
    for setting in settings:
        version = replace(version, evaluation=with_setting(version.evaluation, setting))
    return version


def disc_lead(position, side):
    return sum(1 if piece.side is side else -1 for piece in position.pieces().values())


@pytest.mark.parametrize(
    ("name", "start"), [("reversi", "classic"), ("reversi", "patterns"), ("chess", "classic"), ("morris", "classic")]
)
@settings(max_examples=3)
@given(seed=st.integers(0, 10**6))
def test_terms_and_squares_sum_to_the_searched_value_and_an_edit_moves_only_its_own_term(name, start, seed):
    game, rng = get_game(name), random.Random(seed)
    baseline = Version.load(game, start).evaluation
    term = rng.choice(baseline.vocabulary.terms)
    candidate = with_values(baseline, {key: rng.uniform(-3, 3) for key in keys_of(baseline.vocabulary, term)})
    positions = rng.sample(example_game(game).positions(game)[:-1], 4)
    course = MeasuredPositions(positions).course(candidate, baseline)
    for index, position in enumerate(positions):
        new, old = explain_both(candidate, baseline, position, Side.FIRST)
        sign = 1 if position.turn is Side.FIRST else -1
        assert new.total == sum(new.by_square().values()) == sign * candidate.value(position)
        assert old.total == sign * baseline.value(position)
        assert sum(new.by_square(term.name).values()) == new.terms[term.name]
        assert {name for name in new.terms if new.terms[name] != old.terms.get(name)} <= {term.name}
        assert {name: values[index] for name, values in course.terms.items()} == new.terms


def test_one_ply_of_the_disc_count_ranks_moves_by_their_flips_and_its_opposite_reverses_them():
    position = example_game(REVERSI).positions(REVERSI)[21]
    most = edited(Version.load(REVERSI, "discs"), "discs=1")
    ranking = rank_moves(edited(most, "discs=-1"), most, position, 1)
    leads = {move: disc_lead(position.play(move), position.turn) for move in position.legal_moves()}
    assert {each.move: (-each.score.value, each.baseline_score.value) for each in ranking.moves} == {
        move: (lead, lead) for move, lead in leads.items()
    }
    for each in ranking.moves:
        assert each.rank == 1 + sum(lead < leads[each.move] for lead in leads.values())
        assert each.baseline_rank == 1 + sum(lead > leads[each.move] for lead in leads.values())
    assert leads[ranking.baseline_best] == max(leads.values()) > leads[ranking.moves[0].move]


def test_a_forced_pass_is_ranked_from_the_view_of_the_side_that_passes():
    position = next(p for line in built_in_games(REVERSI) for p in line.positions(REVERSI) if p.must_pass())
    discs = edited(Version.load(REVERSI, "discs"), "discs=1")
    (only,) = rank_moves(discs, discs, position, 1).moves
    reply = rank_moves(discs, discs, position.play(PASS), 1).moves[0]
    assert (only.move, only.score.value) == (PASS, -reply.score.value)


def test_a_short_chess_search_does_not_think_a_safe_queen_lost():
    classic = Version.load(CHESS, "classic")
    for depth in (2, 3, 4):
        assert abs(rank_moves(classic, classic, CHESS.start("e4 e5 Qh5"), depth).moves[0].score.value) < 1.5


def test_the_error_and_the_changed_moves_of_a_set_and_a_stopped_comparison_goes_on():
    chosen = load_set(REVERSI, SetSource(count=40))
    most = edited(Version.load(REVERSI, "discs"), "discs=1")
    fewest, comparer, stop = edited(most, "discs=-1"), Comparer(REVERSI, chosen), StopFlag()
    with pytest.raises(Stopped):
        comparer.compare(fewest, most, "result", 2, stop, lambda share, _: share > 0.4 and stop.set())
    found = comparer.compare(fewest, most, "result", 2)

    ends = [REVERSI.replay(*chosen.listing.lines[spot.line][:2]).outcome() for spot in chosen.listing.spots]
    margins = [(end.margin or 0) * (1 if end.winner is Side.FIRST else -1) for end in ends]
    errors = [disc_lead(each, Side.FIRST) - margin for each, margin in zip(chosen.positions, margins, strict=True)]
    assert found.baseline_error == pytest.approx(math.sqrt(sum(error**2 for error in errors) / 40))
    # A click on a changed position must show the same two moves on the board.
    rankings = [rank_moves(fewest, most, position, 2) for position in chosen.positions]
    choices = {index: (each.baseline_best, each.moves[0].move) for index, each in enumerate(rankings)}
    changes = {change.spot: (change.was, change.now) for change in found.changes}
    assert {} != changes == {index: pair for index, pair in choices.items() if pair[0] != pair[1]}


@pytest.mark.parametrize(("name", "spoiled"), [("reversi", "mobility=-1"), ("chess", "material=0")])
def test_the_built_in_set_tells_spoiled_weights_from_sound_ones(name, spoiled):
    game = get_game(name)
    classic = Version.load(game, "classic")
    found = Comparer(game, load_set(game, SetSource(count=60))).compare(edited(classic, spoiled), classic, "result", 1)
    assert found.error > 1.05 * found.baseline_error


def test_results_in_files_are_turned_to_the_first_sides_view(tmp_path):
    epd = write(tmp_path / "a.epd", '4k3/8/8/8/8/8/8/Q3K3 b - - c9 "1-0";\n4k3/8/8/8/8/8/8/Q3K3 w - -\n')
    assert [spot.result for spot in load_set(CHESS, SetSource("file", str(epd))).listing.spots] == [1, None]
    obf = write(tmp_path / "a.obf", f"{REVERSI.start('f5')}; D6:+4; F6:-2;\n")
    assert [spot.result for spot in load_set(REVERSI, SetSource("file", str(obf))).listing.spots] == [-4]


def test_a_deep_search_stands_in_for_missing_results(tmp_path):
    chosen = load_set(CHESS, SetSource("file", str(write(tmp_path / "a.epd", "6k1/5ppp/8/8/8/8/r4PPP/6K1 b - -\n"))))
    comparer, material = Comparer(CHESS, chosen), Version.load(CHESS, "material")
    with pytest.raises(InputError, match="without results"):
        comparer.compare(material, material, "result", 1)
    found = comparer.compare(material, material, "search", 1)
    assert (found.values, found.truths, found.error) == ([-5], [-12], 7)  # Black mates, which counts as 12 pawns


def test_the_commands_from_an_edit_to_a_promotion(capsys):
    def arena(*words):
        assert run_command([*map(str, words)]) == 0

    def arena_json(*words):
        capsys.readouterr()
        arena(*words, "--json")
        return json.loads(capsys.readouterr().out)

    game = "--game", "reversi"
    arena("tune", "save", *game, "fewest", "--eval", "discs", "--set", "discs=-1", "--set", "discs.disc.end=2")
    with pytest.raises(InputError, match="--overwrite"):
        arena("tune", "save", *game, "fewest")
    pair = *game, "--eval", "fewest", "--baseline", "discs"
    assert [(each["weight"], each["after"]) for each in arena_json("tune", "diff", *pair)["weights"]] == [
        ("discs.disc.opening", -1),
        ("discs.disc.middle", -1),
        ("discs.disc.end", 2),
    ]
    explained = arena_json("tune", "explain", *pair, "--position", "f5")
    assert explained["squares"] == {"d4": -1, "e4": 1, "d5": 1, "e5": 1, "f5": 1}
    assert (explained["score"], explained["baseline_score"]) == (3, -3)
    assert arena_json("tune", "course", *pair, "--moves", "f5 d6")["terms"] == {"discs": [0, -3, 0]}
    assert [move["score"] for move in arena_json("tune", "rank", *pair, "--depth", 1)["moves"]] == [-3] * 4

    arena("run", *game, *players("random", "greedy"), "--pairs", 1, "--depth", 1, "--name", "club", "--jobs", 1)
    assert len(arena_json("tune", "compare", *pair, "--games", "club", "--count", 9, "--depth", 1)["positions"]) == 9
    arena("tune", "promote", *game, "fewest")
    assert arena_json("tune", "versions", *game)["baseline"] == "fewest"
