"""The process in which one bot plays one game."""

import atexit
import os
import random
import sys
from dataclasses import asdict
from pathlib import Path

from engines.game import Game
from engines.process.channel import Request
from engines.search.backend import Progress
from players.external.bots.loader import explain, load_bot, make_importable
from players.external.host import HostedContext, PlayerHost
from players.player import Info, Player

_ENTRY_VARIABLE = "ARENA_BOT_ENTRY"


class BotHost(PlayerHost):
    """Hosts a bot whose files lie in the working folder."""

    report_interval = 0.05
    _entry = Path()

    def prepared_player(self, wanted: str, game: Game, progress: Progress) -> Player:
        self._entry = Path(wanted).absolute()
        os.environ[_ENTRY_VARIABLE] = str(self._entry)
        random.seed(0)  # what a bot draws while it is imported is the same in every game
        player = load_bot(self._entry)
        player.prepare(game, progress)
        _seed_numpy(0)  # which imports `numpy.random` off the clock
        return player

    def context_for(self, request: Request) -> HostedContext:
        if request["start"] is not None:
            random.seed(request["seed"] + 1)
            _seed_numpy(request["seed"])
        context = super().context_for(request)
        if not context.limits.is_timed:  # a bot that thinks until it is told to stop must not run into the ceiling
            context.deadline = context.started + 0.9 * request["ceiling"]
        return context

    def explain(self, error: BaseException) -> tuple[str, str]:
        return explain(error, self._entry.parent)

    def plain(self, info: Info) -> dict[str, object]:
        """Cut to a size that is stored with every move."""
        return {
            "depth": info.depth,
            "nodes": info.nodes,
            "score": info.score and asdict(info.score),
            "pv": [move[:20] for move in info.pv[:64]],
            "extra": {name[:40]: value for name, value in [*info.extra.items()][:16]},
            "seconds": info.seconds,
        }

    def end(self) -> None:
        atexit._run_exitfuncs()  # as at a usual exit, or the semaphores of `multiprocessing` would outlast the bot


def _seed_numpy(seed: int) -> None:
    """Only if the bot has imported it."""
    if generator := getattr(sys.modules.get("numpy"), "random", None):
        generator.seed(seed % 2**32)


if __name__ == "__main__":
    BotHost().run()
elif __name__ == "__mp_main__":  # a process that the bot has spawned through `multiprocessing`
    make_importable(Path(os.environ[_ENTRY_VARIABLE]))
