"""What programs note about a move: `+0.13/12 0.29s` as Cute Chess writes it, and commands such as `[%clk 0:03:00]`."""

import re

from engines.score import Score

_SECONDS = r"(?P<seconds>[0-9]+(?:\.[0-9]+)?)s"
_SCORE = r"(?P<score>[+-]M[0-9]+|[+-][0-9]+\.[0-9]+|[0-9]+\.[0-9]+(?=/))(?:/[0-9]+)?"
_SEARCH = re.compile(rf"(?:book|(?=[-+0-9])(?:{_SCORE})?(?:(?:^|,? ){_SECONDS})?)(?:, \w+=[^\s,]+)*(?=, |$)")
_COMMAND = re.compile(r" ?(\[%[^\[\]\n]*\])")


def search_readout(score: Score | None, depth: int, seconds: float) -> str:
    """The score is the mover's."""
    if score is None:
        return f"{seconds:.3f}s"
    value = f"{score.value:+.2f}" if score.plies is None else f"{'+' if score.value > 0 else '-'}M{score.plies}"
    return f"{value}/{depth} {seconds:.3f}s"


def score_and_seconds(readout: str) -> tuple[str, str]:
    """As they are written, and empty where they are missing."""
    found = _SEARCH.match(_COMMAND.sub("", readout))
    return (found["score"] or "", found["seconds"] or "") if found else ("", "")


def split_comment(text: str) -> tuple[str, str]:
    """A comment of a file, as the readout and what a person wrote."""
    commands = _COMMAND.findall(text) if "[%" in text else []
    if commands:
        text = "\n".join(filter(None, map(str.strip, _COMMAND.sub("", text).split("\n"))))
    if found := _SEARCH.match(text):
        return " ".join([found[0], *commands]), text[found.end() + 2 :]
    return " ".join(commands), text


def join_comment(readout: str, comment: str) -> str:
    """The inverse of `split_comment`."""
    text = ", ".join(filter(None, (_COMMAND.sub("", readout).strip(), comment.strip())))
    return " ".join(filter(None, (text, *_COMMAND.findall(readout))))
