"""The `arena` command."""

import io
import os
import sys
from pathlib import Path

from engines.errors import Failure, InputError


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a name that the terminal cannot show is no reason to fail
    try:
        status = _dispatch(sys.argv[1:])
        sys.stdout.flush()
    except (InputError, Failure) as error:
        print(f"arena: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more at exit
        return 1
    return status


def _dispatch(arguments: list[str]) -> int:
    # The window opens without loading the command line's libraries.
    if not arguments or (len(arguments) == 1 and Path(arguments[0]).suffix and not arguments[0].startswith("-")):
        from arena.gui.launch import open_window

        return open_window(Path(arguments[0]) if arguments else None)
    from arena.cli.app import run_command

    return run_command(arguments)
