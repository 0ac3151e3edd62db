"""Trains the tables of `patterns` by self-play. `trainer.py` is its face."""
