"""What a release offered stays. Lines may be added to `api.txt` and `commands.txt`, and never changed or removed."""

import dataclasses
import functools
import inspect
import pkgutil
import re
from pathlib import Path

import pytest
import typer

import arena
from arena.cli.app import build_app
from engines.editing import PositionEditor
from engines.retrograde.endgame import Endgame

HERE = Path(__file__).parent


def pinned(name):
    return [line for line in (HERE / name).read_text(encoding="utf-8").splitlines() if line and line[0] != "#"]


@functools.cache
def subjects():
    """The package's names, and an example of each thing that they return."""
    standings = arena.run_tournament("morris", ["random", "greedy"], pairs=1, jobs=1, openings="none")
    return {
        **{name: getattr(arena, name) for name in arena.__all__},
        "context": arena.Context(),
        "chess": arena.get_game("chess"),
        "chess_position": arena.get_game("chess").start(),
        "reversi_position": arena.get_game("reversi").start(),
        "record": arena.play_game("reversi", arena.Random(), arena.Random()),
        "standings": standings,
        "standing": standings.players[0],
    }


@pytest.mark.parametrize("line", pinned("api.txt"))
def test_a_released_name_takes_its_arguments(line):
    path, has_arguments, written = line.removesuffix(")").partition("(")
    owner, *members = path.split(".")
    found = pkgutil.resolve_name(path) if ":" in path else functools.reduce(getattr, members, subjects()[owner])
    if not has_arguments:
        return
    before, _, after = written.partition("*")
    placed, named = ([word.strip() for word in part.split(",") if word.strip()] for part in (before, after))
    signature = inspect.signature(found)
    assert list(signature.parameters)[: len(placed)] == [word.rstrip("=") for word in placed]
    signature.bind(*placed, **{word.rstrip("="): None for word in named})
    signature.bind(*(word for word in placed if not word.endswith("=")))


def test_a_game_or_player_of_a_release_needs_no_new_method():
    assert arena.Player.__abstractmethods__ == {"choose"}
    assert arena.Game.__abstractmethods__ == {"start"}
    assert arena.Position.__abstractmethods__ == {"game", "turn", "legal_moves", "play", "outcome", "key", "__str__"}
    assert PositionEditor.__abstractmethods__ == {"draft_of", "read", "sketch", "flaws"}
    assert Endgame.__abstractmethods__ == {"size", "index_of", "position_at", "walker"}


def test_every_name_on_offer_is_pinned_and_documented():
    names = {line.partition("(")[0] for line in pinned("api.txt")}
    guide = (HERE.parents[1] / "docs" / "library.md").read_text(encoding="utf-8")
    assert [name for name in arena.__all__ if name not in names] == []
    assert [name for name in arena.__all__ if f"`{name}" not in guide] == []
    elsewhere = {word for name in names if ":" in name for word in re.match(r"(.*):(\w+)", name).groups()}
    members = {name.partition(".")[2] for name in names if name.startswith(("Game.", "GameFiles."))}
    assert [word for word in elsewhere | members if f"`{word}`" not in guide] == []


def test_the_values_that_programs_compare_with_stay():
    assert [side.value for side in arena.Side] == ["first", "second"]
    assert dataclasses.astuple(arena.TimeControl.parse("40/10+0.1")) == (10, 0.1, 40)
    assert issubclass(arena.IllegalMove, arena.InputError)
    assert issubclass(arena.InvalidPosition, arena.InputError)


def flags_of(command, path="arena"):
    """Each command alone, and with each of its arguments and flags."""
    yield path
    command.make_context(path, [], resilient_parsing=True)  # the flags of settings are made on use
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    yield from (f"{path} <{number}>" for number in range(1, len(arguments) + 1))
    for option in command.params:
        if option not in arguments and not option.hidden:
            yield from (f"{path} {flag}" for flag in (*option.opts, *option.secondary_opts))
    for name, inner in getattr(command, "commands", {}).items():
        if not inner.hidden:
            yield from flags_of(inner, f"{path} {name}")


def test_the_commands_and_flags_are_those_that_are_pinned():
    released = set()
    for line in pinned("commands.txt"):
        command, _, flags = line.partition(":")
        released |= {command, *(f"{command} {flag}" for flag in flags.split())}
    offered = set(flags_of(typer.main.get_command(build_app())))
    assert sorted(released - offered) == []
    assert sorted(offered - released) == [], "add what is new to commands.txt"
