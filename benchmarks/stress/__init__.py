"""The parts of `stress_window.py` and `stress_kills.py`."""
