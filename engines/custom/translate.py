"""Rewrites a user's functions for Numba, so that they compute what they do in Python.

Numba would turn a constant with bit 63 into uint64 and then a float, spread the sign in `>>`, and miscompile
`board & (board - 1)`. Helpers, tables and constants that a function names are translated with it.
"""

import ast
import copy
import inspect
import textwrap
from collections.abc import Mapping
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from engines.custom import bits, operations
from engines.custom.errors import TermError
from engines.intrinsics import popcount, swap_bytes
from engines.jit import checked, signed

_OPERATORS: Mapping[type, Any] = {
    ast.Add: operations.add,
    ast.Sub: operations.subtract,
    ast.Mult: operations.multiply,
    ast.LShift: operations.shift_left,
    ast.RShift: operations.shift_right,
}
_METHODS = {"bit_count": popcount, "bit_length": operations.bit_length}
_INSTRUCTIONS: Mapping[Any, Any] = {bits.squares: operations.squares, bits.count: popcount, bits.flip: swap_bytes}
_TOTAL = "total of the term"
"""No name of the user's has a space."""


class Translator:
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
            rewriter = _Rewriter(function)
            definition = rewriter.rewrite(self._definition(function, line), is_term=is_term)
            namespace = rewriter.namespace
            exec(compile(ast.Module([definition], []), function.__code__.co_filename, "exec"), namespace)
            made[function, is_term] = checked(namespace.pop(definition.name))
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
            return signed(int(value) & bits.ALL)
        if isinstance(value, np.ndarray):
            return value.astype(np.int64) if value.dtype.kind in "iu" else value
        if isinstance(value, list | tuple):
            return _table([self._value(item, line) for item in value])
        return value


_LIBRARY: dict[tuple[Any, bool], Any] = {}
"""The functions of `bits`, which serve every file."""


def _table(items: list[Any]) -> Any:
    """An array where it can be one, since an index into a tuple is a jump."""
    shapes = {np.shape(item) if isinstance(item, int | float | np.ndarray) else None for item in items}
    return np.array(items) if len(shapes) == 1 and None not in shapes else tuple(items)


def _first_line(node: ast.FunctionDef) -> int:
    return node.decorator_list[0].lineno if node.decorator_list else node.lineno


class _Rewriter(ast.NodeTransformer):
    def __init__(self, function: FunctionType) -> None:
        code = function.__code__
        cells = (cell.cell_contents for cell in function.__closure__ or ())
        scope = {**function.__globals__, **dict(zip(code.co_freevars, cells, strict=True))}
        self._scope = {name: value for name, value in scope.items() if name not in code.co_varnames + code.co_cellvars}
        self._function = function
        self._is_term = False
        self.namespace: dict[str, Any] = {"__name__": __name__}
        self.wanted: dict[str, tuple[Any, int]] = {}
        """By the name that it gets: each outside value that is still to be translated, and a line that uses it."""

    def rewrite(self, node: ast.FunctionDef, *, is_term: bool) -> ast.FunctionDef:
        self._is_term, self._yields = is_term, inspect.isgeneratorfunction(self._function)
        node.decorator_list, node.returns = [], None
        for argument in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs):
            argument.annotation = None
        defaults = self._function.__defaults__ or ()
        node.args.defaults = [self._constant(value, node) for value in defaults]
        if is_term and self._yields:
            node.body = [ast.Assign([ast.Name(_TOTAL, ast.Store())], ast.Constant(0)), *node.body, ast.Return(None)]
        elif is_term:
            node.body.append(ast.Raise(ast.Name("ValueError", ast.Load()), None))
        ast.fix_missing_locations(node)
        node.body = [self.visit(statement) for statement in node.body]
        return ast.fix_missing_locations(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        was_term, self._is_term = self._is_term, False  # an inner function's `return` is not the term's
        self.generic_visit(node)
        self._is_term = was_term
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._outside(self._scope[node.id], node) if self._is_outside(node) else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and self._is_outside(node.value) and isinstance(node.ctx, ast.Load):
            owner = self._scope[node.value.id]
            if isinstance(owner, ModuleType | type) and hasattr(owner, node.attr):
                return self._outside(getattr(owner, node.attr), node)
        return self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return self._constant(node.value, node)

    def visit_List(self, node: ast.List) -> ast.expr:
        return ast.copy_location(ast.Tuple([self.visit(item) for item in node.elts], node.ctx), node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        return (
            self._call(_OPERATORS[type(node.op)], node, node.left, node.right) if type(node.op) in _OPERATORS else node
        )

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if not isinstance(node.target, ast.Name):
            return self.generic_visit(node)
        value = ast.BinOp(ast.Name(node.target.id, ast.Load()), node.op, node.value)
        return self.visit(ast.fix_missing_locations(ast.copy_location(ast.Assign([node.target], value), node)))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Attribute) and node.func.attr in _METHODS and not node.args:
            return self._call(_METHODS[node.func.attr], node, self.visit(node.func.value))
        return self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        if self._is_term and self._yields:
            node.value = self._call(operations.checked_total, node, ast.Name(_TOTAL, ast.Load()))
        elif self._is_term:
            node.value = self._call(operations.thousandths, node, node.value or ast.Constant(None))
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        """A term's `yield` adds to its total."""
        self.generic_visit(node)
        if not (self._is_term and isinstance(node.value, ast.Yield | ast.YieldFrom)):
            return node
        given = node.value.value or ast.Constant(None)
        if isinstance(node.value, ast.YieldFrom):
            steps, amount = [], given
        else:
            square, amount = given.elts if isinstance(given, ast.Tuple) and len(given.elts) == 2 else (given, None)  # type: ignore[assignment]
            steps = [ast.Expr(self._call(operations.checked_square, node, square))]
        added = self._call(operations.thousandths, node, amount or ast.Constant(1))
        total = ast.Assign(
            [ast.Name(_TOTAL, ast.Store())], self._call(operations.add, node, ast.Name(_TOTAL, ast.Load()), added)
        )
        return ast.copy_location(ast.If(ast.Constant(True), [*steps, total], []), node)

    def _is_outside(self, node: ast.Name) -> bool:
        return isinstance(node.ctx, ast.Load) and node.id in self._scope

    def _outside(self, value: Any, node: ast.expr) -> ast.expr:
        name = f"{ast.unparse(node)} "
        self.wanted.setdefault(name, (value, node.lineno))
        return ast.copy_location(ast.Name(name, ast.Load()), node)

    def _constant(self, value: Any, place: ast.AST) -> ast.expr:
        return ast.copy_location(ast.Constant(signed(value & bits.ALL) if type(value) is int else value), place)

    def _call(self, operation: Any, place: ast.AST, *operands: ast.expr) -> ast.expr:
        name = f"operation {id(operation)}"
        self.namespace[name] = operation
        return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(operands), []), place)
