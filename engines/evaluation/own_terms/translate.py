"""Hands a user's function to Numba, with the helpers, tables and constants that it names."""

import ast
import copy
import inspect
import textwrap
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any

import numpy as np

from engines.evaluation.own_terms import bits, operations
from engines.evaluation.own_terms.errors import TermError
from engines.evaluation.own_terms.rewriting import Rewriter, as_word
from engines.search.compiling.intrinsics import popcount, swap_bytes
from engines.search.compiling.jit import checked

_INSTRUCTIONS: Mapping[Any, Any] = {bits.squares: operations.squares, bits.count: popcount, bits.flip: swap_bytes}
_LIBRARY: dict[tuple[Any, bool], Any] = {}
"""The functions of `bits`, which serve every file."""


class Translator:
    """Makes Numba functions of those in a user's file."""

    def __init__(self, file: str, tree: ast.Module) -> None:
        self._file = file
        self._made: dict[tuple[Any, bool], Any] = {}
        self._definitions = {_first_line(node): node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}

    def function(self, function: Any, line: int, *, is_term: bool = False) -> Any:
        """A term gives its amounts' sum in thousandths. `line` is blamed for what is not in the user's file."""
        function = inspect.unwrap(getattr(function, "py_func", function))
        made = _LIBRARY if function.__module__ == bits.__name__ else self._made
        if (function, is_term) not in made:
            is_users = function.__code__.co_filename == self._file
            rewriter, file = Rewriter(function), function.__code__.co_filename
            definitions = rewriter.rewrite(self._definition(function, line), is_term=is_term)
            namespace = rewriter.namespace
            exec(compile(ast.Module([*definitions], []), file, "exec"), namespace)
            namespace |= {each.name: checked(namespace[each.name]) for each in definitions}
            made[function, is_term] = namespace[definitions[-1].name]
            try:
                for name, (value, used_at) in rewriter.wanted.items():
                    namespace[name] = self._value(value, used_at if is_users else line)
            except TermError:
                del made[function, is_term]
                raise
        return made[function, is_term]

    def _definition(self, function: FunctionType, line: int) -> ast.FunctionDef:
        code = function.__code__
        found: ast.AST | None = None
        if code.co_filename == self._file:
            found = copy.deepcopy(self._definitions.get(code.co_firstlineno))
        else:
            try:
                tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
                found = ast.increment_lineno(tree, code.co_firstlineno - 1).body[0]
            except (OSError, SyntaxError):
                pass
        if not isinstance(found, ast.FunctionDef) or found.name != code.co_name:
            raise TermError(self._file, line, f"cannot compile {function.__name__}: it must be written with `def`")
        return found

    def _value(self, value: Any, line: int) -> Any:
        if isinstance(value, FunctionType) or isinstance(getattr(value, "__wrapped__", None), FunctionType):
            return _INSTRUCTIONS.get(value) or self.function(value, line)
        if isinstance(value, int | np.integer) and not isinstance(value, bool):
            return as_word(int(value))
        if isinstance(value, np.ndarray):
            return value.astype(np.int64) if value.dtype.kind in "iu" else value
        if isinstance(value, list | tuple):
            return self._table(value, line)
        return value

    def _table(self, items: Sequence[Any], line: int) -> Any:
        """An array where it can be one, since an index into a tuple is a jump."""
        if items and all(_is_record(item) and len(item) == len(items[0]) for item in items):
            # In a list of (mask, worth), the masks must stay whole numbers.
            columns = [self._table(list(column), line).tolist() for column in zip(*items, strict=True)]
            if len({type(column[0]) for column in columns}) > 1:
                return tuple(zip(*columns, strict=True))
        values = [self._value(item, line) for item in items]
        shapes = {np.shape(each) if isinstance(each, int | float | np.ndarray) else None for each in values}
        return np.array(values) if len(shapes) == 1 and None not in shapes else tuple(values)


def _is_record(item: object) -> bool:
    return isinstance(item, tuple) and len(item) <= 3 and all(isinstance(part, int | float) for part in item)


def _first_line(node: ast.FunctionDef) -> int:
    return node.decorator_list[0].lineno if node.decorator_list else node.lineno
