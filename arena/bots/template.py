"""A first bot, to be edited."""

from pathlib import Path

from assets import ASSETS
from engines.errors import InputError


def write_template(path: Path) -> Path:
    """Never overwrites. A path without `.py` becomes a folder with a bot.py. Returns the file."""
    file = path if path.suffix.lower() == ".py" else path / "bot.py"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as new:
            new.write((ASSETS / "templates" / "bot.py.txt").read_bytes())
    except FileExistsError as error:
        raise InputError(f"{error.filename} exists: choose another name") from None
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None
    return file
