"""The Lab: traces of searches, lessons in backtracking, exact solving, and endgame tables."""
