"""Keeps track of how much of a game a child has been told."""

from engines.position import Move, Position


class ChildBoard:
    """The board that a child keeps, as far as we have told it. Only what it lacks needs to be sent."""

    def __init__(self) -> None:
        self.told: Position | None = None
        self._own_move: Move | None = None

    def expect(self, position: Position, move: Move) -> None:
        """The child has played `move` on its own board, and need not be told of it."""
        self.told, self._own_move = position, move

    def catch_up(self, position: Position) -> tuple[Position | None, list[Position]]:
        """The start, if the child must begin afresh, and the positions that each further move led to."""
        told, own_move = self.told, self._own_move
        self.told, self._own_move = position, None
        later: list[Position] = []
        while position.previous is not None:
            if position is told if own_move is None else position.previous is told and position.last_move == own_move:
                return None, later[::-1]
            later.append(position)
            position = position.previous
        return None if position is told and own_move is None else position, later[::-1]
