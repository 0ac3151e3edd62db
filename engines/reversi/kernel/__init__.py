"""The compiled Reversi search. `backend.py` is its face towards Python."""
