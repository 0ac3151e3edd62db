"""Any legal move."""

from engines.position import Move, Position
from players.player import Context, Player
from players.specs.spec import Kind


class Random(Player):
    def choose(self, position: Position, context: Context) -> Move:
        return context.rng.choice(position.legal_moves())


KIND = Kind("random", "Random", "Plays any legal move.", lambda spec, game, rules, engine_cache: Random(), time_use=0.0)
