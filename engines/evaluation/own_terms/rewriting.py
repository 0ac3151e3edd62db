"""Rewrites a user's function, so that Numba makes it compute what it does in Python.

Numba would turn a constant with bit 63 into uint64 and then a float, spread the sign in `>>`, miscompile
`board & (board - 1)`, and refuse a comprehension. The names that are made here hold a space, so none is the user's.
"""

import ast
import inspect
from collections.abc import Mapping
from types import FunctionType, ModuleType
from typing import Any

from engines.evaluation.own_terms import bits, operations
from engines.search.compiling.intrinsics import popcount
from engines.search.compiling.jit import signed

_OPERATORS: Mapping[type, Any] = {
    ast.Add: operations.add,
    ast.Sub: operations.subtract,
    ast.Mult: operations.multiply,
    ast.LShift: operations.shift_left,
    ast.RShift: operations.shift_right,
}
_METHODS = {"bit_count": popcount, "bit_length": operations.bit_length}
_TOTAL, _ITEM = "the total", "the item"

Comprehension = ast.GeneratorExp | ast.ListComp


def as_word(number: int) -> int:
    return signed(number & bits.ALL)


class Rewriter(ast.NodeTransformer):
    """Rewrites the syntax tree of one function for Numba."""

    def __init__(self, function: FunctionType) -> None:
        self._function = function
        self._yields = inspect.isgeneratorfunction(function)
        self._loops: list[ast.FunctionDef] = []
        self.namespace: dict[str, Any] = {"__name__": __name__}
        self.wanted: dict[str, tuple[Any, int]] = {}
        """By the name that it gets: each outside value that is still to be translated, and a line that uses it."""

    def rewrite(self, node: ast.FunctionDef, *, is_term: bool) -> list[ast.FunctionDef]:
        """A function for each comprehension, and last the function itself. A term returns its sum in thousandths."""
        function, arguments = self._function, [each for each in ast.walk(node) if isinstance(each, ast.arg)]
        cells = (cell.cell_contents for cell in function.__closure__ or ())
        scope = {**function.__globals__, **dict(zip(function.__code__.co_freevars, cells, strict=True))}
        self._locals = _names_in(node, ast.Store) | {each.arg for each in arguments}
        self._scope = {name: value for name, value in scope.items() if name not in self._locals}
        self._is_term = is_term
        node.decorator_list, node.returns = [], None
        for argument in arguments:
            argument.annotation = None
        node.args.defaults = [_constant(value, node) for value in function.__defaults__ or ()]
        if is_term and self._yields:
            node.body = [_assign(_TOTAL, ast.Constant(0)), *node.body, ast.Return(None)]
        elif is_term:
            node.body.append(ast.Raise(_name("ValueError"), None))
        node.body = [self.visit(statement) for statement in ast.fix_missing_locations(node).body]
        return [ast.fix_missing_locations(each) for each in (*self._loops, node)]

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        was_term, self._is_term = self._is_term, False  # an inner function's `return` is not the term's
        self.generic_visit(node)
        self._is_term = was_term
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._outside(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        return self.generic_visit(node) if self._meaning(node) is None else self._outside(node)

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return _constant(node.value, node)

    def visit_List(self, node: ast.List) -> ast.expr:
        return ast.copy_location(ast.Tuple([self.visit(item) for item in node.elts], node.ctx), node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        operation = _OPERATORS.get(type(node.op))
        return self._call(operation, node, node.left, node.right) if operation else node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if not isinstance(node.target, ast.Name):
            return self.generic_visit(node)
        assignment = _assign(node.target.id, ast.BinOp(_name(node.target.id), node.op, node.value))
        return self.visit(ast.fix_missing_locations(ast.copy_location(assignment, node)))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Attribute(board, method), []) if method in _METHODS:
                return self._call(_METHODS[method], node, self.visit(board))
            case ast.Call(named, [ast.Constant(str(names))]) if self._meaning(named) is bits.named:
                return _constant(bits.named(names), node)
            case ast.Call(ast.Name("sum" | "any" | "all" as how), [ast.GeneratorExp() | ast.ListComp() as items], []):
                return self._reduced(how, items)
        return self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> ast.AST:
        if not self._is_term:
            return self.generic_visit(node)
        if self._yields:
            node.value = self._call(operations.checked_total, node, _name(_TOTAL))
        elif isinstance(node.value, Comprehension):
            node.value = self._call(operations.checked_total, node, self._sum_of_items(node.value))
        else:
            node.value = self._call(operations.thousandths, node, self.visit(node.value or ast.Constant(None)))
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        """A term's `yield` adds to its total."""
        if not (self._is_term and isinstance(node.value, ast.Yield | ast.YieldFrom)):
            return self.generic_visit(node)
        given = node.value.value or ast.Constant(None)
        if isinstance(node.value, ast.Yield):
            added = self._call(operations.item_thousandths, node, self.visit(given))
        elif isinstance(given, Comprehension):
            added = self._sum_of_items(given)
        else:
            items = ast.GeneratorExp(_name(_ITEM), [ast.comprehension(ast.Name(_ITEM, ast.Store()), given, [], 0)])
            added = self._sum_of_items(ast.fix_missing_locations(ast.copy_location(items, node)))
        return ast.copy_location(_assign(_TOTAL, self._call(operations.add, node, _name(_TOTAL), added)), node)

    def _sum_of_items(self, items: Comprehension) -> ast.expr:
        items.elt = self._call(operations.item_thousandths, items, items.elt)
        return self._reduced("sum", ast.fix_missing_locations(items))

    def _reduced(self, how: str, items: Comprehension) -> ast.expr:
        """The call of a new function, in which a loop does the work of `sum`, `any` or `all`."""
        free = sorted(_names_in(items, ast.Load) & self._locals - _names_in(items, ast.Store))
        step: ast.stmt = ast.AugAssign(ast.Name(_TOTAL, ast.Store()), ast.Add(), items.elt)
        if how != "sum":
            is_settled = items.elt if how == "any" else ast.UnaryOp(ast.Not(), items.elt)
            step = ast.If(is_settled, [ast.Return(ast.Constant(how == "any"))], [])
        for clause in reversed(items.generators):
            for condition in reversed(clause.ifs):
                step = ast.If(condition, [step], [])
            step = ast.For(clause.target, clause.iter, [step], [])
        (loop,) = ast.increment_lineno(ast.parse(f"def loop({', '.join(free)}): pass"), items.lineno - 1).body
        assert isinstance(loop, ast.FunctionDef)
        start = ast.Constant(0 if how == "sum" else how == "all")
        loop.body = [_assign(_TOTAL, start), step, ast.Return(_name(_TOTAL))]
        self._loops.append(loop)
        loop.name = f"loop {len(self._loops)}"
        self.visit(ast.fix_missing_locations(loop))
        return ast.copy_location(ast.Call(_name(loop.name), [*map(_name, free)], []), items)

    def _meaning(self, node: ast.expr) -> Any:
        """What a global name, or an attribute of a module or class, stands for. Otherwise None."""
        if isinstance(node, ast.Attribute) and isinstance(owner := self._meaning(node.value), ModuleType | type):
            return getattr(owner, node.attr, None)
        return self._scope.get(node.id) if isinstance(node, ast.Name) else None

    def _outside(self, node: ast.expr) -> ast.expr:
        if (value := self._meaning(node)) is None:
            return node
        name = f"{ast.unparse(node)} "
        self.wanted.setdefault(name, (value, node.lineno))
        return ast.copy_location(_name(name), node)

    def _call(self, operation: Any, place: ast.AST, *operands: ast.expr) -> ast.expr:
        name = f"operation {id(operation)}"
        self.namespace[name] = operation
        return ast.copy_location(ast.Call(_name(name), list(operands), []), place)


def _name(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def _assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def _constant(value: Any, place: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Constant(as_word(value) if type(value) is int else value), place)


def _names_in(tree: ast.AST, use: type) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, use)}
