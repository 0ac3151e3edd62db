"""Moves and un-moves against a lone king, compiled."""
