import random

import pytest

from arena import AlphaBeta, Context, Limits, MinMax, Side, get_game
from engines.errors import InputError
from engines.retrograde.guide import TableGuide
from engines.retrograde.prober import TableProber
from engines.score import Score
from players.external.build import build_player
from players.specs.engine_cache import EngineCache
from players.specs.parsing import parse_spec
from players.specs.rules import HouseRules
from tests.engines.retrograde.folders import built, install_tables
from tests.support import referee, slow

CHESS, MORRIS = get_game("chess"), get_game("morris")
ROOK = "8/8/8/8/8/2k5/1R6/K7 w - - {} 80"
PAWN = "8/8/8/1k6/8/8/K5P1/8 w - - {} 80"
DRAWN = Score(0.0, proven=True)
PYTHON = "alphabeta backend=python"


def test_a_table_is_used_once_it_is_there():
    prober, position = TableProber(CHESS), CHESS.start(ROOK.format(0))
    assert (prober.probe(position), prober.ranked_moves(position), prober.best_line(position)) == (None, [], ())
    install_tables("KRK")
    assert (prober.table_name(position), prober.probe(position)) == ("KRK", Score.mate(31, winning=True))


@pytest.mark.parametrize(
    ("game", "text", "tables"),
    [
        (CHESS, None, "KQK KRK KPK"),
        (CHESS, "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1", "KRK"),
        slow(CHESS, "4k2n/8/8/8/8/8/8/B3K3 w - - 0 1", "KBNK"),
        (MORRIS, "a7 b6 d7 d6 a1 c4", "3-3"),
        (get_game("reversi"), None, ""),
    ],
)
def test_other_positions_get_no_answer(game, text, tables):
    assert TableProber(game, [built(name) for name in tables.split()]).probe(game.start(text)) is None


@pytest.mark.parametrize("name", ["KPK", slow("KBNK"), "3-3", "4-3", slow("4-4")])
def test_the_best_line_wins_in_just_the_distance(name):
    install_tables(name)
    plies = built(name).counts.longest_win
    start = built(name).example(plies + 1, random.Random(1))
    line = TableProber(start.game).best_line(start)
    assert len(line) == plies
    assert start.game.replay(str(start), line).outcome().winner is start.turn


@pytest.mark.parametrize(("name", "plies"), [("KQK", 2), ("KPK", 3), ("3-3", 2), ("4-3", 1), slow("4-4", 3)])
def test_short_distances_are_those_of_minmax(name, plies):
    install_tables(name)
    position, context = built(name).example(plies + 1, random.Random(1)), Context(Limits(depth=plies))
    MinMax(position.game.greedy_evaluation).choose(position, context)
    assert TableProber(position.game).probe(position) == context.reports[-1].score


def test_the_fifty_move_rule_is_minded():
    install_tables("KPK")
    probe = TableProber(CHESS).probe
    assert [probe(CHESS.start(ROOK.format(clock))) for clock in (69, 70)] == [Score.mate(31, winning=True), DRAWN]
    assert [probe(CHESS.start(PAWN.format(clock))) for clock in (45, 46)] == [Score.mate(55, winning=True), None]


def test_late_on_the_clock_a_pawn_move_that_surely_wins_comes_first():
    install_tables("KPK")
    early, late = (TableProber(CHESS).ranked_moves(CHESS.start(f"k7/8/2K5/8/8/8/7P/8 w - - {at} 80")) for at in (0, 98))
    assert {verdict.move for verdict in late if verdict.score and verdict.score.plies} == {"h2h3", "h2h4"}
    assert late[0].move.startswith("h2")
    assert all(verdict.score for verdict in early)


def test_no_win_is_claimed_through_a_position_that_would_come_a_third_time():
    install_tables("KRK")
    prober = TableProber(CHESS)
    position = CHESS.replay("7k/8/5K2/8/8/8/8/R7 w - - 0 1", ["f6g6"])
    assert prober.probe(position) == Score.mate(2, winning=False)
    for move in ["h8g8", "g6f6", "g8h8", "f6g6", "h8g8", "g6f6"]:
        position = position.play(move)
    assert prober.probe(CHESS.start(str(position))).plies
    assert prober.probe(position) is None


@pytest.mark.parametrize(("clock", "reason"), [(69, "checkmate"), (70, "fifty-moves")])
def test_players_with_tables_play_perfectly(clock, reason):
    install_tables("KRK")
    record = referee("chess", f"{PYTHON} tables=on", f"{PYTHON} tables=on", start=ROOK.format(clock))
    assert (record.outcome.reason, len(record.plies)) == (reason, min(31, 100 - clock))


def test_morris_is_won_by_the_tables():
    install_tables("3-3")
    start = built("3-3").example(26, random.Random(1))
    record = referee("morris", "alphabeta tables=on", "alphabeta tables=on", start=str(start))
    assert (record.outcome.winner, len(record.plies)) == (Side.FIRST, 25)


def test_the_search_chooses_among_the_moves_that_hold_a_draw():
    install_tables("KPK")
    guidance = TableGuide(CHESS).guide(CHESS.start("8/8/8/4k3/8/8/4PK2/8 b - - 0 1"), random.Random())
    assert guidance.score == DRAWN
    assert 1 < len(guidance.moves) < 8


def score_from(player, position):
    context = Context(Limits(depth=1))
    player.choose(position, context)
    return context.reports[-1].score


def player_of(spec):
    return build_player(spec, CHESS, HouseRules(), EngineCache())


def test_only_tables_on_uses_them_and_their_checksums_enter_the_hash():
    with pytest.raises(InputError, match="arena tables build --game chess"):
        parse_spec(f"{PYTHON} tables=on", CHESS)
    install_tables("KQK")
    queen_only = parse_spec(f"{PYTHON} tables=on", CHESS)
    install_tables("KRK")
    plain, off, both = (parse_spec(f"{PYTHON} {option}", CHESS) for option in ("", "tables=off", "tables=on"))
    assert plain.content_hash() == off.content_hash()
    assert len({spec.content_hash() for spec in (plain, queen_only, both)}) == 3
    position = CHESS.start(ROOK.format(0))
    assert [score_from(player_of(spec), position).plies for spec in (plain, queen_only, both)] == [None, None, 31]
    assert score_from(AlphaBeta(backend="python", tables=True), position).plies == 31
    assert score_from(AlphaBeta(backend="python", tables=True, selective=False), position).plies is None


def test_a_machine_that_lacks_the_tables_builds_the_same_ones(monkeypatch, tmp_path):
    install_tables("KRK")
    spec = parse_spec(f"{PYTHON} tables=on", CHESS)
    monkeypatch.setenv("ARENA_HOME", str(tmp_path / "another machine"))
    assert score_from(player_of(spec), CHESS.start(ROOK.format(0))).plies == 31
    with pytest.raises(InputError, match=f"the one here has {built('KRK').checksum}"):
        TableGuide(CHESS, "KRK:0123")
