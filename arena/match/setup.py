"""A game as data: all that another process needs to play it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from arena.match.control import Control, Observer
from arena.match.record import GameRecord, MoveRecord
from arena.match.referee import Referee, Seat
from engines.catalog import get_game
from engines.game import Side
from players.catalog import build_player
from players.limits import Limits
from players.player import Player
from players.spec import PlayerSpec
from players.venue import HouseRules, Venue


@dataclass(frozen=True, slots=True)
class GameSetup:
    game: str
    first: PlayerSpec
    second: PlayerSpec
    limits: Limits
    start: str
    played: tuple[MoveRecord, ...] = ()
    """The opening, or the game so far. Its times are charged to the clocks."""
    seed: str = ""
    rules: HouseRules = field(default_factory=HouseRules)

    def spec_of(self, side: Side) -> PlayerSpec:
        return self.first if side is Side.FIRST else self.second

    def limits_of(self, side: Side) -> Limits:
        return self.limits.overridden_by(self.spec_of(side).limits)

    def build_players(self, venue: Venue) -> dict[Side, Player]:
        return {side: build_player(self.spec_of(side), get_game(self.game), self.rules, venue) for side in Side}

    def play(self, players: Mapping[Side, Player], observer: Observer, control: Control) -> GameRecord:
        """Raises Cancelled."""
        seats = {side: Seat(self.spec_of(side).name, players[side], self.limits_of(side)) for side in Side}
        start = get_game(self.game).start(self.start)
        return Referee(start, self.played, seats, self.seed, self.rules, observer, control).run()
