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


def parameter(default: int, low: int, high: int, step: int, description: str, **more: Any) -> Any:
    """Declares an `int` field of a class as a parameter. A search's `Record` inherits the class, and so the field."""
    return SearchParameter("", default, low, high, step, description, **more)


def declared_in(fields: type) -> tuple[SearchParameter, ...]:
    return tuple(replace(field, name=name) for name, field in vars(fields).items() if type(field) is SearchParameter)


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
