"""The numbers that games can tune: single weights, the parameters of the search, and a player's options."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Literal

import msgspec

from arena.tuning.edits import WeightKey, keys_named, read_number, weight_at, with_values
from arena.tuning.player_version import PlayerVersion, is_setup_option, plain_name
from arena.tuning.version import AnyVersion, Version
from arena.tuning.wording import number_text
from engines.errors import InputError, unknown_name
from engines.evaluation.weights import MAX_WEIGHT
from engines.search.parameters import SearchParameter
from players.external.declared_options import NumericOption
from players.specs.spec import OPTION_PREFIX, PARAMETER_PREFIX

_STEP_OF_WEIGHT, _STEP_OF_LEAD = 0.25, 0.01
_STEPS_IN_A_RANGE = 20
ENDLESS_RANGE = 1e6
"""Bounds so far apart say nothing of an option's scale."""


class Tunable(msgspec.Struct, frozen=True):
    """One weight, search parameter or option, with its start, step and bounds."""

    name: str
    """`term.weight.phase`, with `.square` in a table, `search.name` or `option.name`."""
    start: float
    step: float
    """A change that is large enough to matter."""
    low: float
    high: float
    form: Literal["int", "float"] | None = None
    """None where the name tells: a weight has thousandths, and a search parameter is whole."""
    r_end: float | None = None
    """An SPSA's last gain, where the user has given one."""

    @property
    def is_word(self) -> bool:
        """Whether it is a word of the SPEC, and no weight."""
        return self.name.startswith((PARAMETER_PREFIX, OPTION_PREFIX))

    @property
    def is_whole(self) -> bool:
        return self.form == "int" or self.name.startswith(PARAMETER_PREFIX)

    def nearest(self, value: float) -> float:
        """That it can take."""
        if self.is_word and not self.is_whole:
            return max(self.low, min(self.high, float(f"{value:.6g}"))) + 0.0
        return round(max(self.low, min(self.high, value)), 0 if self.is_whole else 3) + 0.0


def search_parameters(version: Version) -> list[SearchParameter]:
    """Those that have an effect on this version's player."""
    game, evaluation = version.game, version.evaluation
    usable = game.search_parameters if game.compiled_search(evaluation) else ()
    return [each for each in usable if evaluation.vocabulary.tables or not each.needs_tables]


def word_tunables(version: AnyVersion) -> list[Tunable]:
    """All the numbers in its SPEC: a player's options, or the search parameters that go with weights."""
    if isinstance(version, Version):
        return [_of_parameter(version, each) for each in search_parameters(version)]
    parameters, values = {PARAMETER_PREFIX + each.name: each for each in version.game.search_parameters}, version.values
    return [
        _of_parameter(version, parameters[each.name])
        if each.name in parameters
        else _of_option(each, values[each.name])
        for each in version.declared
    ]


def tunables_named(version: AnyVersion, text: str) -> list[Tunable]:
    """For `TERM[.WEIGHT[.PHASE[.SQUARE]]]`, `search[.NAME]` or `option[.NAME]`. Raises InputError."""
    if isinstance(version, PlayerVersion):
        return _options_named(version, text)
    head, _, name = text.strip().partition(".")
    if f"{head}." == OPTION_PREFIX and head not in version.evaluation.weights:
        raise InputError(f"{text.strip()} is an option of an engine or a bot: give --player SPEC in place of --eval")
    if f"{head}." != PARAMETER_PREFIX:
        return [_of_weight(version, key) for key in keys_named(version.evaluation.vocabulary, text)]
    known = {each.name: each for each in search_parameters(version)}
    if not known:
        raise InputError(f"{version.name} has no search parameters: only a compiled search has them")
    if name and name not in known:
        raise unknown_name(f"search parameter for {version.name}:", name, known)
    if name:
        return [_of_parameter(version, known[name])]
    return [each for each in word_tunables(version) if not is_setup_option(each.name)]


def chosen_tunables(
    version: AnyVersion, texts: Iterable[str], locked: Collection[str] = (), given: Iterable[Tunable] = ()
) -> list[Tunable]:
    """Each text is a name, perhaps with `=STEP`, which overrides `given` and the texts before it. Raises InputError."""
    tunables = {tunable.name: tunable for tunable in given}
    own = dict(tunables)
    for text in texts:
        name, has_step, step = text.partition("=")
        for tunable in tunables_named(version, name):
            chosen = own.get(tunable.name, tunable)
            tunables[tunable.name] = _with_step(chosen, step) if has_step else chosen
    left_alone = {tunable.name for name in locked for tunable in tunables_named(version, name)}
    if not tunables.keys() - left_alone:
        what = "an option" if version.program else "a weight or a search parameter"
        raise InputError(f"there is nothing to tune: choose {what} that is not locked")
    return [tunable for tunable in tunables.values() if tunable.name not in left_alone]


def with_tunables(version: AnyVersion, tunables: Sequence[Tunable], values: Iterable[float]) -> AnyVersion:
    """Raises InputError."""
    weights, options = {}, {}
    for tunable, value in zip(tunables, values, strict=True):
        if tunable.is_word:
            options[tunable.name] = number_text(tunable.nearest(value))
        else:
            weights[WeightKey(*tunable.name.split("."))] = tunable.nearest(value)
    if isinstance(version, Version):
        version = replace(version, evaluation=with_values(version.evaluation, weights))
    return version.with_options(options)


def _options_named(version: PlayerVersion, text: str) -> list[Tunable]:
    """The prefix may be left out. A `*` in the name stands for any letters."""
    known = {plain_name(each.name): each for each in word_tunables(version)}
    if not known:
        remedy = ": declare one with arena.option, or set option.NAME in its SPEC" * (version.kind == "bot")
        raise InputError(f"{version.name} has no numeric options{remedy}")
    name, prefix = plain_name(text), next(iter(known)).partition(".")[0]
    name = f"{prefix}.*" if name == prefix else f"{prefix}.{name.removeprefix(f'{prefix}.')}"
    if name in known:
        return [known[name]]
    if found := [each for key, each in known.items() if fnmatchcase(key, name) and not is_setup_option(key)]:
        return found
    wanted = f"{prefix}.{text.strip().removeprefix(f'{prefix}.').replace(' ', '_')}"
    raise unknown_name(f"numeric option of {version.name}:", wanted, [each.name for each in known.values()])


def _of_option(option: NumericOption, value: float) -> Tunable:
    span = option.high - option.low
    step = span / _STEPS_IN_A_RANGE if span < ENDLESS_RANGE else abs(value or option.default or 1) / 10
    step = max(1, round(step)) if option.is_whole else float(f"{step:.2g}")
    return Tunable(option.name, value, step, option.low, option.high, "int" if option.is_whole else "float")


def _of_weight(version: Version, key: WeightKey) -> Tunable:
    value = weight_at(version.evaluation, key)
    step = max(_STEP_OF_WEIGHT * abs(value), _STEP_OF_LEAD * version.game.decisive_lead)
    return Tunable(str(key), value, float(f"{step:.2g}"), -MAX_WEIGHT, MAX_WEIGHT)


def _of_parameter(version: AnyVersion, parameter: SearchParameter) -> Tunable:
    name = PARAMETER_PREFIX + parameter.name
    value = read_number(version.options.get(name, str(version.defaults[name])), name)
    return Tunable(name, value, parameter.step, parameter.low, parameter.high)


def _with_step(tunable: Tunable, text: str) -> Tunable:
    step = read_number(text, f"the step of {tunable.name}", "step")
    least = 1 if tunable.is_whole else 1e-9 if tunable.is_word else 0.001
    if not least <= step <= tunable.high - tunable.low:
        raise InputError(
            f"the step of {tunable.name} must be from {least} to {tunable.high - tunable.low:g}, not {step:g}",
            key="step",
        )
    return msgspec.structs.replace(tunable, step=step)
