"""Numba's long messages, cut down to a line of the user's file and a cause."""

import re

_NO_MEMORY = "compiled code cannot build a list, a string or an array"
_PLAINER = (
    (r"Untyped global name '(.*?) ?'.*type of <class '(builtin_function_or_method|type)'>", r"Numba has no \1()"),
    (r"Untyped global name '(.*?) ?'.*type of <class '(.*?)'>", r"\1 is a \2, which compiled code cannot read"),
    (r"NRT required|argument 'name' must be a literal string", _NO_MEMORY),
    (r"use of yield in a closure", "a comprehension can only be returned, or stand in sum, any or all"),
    (r"raised a specific error:\s+TypingError: (?!Failed in|No impl)(.*)", r"\1"),
    (r"(?s).*found for signature:\s+>>> ([^\n]*)", r"Numba has no \1"),
    (r"(?m)^(?!Failed in)\s*(\S.*)", r"\1"),
)


def read_numba_error(text: str, file: str) -> tuple[int | None, str]:
    """The innermost place comes first in such a message."""
    text = re.sub(r"\x1b\[\d*m", "", text)
    place = re.search(rf'File "(?:[^"]*[/\\])?{re.escape(file)}", line (\d+)|{re.escape(file)} \((\d+)\)', text)
    causes = (found.expand(plainer) for pattern, plainer in _PLAINER if (found := re.search(pattern, text)))
    return int(place[1] or place[2]) if place else None, next(causes, "Numba gave no reason")[:300].rstrip(".")
