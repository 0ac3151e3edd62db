"""The analysis board, with reviews, puzzles and a player's summary."""
