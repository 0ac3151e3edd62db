"""Keeping a process in which players think free of long pauses."""

import gc


def defer_full_collections() -> None:
    """A full collection walks all of Numba's objects, which takes longer than the margin of a move."""
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, 10_000)
