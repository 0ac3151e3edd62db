"""Bytes become the text that was saved, whether a file is read whole or a line at a time."""

import codecs
import itertools
import subprocess
import sys

import pytest

from engines.errors import InputError
from engines.records.formats import Source
from engines.textfiles import read_text

WESTERN = ["Müller", "Zoë", "“Ada”", "± €", "Ñ", "½–½", "\xa0", "charset=latin-1 é"]
FOREIGN = ["♘f3", "李", "Иван", "😀"]


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "saved").write_bytes(data)
        return tmp_path / "saved"

    return save


def lines_of(path):
    return [line for _, line in Source.of_file(path).lines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_short_lines_are_not_taken_for_another_encoding(saved, encoding):
    words = WESTERN if encoding == "cp1252" else WESTERN + FOREIGN
    for text in ("{ " + " ".join(pair) for pair in itertools.product(["", *words], words)):
        path = saved(text.encode(encoding))
        assert (read_text(path), lines_of(path)) == (text, [text])


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (b"[\xd1", ["[Ñ"]),
        (b"a\r\n\xe9\rb", ["a", "é", "b"]),
        ("😀\r\nb".encode("utf-16"), ["😀", "b"]),
        (codecs.BOM_UTF16_BE + "李\rb".encode("utf-16-be"), ["李", "b"]),
        (b"x" * 5000 + b"\n\x80", ["x" * 5000, "€"]),
    ],
    ids=["two bytes", "line ends", "surrogates first", "big-endian mark", "late accent"],
)
def test_known_bytes(saved, data, lines):
    assert read_text(saved(data)).split("\n") == lines_of(saved(data)) == lines


def test_bytes_that_windows_1252_lacks(saved):
    assert read_text(saved(b"\xe9\x81")) == "é\x81"
    assert lines_of(saved(b"\x80\x81")) == ["€\ufffd"]


def test_each_line_of_a_joined_file_has_its_own_encoding(saved):
    data = "é€\n".encode("cp1252") + "é♘\n".encode("utf-8-sig") + codecs.BOM_UTF8 + "é".encode("cp1252")
    assert lines_of(saved(data)) == ["é€", "é♘", "é"]


@pytest.mark.parametrize("data", [b"PK\x03\x04\x14\0", b"text\0text!", bytes(range(64))])
@pytest.mark.parametrize("read", [read_text, lines_of])
def test_binary_files_are_refused(saved, data, read):
    with pytest.raises(InputError, match="is not a text file"):
        read(saved(data + b"!!"))


def test_plain_text_does_not_wait_for_the_library():
    code = "import sys, engines.textfiles as t; t.decode_text(b'e4', ''); sys.exit('charset_normalizer' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
