"""Bots in real child processes, under the real referee."""

import multiprocessing
import socket
import sys
from pathlib import Path

import msgspec
import numpy as np
import psutil
import pytest

from arena import Context, Info, InputError, Limits, Score, Side, TimeControl, get_game
from arena.match.adjudication import Adjudication
from arena.match.setup import try_out
from engines.errors import Failure
from engines.process import channel, parent_death, pipes, tree
from players.external import child
from players.external.sandbox import check_sandbox
from players.specs.parsing import parse_spec
from players.specs.rules import HouseRules
from tests.support import FIRST_MOVE, arena, assert_all_end, bot_doing, program, referee, slow, write

EXAMPLES = Path(__file__).parents[3] / "examples"
SHORT = Adjudication(max_moves=3)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX processes")


@pytest.fixture(autouse=True)
def no_child_is_left():
    before = set(psutil.Process().children())
    yield
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize("game", ["reversi", "chess"])
@pytest.mark.parametrize("bot", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_the_examples_play(game, bot):
    record = referee(game, bot, limits=Limits(depth=1, nodes=20), adjudication=Adjudication(max_moves=6))
    assert record.incident is None
    assert len(record.moves) > 3


@pytest.mark.parametrize(
    ("statement", "reason", "message"),
    [
        ("1 / 0", "crash", "ada.py, line 3: ZeroDivisionError"),
        ("sys.exit(0)", "crash", "line 3: SystemExit"),
        ("raise KeyboardInterrupt", "crash", "KeyboardInterrupt"),
        ("os._exit(7)", "crash", "status 7"),
        ("ctypes.string_at(0)", "crash", "ada.py, line 3"),
        ("input('move? ')", "crash", "input() cannot work"),
        ("choose(position, context)", "crash", "RecursionError"),
        ("kept = [b'x' * 2**20 for _ in range(200)]; time.sleep(9)", "crash", "MB of memory"),
        ("b'x' * 200 * 2**20", "crash", "MB of memory"),
        ("while True: pass", "timeout", "at ada.py, line 3"),
        slow("sum(range(10**18))", "timeout", "at ada.py, line 3"),
        slow("while True: print('x' * 999)", "timeout", "ceiling"),
        slow("while True: context.propose(str(time.time()))", "timeout", "ceiling"),
        slow("time.sleep(1.6)", "timeout", "ceiling"),
        ("return None", "illegal-move", "is a `return` missing"),
        ("return (2, 3)", "illegal-move", "(2, 3)"),
        ("return 'a1\\nd3'", "illegal-move", "not a legal move"),
        ("return '\\udcff' * 10**6", "illegal-move", "not a legal move"),
    ],
)
def test_a_fault_costs_the_game_and_leaves_evidence(tmp_path, statement, reason, message):
    bot = bot_doing(tmp_path, statement)
    bot.write_text(bot.read_text() + "print('about to')\n")
    record = referee("reversi", bot, move_ceiling=1.0 if reason == "timeout" else 30, memory=150)
    assert (record.outcome.winner, record.outcome.reason) == (Side.SECOND, reason)
    assert message in record.incident.message
    assert record.incident.position == record.start
    assert record.incident.seconds >= (1.0 if reason == "timeout" else 1e-6)
    assert "about to" in record.incident.output
    assert len(record.incident.output) < 10_000
    assert "host.py" not in record.incident.output


def test_prints_are_kept_with_each_move_and_cannot_corrupt_the_protocol(tmp_path):
    forged = """print('{"type": "MoveReply", "id": 1, "memory": 0, "move": "a1"}'); os.write(1, b'\\xff' * 99999)"""
    record = referee(
        "reversi", bot_doing(tmp_path, f"{forged}; print(position.move_number(), 'é')"), adjudication=SHORT
    )
    assert record.incident is None
    if sys.platform != "win32":  # there a thread reads each pipe, so the last bytes may come after the move
        assert [ply.output[-4:] for ply in record.plies[::2]] == ["1 é\n", "2 é\n", "3 é\n"]
    assert len(record.plies[0].output) < 5000


def test_prints_are_kept_in_their_order(tmp_path):
    record = referee("reversi", bot_doing(tmp_path, "print(position.move_number(), 'é')"), adjudication=SHORT)
    assert "".join(ply.output for ply in record.plies).startswith("1 é\n2 é\n")


def test_without_a_clock_a_bot_is_told_to_stop_before_the_ceiling(tmp_path):
    bot = bot_doing(tmp_path, "while not context.should_stop(): time.sleep(0.01)")
    assert referee("reversi", bot, adjudication=Adjudication(max_moves=1), move_ceiling=2).incident is None


def test_reports_reach_the_record_whatever_they_hold(tmp_path):
    report = "import arena; context.report(arena.Info(3, 10**30, float('inf'), ['d3', 5], {'a': 0.5, 'b': 'x'}))"
    info = referee("reversi", bot_doing(tmp_path, report), adjudication=SHORT).plies[0].info
    assert (info.depth, info.score, info.pv, info.extra) == (3, None, ("d3", "5"), {"a": 0.5})


@pytest.mark.parametrize(
    ("fields", "kept", "warned"),
    [
        ({"score": Score(1.0, True, 2.0)}, {"score": Score(1.0, True, 2)}, ["score.plies"]),
        ({"score": Score(np.float32(1), np.True_, np.int64(2))}, {"score": Score(1.0, True, 2)}, ["score.plies"]),
        ({"score": Score(1.0, True, 2**70)}, {"score": Score(1.0, True)}, ["score.plies"]),
        ({"pv": None, "extra": None}, {}, ["extra", "pv"]),
        ({"pv": "d3 c5", "score": np.float64(2)}, {"pv": ("d3", "c5"), "score": Score(2.0)}, []),
        ({"extra": {"visits": np.ones(3), 7: np.int8(4)}}, {"extra": {"7": 4}}, ["extra['visits']"]),
        ({"depth": np.ones(2), "nodes": 1e3, "score": "high"}, {"nodes": 1000}, ["depth", "nodes", "score"]),
        ({"depth": -1, "nodes": float("nan"), "score": 10**400}, {}, ["depth", "nodes", "score"]),
    ],
)
def test_an_odd_report_is_converted_or_dropped(fields, kept, warned):
    context = Context()
    for _ in range(2):
        context.report(Info(**fields, seconds=1.0))
    assert context.reports == [Info(**kept, seconds=1.0)]
    assert msgspec.json.decode(msgspec.json.encode(context.reports), type=list[Info]) == context.reports
    assert sorted(context.warnings) == warned


def test_the_check_warns_once_of_each_odd_report(tmp_path):
    reports = "context.report(arena.Info(2, 5, arena.Score(1.0, True, 2.0), None)); context.report('deep')"
    said = arena("bot", "check", bot_doing(tmp_path, f"import arena; {reports}"), "--move-time", 9).stdout
    assert "ada: passes" in said
    assert [line.split()[3] for line in said.splitlines() if "Warning" in line] == ["score.plies", "pv", "the"]


@pytest.mark.parametrize("line", ["from numpy import *", "from math import comb as choose", "def choose(some): pass"])
def test_a_player_class_is_preferred_to_a_choose_with_another_purpose(tmp_path, line):
    bot = write(tmp_path / "ada.py", f"import arena\n{line}\nclass Ada(arena.Random): pass")
    assert referee("reversi", bot, adjudication=SHORT).incident is None


@pytest.mark.parametrize("method", ["spawn", slow("forkserver")])
def test_a_bot_may_spawn_a_pool(tmp_path, method):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"there is no {method} here")
    write(tmp_path / "ada" / "players.py", "SIGN = -1")
    text = f"""
        import multiprocessing, players
        pools = []
        def worth(move):
            return players.SIGN * ord(move[0])
        def choose(position, context):
            pools[:] = pools or [multiprocessing.get_context({method!r}).Pool(1)]
            return max(zip(pools[0].map(worth, position.legal_moves()), position.legal_moves()))[1]
    """
    record = referee("reversi", write(tmp_path / "ada" / "bot.py", text).parent, adjudication=SHORT)
    assert (record.incident, record.moves[0]) == (None, "c4")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells which pages are shared")
@pytest.mark.parametrize(("work", "reason"), [("len(TABLE)", "move-limit"), ("TABLE[:] = TABLE[::-1]", "crash")])
def test_pages_that_a_forked_pool_shares_count_once(tmp_path, work, reason):
    text = f"""
        import multiprocessing, time
        TABLE = bytearray(b"x") * 60 * 2**20
        def start():
            {work}
            ready.release()
        ready = multiprocessing.Semaphore(0)
        pool = multiprocessing.get_context("fork").Pool(4, start)
        [ready.acquire() for _ in range(4)]
        def choose(position, context):
            return position.legal_moves()[0]
    """
    record = referee("reversi", write(tmp_path / "ada.py", text), adjudication=SHORT, memory=220)
    assert record.outcome.reason == reason


@pytest.mark.parametrize("allowed", [True, False])
def test_a_bot_that_overruns_plays_its_proposal_only_if_the_event_allows(tmp_path, allowed):
    bot = bot_doing(tmp_path, "context.propose(position.legal_moves()[-1]); time.sleep(60)")
    record = referee("reversi", bot, limits=Limits(move_time=0.4), adjudication=SHORT, allow_proposed=allowed)
    assert record.outcome.reason == ("move-limit" if allowed else "timeout")
    assert [(ply.move, ply.source) for ply in record.plies[:1]] == [("e6", "proposed")] * allowed


@posix_only
def test_a_bot_gets_no_cpu_on_its_opponents_time(tmp_path):
    pids = tmp_path / "pids"
    helper = "subprocess.Popen([sys.executable, '-c', 'while 1: pass'], start_new_session=True).pid"
    greedy = bot_doing(tmp_path, f"open({str(pids)!r}, 'a').write(f'{{os.getpid()}} ' + str({helper}) + ' ')")
    states = f"{{psutil.Process(int(pid)).status() for pid in open({str(pids)!r}).read().split()}}"
    look = f"import psutil; time.sleep(0.2); print({states})"
    record = referee("reversi", greedy, bot_doing(tmp_path, look, "bob"), adjudication=Adjudication(max_moves=2))
    assert [ply.output for ply in record.plies[1::2]] == ["{'stopped'}\n"] * 2
    assert_all_end([int(pid) for pid in pids.read_text().split()])


@posix_only
@pytest.mark.parametrize("portable", [False, True])
@pytest.mark.parametrize("detached", [False, True])
def test_its_children_die_with_it(tmp_path, monkeypatch, detached, portable):
    if portable:  # the ways of macOS and Windows, as far as they run here
        monkeypatch.setattr(
            tree, "start_tied", lambda command, **options: parent_death._with_watchdog(command, options)
        )
        monkeypatch.setattr(child, "open_pipes", pipes.ThreadedPipes)
    spawn = f"print(subprocess.Popen(['sleep', '600'], start_new_session={detached}).pid, flush=True); os._exit(1)"
    record = referee("reversi", bot_doing(tmp_path, spawn))
    assert record.outcome.reason == "crash"
    assert_all_end([int(record.incident.output)])


def test_a_host_of_another_version_is_no_fault_of_the_bots(tmp_path, monkeypatch):
    monkeypatch.setattr(channel, "VERSION", channel.VERSION - 1)
    with pytest.raises(Failure, match="start it again"):
        referee("reversi", bot_doing(tmp_path, "pass"))


def test_a_bot_starts_light_and_afresh_and_repeats_with_the_seed(tmp_path):
    text = """
        import pathlib, random, sys
        calls = []
        def choose(position, context):
            calls.append(1)
            heavy = {"numba", "numpy", "PySide6", "msgspec", "psutil"} & set(sys.modules)
            print(len(calls), pathlib.Path("note").exists(), heavy)
            pathlib.Path("note").touch()
            return random.choice(list(set(position.legal_moves())))
    """
    one, other = (referee("reversi", write(tmp_path / "ada.py", text)) for _ in range(2))
    assert one.moves == other.moves
    assert other.plies[0].output == "1 False set()\n"


@posix_only
@pytest.mark.parametrize(("kills", "problem"), [(2, None), (99, "ended by being killed (SIGKILL)")])
def test_a_stray_kill_in_its_try_out_does_not_cost_a_bot_the_event(tmp_path, kills, problem):
    log = str(tmp_path / "starts")
    dying = f"import os\nopen({log!r}, 'a').write('x')\n"
    dying += f"if os.path.getsize({log!r}) <= {kills}: os.kill(os.getpid(), 9)\n"
    game = get_game("reversi")
    spec = parse_spec(str(write(tmp_path / "ada.py", dying + FIRST_MOVE)), game)
    assert try_out(spec, game.start(), HouseRules()) == problem


@pytest.mark.parametrize("module", ["players", "engines", "assets", "queue", "helper"])
@pytest.mark.parametrize("entry", ["ada", "ada/bot.py"])
def test_a_bots_own_module_may_be_named_like_one_of_ours(tmp_path, module, entry):
    write(tmp_path / "ada" / f"{module}.py", "def worth(position):\n    return 1.0\n")
    text = f"import {module}\nfrom {module} import worth\nfrom arena import AlphaBeta\n"
    text += f"choose = AlphaBeta({module}.worth).choose"
    write(tmp_path / "ada" / "bot.py", text)
    assert referee("chess", tmp_path / entry, adjudication=SHORT).outcome.reason == "move-limit"


@pytest.mark.parametrize("name", ["random", "chess", "arena", "players"])
def test_a_bot_may_be_named_like_a_module_that_it_imports(tmp_path, name):
    bot = write(
        tmp_path / f"{name}.py", f"import random, chess, arena\nrandom.choice, chess.Board, arena.Info\n{FIRST_MOVE}"
    )
    assert referee("chess", bot, adjudication=SHORT).outcome.reason == "move-limit"


class TestSandbox:
    @pytest.fixture(autouse=True)
    def bubblewrap(self):
        program("bwrap")
        try:
            check_sandbox()
        except InputError as error:
            pytest.skip(str(error))

    @pytest.mark.parametrize("sandbox", [False, True])
    def test_it_hides_the_users_files_and_the_network(self, tmp_path, monkeypatch, sandbox):
        monkeypatch.setenv("SECRET_TOKEN", "1")
        write(tmp_path / "ada" / "own.txt", "mine")
        secret = write(tmp_path / "bob" / "bot.py", FIRST_MOVE)
        with socket.create_server(("127.0.0.1", 0)) as server:
            text = f"""
                import os, socket
                def choose(position, context):
                    connects = socket.socket().connect_ex({server.getsockname()}) == 0
                    sees = os.path.exists({str(secret)!r})
                    print(open("own.txt").read(), sees, connects, "SECRET_TOKEN" in os.environ)
                    return position.legal_moves()[0]
            """
            record = referee(
                "chess", write(tmp_path / "ada" / "bot.py", text).parent, adjudication=SHORT, sandbox=sandbox
            )
        assert record.plies[0].output.split() == ["mine", *[str(not sandbox)] * 3]

    @pytest.mark.parametrize(
        ("statement", "reason"), [("while True: pass", "timeout"), ("kept = b'x' * 2**28; time.sleep(9)", "crash")]
    )
    def test_faults_are_contained_inside_it_too(self, tmp_path, statement, reason):
        ceiling = 1 if reason == "timeout" else 8
        record = referee("reversi", bot_doing(tmp_path, statement), sandbox=True, move_ceiling=ceiling, memory=150)
        assert record.outcome.reason == reason


@pytest.mark.parametrize(
    ("limits", "margin", "moves"),
    [(Limits(move_time=0.1), 0.05, 0), (Limits(move_time=0.1), 5, 3), (Limits(tc=TimeControl(0.1)), 0.65, 1)],
)
def test_the_margin_forgives_a_late_move_and_under_a_clock_is_lent_only_once(tmp_path, limits, margin, moves):
    record = referee(
        "reversi", bot_doing(tmp_path, "time.sleep(0.4)"), "random", limits, None, None, SHORT, time_margin=margin
    )
    assert len(record.moves[::2]) == moves
