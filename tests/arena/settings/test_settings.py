import pytest

from arena.settings.event import SETTINGS, Event
from arena.settings.event_file import make_event, read_event, write_event
from arena.tournament.entry import plan_event
from engines.errors import InputError


@pytest.mark.parametrize(
    ("settings", "key", "words"),
    [
        ({"pairs": "many"}, "pairs", "pairs must be a whole number, not 'many'"),
        ({"jobs": 0}, "jobs", "jobs must be from 1 to 256, not 0"),
        ({"time_margin": -1}, "time-margin", "time-margin must be from 0 to 3600 seconds, not -1.0"),
        ({"draw-moves": 0}, "draw-moves", "draw-moves must be above zero, not 0"),
        ({"sprt-model": "logstic"}, "sprt-model", "did you mean 'logistic'"),
        ({"sprt": "5,0"}, "sprt", "ELO0 below ELO1"),
        ({"tc": "soon"}, "tc", "cannot read the time control"),
        ({"rounds": 1}, "rounds", "belongs to the swiss format"),
        ({"anchor": "Gredy"}, "anchor", "unknown anchor"),
        ({"openings": "depth"}, "openings", "neither a file"),
        ({"players": ["random", "minmax depth=0"]}, "players", "depth must be from 1"),
    ],
)
def test_an_error_names_its_setting(settings, key, words):
    with pytest.raises(InputError, match=words) as caught:
        plan_event(make_event({"game": "reversi", "players": ["random", "greedy"], **settings}))
    assert caught.value.key == key
    assert key in SETTINGS


def test_a_file_holds_what_is_not_default_and_a_flag_replaces_its_limit(tmp_path):
    event, path = Event(game="chess", players=(), move_time=2.0, memory=64, max_moves=9), tmp_path / "event.toml"
    write_event(event, path)
    assert path.read_text() == 'version = 2\ngame = "chess"\nmove-time = 2.0\nmemory = 64\nmax-moves = 9\n'
    assert read_event(path) == event
    changed = read_event(path, {"depth": 3, "max_moves": 5})
    assert (changed.move_time, changed.depth, changed.rules.memory, changed.adjudication.max_moves) == (None, 3, 64, 5)
