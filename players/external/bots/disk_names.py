"""The names under which a bot's files are written on Windows, which forbids some that a ZIP may hold."""

import importlib.util
import re
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder

_FORBIDDEN = re.compile(r'[<>:"|?*\\\x00-\x1f]|[. ](?=/|$)(?<!\.\.)')
_DEVICE = re.compile(r"(?i)(?:^|(?<=/))(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:[./]|$))")


def disk_name(name: str) -> str:
    """Of a relative path with slashes. On Windows `a:b` becomes `a%3Ab`, and `aux.py` becomes `%aux.py`."""
    if sys.platform != "win32":
        return name
    return _DEVICE.sub("%", _FORBIDDEN.sub(lambda found: f"%{ord(found[0]):02X}", name))


class RenamedModuleFinder:
    """Lets `import aux` find the file that `disk_name` has renamed."""

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        last = name.rpartition(".")[2]
        found = PathFinder.find_spec(disk_name(last), path) if disk_name(last) != last else None
        return importlib.util.spec_from_file_location(name, found.origin) if found and found.origin else None
