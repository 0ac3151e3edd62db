"""Reads the SPECs of an event's players, with one version of each student's work."""

from collections.abc import Iterable
from typing import NamedTuple

from engines.game import Game
from players.specs.parsing import parse_specs
from players.specs.spec import PlayerSpec
from players.specs.words import split_spec


class Players(NamedTuple):
    """The players that some SPECs give. Their names may still clash."""

    specs: list[PlayerSpec]
    of_classes: set[str]
    """The texts of those that came with a class, and were not picked out or named by the user."""
    outdated: list[str]
    """The students of whom an older submission was left aside."""


def read_players(texts: Iterable[str], game: Game) -> Players:
    """A student in two downloads enters with the later attempt, or where the site does not tell, the later SPEC."""
    groups = [parse_specs(text, game) for text in texts]
    read = [(number, spec) for number, specs in enumerate(groups) for spec in specs]
    of_classes = {
        spec.text
        for number, spec in read
        if (spec.student or len(groups[number]) > 1) and "name" not in split_spec(spec.text)[1]
    }
    students = [(number, spec) for number, spec in read if spec.student and spec.text in of_classes]
    students.sort(key=lambda each: (each[1].attempt, each[0]))
    newest = {(spec.student, spec.limits): number for number, spec in students}
    older = {id(spec): spec.name for number, spec in students if newest[spec.student, spec.limits] != number}
    return Players([spec for _, spec in read if id(spec) not in older], of_classes, [*older.values()])
