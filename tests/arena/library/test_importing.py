import itertools

import pytest

from arena import run_tournament
from arena.library import importing
from arena.library.importing import import_games, sources_of
from arena.library.reading import pasted, read_file
from arena.storage.search import Query
from arena.storage.store import Store
from arena.tournament.export.formats import export_event
from engines.errors import InputError, Stopped
from tests.engines.files.samples import whole
from tests.support import arena, arena_json, exported_games, write


def pgn(white, black, result, moves="1. e4 e5", event="Open", date="2024.03.17"):
    tags = {"Event": event, "Date": date, "White": white, "Black": black, "Result": result}
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves} {result}\n\n"


ARCHIVE = "".join(
    [
        pgn("Müller, Jörg", "Ada", "1-0", "1. e4 {best} e5 (1... c5 $1)"),
        pgn("Ada", "Müller, Jörg", "1-0", event="Blitz 100%", date="2019.??.??"),
        pgn("Ada", "Bo", "1/2-1/2", "Nf3 Nf6 Ng1 Ng8 " * 3 + "e4", date="2024.04.01"),
        pgn("Bo", "O'Neil", "*", date="????.??.??"),
        pgn("Müller, Jörg", "Ada", "1-0", "1. e4 {best} e5 (1... c5 $1)"),
    ]
)


def imported(text=ARCHIVE, name="Club", **options):
    with Store(create=True) as store:
        return import_games(store, [pasted(text)], name, **options)


def test_an_import_is_an_event_that_keeps_duplicates_and_reports_bad_games(tmp_path):
    games = write(tmp_path / "a.pgn", ARCHIVE + pgn("Cy", "Di", "0-1", "1. Sf3"))
    done = arena("import", games, write(tmp_path / "b.txt", "f5d6"), "--name", "Club")
    assert done.stdout == "Imported 5 games as “Club”: 1 left out, 1 file not read.\n"
    assert f"{games}, game 6, line 47: 'Sf3' is not a legal move" in done.stderr
    assert "b.txt holds Reversi, and this import is of Chess" in done.stderr
    (event,) = arena_json("list")["events"]
    assert (event["format"], event["games_played"], event["status"]) == ("import", 5, "finished")
    points = {
        player["name"]: (player["games"], player["points"]) for player in arena_json("standings", "Club")["players"]
    }
    assert points == {"Müller, Jörg": (3, 2), "Ada": (4, 1.5), "Bo": (1, 0.5), "O'Neil": (0, 0)}
    assert [game["winner"] for game in exported_games("Club", tmp_path)] == ["first", "first", None, None, "first"]
    assert "nothing to play" in arena("resume", "Club", status=2).stderr


def test_a_file_without_a_good_game_leaves_no_event(tmp_path):
    (line,) = arena("import", write(tmp_path / "a.pgn", pgn("A", "B", "*", "1. e5")), status=2).stderr.splitlines()
    assert "nothing was imported" in line
    assert "a.pgn, game 1, line 7" in line
    with Store() as store:
        assert store.events() == []
    with pytest.raises(InputError, match=r"cannot read .*b\.pgn"):
        sources_of([tmp_path / "a.pgn", tmp_path / "b.pgn"])


def test_import_after_export_gives_the_same_games(tmp_path):
    imported()
    with Store() as store:
        for ending in (".pgn", ".csv", ".html"):
            export_event(store, store.event("Club"), tmp_path / f"out{ending}")
    assert list(map(whole, read_file(tmp_path / "out.pgn"))) == list(
        map(whole, read_file(write(tmp_path / "a", ARCHIVE)))
    )
    assert "Ng8 e4" in (tmp_path / "out.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("game", "ending"), [("chess", ".pgn"), ("reversi", ".ggf"), ("morris", ".pgn")])
def test_a_tournament_comes_back_from_its_export(tmp_path, game, ending):
    run_tournament(game, ["random", "random name=Other"], name="Cup", seed=1, jobs=1, max_moves=35, openings="none")
    with Store() as store:
        export_event(store, store.event("Cup"), tmp_path / f"Cup{ending}")
        assert import_games(store, sources_of([tmp_path / f"Cup{ending}"])).name == "Cup 2"
        played, back = (
            [store.games.record(i) for i in store.games.game_ids(store.event(name))] for name in ("Cup", "Cup 2")
        )
        assert sorted((r.first, r.start, r.moves, r.outcome) for r in back) == sorted(
            (r.first, r.start, r.moves, r.outcome) for r in played
        )
        assert [sum(record) for record in store.search.records(game).values()] == [2, 2]
        with pytest.raises(InputError, match="only with the whole event"):
            store.games.delete_games(store.search.ids(Query(source="tournament")))


def test_a_cancelled_import_leaves_nothing(monkeypatch):
    monkeypatch.setattr(importing, "_BATCH_SECONDS", -1)
    batches = itertools.count(1)

    def stop_at_the_third(share, games):
        with Store() as store:
            assert len(store.search.ids(Query())) == games
        if next(batches) == 3:
            raise Stopped

    with pytest.raises(Stopped):
        imported(on_progress=stop_at_the_third)
    with Store() as store:
        assert (store.events(), store.search.has_games()) == ([], False)


def test_filters():
    imported()
    imported("f5d6", "Reversi lessons")
    with Store() as store:
        for settings, ids in [
            ({}, [1, 2, 3, 4, 5, 6]),
            ({"player": "jorg MULLER"}, [1, 2, 5]),
            ({"player": "bo vs ada"}, [3]),
            ({"player": "o'neil"}, [4]),
            ({"player": "%"}, []),
            ({"player": "ada", "result": "won"}, [2]),
            ({"player": "ada", "result": "lost"}, [1, 5]),
            ({"result": "draw"}, [3]),
            ({"result": "none"}, [4, 6]),
            ({"event": "100%"}, [2]),
            ({"event": "lessons"}, [6]),
            ({"dates": "2024"}, [1, 3, 5]),
            ({"dates": "2024.3.17"}, [1, 5]),
            ({"dates": "2019-2023"}, [2]),
            ({"dates": "2024-04.."}, [3]),
            ({"dates": "..2024-03"}, [1, 2, 5]),
            ({"game": "reversi"}, [6]),
            ({"source": "played"}, []),
            ({"event_id": 1, "order": "first"}, [2, 3, 4, 1, 5]),
        ]:
            assert store.search.ids(Query(**settings, descending=False)) == ids, settings
        assert store.search.ids(Query()) == [6, 5, 4, 3, 2, 1]
        for dates in ("17.03.2024", "2024-13", "March"):
            with pytest.raises(InputError, match="write a date as"):
                store.search.ids(Query(dates=dates))
        store.games.delete_games([1])
        assert store.event("Club").games == 4
        store.delete_event(store.event("Club"))
        assert store.search.ids(Query()) == [6]
