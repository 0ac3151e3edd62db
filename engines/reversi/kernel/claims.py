"""How threads divide a tree: all search the same root, and each puts off the moves that another has claimed.

This is Weill's ABDADA. The shared block is one word that ends the search, and then the claims.
"""

from engines.reversi.kernel.operations import store_shared
from engines.reversi.kernel.state import Search
from engines.search.compiling.intrinsics import load_shared
from engines.search.compiling.jit import inline

_CLAIMS, _FIRST_CLAIM = 4096, 16
SHARED_WORDS = _FIRST_CLAIM + _CLAIMS


@inline
def _slot(search: Search, check: int, square: int) -> int:
    return search.shared_address + 8 * (_FIRST_CLAIM + ((check >> 40 ^ square << 3) & _CLAIMS - 1))


@inline
def is_claimed(search: Search, check: int, square: int) -> bool:
    return load_shared(_slot(search, check, square)) == check ^ square


@inline
def claim(search: Search, check: int, square: int) -> None:
    store_shared(_slot(search, check, square), check ^ square)


@inline
def release(search: Search, check: int, square: int) -> None:
    store_shared(_slot(search, check, square), 0)
