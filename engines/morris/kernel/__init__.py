"""Moves and un-moves for the Morris tables, compiled."""
