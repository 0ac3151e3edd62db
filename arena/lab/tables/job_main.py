"""The process that builds or verifies tables for the window. It stops when its input closes."""

import threading
from typing import IO

from arena.lab.tables.job import Finished, Order, Progressed
from arena.lab.tables.listing import find_endgames
from arena.match.control import Cancelled
from arena.workers.inside import Outbox, leave, leave_after, take_pipes
from arena.workers.wire import read_frames
from engines.errors import Failure, InputError
from engines.retrograde.endgame import Stage, with_needs
from engines.retrograde.folder import TableFolder

_CHECKPOINT_GRACE_SECONDS = 2.5


def main() -> None:
    commands, reports = take_pipes()
    order: Order | None = next(read_frames(commands, Order), None)
    if order is None:
        return
    outbox, stopped = Outbox(reports), threading.Event()
    threading.Thread(target=_stop_at_the_end_of, args=(commands, stopped), daemon=True).start()

    def watch(stage: Stage) -> None:
        if stopped.is_set():
            raise Cancelled
        outbox.hold(Progressed(stage))

    work = TableFolder().verify if order.verify_only else TableFolder().build
    try:
        for endgame in with_needs(each for game, name in order.tables for each in find_endgames([name], game)):
            work(endgame, watch)
        outbox.send(Finished())
    except (InputError, Failure) as error:
        outbox.send(Finished(str(error)))
    except Cancelled:
        pass
    stopped.wait()  # to leave before the owner says so would look like a crash
    leave()


def _stop_at_the_end_of(commands: IO[bytes], stopped: threading.Event) -> None:
    commands.read()
    stopped.set()
    leave_after(_CHECKPOINT_GRACE_SECONDS)


if __name__ == "__main__":
    main()
