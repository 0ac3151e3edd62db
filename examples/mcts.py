"""Monte Carlo tree search with UCB1. It knows nothing of the game but its rules."""

import math

from arena import Context, Info, Move, Player, Position

EXPLORATION = 1.0
MAX_PLAYOUT_PLIES = 80
PLAYOUTS_WITHOUT_A_CLOCK = 200


class Node:
    def __init__(self, position: Position) -> None:
        self.position = position
        self.untried = list(position.legal_moves())
        self.children: list[Node] = []
        self.visits = 0
        self.reward = 0.0  # for the side that moved into this position

    def most_promising(self) -> "Node":
        def bound(child: Node) -> float:
            return child.reward / child.visits + EXPLORATION * math.sqrt(math.log(self.visits) / child.visits)

        return max(self.children, key=bound)


class MonteCarlo(Player):
    def choose(self, position: Position, context: Context) -> Move:
        root, deepest = Node(position), 0
        playouts = context.limits.nodes or (math.inf if context.limits.is_timed else PLAYOUTS_WITHOUT_A_CLOCK)
        while root.visits == 0 or (root.visits < playouts and not context.should_stop()):
            path = self.descend(root, context)
            winner = self.play_out(path[-1].position, context)
            for node in path:
                node.visits += 1
                node.reward += 0.5 if winner is None else winner != node.position.turn
            best = max(root.children, key=lambda child: child.visits)
            context.propose(best.position.last_move)
            deepest = max(deepest, len(path) - 1)
        move = best.position.last_move
        context.report(Info(deepest, root.visits, pv=[move], extra={"win_rate": best.reward / best.visits}))
        return move

    def descend(self, node: Node, context: Context) -> list[Node]:
        """Follow the most promising moves, and add one new position at the end."""
        path = [node]
        while node.children and not node.untried:
            node = node.most_promising()
            path.append(node)
        if node.untried:
            move = node.untried.pop(context.rng.randrange(len(node.untried)))
            node.children.append(Node(node.position.play(move)))
            path.append(node.children[-1])
        return path

    def play_out(self, position: Position, context: Context):
        """The winner of a random game from here. One that is cut short counts as a draw."""
        for _ in range(MAX_PLAYOUT_PLIES):
            if outcome := position.outcome():
                return outcome.winner
            if context.should_stop():
                break
            position = position.play(context.rng.choice(position.legal_moves()))
        return None
