"""Endgame tables by retrograde analysis. Reading them needs neither NumPy nor Numba."""
