"""Finds the terms in a user's file by reading it. Nothing in the file is run."""

import ast
import warnings
from typing import NamedTuple

from engines.errors import InputError, unknown_name
from engines.evaluation.own_terms.errors import TermError, raised_in
from engines.evaluation.terms import Bitboards, Vocabulary

POSITION = "position"
_HELPER_ADVICE = "If it is no term, begin its name with an underscore"


class Perspective(NamedTuple):
    """One call of a term over bitboards."""

    boards: tuple[int, ...]
    """Its arguments, as indices into `Bitboards.names`."""
    is_opponents: bool = False
    """Whether it measures the opponent, whose amounts are subtracted."""


class TermOutline(NamedTuple):
    """What the source says of a term, without being run."""

    name: str
    line: int
    description: str
    perspectives: tuple[Perspective, ...]
    """None for a term that takes the position."""
    is_compiled: bool


def parse_source(source: str, file: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, file)
            compile(tree, file, "exec", dont_inherit=True)  # the parser alone lets a stray `return` pass
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise raised_in(file, error) from None
    return tree


def outlines_in(tree: ast.Module, file: str, vocabulary: Vocabulary) -> list[TermOutline]:
    """Each function at the top level is a term, unless its name begins with an underscore."""
    outlines: dict[str, TermOutline] = {}
    marks = {"compiled"} | {
        each.asname for each in ast.walk(tree) if isinstance(each, ast.alias) and each.name == "compiled"
    }
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and not node.name.startswith("_"):
            try:
                if node.name in outlines:
                    raise InputError(f"{node.name} is defined on line {outlines[node.name].line} too")
                is_compiled = any(ast.unparse(each).rpartition(".")[2] in marks for each in node.decorator_list)
                outlines[node.name] = _outline(node, is_compiled, vocabulary)
            except InputError as error:
                raise TermError(file, node.lineno, str(error)) from None
    return list(outlines.values())


def _outline(node: ast.FunctionDef | ast.AsyncFunctionDef, is_compiled: bool, vocabulary: Vocabulary) -> TermOutline:
    name, arguments, bitboards = node.name, node.args, vocabulary.bitboards
    parameters = [each.arg for each in (*arguments.posonlyargs, *arguments.args)]
    if any(term.name == name for term in vocabulary.terms):
        raise InputError(f"{name} is the name of a built-in term: call it my_{name}, say")
    if not name.isascii():
        raise InputError(f"{name} is to be a key in a weights file: use only a to z, digits and underscores")
    if isinstance(node, ast.AsyncFunctionDef):
        raise InputError(f"{name} must not be async")
    if not parameters or arguments.vararg or arguments.kwarg or arguments.kwonlyargs:
        raise InputError(f"{name} must take {POSITION}{', or bitboards by name' * bool(bitboards)}. {_HELPER_ADVICE}")
    if is_compiled and not bitboards:
        raise InputError("this game has no compiled search: remove @compiled")
    if is_compiled and bitboards and POSITION in parameters:
        raise InputError(f"a compiled term takes bitboards, not {POSITION}: {', '.join(bitboards.names)}")
    perspectives = () if parameters == [POSITION] else _perspectives(name, parameters, bitboards)
    summary = (ast.get_docstring(node) or "").partition("\n\n")[0]
    description = " ".join("".join(each if each.isprintable() else " " for each in summary).split())
    return TermOutline(name, node.lineno, description or f"The function {name}.", perspectives, is_compiled)


def _perspectives(term: str, parameters: list[str], bitboards: Bitboards | None) -> tuple[Perspective, ...]:
    once = list(bitboards.names) if bitboards else []
    for_mover = [name.replace("mover", "own").replace("opponent", "other") for name in once]
    for_opponent = [name.replace("mover", "other").replace("opponent", "own") for name in once]
    known = [POSITION, *dict.fromkeys(once + for_mover)]
    if strange := next((name for name in parameters if name not in known), None):
        raise InputError(f"{unknown_name(f'parameter of {term}:', strange, known)}. {_HELPER_ADVICE}")
    if set(parameters) <= set(once):
        return (Perspective(tuple(map(once.index, parameters))),)
    if set(parameters) <= set(for_mover):
        own, others = (tuple(map(names.index, parameters)) for names in (for_mover, for_opponent))
        return Perspective(own), Perspective(others, True)
    raise InputError(f"{term} must take either {POSITION} alone, or mover and opponent, or own and other")
