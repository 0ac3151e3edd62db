import io
import random

import chess.pgn
import pytest

from engines.catalog import all_games, get_game
from tests.engines.files.fuzz import fuzz
from tests.engines.files.samples import random_game, read, tree_of, whole


@pytest.mark.parametrize("game", all_games(), ids=repr)
def test_every_note_comes_back(game):
    rng = random.Random(1)
    games = [random_game(rng, game, 90 if number % 5 == 0 else 20) for number in range(20)]
    write = next(each.write for each in game.files.formats if each.keeps_notes)
    again, problems = read("".join(map(write, games)))
    assert problems == []
    assert list(map(whole, again)) == list(map(whole, games))


@pytest.mark.parametrize("game", all_games(), ids=repr)
def test_each_format_gives_back_what_it_holds(game):
    rng = random.Random(2)
    games = [random_game(rng, game, 90, notes=False) for _ in range(10)]
    for each in (each for each in game.files.formats if each.write):
        again, problems = read("".join(map(each.write, games)), game)
        assert problems == []
        if each.is_position:
            assert [str(one.start) for one in again] == [str(one.end.position) for one in games]
        elif each.title == "Transcript":
            assert [str(one.end.position) for one in again] == [str(one.end.position) for one in games]
        else:
            assert list(map(whole, again)) == list(map(whole, games))


def test_python_chess_reads_our_trees_and_we_read_its():
    rng = random.Random(3)
    for game in (random_game(rng, get_game("chess"), 30) for _ in range(10)):
        theirs = chess.pgn.read_game(io.StringIO(game.game.files.write(game)))
        nodes, waiting = [], [theirs]
        while waiting:
            nodes.append(node := waiting.pop())
            waiting += node.variations[::-1]
        assert theirs.errors == []
        assert [(node.move and node.move.uci(), node.nags) for node in nodes] == [
            (node.move, set(node.glyphs)) for node in game.root.walk()
        ]
        plain = theirs.accept(chess.pgn.StringExporter(comments=False))
        assert [node[:2] for node in tree_of(read(plain)[0][0])[1]] == [node[:2] for node in tree_of(game)[1]]


@pytest.mark.slow
def test_damaged_files_never_break_a_reader(tmp_path):
    games, problems = fuzz(250, 1, tmp_path)
    assert games > 100
    assert problems > 100
