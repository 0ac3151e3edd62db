"""Morris moves on sets of point names, written from the picture of the board."""

MILLS = [
    line.split()
    for line in (
        *("a7 d7 g7", "b6 d6 f6", "c5 d5 e5", "a4 b4 c4", "e4 f4 g4", "c3 d3 e3", "b2 d2 f2", "a1 d1 g1"),
        *("a1 a4 a7", "b2 b4 b6", "c3 c4 c5", "d1 d2 d3", "d5 d6 d7", "e3 e4 e5", "f2 f4 f6", "g1 g4 g7"),
    )
]
POINTS = {point for mill in MILLS for point in mill}
EDGES = [{mill[1], end} for mill in MILLS for end in (mill[0], mill[2])]


def in_mill(point, stones):
    return any(point in mill and stones.issuperset(mill) for mill in MILLS)


def slow_moves(own, other, in_hand):
    """Each move, with the two sides' stones after it."""
    moves = {}
    for origin in [None] if in_hand else own:
        for target in POINTS - own - other:
            if origin and len(own) > 3 and {origin, target} not in EDGES:
                continue
            name, after = f"{origin}-{target}" if origin else target, own - {origin} | {target}
            if in_mill(target, after):
                for taken in [stone for stone in other if not in_mill(stone, other)] or other:
                    moves[f"{name}x{taken}"] = after, other - {taken}
            else:
                moves[name] = after, other
    return moves
