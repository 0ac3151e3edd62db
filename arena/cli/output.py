"""Results go to standard output, and progress to standard error. Users' text is never read as markup."""

import json
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

errors = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_json(document: object) -> None:
    print(json.dumps(document, allow_nan=False))


def note(text: str) -> None:
    errors.print(printable(text))


def printable(text: str) -> str:
    """Without the control characters by which a bot's output could steer the terminal."""
    return "".join(character if character.isprintable() or character in "\n\t" else "�" for character in text)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int] = ()) -> None:
    """Columns are right-aligned, but for those in `left`."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, heading in enumerate(headings):
        table.add_column(heading, justify="left" if column in left else "right", no_wrap=True)
    for row in rows:
        table.add_row(*map(printable, row))
    # A wide table wraps in the terminal rather than lose figures.
    Console(file=sys.stdout, markup=False, highlight=False, emoji=False, width=10_000).print(table)
