"""Games that come through the entry point: the example package, and the smallest game of the guide."""

import json
import os
import random

import pytest

from arena import InvalidPosition, Limits, get_game
from arena.lab.solving.budget import Budget
from arena.lab.solving.solver import Solver
from engines.search.backend import StopFlag
from tests.arena.lab.outside import declare, installed
from tests.engines.contract import GameContract
from tests.support import arena, arena_process, players, write


@pytest.fixture(scope="module", autouse=True)
def site(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("site")) as folder:
        yield folder


class TestFollow(GameContract):
    game = property(lambda self: get_game("follow"))


class TestNim(GameContract):
    game = property(lambda self: get_game("nim"))


def solve(position):
    return Solver(position.game).solve(position, Budget(Limits(200), StopFlag()))


def brute_force(own, other, last):
    """The mover's points, by the rules as the guide words them. It shares no code with the package."""
    if not other:
        return -sum(int(card[0]) for card in own)
    playable = [card for card in own if not last or card[0] == last[0] or card[1] == last[1]]
    if not playable:
        return -brute_force(other, own, None)
    return max(-brute_force(other, own - {card}, card) for card in playable)


@pytest.mark.parametrize("seed", range(40))
def test_the_solver_agrees_with_brute_force(seed):
    rng = random.Random(seed)
    deck = rng.sample([f"{rank}{suit}" for rank in range(1, 8) for suit in "CDHS"], 15)
    south, north, last = (
        set(deck[: rng.randint(3, 7)]),
        set(deck[7 : rng.randint(10, 14)]),
        rng.choice([None, deck[14]]),
    )
    position = get_game("follow").start(f"{' '.join(south)} / {' '.join(north)} / {last or '-'} / south")
    found, expected = solve(position), brute_force(south, north, last)
    end = position.game.replay(str(position), found.line).outcome()
    assert (found.score.value, found.score.proven) == (expected, True)
    assert (end.margin, end.winner is position.turn) == (abs(expected), expected > 0)
    assert 0 <= position.key() < 2**63


def test_nim_is_lost_on_multiples_of_four():
    for stones in range(1, 30):
        found = solve(get_game("nim").start(f"{stones} first"))
        assert (found.result, found.score.plies) == (
            "win" if stones % 4 else "loss",
            stones // 4 * 2 + (stones % 4 > 0),
        )


def test_cards_are_read_as_people_type_them():
    follow = get_game("follow")
    assert str(follow.start(" 5♥,1c/5♠\ufe0f\xa02d//North\r\n")) == "1C 5H / 2D 5S / - / north"
    for text, message in [
        ("1C / 1C / - / south", "two places"),
        ("9C / 1C / - / south", "no card"),
        ("1C / 2C", "write"),
    ]:
        with pytest.raises(InvalidPosition, match=message):
            follow.start(text)


@pytest.mark.parametrize(("game", "starts"), [("follow", 3), ("nim", 1)])
def test_an_event_runs_and_its_games_come_back(game, starts, tmp_path):
    arena(
        "run", "--game", game, *players("alphabeta", "greedy"), "--pairs", 3, "--depth", 3, "--jobs", 1, "--name", "e"
    )
    for ending in ("json", "html"):
        arena("export", "e", tmp_path / f"games.{ending}")
    games = json.loads((tmp_path / "games.json").read_text(encoding="utf-8"))["games"]
    assert (len(games), len({each["start"] for each in games})) == (6, starts)
    for each in games:
        assert get_game(game).replay(each["start"], each["moves"]).outcome().winner == each["winner"]


def test_a_broken_package_is_named_and_spoils_nothing(tmp_path, monkeypatch):
    write(tmp_path / "faulty.py", "raise RuntimeError('no deck')")
    points = {"faulty": "faulty:GAME", "a-class": "arena_nim:Nim", "twin": "arena_nim:GAME"}
    declare(tmp_path, "faulty", {"arena.games": points})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    solved = arena_process("solve", "--game", "follow", "--position", "1C / 2D 3D / - / south", "--json")
    assert json.loads(solved.stdout)["score"] == 5
    errors = arena_process("perft", "--game", "faulty", "--depth", 1, status=2).stderr
    for cause in ("RuntimeError: no deck", "must name an instance", "another game is called nim"):
        assert cause in errors
