import zipfile

import pytest

from arena import InputError, get_game
from arena.match.setup import try_out
from players.external.bots import file_tree
from players.specs.parsing import parse_entrants, parse_spec
from players.specs.rules import HouseRules
from tests.support import FIRST_MOVE, slow, write

REVERSI = get_game("reversi")
SOURCE = f"# Zoë's bot\n{FIRST_MOVE}"
CLASS = {
    "class/Zoë Müller/bot.py": b"\xef\xbb\xbf" + SOURCE.replace("\n", "\r\n").encode(),
    "class/bob/submission/src/bot.py": SOURCE.encode("cp1252"),
    "class/cy/Bot.py": SOURCE.encode("utf-16"),
    "class/dee/bot.py": f"import players\n{FIRST_MOVE}".encode(),
    "class/dee/players.py": b"",
    "class/dee/data/book.bin": b"\0\xff",
    "class/eve/mine.py": f"import helper\n{FIRST_MOVE}".encode(),
    "class/eve/helper.py": b"",
    "class/eve/test_mine.py": b"",
    "class/fay/mine.py": FIRST_MOVE.encode(),
    "class/dee/__pycache__/bot.cpython-311.pyc": b"x",
    "class/.DS_Store": b"x",
    "__MACOSX/class/bob/._bot.py": b"\0\5",
}
NAMES = {"Zoë Müller", "bob", "cy", "dee", "eve", "fay"}


def make_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def make_folder(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    return path


@pytest.mark.parametrize(("make", "name"), [(make_zip, "week 1.zip"), (make_folder, "week 1")])
def test_a_class_is_read_as_people_send_it(tmp_path, make, name):
    specs = {spec.name: spec for spec in parse_entrants([str(make(tmp_path / name, CLASS))], REVERSI)}
    assert set(specs) == NAMES
    assert set(specs["dee"].files) == {"bot.py", "players.py", "data/book.bin"}
    assert set(specs["eve"].files) == {"mine.py", "helper.py"}
    assert len({specs[name].content_hash() for name in ("Zoë Müller", "bob", "cy")}) == 1
    for spec in specs.values():
        assert try_out(spec, REVERSI.start(), HouseRules()) is None
        assert parse_spec(spec.text, REVERSI).content_hash() == spec.content_hash()


@pytest.mark.parametrize(("make", "name"), [(make_zip, "all.zip"), (make_folder, "all")])
def test_one_students_bad_archive_keeps_out_that_student_alone(tmp_path, make, name):
    inner = {"ada": {"bot.py": FIRST_MOVE}, "bob": {"../bot.py": FIRST_MOVE}, "dee": {"essay.pdf": "x"}}
    files = {f"{who}.zip": make_zip(tmp_path / "inner", members).read_bytes() for who, members in inner.items()}
    specs = parse_entrants([str(make(tmp_path / name, {**files, "cy.zip": b"not a zip"}))], REVERSI)
    problems = {spec.name: try_out(spec, REVERSI.start(), HouseRules()) for spec in specs}
    assert problems.pop("ada") is None
    for who, cause in {"bob": "leads out", "cy": "no ZIP", "dee": "no .py"}.items():
        assert cause in problems[who]
    assert parse_spec(specs[0].text, REVERSI).files == specs[0].files


LAYOUTS = [
    "week 1/{student}/{file}",
    "{student}_{number}_assignsubmission_file/{file}",
    "{student}_{number}_assignsubmission_file_{file}",
    "{student}_LATE_{number}_9876543_{file}",
    "Week 1_{student}_attempt_2025-03-01-23-59-01_{file}",
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("make", "name"), [(make_zip, "all.zip"), (make_folder, "all")])
def test_every_student_is_entered_under_their_own_name(tmp_path, make, name, layout):
    bot = FIRST_MOVE.encode()
    sent = {
        "ada": {"my_bot.py": b"import util\n" + bot, "util.py": b""},
        "bob": {"hand-in.zip": make_zip(tmp_path / "inner", {"project/bot.py": bot}).read_bytes()},
        "cy": {"final.py": bot, "final2.py": bot},
        "dee": {"essay.pdf": b"x"},
        "eve": {"bot.py": bot},
    }
    files = {
        layout.format(student=student, number=1000 + number, file=file): content
        for number, student in enumerate(sent)
        for file, content in sent[student].items()
    }
    specs = {spec.name: spec for spec in parse_entrants([str(make(tmp_path / name, files))], REVERSI)}
    assert set(specs) == {"ada", "bob", "cy (final)", "cy (final2)", "dee", "eve"}
    assert set(specs["ada"].files) == {"my_bot.py", "util.py"}
    assert specs["dee"].options == {"refusal": "no bot's .py file was sent, only essay.pdf"}
    for spec in specs.values():
        assert parse_spec(spec.text, REVERSI).content_hash() == spec.content_hash()

    make(tmp_path / name, files | {layout.format(student="dee", number=1003, file="late.py"): bot})
    assert set(parse_spec(specs["dee"].text, REVERSI).files) == {"late.py"}


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["Wei_11_assignsubmission_file/a.py", "Wei_12_assignsubmission_file/a.py"], {"Wei 11", "Wei 12"}),
        (["Wei_11_assignsubmission_file/a.py", "Wei_11_assignsubmission_onlinetext/text.html"], {"Wei"}),
        (["ada.py", "bob.py", "late/cy.py", "notes/marks.txt"], {"ada", "bob", "cy"}),
        (
            ["monday/ada.py", "monday/bob.py", "friday/ada.py", "friday/cy.py"],
            {"ada (monday)", "ada (friday)", "bob", "cy"},
        ),
        (["ada/bot.py", "bob/bot.py", "docs/task.pdf"], {"ada", "bob"}),
        (["ada/bot.py", "ada/net_100_250000_best.bin", "bob/bot.py"], {"ada", "bob"}),
        (["bot.py", "Wei_11_assignsubmission_file/a.py"], {"bot", "Wei"}),
    ],
)
def test_namesakes_groups_and_the_courses_own_files(tmp_path, paths, names):
    archive = make_zip(tmp_path / "all.zip", dict.fromkeys(paths, FIRST_MOVE))
    assert {spec.name for spec in parse_entrants([str(archive)], REVERSI)} == names


ATTEMPT = "attempt_2025-03-01-23-59-01"


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (
            [f"Week_1_j_doe_{ATTEMPT}_a.py", f"Week_1_m_doe_{ATTEMPT}_a.py", f"Week_1_kim_{ATTEMPT}.txt"],
            {"j_doe": ("j_doe", "a.py"), "m_doe": ("m_doe", "a.py"), "kim": ("kim",)},
        ),
        ([f"Week_1_j_doe_{ATTEMPT}_a.py", f"Week_1_j_doe_{ATTEMPT}.txt"], {"j_doe": ("j_doe", "a.py")}),
        (
            [
                f"W_ada_{ATTEMPT}_v2.py",
                "W_ada_attempt_2025-02-28-10-00-00_v1.py",
                "W_ada_attempt_2025-04-01-10-00-00.txt",
            ],
            {"ada": ("ada", "v2.py")},
        ),
        (
            ["anon_101_900001_a.py", "LATE_anon_102_900002_a-1.py", "anon_103_text.html"],
            {"anon 101": ("101", "a.py"), "anon 102": ("102", "a.py"), "anon 103": ("103",)},
        ),
        (["LATE_anon_102_900002_a.py"], {"anon 102": ("102", "a.py")}),
        (
            ["li-bomei_101_900001_a-2.py", "doejo_LATE_102_link.html", "kimjo_103_900003_text.html"],
            {"li-bomei": ("101", "a.py"), "doejo": ("102",), "kimjo": ("103",)},
        ),
        (["Jo Li_7_assignsubmission_onlinetext/onlinetext.html"], {"Jo Li": ("7",)}),
    ],
)
def test_each_student_of_a_course_site_has_one_entry_with_the_sites_number(tmp_path, files, students):
    sent = {name: "Name: Jo (Jay) Doe (j_doe)\r\n" if name.endswith(".txt") else FIRST_MOVE for name in files}
    specs = parse_entrants([str(make_zip(tmp_path / "all.zip", sent))], REVERSI)
    assert {spec.name: (spec.student, *spec.files) for spec in specs} == students
    assert [parse_spec(spec.text, REVERSI) for spec in specs] == specs


@pytest.mark.parametrize("name", ["../up.py", "a/../../up.py", "/top.py", "C:\\top.py", "a\\..\\..\\up.py"])
def test_an_archive_path_cannot_escape(tmp_path, name):
    with pytest.raises(InputError, match="leads out of its folder"):
        parse_entrants([str(make_zip(tmp_path / "all.zip", {"ada.py": FIRST_MOVE, name: FIRST_MOVE}))], REVERSI)


def test_limits_on_size_and_count(tmp_path, monkeypatch):
    big = make_zip(
        tmp_path / "big.zip", {"ada/bot.py": FIRST_MOVE, "ada/data": bytes(40 * 2**20), "bob.py": FIRST_MOVE}
    )
    refusals = {spec.name: spec.options.get("refusal") for spec in parse_entrants([str(big)], REVERSI)}
    assert refusals == {"ada": "it is over the limit of 32 MB or 2,000 files for a bot", "bob": None}
    for limit, value in (("MAX_TOTAL_BYTES", 2**20), ("MAX_FILES", 1)):
        monkeypatch.setattr(file_tree, limit, value)
        with pytest.raises(InputError, match="more than the limit"):
            parse_entrants([str(big)], REVERSI)


def test_a_submission_cannot_take_in_a_classmates_files(tmp_path):
    write(tmp_path / "bob.py", FIRST_MOVE)
    write(tmp_path / "ada.py", f"import bob\n{FIRST_MOVE}")
    write(tmp_path / "cy" / "bot.py", FIRST_MOVE)
    (tmp_path / "cy" / "loot.py").symlink_to(tmp_path / "bob.py")
    specs = parse_entrants([str(tmp_path)], REVERSI)
    assert {spec.name: set(spec.files) for spec in specs} == {"ada": {"ada.py"}, "bob": {"bob.py"}, "cy": {"bot.py"}}
    assert parse_spec(specs[0].text, REVERSI).files == specs[0].files


def test_files_all_called_bot_are_named_after_their_folders(tmp_path):
    paths = [str(write(tmp_path / name / "bot.py", FIRST_MOVE)) for name in ("ada", "bob")]
    assert [spec.name for spec in parse_entrants(paths, REVERSI)] == ["ada", "bob"]


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("x = 1\ndef choose(position, context)\n    pass", "ada.py, line 2: SyntaxError"),
        ("import nowhere", "ada.py, line 1: ModuleNotFoundError"),
        ("def pick(position, context): pass", "defines neither"),
        ("\ndef choose(position): pass", "ada.py, line 2: choose must take (position, context)"),
        ("from arena import Player\nclass A(Player): pass", "lacks the method choose"),
        ("from arena import Random\nclass A(Random): pass\nclass B(Random): pass", "several players (A, B)"),
        ("from arena import Random\nclass A(Random):\n    def __init__(self, n): pass", "without arguments"),
        slow("while True: pass", "did not finish importing within 3 s, at ada.py, line 1"),
    ],
)
def test_why_a_bot_cannot_start_is_told_with_file_and_line(tmp_path, source, problem):
    spec = parse_spec(str(write(tmp_path / "ada.py", source)), REVERSI)
    assert problem in try_out(spec, REVERSI.start(), HouseRules(startup_time=3))


@pytest.mark.parametrize("spare", ["old", "Backup 2", "v1", "ada_old", "search"])
def test_a_folder_with_a_backup_or_a_package_is_one_bot(tmp_path, spare):
    own = {"bot.py": f"import search\n{FIRST_MOVE}".encode(), "book.txt": b"d3", f"{spare}/bot.py": FIRST_MOVE.encode()}
    make_folder(tmp_path / "class" / "ada", own)
    write(tmp_path / "class" / "bob" / "bot.py", FIRST_MOVE)
    write(tmp_path / "class" / "bot.py", FIRST_MOVE)
    specs = {spec.name: spec for spec in parse_entrants([str(tmp_path / "class")], REVERSI)}
    assert set(specs) == {"ada", "bob", "bot"}
    assert specs["ada"].files == parse_spec(str(tmp_path / "class" / "ada"), REVERSI).files == own


def test_a_file_brings_the_helpers_of_its_authors_other_bots(tmp_path):
    write(tmp_path / "ada" / "first.py", f"from tools.squares import CORNERS\n{FIRST_MOVE}")
    write(tmp_path / "ada" / "tools" / "squares.py", "CORNERS = 'a1', 'a8', 'h1', 'h8'")
    second = write(tmp_path / "ada" / "second.py", f"from first import CORNERS\n{FIRST_MOVE}")
    write(tmp_path / "bob" / "mine.py", FIRST_MOVE)
    alone = parse_spec(str(second), REVERSI)
    assert set(alone.files) == {"second.py", "first.py", "tools/squares.py"}
    assert alone.files in [spec.files for spec in parse_entrants([str(tmp_path)], REVERSI)]
    assert try_out(alone, REVERSI.start(), HouseRules()) is None
