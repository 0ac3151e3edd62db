"""Keeping the machinery from taking the players' time."""

import gc
import os


def defer_full_collections(*, deferred: bool = True) -> None:
    """A full collection walks all of Numba's objects, which takes longer than the margin of a move."""
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, 10_000 if deferred else 10)


def keep_numpy_on_one_thread() -> None:
    """Before NumPy is imported. Its idle threads spin on the cores where players think."""
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")
