"""The process in which one bot plays one game. It speaks JSON lines with `bot.py`, and imports little."""

import faulthandler
import io
import json
import math
import os
import random
import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from engines.catalog import get_game
from engines.position import Move
from players.external.bots.loader import explain, load_bot
from players.player import Context, Info, Resign
from players.search.limits import ClockReading, Limits, TimeControl

_REPORT_INTERVAL = 0.05
_MAX_COUNT = 10**18


class Channel:
    """Takes over standard input and output, so that the bot can neither read nor corrupt them."""

    def __init__(self) -> None:
        self.requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "wb")
        self._lock = threading.Lock()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)

    def send(self, kind: str, **fields: object) -> None:
        line = json.dumps({"type": kind, **fields}, ensure_ascii=False).encode(errors="replace")
        with self._lock:
            self._replies.write(line + b"\n")
            self._replies.flush()


class HostedContext(Context):
    """Passes proposals on at once, since the bot may be killed a moment later, and reports a few times a second."""

    def __init__(self, request: dict[str, Any], channel: Channel) -> None:
        limits, clock, opponent_clock = request["limits"], request["clock"], request["opponent_clock"]
        super().__init__(
            Limits(**{**limits, "tc": limits["tc"] and TimeControl(**limits["tc"])}),
            random.Random(request["seed"]),
            clock=clock and ClockReading(**clock),
            opponent_clock=opponent_clock and ClockReading(**opponent_clock),
            expected_moves=request["expected_moves"],
            on_report=self._send_soon,
            analysing=request["analysing"],
            started=request["started"],
        )
        if not self.limits.is_timed:  # a bot that thinks until it is told to stop must not run into the ceiling
            self.deadline = self.started + 0.9 * request["ceiling"]
        self._id = request["id"]
        self._channel = channel
        self._unsent: dict[int, dict[str, object]] = {}
        self._next_report = 0.0

    def propose(self, move: Move) -> None:
        if isinstance(move, str) and move != self.proposed:
            self._channel.send("Proposal", id=self._id, move=move[:200])
        super().propose(move)

    def send_reports(self) -> None:
        unsent, self._unsent = self._unsent, {}
        for _, info in sorted(unsent.items()):
            self._channel.send("Report", id=self._id, info=info)

    def _send_soon(self, reports: Sequence[Info]) -> None:
        self._unsent[len(reports)] = _plain(reports[-1])
        if time.perf_counter() >= self._next_report:
            self._next_report = time.perf_counter() + _REPORT_INTERVAL
            self.send_reports()


def _plain(info: Info) -> dict[str, object]:
    """A bot's report may hold anything, so it is reduced to what can be stored."""
    score = info.score if info.score and math.isfinite(info.score.value) else None
    counters = [(name, value) for name, value in info.extra.items() if hasattr(value, "__float__")][:16]
    return {
        "depth": max(0, min(int(info.depth), 9999)),
        "nodes": max(0, min(int(info.nodes), _MAX_COUNT)),
        "score": score and {"value": float(score.value), "proven": bool(score.proven), "plies": score.plies},
        "pv": [str(move)[:20] for move in info.pv[:64]],
        "extra": {str(name)[:40]: float(value) for name, value in counters if math.isfinite(value)},
        "seconds": float(info.seconds) if 0 <= info.seconds < _MAX_COUNT else 0.0,
    }


def _peak_memory() -> int:
    """In bytes, where the system tells. It catches what was taken and freed between two looks by the parent."""
    with suppress(OSError, IndexError):
        return 1024 * int(Path("/proc/self/status").read_bytes().split(b"VmHWM:")[1].split()[0])
    return 0


def _flush_prints() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()


def serve(entry: Path, game_name: str, channel: Channel) -> None:
    game = get_game(game_name)
    random.seed(0)  # what a bot draws while it is imported is the same in every game
    player = load_bot(entry)
    player.prepare(game, lambda share: channel.send("Compiling", share=share))
    _flush_prints()
    channel.send("Ready", memory=_peak_memory(), backend=str(player.backend) if player.backend else None)

    position = game.start()
    for line in channel.requests:
        request = json.loads(line)
        if request["type"] == "Close":
            player.close()
            return
        if request["start"] is not None:
            position = game.start(request["start"])
            random.seed(request["seed"] + 1)
        for move in request["moves"]:
            position = position.play(move)
        context = HostedContext(request, channel)
        try:
            answer: object = player.choose(position, context)
        except Resign:
            reply: dict[str, object] = {"resigns": True}
        else:
            reply = {"move": answer[:200]} if isinstance(answer, str) else {"other": f"{answer!r:.200}"}
        context.send_reports()
        _flush_prints()
        channel.send("Answer", id=request["id"], memory=_peak_memory(), **reply)


def main() -> NoReturn:
    entry, channel = Path(sys.argv[1]), Channel()
    game_name, sys.argv = sys.argv[2], sys.argv[:1]
    faulthandler.enable()
    if sys.platform != "win32":
        faulthandler.register(signal.SIGURG, all_threads=False)  # asked, it says where a late bot is stuck
    try:
        serve(entry, game_name, channel)
    except BaseException as error:
        message, details = explain(error, entry.parent)
        _flush_prints()
        channel.send("Crash", message=message, traceback=details[-4000:])
    _flush_prints()
    os._exit(0)  # without waiting for threads that the bot has left running


if __name__ == "__main__":
    main()
