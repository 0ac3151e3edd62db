"""Takes the manual's screenshots, with real games in them. It needs a display.

python benchmarks/screenshots.py docs/images
"""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from window import run_until, with_window

from arena import Side


def shoot(window: Any) -> None:
    from arena.gui import theme
    from arena.tournament.event import Event

    folder, play = Path(sys.argv[1]), window.play
    folder.mkdir(parents=True, exist_ok=True)
    theme.apply_theme("Dark")
    play.header.games.setCurrentText("Chess")
    for side, name in zip(Side, ("Level 9 Master", "Level 10 Champion"), strict=True):
        play.header.seats[side].setCurrentText(name)
    play.header.times.setCurrentText("0.5 s a move")
    play.new_game()
    run_until(lambda: len(play.view.line.plies) >= 31 and play.view.board.scene.progress == 1)
    window.grab().save(str(folder / "play.png"))

    theme.apply_theme("Light")
    window.show_page("Tournaments")
    page = window.tournaments
    field = ("alphabeta", "alphabeta eval=classic name=Classic", "minmax", "greedy", "random")
    page.setup.show_event(Event(name="Club night", game="reversi", players=field, move_time=0.03, pairs=4, seed=1))
    page.setup.start()
    run_until(lambda: page.view.standings and page.view.standings.games >= 24)
    run_until(lambda: all(25 < len(tile.line.plies) < 55 for tile in page.view.wall.tiles.values()))
    window.grab().save(str(folder / "tournament.png"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ARENA_HOME"] = home
        with_window(shoot)
