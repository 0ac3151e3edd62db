from dataclasses import replace

from arena import get_game
from arena.gui.pages.tournaments.games_list import GamesList
from arena.storage.rows import GameRow


def test_one_more_game_costs_the_list_the_same_after_thousands(qtbot):
    games, formatted = GamesList(), []
    qtbot.addWidget(games)
    games.show_games(get_game("chess"), {0: "Ada", 1: "Bob"}, [], set())
    columns = games.table.source.columns
    columns[0] = replace(columns[0], text=lambda row: formatted.append(row) or "")
    games.show()

    def cost_of_adding(numbers):
        formatted.clear()
        games.add(
            (GameRow(number, 0, number, 0, 1, None, "stalemate", None, 9, number, None), False) for number in numbers
        )
        games.grab()
        return len(formatted)

    early = cost_of_adding(range(100))
    assert 0 < cost_of_adding(range(100, 20_000)) <= early
    assert cost_of_adding([20_000]) <= early
    assert games.table.source.rowCount() == 20_001
