"""Makes flags of an event's settings."""

import inspect
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from arena.cli.completion import game_names
from players.specs.setting import Setting

_FLAG_TYPES: dict[object, Any] = {bool: bool, int: int | None, float: float | None, tuple[str, ...]: list[str] | None}
"""Any other is given as text."""


class SettingsCommand(TyperCommand):
    """A command with a flag for each of some settings. It finds those that were given in `context.obj`, by name.

    The flags are made only when the command is chosen, so that no other has to import the settings.
    """

    after: str
    """The parameter that the flags follow in the help."""
    _flags: list[Any] | None = None

    def settings(self) -> list[Setting]:
        raise NotImplementedError

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if self._flags is None:
            self._flags = _flags_of(self.settings())
            place = [each.name for each in self.params].index(self.after) + 1
            self.params[place:place] = self._flags
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        values = {flag.name: ctx.params.pop(flag.name) for flag in self._flags or []}
        ctx.obj = {name: value for name, value in values.items() if value is not False and value not in (None, (), [])}
        return super().invoke(ctx)


def _flags_of(settings: list[Setting]) -> list[Any]:
    """Typer makes flags only from the parameters of a function."""

    def function() -> None: ...

    function.__signature__ = inspect.Signature([*map(_parameter, settings)])  # type: ignore[attr-defined]
    app = typer.Typer(add_completion=False)
    app.command()(function)
    return typer.main.get_command(app).params


def _parameter(setting: Setting) -> inspect.Parameter:
    option = typer.Option(
        setting.flag or f"--{setting.key}",
        help=setting.help,
        metavar="" if setting.type is bool else setting.metavar,
        rich_help_panel=setting.group or None,
        show_default=False,
        autocompletion=game_names if setting.key == "game" else None,
    )
    annotation = Annotated[_FLAG_TYPES.get(setting.type, str | None), option]  # type: ignore[valid-type]
    default = False if setting.type is bool else None
    return inspect.Parameter(setting.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
