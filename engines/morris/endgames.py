"""The Morris endgames that retrograde analysis solves: 3-3, 4-3 and 4-4, with all stones placed."""

from collections.abc import Mapping

from engines.morris.layout import images_of, part_size, part_start, sets_of
from engines.morris.rules import WHITE, MorrisPosition
from engines.position import Position
from engines.retrograde.endgame import Endgame, Walker


class Stones(Endgame):
    """The endgame of so many stones against so many. It holds both sides to move. Colours make no difference."""

    game = "morris"

    def __init__(self, more: int, fewer: int, needs: tuple[Endgame, ...] = ()) -> None:
        self.name = f"{more}-{fewer}"
        self.description = f"{more} stones against {fewer}"
        self.needs = needs
        self._more, self._fewer = more, fewer

    @property
    def size(self) -> int:
        return part_start(self._more, self._fewer) + part_size(self._more, self._fewer)

    def index_of(self, position: Position) -> int | None:
        assert isinstance(position, MorrisPosition)
        counts = position.mover.bit_count(), position.opponent.bit_count()
        if any(position.hands) or (max(counts), min(counts)) != (self._more, self._fewer):
            return None
        mover, opponent = min(zip(images_of(position.mover), images_of(position.opponent), strict=True))
        own, other = map(sets_of, counts)
        return part_start(*counts) + own.shape_numbers[mover] * len(other.sets) + other.set_numbers[opponent]

    def position_at(self, index: int) -> Position:
        counts = self._more, self._fewer
        counts = counts if index >= part_start(*counts) else counts[::-1]
        own, other = map(sets_of, counts)
        shape, opponent = divmod(index - part_start(*counts), len(other.sets))
        return MorrisPosition(own.shapes[shape], other.sets[opponent], (0, 0), WHITE)

    def walker(self, needed: Mapping[str, bytes]) -> Walker:
        from engines.search.compiling.kernel_cache import load_kernels

        load_kernels("engines.morris.kernel.walk", vectorise=False)
        from engines.morris.kernel.walk import walker_for

        return walker_for(self._more, self._fewer, next(iter(needed.values()), b""))


_THREE_THREE = Stones(3, 3)
_FOUR_THREE = Stones(4, 3, (_THREE_THREE,))
ENDGAMES = (_THREE_THREE, _FOUR_THREE, Stones(4, 4, (_FOUR_THREE,)))
