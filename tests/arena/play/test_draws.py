import pytest

from arena import Info, get_game
from arena.match.record import MoveRecord
from arena.play.draws import answer_to_offer, offers_draw
from engines.score import Score

CHESS = get_game("chess")
OPENING, ENDING = CHESS.start("e4 e5"), CHESS.start("4k2r/7p/8/8/8/8/P7/R3K3 w - - 0 1")


@pytest.mark.parametrize(
    ("position", "offerers_score", "accepts", "words"),
    [
        (OPENING, Score(0.1), False, "much is left"),
        (OPENING, Score(2.0), True, "stands worse"),
        (ENDING, Score(0.0), True, "level"),
        (ENDING, Score(-1.0), False, "stands better"),
        (ENDING, Score.mate(4, winning=False), False, "forced win"),
        (CHESS.start("4k3/8/8/8/8/8/P7/4K3 w - - 0 1"), Score(0.0), True, "too little left"),
    ],
)
def test_the_computer_answers_an_offer_for_a_reason(position, offerers_score, accepts, words):
    answer = answer_to_offer(position, offerers_score)
    assert answer.accepts == accepts
    assert words in answer.reason


def test_the_computer_offers_a_draw_late_in_a_level_game_and_does_not_nag():
    def moves_with_an_offer(position, score):
        pair = [MoveRecord("a"), MoveRecord("b", search=(Info(score=score),))]
        return [count for count in range(30) if offers_draw(position, pair * count)]

    assert moves_with_an_offer(ENDING, 0.05) == moves_with_an_offer(ENDING, -0.25) == [6, 21]
    assert moves_with_an_offer(ENDING, 1.0) == moves_with_an_offer(OPENING, 0.0) == []
