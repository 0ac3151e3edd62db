"""What is wrong in a user's file of terms, and where."""

import re
import traceback

from engines.errors import InputError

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


class TermError(InputError):
    """A fault in a user's file of terms, with its line."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file = file
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.cause}"


def raised_in(file: str, error: BaseException, line: int | None = None, position: object = None) -> TermError:
    """An exception of the user's code, at the innermost line of `file` that it passed, or else at `line`."""
    own = [number for frame, number in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    cause = " ".join("".join(traceback.format_exception_only(error)).split())[:500]
    if isinstance(error, SyntaxError) and error.filename == file:
        own, cause = [error.lineno or 1], f"{type(error).__name__}: {error.msg}"
    return TermError(file, own[-1] if own else line, f"{cause}, in the position {position}" if position else cause)


def no_answer(seconds: float, where: str = "") -> str:
    return f"gave no answer within {seconds:g} s{where}: does a loop never end?"


def line_in_stack(file: str, stack: str) -> int | None:
    """The innermost line of `file` in a stack that `faulthandler` has printed. It escapes what is not ASCII."""
    found = re.search(rf'File "{re.escape(file.encode("ascii", "backslashreplace").decode())}", line (\d+) in', stack)
    return int(found[1]) if found else None


def read_numba_error(text: str, file: str) -> tuple[int | None, str]:
    """Numba's long message, cut down to a line of the file and a cause. The innermost place comes first in it."""
    text = re.sub(r"\x1b\[\d*m", "", text)
    place = re.search(rf'File "(?:[^"]*[/\\])?{re.escape(file)}", line (\d+)|{re.escape(file)} \((\d+)\)', text)
    causes = (found.expand(plainer) for pattern, plainer in _PLAINER if (found := re.search(pattern, text)))
    return int(place[1] or place[2]) if place else None, next(causes, "Numba gave no reason")[:300].rstrip(".")
