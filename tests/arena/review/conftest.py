from contextlib import ExitStack, closing

import pytest

from arena import get_game
from arena.analysis.analysts import OWN_ENGINE
from arena.review.analyst import Analyst
from players.specs.parsing import parse_spec


@pytest.fixture
def analyst():
    with ExitStack() as stack:

        def make(name, engine=OWN_ENGINE, lines=1):
            game = get_game(name)
            return stack.enter_context(closing(Analyst(parse_spec(str(engine), game), game, lines)))

        yield make
