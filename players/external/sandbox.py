"""Runs a bot under bubblewrap, where it sees the system's programs, Python, Arena's code and its own folder."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from engines.errors import InputError

_SYSTEM = (
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc/ld.so.cache",
    "/etc/alternatives",
    "/etc/localtime",
)
_PACKAGES = ("arena", "assets", "engines", "players")
_CODE = Path(__file__).parents[2]
_TEMPORARY_BYTES = 64 * 2**20
_NAMESPACES_REMEDY = (
    " (bubblewrap needs user namespaces. On Ubuntu, give /usr/bin/bwrap an AppArmor profile with the rule `userns`, "
    "or allow them to all programs: `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`)"
)


def sandboxed(command: list[str], folder: Path, environment: Mapping[str, str]) -> tuple[list[str], dict[str, str]]:
    """The command that runs `command` in the sandbox, and the whole of its environment."""
    bubblewrap = shutil.which("bwrap") if sys.platform == "linux" else None
    if bubblewrap is None:
        raise InputError("the sandbox needs Linux and bubblewrap: install the package bubblewrap, or do without it")
    words = [bubblewrap, "--unshare-all", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
    for scratch in ("/tmp", "/dev/shm"):
        words += ["--size", str(_TEMPORARY_BYTES), "--tmpfs", scratch]
    for path in (*_SYSTEM, *_python_paths(), *(str(_CODE / package) for package in _PACKAGES), str(folder)):
        words += ["--ro-bind-try", path, path]
    words += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(folder), "--", *command]
    return words, {**environment, "PATH": "/usr/bin:/bin", "HOME": "/tmp", "PYTHONPATH": str(_CODE), "LANG": "C.UTF-8"}


def _python_paths() -> list[str]:
    """Only the interpreter and its libraries. The prefix itself may be a folder with the user's own files."""
    prefixes = {sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix)}
    parts = [str(Path(prefix, part)) for prefix in sorted(prefixes) for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    return [*parts, *(path for path in sys.path if path.endswith(("site-packages", "dist-packages")))]


def check_sandbox() -> None:
    """Raises InputError, with the cause, where the sandbox cannot work."""
    with tempfile.TemporaryDirectory() as folder:
        command, environment = sandboxed([sys.executable, "-P", "-c", "import arena"], Path(folder), {})
        try:
            trial = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=30)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise InputError(f"the sandbox does not work on this machine: {error}") from None
    if trial.returncode:
        cause = trial.stderr.strip().rpartition("\n")[2] or f"bwrap exited with status {trial.returncode}"
        remedy = _NAMESPACES_REMEDY if re.search("uid map|RTM_NEWADDR|namespace", cause) else ""
        raise InputError(f"the sandbox does not work on this machine: {cause}{remedy}")
