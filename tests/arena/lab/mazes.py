"""Small random games full of cycles, and a brute force that knows only their rules."""

import random
from functools import cache

from arena import Game, Outcome, Position, Side


class Maze(Game):
    """A token moves between rooms. Going down a floor cannot be undone, and resets the counters that draw."""

    name = title = "maze"

    def __init__(self, seed):
        rng = random.Random(seed)
        self.repetitions, self.most_quiet = rng.choice([2, 3]), rng.choice([None, None, 2, 3, 5])
        self.max_margin = rng.choice([None, 3])
        rooms = [(floor, room, side) for floor in (0, 1) for room in range(4) for side in Side]
        self.doors, self.ends = {}, {}
        for room in rooms:
            later = [each for each in rooms if each[0] >= room[0] and each[2] is not room[2]]
            self.doors[room] = rng.sample(later, rng.choice([1, 2, 2, 3]))
            if room[1] == 3 or (room[1] == 2 and rng.random() < 0.3):
                winner = rng.choice([*Side, *Side, None])
                self.ends[room] = Outcome(winner, "end", self.max_margin and rng.randint(0, 3))

    def start(self, text=None):
        return MazePosition(self, (0, 0, Side.FIRST), ())


class MazePosition(Position):
    def __init__(self, game, room, earlier, previous=None, move=None):
        super().__init__(previous, move)
        self._game, self.room, self.earlier = game, room, earlier

    game = property(lambda self: self._game)
    turn = property(lambda self: self.room[2])

    def key(self):
        return self.room

    def legal_moves(self):
        return [] if self.outcome() else [str(door) for door in range(len(self.game.doors[self.room]))]

    def play(self, move):
        assert move in self.legal_moves()
        room = self.game.doors[self.room][int(move)]
        earlier = tuple(sorted((*self.earlier, self.room))) if room[0] == self.room[0] else ()
        return MazePosition(self.game, room, earlier, self, move)

    def outcome(self):
        if self.room in self.game.ends:
            return self.game.ends[self.room]
        if self.earlier.count(self.room) + 1 >= self.game.repetitions:
            return Outcome(None, "repetition")
        return Outcome(None, "quiet-moves") if len(self.earlier) == self.game.most_quiet else None

    def history_matters(self):
        return bool(self.earlier) and self.room not in self.game.ends

    def __str__(self):
        return str(self.room)


@cache
def _value(game, room, earlier):
    position = MazePosition(game, room, earlier)
    if outcome := position.outcome():
        size = 1000 if game.max_margin is None else 1 + (outcome.margin or 0)
        return 0 if outcome.winner is None else size if outcome.winner is position.turn else -size
    best = max(-brute_value(position.play(move)) for move in position.legal_moves())
    return best if game.max_margin else best - (best > 0) + (best < 0)


def brute_value(position):
    """For the mover: 0, or ±(1 + margin), or ±(1000 - plies to the end)."""
    return _value(position.game, position.room, position.earlier)
