from arena.storage.store import Store
from engines.catalog import get_game
from engines.position import Outcome, Side
from engines.records.annotated import AnnotatedGame


def played(text, game_id=None):
    game = AnnotatedGame.of_position(get_game("chess").start(text))
    game.names, game.id = {Side.FIRST: "Ada", Side.SECOND: "Level 3"}, game_id
    return game


def test_a_played_game_is_back_until_it_ends(tmp_path):
    with Store(tmp_path / "a.db", create=True) as store:
        game_id = store.games.save_played(played("e4"), b"one")
        store.games.save_played(played("e4 e5", game_id), b"two")
    with Store(tmp_path / "a.db") as store:
        game, state = store.games.unfinished()
        assert (game.id, game.moves, state) == (game_id, ("e2e4", "e7e5"), b"two")
        game.outcome = Outcome(Side.FIRST, "resignation")
        store.games.save_played(game, None)
        assert store.games.unfinished() is None
        assert store.games.record(game_id).outcome == game.outcome


def test_annotations_outlive_further_play_and_takebacks(tmp_path):
    with Store(tmp_path / "a.db", create=True) as store:
        game_id = store.games.save_played(played("e4 e5 Nf3"), b"")
        annotated = store.games.load(game_id)
        annotated.root.children[0].play("c7c5").comment = "sharper"
        store.games.save(annotated)
        store.games.save_played(played("e4 e5 Bc4", game_id), b"")
        game = store.games.load(game_id)
        assert [node.move for node in game.root.walk()] == [None, "e2e4", "e7e5", "f1c4", "c7c5"]
        store.games.save_played(played("e4", game_id), b"")
        game = store.games.load(game_id)
        assert game.moves == ("e2e4",)
        assert [node.comment for node in game.root.walk() if node.comment] == ["sharper"]


def test_a_line_goes_on_past_a_draw_that_nobody_claimed():
    game = AnnotatedGame.of_moves(get_game("chess").start(), [*["g1f3", "g8f6", "f3g1", "f6g8"] * 3, "e2e4"])
    assert [node.position.outcome() for node in game.root.line()] == [None] * 13
    assert str(game.end.position).startswith("rnbqkbnr/pppppppp/8/8/4P3/")
