import itertools
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.settings.event import Event
from arena.storage.rows import GameRow
from arena.tournament.results import Results
from arena.tournament.schedules.formats import make_schedule
from arena.tournament.schedules.swiss import max_rounds


def lower_seat_wins(first, second, pairing):
    return "first" if first < second else "second"


def by_lot(first, second, pairing):
    return random.Random(f"{first} {pairing}").choice(["first", "second", None])


def play(count, winner, *, results=None, drawn=None, stop_after=None, references=1, first_rounds=None, **settings):
    """The schedule, and the pairings that it had played."""
    results = results or Results(64)
    schedule = make_schedule(Event(game="reversi", **settings), range(count), references, results, drawn, first_rounds)
    played = []
    for pairing in itertools.chain.from_iterable(schedule.stages()):
        if len(played) == stop_after or schedule.is_decided():
            break
        played += [pairing] * bool(results.missing_legs(pairing))
        for leg in results.missing_legs(pairing):
            first, second = (pairing.high, pairing.low) if leg else (pairing.low, pairing.high)
            result = winner(first, second, pairing)
            results.add(
                GameRow(0, pairing.round, pairing.pair, first, second, result, "discs", 2, 60, results.games, None)
            )
    return schedule, played


@given(st.integers(2, 11), st.integers(1, 3))
def test_in_a_round_robin_everyone_meets_everyone(count, pairs):
    schedule, played = play(count, by_lot, pairs=pairs)
    assert Counter((each.low, each.high) for each in played) == dict.fromkeys(
        itertools.combinations(range(count), 2), pairs
    )
    assert schedule.results.games == schedule.planned_games()


def test_sonneborn_berger_and_margin():
    placings = play(4, lower_seat_wins)[0].placings({})
    assert [placings[seat].order for seat in range(4)] == [(6, 12, 12), (4, 4, 4), (2, 0, -4), (0, 0, -12)]


def test_a_huge_schedule_is_not_built_up_front():
    assert len(play(100, by_lot, pairs=10**9, stop_after=5)[1]) == 5


def test_in_a_gauntlet_everyone_meets_the_references_alone():
    played = play(5, by_lot, format="gauntlet", references=2)[1]
    assert {(each.low, each.high) for each in played} == set(itertools.product([0, 1], [2, 3, 4]))


@pytest.mark.parametrize(
    ("count", "rounds"),
    [(count, rounds) for count in range(2, 13) for rounds in range(1, max_rounds(count) + 1)] + [(101, 9), (40, 20)],
)
def test_swiss_repeats_no_pairing_and_no_bye(count, rounds):
    schedule, played = play(count, by_lot, format="swiss", rounds=rounds)
    assert len({(each.low, each.high) for each in played}) == len(played) == rounds * (count // 2)
    assert max(Counter((each.round, seat) for each in played for seat in each[1:3]).values()) == 1
    byes = [placing.byes for placing in schedule.placings({}).values()]
    assert (sum(byes), max(byes)) == (rounds * (count % 2), count % 2)


def test_swiss_pairs_like_with_like_and_counts_buchholz():
    schedule, played = play(8, lower_seat_wins, format="swiss", rounds=2)
    assert [each[1:3] for each in played] == [(0, 4), (1, 5), (2, 6), (3, 7), (0, 2), (1, 3), (4, 6), (5, 7)]
    assert [placing.tie_break for placing in schedule.placings({}).values()] == [4, 4, 4, 4, 4, 4, 4, 4]
    assert play(5, lower_seat_wins, format="swiss", rounds=1)[0].placings({})[4].bye_points == 2


def test_a_late_swiss_entrant_joins_from_its_round():
    played = play(8, by_lot, format="swiss", rounds=3, first_rounds={7: 1})[1]
    assert [each.round for each in played if each.high == 7] == [1, 2]


@pytest.mark.parametrize("format", ["round-robin", "swiss", "knockout"])
@given(count=st.integers(3, 13), stop_after=st.integers(1, 20))
def test_an_interrupted_schedule_goes_on_as_it_would_have(format, count, stop_after):
    schedule, begun = play(count, by_lot, format=format, stop_after=stop_after)
    drawn = {number: {each[1:3] for each in begun if each.round == number} for number in range(20)}
    rest = play(count, by_lot, format=format, results=schedule.results, drawn=drawn)[1]
    assert sorted(begun + rest) == sorted(play(count, by_lot, format=format)[1])


def test_a_knockout_is_seeded_with_byes_for_the_best():
    schedule, played = play(6, lower_seat_wins, format="knockout")
    assert [[tie.seats for tie in ties] for ties in schedule.bracket()] == [
        [(0, None), (3, 4), (1, None), (2, 5)],
        [(0, 3), (1, 2)],
        [(0, 1)],
    ]
    assert [each[:3] for each in played if schedule.touches(4, each)] == [(0, 3, 4), (1, 0, 3), (2, 0, 1)]


@pytest.mark.parametrize(("decisive_pair", "winner", "games"), [(2, 1, 6), (99, 0, 10)])
def test_a_level_knockout_match_goes_to_tie_breaks_and_then_to_the_seed(decisive_pair, winner, games):
    def result(first, second, pairing):
        return lower_seat_wins(second, first, pairing) if pairing.pair == decisive_pair else None

    schedule, _ = play(2, result, format="knockout")
    assert (schedule.bracket()[0][0].winner, schedule.results.games, schedule.planned_games()) == (winner, games, games)
