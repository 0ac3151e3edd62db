"""Exact solving, for any game."""
