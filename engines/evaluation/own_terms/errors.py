"""What is wrong in a user's file of terms, and where."""

import re
import traceback

from engines.errors import InputError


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
