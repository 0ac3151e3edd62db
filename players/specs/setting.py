"""How a setting of an event is declared: as the annotation of its field, beside its type and default."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from types import UnionType
from typing import Any, NamedTuple, get_args

from engines.errors import InputError


class Bounds(NamedTuple):
    words: str
    """They follow "must be"."""
    hold: Callable[[float], bool]


class Setting(NamedTuple):
    """All that the flag, the key of an event file and the field of the window's form are made from."""

    title: str
    """In the form."""
    help: str
    """Of the flag. `{default:g}` stands for the default."""
    group: str = ""
    """The panel of the help, and the tab of the form."""
    bounds: Bounds | None = None
    choices: Mapping[str, str] | None = None
    """Their titles, by value."""
    hint: str = ""
    """The form's tooltip, where it says more than the help."""
    placeholder: str | None = None
    """What an empty field shows, if not the default."""
    flag: str = ""
    """If it is not the key."""
    metavar: str | None = None
    is_path: bool = False
    """Whether it may name a file or folder beside the event's file."""
    in_bot_check: bool = False

    # `settings_of` takes these from the field.
    name: str = ""
    type: Any = None
    default: Any = None

    @property
    def key(self) -> str:
        return self.name.replace("_", "-")

    def check(self, value: Any) -> None:
        if self.bounds and value is not None and not self.bounds.hold(value):
            raise InputError(f"{self.key} must be {self.bounds.words}, not {value}", key=self.key)


@cache
def settings_of(owner: type) -> tuple[Setting, ...]:
    """Of a class whose every field is `Annotated[TYPE, Setting(...)]`. A `type` is given without its `| None`."""
    settings = []
    for name, field in inspect.signature(owner).parameters.items():
        kind, setting = get_args(field.annotation)
        kind = get_args(kind)[0] if isinstance(kind, UnionType) else kind
        default = None if field.default is field.empty else field.default
        settings.append(
            setting._replace(name=name, type=kind, default=default, help=setting.help.format(default=default))
        )
    return tuple(settings)


def check_bounds(values: object) -> None:
    owner: type = type(values)
    for setting in settings_of(owner):
        setting.check(getattr(values, setting.name))
