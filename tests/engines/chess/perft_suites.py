"""Readers for the perft suites in the reference data."""

IMPOSSIBLE_IN_SUITE = {"standard.epd": 1, "chess960.perft": 0, "tricky.perft": 6}


def read_suite(path):
    """(FEN, {depth: leaves}) for each position."""
    suite = []
    for line in path.read_text().splitlines():
        if ";D" in line:
            fen, *counts = line.split(";D")
            suite.append((fen.strip(), dict(map(int, count.split()) for count in counts)))
        elif line.startswith("epd "):
            suite.append((line[4:], {}))
        elif line.startswith("perft "):
            suite[-1][1][int(line.split()[1])] = int(line.split()[2])
    return suite
