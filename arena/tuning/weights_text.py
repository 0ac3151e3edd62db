"""Writes an evaluation as the TOML that `engines.evaluation.weights` reads, laid out for people to edit."""

from functools import lru_cache
from pathlib import Path

import tomli_w

from assets import ASSETS
from engines.evaluation.linear import WEIGHT_SCALE, Evaluation
from engines.evaluation.terms import Term
from engines.evaluation.weights import FORMAT_VERSION


def weights_text(evaluation: Evaluation, origin: Path | None = None) -> str:
    """`origin` is the folder of the weights file that the evaluation came from, where its tables may lie."""
    head = [f"version = {FORMAT_VERSION}", f'game = "{evaluation.game}"']
    if tables_file := evaluation.vocabulary.tables:
        is_users = origin and not origin.is_relative_to(ASSETS) and (origin / tables_file.name).is_file()
        name = str((origin / tables_file.name).absolute()) if origin and is_users else tables_file.name
        head.append(tomli_w.dumps({"tables": name}).strip())
    # The long tables go last, so that the numbers are on the first screen.
    numbers = [_numbers(evaluation, term) for term in evaluation.terms if not term.by_square]
    tables = [table for term in evaluation.terms if term.by_square for table in _tables(evaluation, term)]
    sections = [head, *(numbers + tables or [["[terms]"]])]
    if code := evaluation.vocabulary.code:
        # The weights mean something only with these very terms, and the user's file will change.
        held = {"code": {"name": str(code.path or code.name), "source": code.source}}
        sections.append([tomli_w.dumps(held, multiline_strings=True).rstrip("\n")])
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


def _numbers(evaluation: Evaluation, term: Term) -> list[str]:
    lines = [f"# {term.description}", f"[terms.{term.name}]"]
    for slot, name in enumerate(term.weights):
        by_phase = zip(evaluation.vocabulary.phases, evaluation.weights[term.name], strict=True)
        pairs = ", ".join(f"{phase} = {weights[slot] / WEIGHT_SCALE}" for phase, weights in by_phase)
        lines.append(f"{name} = {{ {pairs} }}")
    return lines


def _tables(evaluation: Evaluation, term: Term) -> list[list[str]]:
    vocabulary, tables = evaluation.vocabulary, []
    for index, name in enumerate(term.weights):
        lines, first = [f"[terms.{term.name}.{name}]"], index * len(vocabulary.squares)
        for phase, weights in zip(vocabulary.phases, evaluation.weights[term.name], strict=True):
            lines += [
                f"{phase} = [",
                _rows(weights[first : first + len(vocabulary.squares)], vocabulary.table_rows),
                "]",
            ]
        tables.append(lines)
    return tables


@lru_cache(maxsize=64)  # the text is written at each step of a slider, which leaves most tables alone
def _rows(table: tuple[int, ...], layout: tuple[tuple[int, ...], ...]) -> str:
    rows = (", ".join(f"{table[square] / WEIGHT_SCALE:6.3f}" for square in row) for row in layout)
    return "\n".join(f"    [{row}]," for row in rows)
