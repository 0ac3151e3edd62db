"""Trains the tables of `patterns` by self-play. `trainer.py` is the way in."""
