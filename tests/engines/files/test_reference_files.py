"""The answers are those that come with the data."""

from collections import Counter

import pytest

from arena.library.reading import ReadingProblem, read_file
from engines.position import Side
from tests.engines.files.samples import read, whole

pytestmark = pytest.mark.reference


def contents(path):
    reading = read_file(path)
    found = list(reading)
    games = [each for each in found if not isinstance(each, ReadingProblem)]
    if games and reading.format.write and len(games) < 1000:
        assert list(map(whole, read("".join(map(reading.format.write, games)))[0])) == list(map(whole, games))
    return games, [str(each) for each in found if isinstance(each, ReadingProblem)]


@pytest.mark.parametrize(
    ("name", "plies"),
    {
        "chess/pgn/kasparov-deep-blue-1997.pgn": [89, 89, 95, 111, 98, 37],
        "chess/pgn/molinari-bordais-1979.pgn": [10],
        "chess/pgn/nepomniachtchi-liren-game1.pgn": [97],
        "chess/pgn/cutechess-fischerrandom.pgn": [120, 99, 70, 107],
        "chess/pgn/stockfish-learning.pgn": [154],
        "chess/pgn/chessbase-empty-line.pgn": [134],
        "chess/pgn/uci-moves.pgn": [113],
        "chess/pgn/utf8-bom.pgn": [0, 0],
        "chess/openings/openings.pgn": [16] * 5,
        "chess/openings/dfrc.pgn": [0] * 4,
        "chess/openings/openings.epd": [0] * 100,
        "chess/openings/black-to-move.epd": [0],
        "chess/epd/wacnew.epd": [0] * 300,
        "chess/epd/bratko-kopec.epd": [0] * 24,
        "chess/epd/endgame.epd": [0] * 200,
        "chess/epd/endgame-dm-4.epd": [0] * 48,
        "othello/ffo/fforum-1-19.obf": [0] * 19,
        "othello/ffo/fforum-20-39.obf": [0] * 20,
        "othello/ffo/fforum-40-59.obf": [0] * 20,
        "othello/xot-large.txt": [8] * 10_784,
    }.items(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_clean_files(reference, name, plies):
    games, problems = contents(reference / name)
    assert ([len(game.moves) for game in games], problems) == (plies, [])
    assert all(game.end.position for game in games)


def test_results(reference):
    winners = [game.outcome.winner for game in read_file(reference / "chess/pgn/kasparov-deep-blue-1997.pgn")]
    assert winners == [Side.FIRST, Side.FIRST, None, None, None, Side.FIRST]
    (game,) = read_file(reference / "chess/pgn/molinari-bordais-1979.pgn")
    assert game.outcome.winner is Side.SECOND


@pytest.mark.parametrize(
    ("name", "good", "bad", "cause"),
    [
        ("chess/pgn/anastasian-lewis.pgn", 1, 1, "null move"),
        ("chess/pgn/antichess-programfox.pgn", 0, 2, "Antichess"),
        ("chess/pgn/saturs-jannlee-zh-lichess.pgn", 0, 1, "Crazyhouse"),
        ("chess/perft/standard.epd", 127, 1, "impossible position"),
    ],
)
def test_what_must_be_flagged(reference, name, good, bad, cause):
    games, problems = contents(reference / name)
    assert (len(games), [cause in problem for problem in problems]) == (good, [True] * bad)


def test_ggf(reference):
    games, problems = contents(reference / "othello/ggf/TestGames.ggf")
    assert ([game.outcome.margin for game in games], problems) == ([0] * 6 + [2] + [0] * 5, [])
    assert games[6].outcome.winner is Side.FIRST
    assert [number for number, game in enumerate(games, 1) if "pass" in game.moves] == [3, 5, 9, 10, 12]
    (komi, draw), (small, remark) = contents(reference / "othello/ggf/test2.ggf")
    assert (komi.outcome.winner, komi.outcome.margin, komi.tags["KomiResult"]) == (Side.SECOND, 26, "-22.87")
    assert draw.outcome.winner is None
    assert "game 1, line 1: the board is 4×4" in small
    assert "komi" in remark


@pytest.mark.parametrize(
    ("year", "results", "moves", "passes", "first"),
    [
        (1977, (6, 0, 6), 719, 17, ("Inoue Hiroshi", "Heiberg Thomas", Side.FIRST, 4)),
        (2021, (154, 6, 160), 19_175, 421, ("William Joanna", "Hughes Scott", Side.SECOND, 8)),
    ],
)
def test_wthor(reference, year, results, moves, passes, first):
    games, problems = contents(reference / f"othello/wthor/WTH_{year}.wtb")
    winners, played = Counter(game.outcome.winner for game in games), [move for game in games for move in game.moves]
    assert ((winners[Side.FIRST], winners[None], winners[Side.SECOND]), problems) == (results, [])
    assert (len(played) - passes, played.count("pass")) == (moves, passes)
    assert (*games[0].names.values(), games[0].outcome.winner, games[0].outcome.margin) == first
