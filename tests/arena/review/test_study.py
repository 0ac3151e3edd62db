import random

from hypothesis import given, settings
from hypothesis import strategies as st

from arena.review.study import Study, is_main
from arena.storage.store import Store
from arena.storage.trees import StoredTree
from engines.position import PASS, Outcome, Side
from tests.arena.review.games import game_of


def resigned_game():
    game = game_of("chess", "e4 e5 Nf3")
    game.names, game.outcome = {Side.FIRST: "Ada", Side.SECOND: "Bo"}, Outcome(Side.FIRST, "resignation")
    return game


def test_what_might_have_followed_does_not_pass_for_the_game():
    study = Study(resigned_game())
    for reply in ("b8c6", "d7d6"):
        study.node = study.game.end
        study.play([reply])
    assert study.game.moves == ("e2e4", "e7e5", "g1f3")
    assert [node.move for node in study.node.parent.children] == ["b8c6", "d7d6"]
    assert not is_main(study.node)


def test_promoting_a_side_line_leaves_a_played_game_as_it_was():
    with Store(create=True) as store:
        game = resigned_game()
        store.games.save(game)
        study = Study(game)
        study.node = study.main_line_node(1)
        study.play(["c7c5"])
        study.promote()
        study.snapshot().save(store)
        assert store.games.load(game.id).moves == game.moves
        copy = store.games.load(study.copy.id)
        assert (copy.moves, copy.outcome, copy.tags["Event"]) == (("e2e4", "c7c5"), None, "Analysis of Ada – Bo")
        study.undo()
        assert (study.copy.id, study.game.moves, study.game.outcome) == (game.id, game.moves, game.outcome)


def test_saving_notes_does_not_take_back_moves_that_were_played_meanwhile():
    with Store(create=True) as store:
        game = game_of("chess", "e4 e5")
        game.names = {Side.FIRST: "You"}
        store.games.save_played(game, b"state")
        study = Study(game)
        game.end.play("g1f3")
        store.games.save_played(game, b"state")
        study.node = study.main_line_node(1)
        study.set_comment("Best by test.")
        study.snapshot().save(store)
        stored = store.games.load(game.id)
    assert (stored.moves, stored.root.children[0].comment) == (game.moves, "Best by test.")


def test_a_forced_pass_is_played():
    study = Study(game_of("reversi", None))
    study.play(["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"])
    assert study.node.move == PASS


def test_side_lines_move_up_among_themselves():
    study = Study(game_of("chess", "e4"))
    for move in ("d2d4", "c2c4"):
        study.node = study.game.root
        study.play([move])
    study.move_up()
    assert [node.move for node in study.game.root.children] == ["e2e4", "c2c4", "d2d4"]
    assert not study.can_move_up()


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_any_edits_are_undone_and_redone(seed):
    rng, study = random.Random(seed), Study(resigned_game())
    first = StoredTree.of(study.game)
    edits = [
        *[lambda: study.play([rng.choice(study.position.legal_moves())])] * 4,
        lambda: study.set_comment(str(rng.random())),
        lambda: study.toggle_glyph(2),
        *(study.promote, study.move_up, study.delete),
    ]
    for _ in range(12):
        study.node = rng.choice(list(study.game.root.walk()))
        rng.choice(edits)()
        assert not study.copy.is_record or list(study.game.moves) == first.moves
    last = StoredTree.of(study.game)
    for step, expected in ((study.undo, first), (study.redo, last)):
        for _ in range(12):
            step()
        assert StoredTree.of(study.game) == expected
