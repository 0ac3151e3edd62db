"""All that the monkey may type, paste, open and drop. No text names a program, an address or an outside path."""

import random
import re
import shutil
import zipfile
from pathlib import Path

from assets import ASSETS

_EXAMPLES = Path(__file__).parents[2] / "examples"
_BOT = "import time\ndef choose(position, context):\n    {}\n    return context.rng.choice(position.legal_moves())\n"
_PGN = (
    '[Event "<b>Open</b>"]\n[White "Zoë"]\n[Black "A & B"]\n\n'
    "1. e4 {best} e5 (1... c5) 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n"
)
_TRANSCRIPT = "f5d6c3d3c4f4f6f3e6e7d7g6f8f7g5h6h4g4h3h5"

NUMBERS = ("1", "2", "2", "3", "4", "0.05", "0.5", "0", "-1", "1e999", "nan", "9" * 25, "²", "")
POSITIONS = (
    "f5d6c3",
    _TRANSCRIPT,
    "e6f4e3f6g5d6e7f5c5",  # a finished game
    "e4 e5 Nf3",
    "f3 e5 g4 Qh4",
    "7k/P7/6K1/8/8/8/8/8 w - - 0 1",
    "7k/8/5K2/8/8/8/8/6Q1 w - - 0 1",
    "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1",
    "8/8/8/8/8/8/8/8 w KQkq - 0 1",
    "OX" + "-" * 62 + " X",  # it begins with a pass
    "-" * 6 + "XO" * 29 + " O",
    "a1 d1 a4",
    "[[-2, 3], [-2, 1, -6]]",
    "[[], [1",
)
WORDS = ("greedy", "random", "minmax depth=2", "level number=1", "human", "classic", "1+0.1", "0,5", "2019..2021", "e4")
ODDITIES = ("", " ", "<b>&amp;</b>", "'; --", '"', "%s{0}\\", "Zoë ♞ 象 😀", "\u202eabc", "x" * 300)
CLIPPINGS = (_PGN, *POSITIONS, *ODDITIES)


def text_for(field: str, rng: random.Random) -> str:
    """Mostly of the sort that the field asks for, so that what lies behind it is reached."""
    if rng.random() < 0.25:
        return rng.choice(rng.choice((NUMBERS, POSITIONS, WORDS, ODDITIES)))
    if re.search("position|tree|move$", field, re.IGNORECASE) and "Each" not in field:
        return rng.choice(POSITIONS)
    return rng.choice(WORDS if re.search("^$|name|player|event|filter", field, re.IGNORECASE) else NUMBERS[:7])


class Files:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def create(self) -> None:
        texts = {
            "bots/dozy.py": _BOT.format("time.sleep(0.05)"),
            "bots/chatty.py": _BOT.format("print('<i>thinking</i>')"),
            "bots/faulty.py": _BOT.format("assert context.rng.random() < 0.9"),
            "bots/unfinished.py": "def choose(",
            "game.pgn": _PGN,
            "mixed.pgn": _PGN + "\n1. e4 Ke2 *\n\n" + _PGN,
            "games.txt": f"{_TRANSCRIPT}\n{POSITIONS[2]}\n",
            "positions.epd": "\n".join(POSITIONS[5:8]),
            "event.toml": 'game = "chess"\nplayers = ["greedy", "random", "minmax"]\nformat = "swiss"\ndepth = 1',
            "cup.toml": 'game = "morris"\nplayers = ["greedy", "random", "minmax"]\nformat = "knockout"\ndepth = 1',
            "empty.pgn": "",
        }
        (self.folder / "bots").mkdir(parents=True)
        for name, text in texts.items():
            (self.folder / name).write_text(text, encoding="utf-8")
        for ending in ("ggf", "toml", "zip"):
            (self.folder / f"damaged.{ending}").write_bytes(bytes(range(256)))
        with zipfile.ZipFile(self.folder / "class.zip", "w") as archive:
            for bot in sorted(self.folder.glob("bots/*")):
                archive.write(bot, bot.name)
        for source in (ASSETS / "examples" / "traps.pgn", *_EXAMPLES.glob("terms/*.*")):
            shutil.copy(source, self.folder)

    def to_open(self, filters: str, rng: random.Random) -> str:
        files = sorted(path for path in self.folder.rglob("*.*") if "__pycache__" not in path.parts)
        fitting = [path for path in files if f"*{path.suffix}" in filters]
        return str(rng.choice(fitting if fitting and rng.random() < 0.85 else files))

    def to_save(self, filters: str, rng: random.Random) -> tuple[str, str]:
        """The path and the chosen filter. Now and then its folder is missing."""
        chosen = rng.choice(filters.split(";;"))
        ending = found[1] if (found := re.search(r"\*(\.\w+)", chosen)) else ""
        return str(self.folder / f"{rng.choice(('saved', 'saved', 'Zoë & co', 'missing/saved'))}{ending}"), chosen
