"""The process in which one bot plays one game."""

import math
import random
from pathlib import Path

from engines.game import Game
from engines.process.channel import Request
from engines.search.backend import Progress
from players.external.bots.loader import explain, load_bot
from players.external.host import HostedContext, PlayerHost
from players.player import Info, Player

_MAX_COUNT = 10**18


class BotHost(PlayerHost):
    """Hosts a bot whose files lie in the working folder."""

    report_interval = 0.05
    _entry = Path()

    def prepared_player(self, wanted: str, game: Game, progress: Progress) -> Player:
        self._entry = Path(wanted).absolute()
        random.seed(0)  # what a bot draws while it is imported is the same in every game
        player = load_bot(self._entry)
        player.prepare(game, progress)
        return player

    def context_for(self, request: Request) -> HostedContext:
        if request["start"] is not None:
            random.seed(request["seed"] + 1)
        context = super().context_for(request)
        if not context.limits.is_timed:  # a bot that thinks until it is told to stop must not run into the ceiling
            context.deadline = context.started + 0.9 * request["ceiling"]
        return context

    def explain(self, error: BaseException) -> tuple[str, str]:
        return explain(error, self._entry.parent)

    def plain(self, info: Info) -> dict[str, object]:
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


if __name__ == "__main__":
    BotHost().run()
