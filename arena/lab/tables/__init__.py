"""Endgame tables as both fronts see them."""
