"""Reversi on bitboards."""
