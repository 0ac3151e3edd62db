"""Gathers the commands, and turns a mistake in their use into one line."""

import importlib
import pkgutil
from typing import Annotated

import typer

from arena.cli import commands
from arena.cli.options import tune
from engines.errors import InputError


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"arena {version('reversi-chess-arena')}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Play Reversi and chess, and run bot tournaments. `arena` alone, or with a file of games, opens the window."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_root, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    if tune.registered_commands:
        app.add_typer(tune, name="tune")
    return app


def run_command(arguments: list[str]) -> int:
    try:
        status = build_app()(arguments, prog_name="arena", standalone_mode=False)
    except typer.Abort:
        return 1
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        message = error.format_message().rstrip(".")
        raise InputError(f"{message}. See `{context.command_path if context else 'arena'} --help`.") from None
    return 1 if status else 0
