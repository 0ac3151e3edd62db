"""The process that measures users' terms for `evaluation/own_terms/measuring.py`. It finds games by name.

After a hang or a crash it sends its stack, and no reply.
"""

import faulthandler
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial

from engines.catalog import get_game
from engines.evaluation.own_terms.code import OwnCode
from engines.evaluation.own_terms.errors import TermError
from engines.evaluation.own_terms.program import Program, sample_positions
from engines.evaluation.terms import Feature
from engines.process.channel import Channel, Request
from engines.process.inside import flush_prints, leave

_COMPILE_SECONDS = 120
_MAX_BYTES = 4 * 2**30


@lru_cache(maxsize=8)
def _program(game_name: str, file: str, source: str) -> Program:
    game = get_game(game_name)
    program = OwnCode(game, game.vocabulary, file, source).run_here()
    program.try_out(program.outlines)
    return program


def _measure(request: Request, allow: Callable[[float], None]) -> list[dict[str, list[Feature]]]:
    game, patience = get_game(request["game"]), request["patience"]
    sample_positions(game)
    allow(patience)
    program = _program(game.name, request["file"], request["source"])
    compiled = [name for name, outline in program.outlines.items() if outline.is_compiled]
    allow(_COMPILE_SECONDS)
    native = None
    if compiled:
        from engines.evaluation.own_terms.native import native_terms  # loads Numba

        native = native_terms(program, compiled, on_compiled=partial(allow, patience))
    allow(patience)
    answers = []
    for position in map(game.start, request["positions"]):
        answers.append({name: program.features(name, position) for name in program.outlines})
        if native:
            native.compare(position, answers[-1])
    return answers


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MAX_BYTES, _MAX_BYTES))


def main() -> None:
    channel = Channel()
    _limit_memory()
    faulthandler.enable(channel.replies)
    # This watchdog needs no GIL, so it ends any hang.
    allow = partial(faulthandler.dump_traceback_later, exit=True, file=channel.replies)
    for request in channel.requests():
        try:
            reply: dict[str, object] = {"features": _measure(request, allow)}
        except TermError as error:
            reply = {"error": error.args}
        faulthandler.cancel_dump_traceback_later()
        flush_prints()
        channel.send("Measured", **reply)
    leave()


if __name__ == "__main__":
    main()
