"""Sets Arena up in `.venv` beside this file, and runs it. It needs only Python 3.11 or later.

python3 start.py             open the window
python3 start.py test ...    run the tests; further words go to pytest
python3 start.py run ...     any other words go to the `arena` command
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extra: str) -> None:
    """Installs again only when the dependencies have changed, or the checkout has moved."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed{extra}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"Cannot make a virtual environment ({error}). On Debian or Ubuntu: sudo apt install python3-venv")
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extra}"]
    if subprocess.run(install, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("pip could not install the dependencies: see its message above.")
    # Where Python is told not to write bytecode, every bot's process would otherwise compile our source again.
    subprocess.run([str(PYTHON), "-m", "compileall", "-q", "arena", "assets", "engines", "players"], cwd=ROOT)
    for done in {stamp, ENVIRONMENT / "installed"}:
        done.write_text(wanted)


def test_command(words: list[str]) -> list[str]:
    words = words or ["--numprocesses=logical", "--maxprocesses=4", "--dist=worksteal"]
    qt = subprocess.run([str(PYTHON), "-c", "import PySide6.QtWidgets"], capture_output=True, text=True)
    if qt.returncode:
        print(f"The window's tests are left out, since Qt cannot load: {qt.stderr.splitlines()[-1]}", file=sys.stderr)
        words = ["-p", "no:pytest-qt", "--ignore", "tests/arena/gui", *words]
    return [str(PYTHON), "-m", "pytest", *words]


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Arena needs Python 3.11 or later.")
    words = sys.argv[1:]
    if words[:1] == ["test"]:
        set_up("[dev]")
        os.chdir(ROOT)
        command = test_command(words[1:])
    else:
        set_up("")
        command = [str(PYTHON), "-P", "-m", "arena", *words]
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the child's to handle
    return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main())
