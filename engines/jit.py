"""Decorators that compile annotated Python with Numba. `docs/kernels.md` has the rules that kernels follow."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Self, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
import numpy.typing as npt

from engines import kernel_cache

Function = TypeVar("Function", bound=Callable[..., Any])
Words = npt.NDArray[np.int64]

# Without reference counting, a call between kernels costs what it does in C.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SCALARS = {int: numba.int64, bool: numba.boolean, float: numba.float64, type(None): numba.void}


class Record:
    """A struct that kernels take as one pointer. A field is `int`, or `Annotated[array type, shape]`."""

    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        fields: list[Any] = []
        for name, hint in get_type_hints(cls, include_extras=True).items():
            if get_origin(hint) is Annotated:
                array_type, shape = get_args(hint)
                fields.append((name, get_args(get_args(array_type)[-1])[0], shape))
            elif hint is int:
                fields.append((name, np.int64))
        cls.dtype = np.dtype(fields, align=True)

    @classmethod
    def allocate(cls) -> Self:
        """A zeroed record."""
        return cast(Self, np.zeros(1, cls.dtype).view(np.recarray)[0])


def inline(function: Function) -> Function:
    """Compiled into each caller. Python must not call it: it has no entry point of its own."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """Compiled at import for the one signature of its annotations, and cached. It runs without the GIL."""
    hints = get_type_hints(function)
    signature = _numba_type(hints.pop("return"))(*map(_numba_type, hints.values()))
    loading = kernel_cache.loading
    folder = loading.folder if loading else None
    usual_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        compiled = numba.njit(signature, cache=folder is not None, nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = usual_folder
    if len(compiled.overloads) > 1:
        # The second overload would crash the next process that loads it from the cache.
        raise TypeError(f"{function.__name__} calls itself with a literal or another type: {compiled.signatures}")
    if loading:
        loading.advance(len(inspect.getsource(function)))
    return cast(Function, compiled)


def _numba_type(hint: Any) -> Any:
    return _SCALARS[hint] if hint in _SCALARS else numba.from_dtype(hint.dtype)


def signed(bits: int) -> int:
    """A 64-bit pattern as kernels hold it. Mixing in uint64 would sign-extend, or turn into a float."""
    return bits - (1 << 64) if bits >> 63 else bits
