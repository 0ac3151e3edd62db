"""The games: one interface (`game.py`), and one folder for each game."""
