"""What every game must do. A game's tests inherit this class and set `game`."""

import pytest

from arena import IllegalMove, InvalidPosition, Side
from engines.evaluation.weights import built_in_evaluations, load_evaluation
from tests.positions import random_line
from tests.support import slow


class GameContract:
    game = None

    @pytest.fixture(params=[0, 1, *map(slow, range(2, 6))])
    def line(self, request):
        return random_line(self.game, request.param, 5000)

    def test_a_random_game_ends_exactly_when_no_move_is_left(self, line):
        assert [position.outcome() is None for position in line] == [True] * (len(line) - 1) + [False]
        assert [bool(position.legal_moves()) for position in line] == [True] * (len(line) - 1) + [False]

    def test_turns_alternate_from_the_first_side(self, line):
        assert [position.turn for position in line] == [list(Side)[ply % 2] for ply in range(len(line))]

    def test_a_pass_is_legal_only_when_forced(self, line):
        for position in line:
            assert ("pass" in position.legal_moves()) == position.must_pass()
            assert not position.must_pass() or list(position.legal_moves()) == ["pass"]

    def test_text_gives_the_same_position_back(self, line):
        for position in line[:-1]:
            again = self.game.start(str(position))
            assert (again.key(), again.turn, again.pieces()) == (position.key(), position.turn, position.pieces())
            assert again.legal_moves() == position.legal_moves()

    def test_a_recipe_and_a_move_list_give_the_game_back(self, line):
        start, moves = line[-1].recipe()
        assert self.game.replay(start, moves).outcome() == line[-1].outcome()
        assert self.game.start(" ".join(moves)).recipe() == (start, moves)

    def test_playing_leaves_the_position_as_it_was(self, line):
        for position in line[::7]:
            before = str(position), position.key(), position.legal_moves()
            children = [position.play(move) for move in position.legal_moves()]
            assert [(child.previous, child.last_move) for child in children] == [(position, m) for m in before[2]]
            assert len({child.key() for child in children}) == len(children)
            assert (str(position), position.key(), position.legal_moves()) == before

    def test_notation_is_read_back(self, line):
        for position in line[::5]:
            for move in position.legal_moves():
                assert position.parse_move(position.notation(move)) == move

    def test_hints_to_the_search_are_legal_moves(self, line):
        for position in line[:-1]:
            assert sorted(position.ordered_moves()) == sorted(position.legal_moves())
            assert set(position.tactical_moves()) <= set(position.legal_moves())

    def test_the_bound_on_moves_left_holds(self, line):
        for ply, position in enumerate(line):
            played = sum(later.last_move != "pass" for later in line[ply + 1 :])
            assert position.max_moves_left() is None or played <= position.max_moves_left()

    @pytest.mark.parametrize("move", ["", "pass", "z9", "0000", None, 3, ["a1"]])
    def test_what_is_no_legal_move_is_refused(self, move):
        with pytest.raises(IllegalMove):
            self.game.start().play(move)

    def test_no_move_follows_the_end(self, line):
        for move in ("pass", *line[-2].legal_moves(), *line[-3].legal_moves()):
            with pytest.raises(IllegalMove, match="over"):
                self.game.replay(*line[-1].recipe()).play(move)

    @pytest.mark.parametrize("text", ["nonsense", "a/b c", "\0", "9" * 5000 + "/ w"])
    def test_what_is_no_position_is_refused(self, text):
        with pytest.raises(InvalidPosition):
            self.game.start(text)

    def test_explanations_sum_exactly_to_the_value(self, line):
        for name in built_in_evaluations(self.game):
            evaluation = load_evaluation(self.game, name)
            for position in line[:-1:3]:
                assert sum(part.value for part in evaluation.explain(position)) == round(100 * evaluation(position))
