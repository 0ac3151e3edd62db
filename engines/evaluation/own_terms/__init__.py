"""Terms that users write in Python. `docs/own-terms.md` describes them, and this module stays free of Numba."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Marks a term over bitboards, which the compiled search then calls as machine code.

    The function itself is left as it is, so it can be called and debugged as any other.
    """
    return function
