"""Undoes the names that Moodle, Canvas and Blackboard give to a class's files when they are downloaded together."""

import re
from collections import defaultdict
from pathlib import PurePosixPath

from players.external.bots.file_tree import Tree

_MOODLE = re.compile(r"(?P<student>.+)_(?P<number>\d+)_assignsubmission_(?:file(?:_(?P<file>.*))?|(?P<receipt>.+))")
_BLACKBOARD = re.compile(r".+_(?P<student>[^_]+)_attempt_\d{4}(?:-\d\d){5}(?:_(?P<file>.+)|(?P<receipt>\.txt))")
_CANVAS = re.compile(
    r"(?P<student>[^\W_]+)_(?:(?i:late)_)?(?P<number>\d{3,})_\d{5,}_(?P<file>.+?)(?:-\d+)?(?P<ending>\.\w+)"
)


def in_students_folders(tree: Tree) -> tuple[Tree, set[PurePosixPath]]:
    """The tree with a folder named after each student, whose files have their own names again; and those folders."""
    patterns = (_MOODLE, _BLACKBOARD, _CANVAS) if _is_from_canvas(tree) else (_MOODLE, _BLACKBOARD)
    marks = {path: found for path in tree if (found := _first_mark(path, patterns))}
    numbers = defaultdict(set)
    for _, mark in marks.values():
        numbers[mark["student"].casefold()].add(mark.get("number"))
    sorted_out, folders = {path: file for path, file in tree.items() if path not in marks}, set()
    for path, (depth, mark) in marks.items():
        has_namesake = len(numbers[mark["student"].casefold()]) > 1
        student = f"{mark['student']} {mark.get('number')}" if has_namesake else mark["student"]
        inner = [mark.get("file", "") + mark.get("ending", ""), *path.parts[depth + 1 :]]
        if not (any(inner) or "receipt" in mark) or {student, inner[0]} & {".", ".."}:
            sorted_out[path] = tree[path]
            continue
        folders.add(folder := PurePosixPath(*path.parts[:depth], student))
        if "receipt" not in mark:  # the site's own notes would hide that two bots are identical
            sorted_out[folder.joinpath(*inner)] = tree[path]
    return sorted_out, folders


def _is_from_canvas(tree: Tree) -> bool:
    """Its marks are bare numbers, which a bot's data may have in its names too."""
    code = [path.name for path in tree if path.suffix.lower() in (".py", ".zip")]
    return 2 * sum(bool(_CANVAS.fullmatch(name)) for name in code) > len(code)


def _first_mark(path: PurePosixPath, patterns: tuple[re.Pattern[str], ...]) -> tuple[int, dict[str, str]] | None:
    for depth, part in enumerate(path.parts):
        for pattern in patterns:
            if found := pattern.fullmatch(part):
                return depth, {key: text for key, text in found.groupdict().items() if text}
    return None
