"""Reversi on a grid of characters: slow, obvious, and independent of the bitboards."""


def flips(cells, square, own):
    if cells[square] != "-":
        return []
    flipped = []
    for columns, rows in [(c, r) for c in (-1, 0, 1) for r in (-1, 0, 1) if c or r]:
        column, row, run = square % 8 + columns, square // 8 + rows, []
        while 0 <= column < 8 and 0 <= row < 8 and cells[8 * row + column] != "-":
            if cells[8 * row + column] == own:
                flipped += run
                break
            run.append(8 * row + column)
            column, row = column + columns, row + rows
    return flipped


def successors(text):
    """Each move that places a disc, with the text of the position after it."""
    cells, own = text.split()
    after = {}
    for square in range(64):
        if flipped := flips(cells, square, own):
            board = "".join(own if index in (square, *flipped) else cell for index, cell in enumerate(cells))
            after["abcdefgh"[square % 8] + str(square // 8 + 1)] = f"{board} {'O' if own == 'X' else 'X'}"
    return after
