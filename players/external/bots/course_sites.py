"""Undoes the names that Moodle, Canvas and Blackboard give to a class's files when they are downloaded together."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from engines.errors import InputError
from engines.textfiles import decode_text
from players.external.bots.file_tree import Tree

_MOODLE = re.compile(r"(?P<name>.+)_(?P<number>\d+)_assignsubmission_(?:file(?:_(?P<file>.*))?|(?P<receipt>.+))")
_BLACKBOARD = re.compile(r"(?P<head>.+_.+?)_attempt_(?P<attempt>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|(?P<receipt>\.txt))")
_CANVAS = re.compile(
    r"(?:(?i:late)_(?=anon_))?(?P<name>[^\W_][^_]*)_(?:(?i:late)_)?(?P<number>\d{3,}|(?<=anon_)[^\W_]+)_"
    r"(?:(?:\d+_)?(?P<receipt>text|link)\.html|(?P<attempt>\d{5,})_(?P<file>.+?)(?:-\d+)?(?P<ending>\.\w+)?)"
)
_MAX_RECEIPT_BYTES = 2**20

_Mark = dict[str, str]
"""What one of the patterns found in a name."""


class Student(NamedTuple):
    """Who handed a folder's files in, and when."""

    number: str
    """On Blackboard, the username."""
    attempt: str
    """Sorts later for a later submission. Moodle does not tell."""


def in_students_folders(tree: Tree) -> tuple[Tree, dict[PurePosixPath, Student]]:
    """The tree with a folder for each student, whose newest files have their own names again; and those folders."""
    patterns = (_MOODLE, _BLACKBOARD, _CANVAS) if _is_from_canvas(tree) else (_MOODLE, _BLACKBOARD)
    marks = {path: found for path in tree if (found := _first_mark(path, patterns))}
    _add_usernames(tree, {path: mark for path, (_, mark) in marks.items() if "head" in mark})
    numbers = defaultdict(set)
    for _, mark in marks.values():
        numbers[mark["name"].casefold()].add(mark["number"])
    sorted_out, students = (
        {path: file for path, file in tree.items() if path not in marks},
        dict[PurePosixPath, Student](),
    )
    for path, (depth, mark) in sorted(marks.items(), key=lambda item: _attempt(item[1][1]), reverse=True):
        needs_number = mark["name"] == "anon" or len(numbers[mark["name"].casefold()]) > 1
        name = f"{mark['name']} {mark['number']}" if needs_number else mark["name"]
        inner = [mark.get("file", "") + mark.get("ending", ""), *path.parts[depth + 1 :]]
        if not (any(inner) or "receipt" in mark) or {name, inner[0]} & {".", ".."}:
            sorted_out[path] = tree[path]
            continue
        folder = PurePosixPath(*path.parts[:depth], name)
        newest = students.setdefault(folder, Student(mark["number"], _attempt(mark)))
        is_outdated = "head" in mark and _attempt(mark) != newest.attempt  # Canvas numbers each file, not each attempt
        if not (is_outdated or "receipt" in mark):  # the site's own notes would hide that two bots are identical
            sorted_out.setdefault(folder.joinpath(*inner), tree[path])
    return sorted_out, students


def _attempt(mark: _Mark) -> str:
    """An attempt that is only a note does not outdate the code before it."""
    return mark["attempt"].zfill(19) if "attempt" in mark and "receipt" not in mark else ""


def _add_usernames(tree: Tree, marks: dict[PurePosixPath, _Mark]) -> None:
    """Blackboard's names begin ASSIGNMENT_USERNAME, and both may hold `_`.

    A receipt's first line has the username in brackets. Without receipts, the assignment is what all names share.
    """
    assignments = set()
    for path, mark in marks.items():
        with suppress(InputError):
            if "receipt" in mark and tree[path].size <= _MAX_RECEIPT_BYTES:
                found = re.match(r"\s*.*\(([^()]+)\)", decode_text(tree[path].read(), path.name)[:1000])
                if found and mark["head"].endswith(f"_{found[1]}"):
                    assignments.add(mark["head"].removesuffix(found[1]))
    shared = os.path.commonprefix([mark["head"] for mark in marks.values()])  # noqa: RUF071 (these are no paths)
    starts = [*sorted(assignments, key=len, reverse=True), shared[: shared.rfind("_") + 1]]
    for mark in marks.values():
        start = next((each for each in starts if each and mark["head"].startswith(each)), None)
        mark["name"] = mark["number"] = mark["head"].removeprefix(start) if start else mark["head"].rpartition("_")[2]


def _is_from_canvas(tree: Tree) -> bool:
    """Its marks are bare numbers, which a bot's data may have in its names too."""
    work = [path.name for path in tree if path.name.lower().endswith((".py", ".zip", "_text.html", "_link.html"))]
    return 2 * sum(bool(_CANVAS.fullmatch(name)) for name in work) > len(work)


def _first_mark(path: PurePosixPath, patterns: tuple[re.Pattern[str], ...]) -> tuple[int, _Mark] | None:
    for depth, part in enumerate(path.parts):
        for pattern in patterns:
            if found := pattern.fullmatch(part):
                return depth, {key: text for key, text in found.groupdict().items() if text}
    return None
