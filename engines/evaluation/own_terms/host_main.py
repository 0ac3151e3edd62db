"""The other end of `host.py`. It answers in JSON lines, and after a hang or a crash its last words are its stack."""

import faulthandler
import json
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from typing import IO, Any

from engines.catalog import get_game
from engines.evaluation.own_terms.code import OwnCode
from engines.evaluation.own_terms.errors import TermError
from engines.evaluation.own_terms.program import Program, sample_positions
from engines.evaluation.terms import Feature

_COMPILE_SECONDS = 120
_MAX_BYTES = 4 * 2**30


@lru_cache(maxsize=8)
def _program(game_name: str, file: str, source: str) -> Program:
    game = get_game(game_name)
    program = OwnCode(game, game.vocabulary, file, source).run_here()
    program.try_out(program.outlines)
    return program


def _measure(request: dict[str, Any], allow: Callable[[float], None]) -> list[dict[str, list[Feature]]]:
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


def _listen(pipe: IO[bytes], requests: "queue.SimpleQueue[bytes]") -> None:
    for line in pipe:
        requests.put(line)
    os._exit(0)  # the parent has gone, and a term may be in the middle of a hang


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MAX_BYTES, _MAX_BYTES))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    replies = os.fdopen(os.dup(1), "wb")
    threading.Thread(target=_listen, args=[os.fdopen(os.dup(0), "rb"), requests], daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # a term may print
    _limit_memory()
    faulthandler.enable(replies)
    while True:
        request = json.loads(requests.get())
        try:
            # This watchdog needs no GIL, so it ends any hang.
            features = _measure(request, partial(faulthandler.dump_traceback_later, exit=True, file=replies))
            reply: dict[str, object] = {"features": features}
        except TermError as error:
            reply = {"error": error.args}
        faulthandler.cancel_dump_traceback_later()
        sys.stdout.flush()
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()


if __name__ == "__main__":
    main()
