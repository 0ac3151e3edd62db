"""Tables that are built once for all tests, and copied into a test's own folder."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from arena.lab.tables.listing import find_endgames
from engines.retrograde.endgame import with_needs
from engines.retrograde.folder import TableFolder


def endgame(name):
    (found,) = find_endgames([name])
    return found


@cache
def _store():
    folder = tempfile.mkdtemp(prefix="arena-tables-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return TableFolder(Path(folder))


@cache
def built(name):
    return _store().build(endgame(name))


def install_tables(*names):
    """With the tables that they need."""
    table_folder = TableFolder()
    table_folder.folder.mkdir(parents=True, exist_ok=True)
    for each in with_needs(map(endgame, names)):
        built(each.name)
        shutil.copy(_store().path_of(each), table_folder.folder)
    return table_folder


def flip_byte(path, offset):
    data = bytearray(path.read_bytes())
    data[offset] ^= 0xFF
    path.write_bytes(data)
