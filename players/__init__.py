"""Who chooses the move: one interface (`player.py`), and one file for each kind of player."""
