"""The numbers that games can tune: single weights, and the parameters of the search."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import msgspec

from arena.tuning.edits import WeightKey, keys_named, read_number, weight_at, with_values
from arena.tuning.version import Version
from engines.errors import InputError, unknown_name
from engines.evaluation.weights import MAX_WEIGHT
from engines.search.parameters import SearchParameter
from players.specs.spec import PARAMETER_PREFIX

_STEP_OF_WEIGHT, _STEP_OF_LEAD = 0.25, 0.01


class Tunable(msgspec.Struct, frozen=True):
    """One weight or search parameter, with its start, step and bounds."""

    name: str
    """`term.weight.phase`, with `.square` in a table, or `search.name`."""
    start: float
    step: float
    """A change that is large enough to matter."""
    low: float
    high: float

    @property
    def is_whole(self) -> bool:
        return self.name.startswith(PARAMETER_PREFIX)

    def nearest(self, value: float) -> float:
        """That it can take."""
        return round(max(self.low, min(self.high, value)), 0 if self.is_whole else 3) + 0.0


def search_parameters(version: Version) -> list[SearchParameter]:
    """Those that have an effect on this version's player."""
    game, evaluation = version.game, version.evaluation
    usable = game.search_parameters if game.compiled_search(evaluation) else ()
    return [each for each in usable if evaluation.vocabulary.tables or not each.needs_tables]


def tunables_named(version: Version, text: str) -> list[Tunable]:
    """For `TERM[.WEIGHT[.PHASE[.SQUARE]]]` or `search[.NAME]`. Raises InputError."""
    head, _, name = text.strip().partition(".")
    if f"{head}." != PARAMETER_PREFIX:
        return [_of_weight(version, key) for key in keys_named(version.evaluation.vocabulary, text)]
    known = {each.name: each for each in search_parameters(version)}
    if not known:
        raise InputError(f"{version.name} has no search parameters: only a compiled search has them")
    if name and name not in known:
        raise unknown_name(f"search parameter for {version.name}:", name, known)
    return [_of_parameter(version, each) for each in known.values() if name in ("", each.name)]


def chosen_tunables(version: Version, texts: Iterable[str], locked: Collection[str] = ()) -> list[Tunable]:
    """Each text is a name, perhaps with `=STEP`, and overrides those before it. Raises InputError."""
    tunables: dict[str, Tunable] = {}
    for text in texts:
        name, has_step, step = text.partition("=")
        for tunable in tunables_named(version, name):
            tunables[tunable.name] = _with_step(tunable, step) if has_step else tunable
    left_alone = {tunable.name for name in locked for tunable in tunables_named(version, name)}
    if not tunables.keys() - left_alone:
        raise InputError("there is nothing to tune: choose a weight or a search parameter that is not locked")
    return [tunable for tunable in tunables.values() if tunable.name not in left_alone]


def with_tunables(version: Version, tunables: Sequence[Tunable], values: Iterable[float]) -> Version:
    """Raises InputError."""
    weights, options = {}, dict(version.options)
    for tunable, value in zip(tunables, values, strict=True):
        if tunable.is_whole:
            options[tunable.name] = str(int(tunable.nearest(value)))
        else:
            weights[WeightKey(*tunable.name.split("."))] = tunable.nearest(value)
    return replace(version, evaluation=with_values(version.evaluation, weights), options=options)


def _of_weight(version: Version, key: WeightKey) -> Tunable:
    value = weight_at(version.evaluation, key)
    step = max(_STEP_OF_WEIGHT * abs(value), _STEP_OF_LEAD * version.game.decisive_lead)
    return Tunable(str(key), value, float(f"{step:.2g}"), -MAX_WEIGHT, MAX_WEIGHT)


def _of_parameter(version: Version, parameter: SearchParameter) -> Tunable:
    name = PARAMETER_PREFIX + parameter.name
    value = read_number(version.options.get(name, str(parameter.default)), name)
    return Tunable(name, value, parameter.step, parameter.low, parameter.high)


def _with_step(tunable: Tunable, text: str) -> Tunable:
    step, least = read_number(text, f"the step of {tunable.name}", "step"), 1 if tunable.is_whole else 0.001
    if not least <= step <= tunable.high - tunable.low:
        raise InputError(
            f"the step of {tunable.name} must be from {least} to {tunable.high - tunable.low:g}, not {step:g}",
            key="step",
        )
    return msgspec.structs.replace(tunable, step=step)
