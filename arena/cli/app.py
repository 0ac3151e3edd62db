"""Gathers the commands, and turns a mistake in their use into one line."""

import importlib
import io
import pkgutil
from contextlib import redirect_stdout, suppress
from functools import cache
from typing import Annotated, Any

import typer

from arena.about import VERSION
from arena.cli import commands
from arena.cli.completion import escaped_for_bash
from arena.cli.options import tune
from engines.errors import InputError

_HEADINGS = {"Tournaments": 1, "Players": 2, "Positions": 3}
"""Their order in the help. Others follow."""


def _show_version(context: typer.Context, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        print(f"arena {VERSION}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Play board games and run bot tournaments. `arena` alone, or with a file of games, opens the window."""


@cache
def build_app() -> typer.Typer:
    """Built once, since each build would add the same commands to `tune` again."""
    app = typer.Typer(
        callback=_root, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    app.add_typer(tune, name="tune", rich_help_panel="Evaluations")
    return app


def _tidy_help(command: Any, context: typer.Context) -> None:
    """Typer would write `<bool>` after each flag."""
    for parameter in command.get_params(context):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for inner in getattr(command, "commands", {}).values():
        _tidy_help(inner, context)


@cache
def _root_command() -> Any:
    root: Any = typer.main.get_command(build_app())  # calling the app itself would replace `sys.excepthook`
    root.commands = dict(sorted(root.commands.items(), key=lambda item: _HEADINGS.get(item[1].rich_help_panel, 9)))
    _tidy_help(root, typer.Context(root, **root.context_settings))
    return root


def answer_shell(instruction: str) -> int:
    """The shell runs `arena` at each Tab, with the command line in the environment."""
    if instruction != "complete_bash":
        return run_command([])
    with redirect_stdout(io.StringIO()) as choices, suppress(SystemExit):
        run_command([])
    print("\n".join(map(escaped_for_bash, choices.getvalue().splitlines())))
    return 0


def run_command(arguments: list[str]) -> int:
    try:
        status = _root_command()(arguments, prog_name="arena", standalone_mode=False)
    except typer.Abort:
        return 1
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        message = error.format_message().rstrip(".")
        raise InputError(f"{message}. See `{context.command_path if context else 'arena'} --help`.") from None
    return 1 if status else 0
