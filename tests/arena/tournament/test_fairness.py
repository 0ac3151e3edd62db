"""A player's games depend on the seed and its opponent, and not on seats or on who else plays."""

import pytest

from tests.support import arena, exported_games, players, slow, write

GAUNTLET = ["--format", "gauntlet", "--reference", "random name=R", "--reference", "greedy name=G"]
ADA, BO, CY = "greedy eval=squares name=Ada", "greedy eval=squares name=Bo", "random name=Cy"


def play(name, *words):
    arena("run", "--game", "reversi", "--seed", 5, "--pairs", 2, "--jobs", 1, "--max-moves", 6, "--name", name, *words)


def moves_between(games, one, other):
    """By pair, and by whether `one` began."""
    met = [game for game in games if {game["first"], game["second"]} == {one, other}]
    assert len(met) == 4
    return {(game["pair"], game["first"] == one): game["moves"] for game in met}


@pytest.mark.parametrize("openings", ["builtin", slow("fresh")])
def test_in_a_gauntlet_equal_players_get_equal_games_whoever_else_enters_and_when(tmp_path, openings):
    play("class", *GAUNTLET, *players(ADA, CY, BO), "--openings", openings)
    play("alone", *GAUNTLET[:2], *GAUNTLET[4:], *GAUNTLET[2:4], *players(BO), "--openings", openings)
    arena("resume", "alone", "--player", ADA)
    whole, alone = exported_games("class", tmp_path), exported_games("alone", tmp_path)
    for reference in "RG":
        met = [moves_between(games, name, reference) for games in (whole, alone) for name in ("Ada", "Bo")]
        assert met == [met[0]] * 4
        assert len(set(map(tuple, met[0].values()))) == 4


@pytest.mark.slow
def test_a_reference_that_draws_with_numpy_makes_the_same_choices_for_everyone(tmp_path):
    source = "import numpy\ndef choose(position, context):\n    return str(numpy.random.choice(position.legal_moves()))"
    play("e", "--format", "gauntlet", "--move-time", 20, *players(write(tmp_path / "R.py", source), ADA, BO))
    games = exported_games("e", tmp_path)
    assert {game["reason"] for game in games} == {"move-limit"}
    assert moves_between(games, "Ada", "R") == moves_between(games, "Bo", "R")


def test_in_a_round_robin_the_order_of_entry_changes_no_game(tmp_path):
    play("one", *players(ADA, CY, BO))
    play("other", *players(BO, ADA, "random", CY))
    one, other = exported_games("one", tmp_path), exported_games("other", tmp_path)
    assert moves_between(one, "Ada", "Cy") == moves_between(one, "Bo", "Cy") == moves_between(other, "Ada", "Cy")
    assert moves_between(one, "Ada", "Bo") == moves_between(one, "Bo", "Ada") == moves_between(other, "Ada", "Bo")


def test_a_player_that_meets_only_itself_plays_no_game_twice(tmp_path):
    play("self", *players("random", "random"))
    assert len({tuple(game["moves"]) for game in exported_games("self", tmp_path)}) == 4


def test_in_a_swiss_round_everyone_has_the_same_openings(tmp_path):
    play("swiss", "--format", "swiss", "--rounds", 2, *players(*["random"] * 4))
    games = exported_games("swiss", tmp_path)
    used = {(game["round"], game["pair"], *game["moves"][: game["opening_plies"]]) for game in games}
    assert len(used) == len({each[2:] for each in used}) == 4
