"""A UCI or XBoard engine that answers `go` with its arguments, one on each line."""

import sys

ANSWERS = {"uci": "uciok", "isready": "readyok", "protover": "feature setboard=1 done=1", "go": "\n".join(sys.argv[1:])}

for line in sys.stdin:
    command = line.split()[0]
    if command == "quit":
        break
    if command in ANSWERS:
        print(ANSWERS[command], flush=True)
