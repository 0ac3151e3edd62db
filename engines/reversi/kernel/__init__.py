"""The compiled Reversi search. Python calls it through `backend.py`."""
