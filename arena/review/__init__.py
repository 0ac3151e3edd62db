"""Analysing positions and reviewing games: the searches, the marks, and what is kept of them."""
