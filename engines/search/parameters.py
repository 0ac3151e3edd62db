"""Search parameters: the margins and thresholds that a compiled backend reads at run time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from engines.errors import InputError, unknown_name


@dataclass(frozen=True, slots=True)
class SearchParameter:
    """A tunable whole number of a search. Any value from `low` to `high` gives a sound search."""

    name: str
    default: int
    low: int
    high: int
    step: int
    """A change that is just large enough to matter."""
    description: str
    needs_tables: bool = False
    """Whether it has an effect only on an evaluation with trained tables."""
    when_cold: int | None = None
    """A safer value for a short search that has no history to order its moves by."""
    with_tables: int | None = None
    """The default for an evaluation with a trained network or tables, if that is another."""


def parameter(default: int, low: int, high: int, step: int, description: str, **more: Any) -> Any:
    """Declares an `int` field of a class as a parameter. A search's `Record` inherits the class, and so the field."""
    return SearchParameter("", default, low, high, step, description, **more)


def declared_in(fields: type) -> tuple[SearchParameter, ...]:
    """The class's own, and then those that it inherits."""
    declared = (item for each in fields.__mro__ for item in vars(each).items())
    return tuple(replace(field, name=name) for name, field in declared if type(field) is SearchParameter)


def suited_to(parameters: Sequence[SearchParameter], *, has_tables: bool) -> tuple[SearchParameter, ...]:
    """Each with the default that holds for such an evaluation."""
    return tuple(
        replace(each, default=each.with_tables) if has_tables and each.with_tables is not None else each
        for each in parameters
    )


class ClockParameters:
    """How a search spends a game clock, in percent. `players/search/time_manager.py` reads them."""

    clock_share: int = parameter(
        50, 10, 200, 10, "On a clock: the share of a move's budget after which no depth begins."
    )
    clock_doubt: int = parameter(100, 0, 300, 25, "How much that share grows while the best move changes.")
    clock_fall: int = parameter(250, 0, 1000, 80, "How much it grows as the value falls, per decisive lead.")
    clock_longest: int = parameter(250, 100, 400, 40, "The most that a move may take of its budget.")


def with_defaults(parameters: Sequence[SearchParameter], chosen: Mapping[str, object]) -> dict[str, int]:
    """A value for every parameter. Raises InputError, since a kernel would not survive a value out of bounds."""
    known = {each.name: each for each in parameters}
    values = {each.name: each.default for each in parameters}
    for name, value in chosen.items():
        if name not in known:
            raise unknown_name("search parameter", name, known)
        low, high = known[name].low, known[name].high
        if not isinstance(value, int) or not low <= value <= high:
            raise InputError(f"the search parameter {name} must be a whole number from {low} to {high}, not {value!r}")
        values[name] = value
    return values
