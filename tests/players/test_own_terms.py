"""A user's terms in a spec, and in games."""

import shutil
from contextlib import closing

import psutil
import pytest

from arena import AlphaBeta, Context, InputError, Limits
from players.external.build import build_player
from players.specs.engine_cache import EngineCache
from players.specs.parsing import parse_spec
from players.specs.rules import HouseRules
from tests.engines.own_terms.files import CHESS, EXAMPLES, REVERSI, terms_file
from tests.support import assert_all_end, referee


def test_the_source_travels_in_the_spec_and_enters_its_hash(tmp_path):
    folder = shutil.copytree(EXAMPLES, tmp_path / "copy")
    text, source = f"alphabeta eval='{folder / 'reversi.toml'}'", folder / "reversi_terms.py"
    first = parse_spec(text, REVERSI)
    source.write_bytes(b"\xef\xbb\xbf" + source.read_text(encoding="utf-8").replace("\n", "\r\n").encode())
    assert parse_spec(text, REVERSI).content_hash() == first.content_hash()
    source.write_bytes(source.read_bytes().replace(b"theirs + 2", b"theirs + 3"))
    assert parse_spec(text, REVERSI).content_hash() != first.content_hash()
    source.unlink()
    with pytest.raises(InputError, match=r"cannot read .*reversi_terms\.py"):
        parse_spec(text, REVERSI)
    assert first.options["backend"] == "compiled"
    assert b"def wedges" in first.files["terms.py"]


def test_a_plain_term_is_never_compiled_silently():
    with pytest.raises(InputError, match="backend=python"):
        parse_spec(f"alphabeta backend=compiled eval='{EXAMPLES / 'any_game.py'}'", CHESS)


def test_a_hosted_search_reports_as_a_local_one_can_be_stopped_and_keeps_its_process():
    weights, position = str(EXAMPLES / "reversi.toml"), REVERSI.start("f5d6")
    spec, before = parse_spec(f"alphabeta eval='{weights}' lines=2", REVERSI), set(psutil.Process().children())

    def reports(player, depth=None):
        with closing(player):
            player.prepare(REVERSI)  # before the context, whose clock must not count a compilation
            context = Context(Limits(depth=depth), on_report=lambda _: depth or context.stop.set())
            assert (player.choose(position, context), player.backend) == (context.reports[-1].pv[0], "compiled")
        return [(info.nodes, info.score, info.pv, info.alternatives) for info in context.reports]

    with EngineCache() as engine_cache:
        hosted = reports(build_player(spec, REVERSI, HouseRules(), engine_cache), depth=6)
        assert hosted == reports(AlphaBeta(weights, lines=2), depth=6)
        children = set(psutil.Process().children()) - before
        assert reports(build_player(spec, REVERSI, HouseRules(), engine_cache))
        assert len(children) == 1
        assert set(psutil.Process().children()) - before == children
    assert_all_end(children)


@pytest.mark.parametrize("kind", ["greedy", "minmax", "alphabeta"])
def test_a_whole_evaluator_plays_a_game(kind):
    record = referee("reversi", f"{kind} eval='{EXAMPLES / 'any_game.py'}'")
    assert record.outcome.margin is not None


@pytest.mark.parametrize(
    ("statement", "reason", "message"),
    [
        ("1 / 0", "crash", "mine.py, line 4: ZeroDivisionError"),
        ("return math.nan", "crash", "mine.py, line 2: f gave nan"),
        ("ctypes.string_at(0)", "crash", "mine.py, line 4"),
        ("while True: pass", "timeout", "mine.py"),
    ],
)
def test_a_fault_forfeits_the_game_and_names_the_line(tmp_path, statement, reason, message):
    file = terms_file(
        tmp_path,
        f"def f(position):\n    if position.mover | position.opponent < 256:\n        {statement}\n    return 0",
    )
    start = "XO-XO-XO" + "-" * 56 + " X"
    ceiling = 1 if reason == "timeout" else 60
    record = referee("reversi", f"minmax eval='{file}'", start=start, move_ceiling=ceiling)
    assert (record.outcome.reason, record.outcome.winner) == (reason, "second")
    assert message in record.incident.message
