"""Reading a file of terms, and measuring with it in the host process."""

import os

import pytest

from arena import InputError, get_game
from engines.evaluation.own_terms.errors import TermError
from engines.evaluation.own_terms.measuring import MEASURING_PROCESS
from engines.evaluation.own_terms.template import starter_source
from engines.evaluation.weights import load_evaluation, parse_evaluation, with_code
from players.specs.parsing import parse_spec
from tests.engines.own_terms.files import CHESS, EXAMPLES, REVERSI, evaluation_of, terms_file


def parts(evaluation, position):
    return [(part.term, part.square, part.amount) for part in evaluation.explain(position)]


def test_the_file_never_runs_in_the_process_that_loads_and_explains_it(tmp_path):
    log = tmp_path / "runs"
    source = f"open({str(log)!r}, 'a').write(f'{{os.getpid()}} ')\ndef one(position):\n    print('noise')\n    return 1"
    evaluation = evaluation_of(tmp_path, source)
    assert parse_spec(f"alphabeta eval='{tmp_path / 'mine.py'}'", REVERSI).options["backend"] == "python"
    assert not log.exists()
    assert evaluation(REVERSI.start()) == evaluation(REVERSI.start("f5")) == 1.0
    (runner,) = log.read_text().split()
    assert int(runner) != os.getpid()


def test_every_form_of_answer(tmp_path):
    source = """
    def number(position):
        '''A half,
        always.

        More.'''
        return 0.5
    def named(position):
        return {"a1": 2}
    def pairs(mover, empty):
        yield 63, bits.count(mover) / bits.count(empty)
    def lead(own):
        return bits.squares(own & bits.named("4"))
    """
    evaluation = evaluation_of(tmp_path, source)
    assert evaluation.terms[0].description == "A half, always."
    expected = [
        ("number", None, 0.5),
        ("named", "a1", 2),
        ("pairs", "h8", 0.017),
        ("lead", "d4", 1),
        ("lead", "e4", -1),
    ]
    assert parts(evaluation, REVERSI.start("f5")) == expected


def test_each_chess_side_plays_up_the_board_and_squares_are_the_real_ones(tmp_path):
    source = "def advance(own, pawns):\n    return [(square, square // 8) for square in bits.squares(own & pawns)]"
    evaluation = evaluation_of(tmp_path, source, CHESS)
    board = "4k3/8/p7/7P/8/8/8/4K3"
    assert parts(evaluation, CHESS.start(f"{board} w")) == [("advance", "h5", 4), ("advance", "a6", -2)]
    assert parts(evaluation, CHESS.start(f"{board} b")) == [("advance", "a6", 2), ("advance", "h5", -4)]


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("def f(position)\n    return 1", 2, "SyntaxError"),
        ("\nx = 1\nreturn x", 3, "outside function"),
        ("def f(mover, oponent): return 1", 2, "did you mean 'opponent'"),
        ("def f(mover, other): return 1", 2, "either position alone"),
        ("def f(): return 1", 2, "underscore"),
        ("def mobility(position): return 1", 2, "built-in term"),
        ("def f(own): return 1\ndef f(own): return 2", 3, "on line 2 too"),
        ("@compiled\ndef f(position): return 1", 3, "takes bitboards"),
        ("import nowhere\ndef f(position): return 1", 2, "ModuleNotFoundError"),
        ("def _g(x):\n    return 1 / x\ndef f(position):\n    return _g(0)", 3, "ZeroDivisionError.*in the position"),
        ("def f(position):\n    exit()", 3, "SystemExit"),
        ("def f(position):\n    pass", 2, "`return` missing"),
        ("def f(position):\n    return math.nan", 2, "f gave nan"),
        ("def f(position):\n    return '1'", 2, "f gave '1'"),
        ("def f(mover):\n    return mover", 2, "bits.squares"),
        ("def f(position):\n    yield 0, 1\n    yield 1, -math.inf", 4, "f gave -inf"),
        ("def f(position):\n    yield 64, 1", 3, "64 as a square"),
        ("def f(position):\n    ctypes.string_at(0)", 3, "ended its process|access violation"),
        ("def f(position):\n    os._exit(7)", None, "exit status 7"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(tmp_path, source, line, cause):
    with pytest.raises(TermError, match=cause) as caught:
        evaluation_of(tmp_path, source)(REVERSI.start())
    assert (caught.value.file, caught.value.line) == ("mine.py", line)


def test_a_hang_is_ended_and_the_mended_file_works(tmp_path, monkeypatch):
    hanging = evaluation_of(tmp_path, "def f(position):\n    while True: pass")
    with monkeypatch.context() as patch:
        patch.setattr(MEASURING_PROCESS, "patience", 0.5)
        with pytest.raises(TermError, match=r"mine\.py, line 3: gave no answer"):
            hanging.vocabulary.code.measure_ahead()
    assert with_code(REVERSI, hanging, terms_file(tmp_path, "def f(position):\n    return 2"))(REVERSI.start()) == 2


def test_a_fault_in_one_position_leaves_the_others_alone(tmp_path):
    evaluation = evaluation_of(tmp_path, "def f(mover, opponent):\n    return 6 / bits.count(opponent)")
    for _ in range(2):
        with pytest.raises(TermError, match="ZeroDivisionError"):
            evaluation(REVERSI.start("X" + "-" * 63 + " X"))
        assert evaluation(REVERSI.start()) == 3


def test_reloading_keeps_weights_and_gives_new_terms_none(tmp_path):
    first = evaluation_of(tmp_path, "def kept(own): return 1\ndef gone(own): return 1")
    second = with_code(REVERSI, first, terms_file(tmp_path, "def kept(own): return 2\ndef new(own): return 1"))
    assert second.weights == {"kept": ((1000,),) * 3, "new": ((0,),) * 3}
    patterns = load_evaluation(REVERSI, "patterns")
    widened, position = with_code(REVERSI, patterns, tmp_path / "mine.py"), REVERSI.start("f5d6c3")
    assert widened.value(position) == patterns.value(position)
    assert with_code(REVERSI, widened, None).weights == patterns.weights


def test_a_weights_file_may_hold_the_source():
    text = """game = "reversi"
    code = { name = "held.py", source = "def two(position): return 2" }
    terms.two.weight = { opening = 1.5, middle = 0, end = 0 }"""
    assert parse_evaluation(REVERSI, text, "w.toml")(REVERSI.start()) == 3


def test_a_game_without_bitboards_has_plain_terms(tmp_path):
    morris = get_game("morris")
    assert load_evaluation(morris, str(EXAMPLES / "any_game.py"))(morris.start("d2")) == 1.3
    assert evaluation_of(tmp_path, starter_source(morris), morris)(morris.start()) == 24
    with pytest.raises(InputError, match="no compiled search"):
        evaluation_of(tmp_path, starter_source(REVERSI), morris)
