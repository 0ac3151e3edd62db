"""Builds the sdist and from it the wheel, and uses the wheel as a new user would, far from the checkout.

.venv/bin/python .ci/check_wheel.py
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("arena", "assets", "engines", "players")


def run(*command: object, **options) -> str:
    words = [*map(str, command)]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace", timeout=900, **options)
    if done.returncode:
        sys.exit(f"{' '.join(words)} ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def install(folder: Path, environment: dict[str, str]) -> Path:
    """Returns the new environment's folder of programs."""
    run(sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT, env=environment)
    (wheel,) = (folder / "dist").glob("*.whl")
    venv.create(folder / "environment", symlinks=True)
    programs = folder / "environment" / "bin"
    run(sys.executable, "-m", "pip", "--python", programs / "python", "install", "--no-compile", wheel, env=environment)
    return programs


def check_files(installed: Path) -> None:
    sources = [path for package in PACKAGES for path in (ROOT / package).rglob("*")]
    for source in sources:
        if source.is_file() and "__pycache__" not in source.parts:
            copy = installed / source.relative_to(ROOT)
            if not copy.is_file() or copy.read_bytes() != source.read_bytes():
                sys.exit(f"{source.relative_to(ROOT)} is not in the wheel")


def check_use(programs: Path, home: Path, environment: dict[str, str]) -> None:
    def as_the_user(program: str, *words: object) -> str:
        return run(programs / program, *words, cwd=home, env=environment)

    as_the_user("arena", "bot", "new", "mine.py")
    settings = "--game", "reversi", "--depth", 2, "--jobs", 1, "--name", "Première", "--json"
    table = json.loads(as_the_user("arena", "run", "--player", "mine.py", "--player", "alphabeta", *settings))
    as_the_user("arena", "export", "Première", "report.html")
    as_the_user("arena", "export", "Première", "games.json")
    games = json.loads((home / "games.json").read_bytes())["games"]
    if [player["games"] for player in table["players"]] != [2, 2] or any(game["reason"] == "crash" for game in games):
        sys.exit(f"the tournament went wrong: {games}")
    as_the_user("python", "-I", shutil.copy(ROOT / ".ci" / "visit_pages.py", home))


def main() -> None:
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("ARENA_", "PYTHON", "XDG_"))
    }
    with tempfile.TemporaryDirectory() as scratch:
        programs = install(Path(scratch), environment)
        check_files(next(programs.parent.glob("lib/*/site-packages")))
        home = Path(scratch, "Zoë Müller")
        home.mkdir()
        check_use(programs, home, environment | {"HOME": str(home), "QT_QPA_PLATFORM": "offscreen"})
    print("The wheel is whole, plays a tournament, and opens every page.")


if __name__ == "__main__":
    main()
