import random
from contextlib import closing
from operator import eq

import pytest

from arena import AlphaBeta, Context, InputError, Limits, get_game
from arena.tuning.player_version import read_player
from arena.tuning.runs.tunables import tunables_named
from arena.tuning.version import Version
from engines.search.parameters import suited_to
from players.specs.catalog import get_kind
from players.specs.engine_cache import EngineCache
from players.specs.parsing import parse_spec
from players.specs.rules import HouseRules
from tests.engines.chess.searchers import KIWIPETE
from tests.positions import random_line

CHESS, REVERSI = get_game("chess"), get_game("reversi")
SEARCHES = {
    CHESS: [(CHESS.start(KIWIPETE), 8), (CHESS.start(), 13), (CHESS.start("e4 e5 Qh5 Nc6 Qf5"), 10)],
    REVERSI: [(random_line(REVERSI, 1, 20)[-1], 8), (random_line(REVERSI, 1, 46)[-1], 20)],
}


def report(player, position, **limits):
    context = Context(Limits(**limits), analysing=True)
    with closing(player):
        assert player.choose(position, context) in position.legal_moves()
    return context.reports[-1]


def defaults(game, has_tables):
    return {each.name: each.default for each in suited_to(game.search_parameters, has_tables=has_tables)}


def nodes(game, **parameters):
    for position, depth in SEARCHES[game]:
        yield report(AlphaBeta(hash_megabytes=1, parameters=parameters), position, depth=depth, nodes=300_000).nodes


@pytest.mark.parametrize("game", SEARCHES, ids=str)
def test_every_parameter_changes_the_search(game):
    usual = list(nodes(game))
    assert list(nodes(game, **defaults(game, has_tables=True))) == usual
    idle = [
        each.name
        for each in game.search_parameters
        if not each.name.startswith("clock_")
        and all(all(map(eq, nodes(game, **{each.name: value}), usual)) for value in (each.high, each.low))
    ]
    assert not idle


@pytest.mark.parametrize(
    ("game", "start", "depth"),
    [(CHESS, "6k1/5ppp/8/8/8/8/1Q6/R5K1 w - - 0 1", 8), (REVERSI, str(random_line(REVERSI, 2, 48)[-1]), 20)],
)
def test_any_values_within_bounds_prove_the_same_result(game, start, depth):
    rng, position = random.Random(0), game.start(start)
    expected = report(AlphaBeta(hash_megabytes=1), position, depth=depth).score
    assert expected.proven
    for _ in range(20):
        extremes = {each.name: rng.choice((each.low, each.high)) for each in game.search_parameters}
        assert report(AlphaBeta(hash_megabytes=1, parameters=extremes), position, depth=depth).score == expected


def test_a_spec_carries_its_parameters_into_the_hash_and_the_search():
    default = defaults(CHESS, has_tables=True)["futility_base"]
    plain, spelt, changed = (
        parse_spec(f"alphabeta hash=1 {words}", CHESS)
        for words in ("", f"search.futility_base={default}", "search.futility_base=+0400")
    )
    assert plain.content_hash() == spelt.content_hash() != changed.content_hash()
    assert parse_spec(changed.text, CHESS) == changed
    player = get_kind("alphabeta").build(changed, CHESS, HouseRules(), EngineCache())
    position, depth = SEARCHES[CHESS][0]
    searched = report(player, position, depth=depth).nodes
    assert searched == next(nodes(CHESS, futility_base=400)) != next(nodes(CHESS))


@pytest.mark.parametrize(("name", "has_tables"), [("classic", False), ("network", True)])
def test_an_evaluation_has_its_own_defaults_and_can_be_given_the_others(name, has_tables):
    own, other = (defaults(CHESS, each)["probcut_margin"] for each in (has_tables, not has_tables))
    plain, spelt, changed = (
        parse_spec(f"alphabeta {words} eval={name}", CHESS)
        for words in ("", f"search.probcut_margin={own}", f"search.probcut_margin={other}")
    )
    assert plain.content_hash() == spelt.content_hash() != changed.content_hash()
    assert changed.search_parameters() == {"probcut_margin": other}
    for version in (Version.load(CHESS, name), read_player(plain.text, CHESS)):
        assert [each.start for each in tunables_named(version, "search.probcut_margin")] == [own]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("alphabeta search.futilty_base=1", "did you mean 'futility_base'"),
        ("alphabeta search.null_move_lead=0", "null_move_lead must be a whole number from"),
        ("alphabeta search.futility_base=1.5", "search.futility_base must be a whole number"),
        ("alphabeta search.futility_base=1 backend=python", "python backend has no search parameters"),
        ("minmax search.futility_base=1", "unknown option"),
    ],
)
def test_a_bad_parameter_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_spec(text, CHESS)
