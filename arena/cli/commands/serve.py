"""`arena serve`."""

import sys
from typing import Annotated

import typer

from arena.cli.options import GameOption
from arena.workers.timing import defer_full_collections
from engines.catalog import get_game
from engines.errors import InputError, unknown_name


def serve(
    game: GameOption,
    protocol: Annotated[str, typer.Option(help="uci for chess; gtp or nboard for Reversi.")],
    player: Annotated[str, typer.Option(metavar="SPEC", help="Who plays.")] = "alphabeta",
) -> None:
    """Be an engine for another program, on standard input and output."""
    from arena.serve.gtp import GtpServer
    from arena.serve.nboard import NBoardServer
    from arena.serve.server import Server
    from arena.serve.uci import UciServer
    from players.specs.catalog import get_kind
    from players.specs.parsing import parse_spec

    servers: dict[str, type[Server]] = {"uci": UciServer, "gtp": GtpServer, "nboard": NBoardServer}
    chosen = get_game(game)
    fitting = [name for name, server in servers.items() if chosen.name in server.games]
    if protocol.lower() not in fitting:
        raise unknown_name(f"protocol for {chosen.name}:", protocol, fitting)
    spec = parse_spec(player, chosen)
    if get_kind(spec.kind).is_human:
        raise InputError("a human cannot be served: choose another player")
    defer_full_collections()
    lines = (line.decode(errors="replace").lstrip("\ufeff") for line in sys.stdin.buffer)
    servers[protocol.lower()](chosen, spec).run(lines)
