"""The command `review`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from arena.cli.completion import game_names
from arena.cli.options import DatabaseOption, JsonOption
from arena.cli.output import note, print_json
from engines.catalog import get_game
from engines.errors import InputError
from engines.records.annotated import AnnotatedGame
from engines.textfiles import atomic_writer, check_target


def review(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A file of games, in any format.")] = None,
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="Where it is not evident.", autocompletion=game_names)
    ] = None,
    moves: Annotated[str | None, typer.Option(metavar="TEXT", help="The game itself, instead of a file.")] = None,
    event: Annotated[str | None, typer.Option(metavar="NAME", help="A tournament or an import.")] = None,
    number: Annotated[int | None, typer.Option(min=1, help="Which game of the file or event, from 1.")] = None,
    game_id: Annotated[int | None, typer.Option("--id", min=1, max=2**62, help="A game that a summary names.")] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Say in which phase it loses most.")] = None,
    games: Annotated[int, typer.Option(min=1, help="How many of the player's latest games.")] = 50,
    engine: Annotated[str | None, typer.Option(metavar="SPEC", help="Who judges, instead of our engine.")] = None,
    effort: Annotated[
        Literal["quick", "normal", "deep"] | None, typer.Option(help="By default normal, and quick with --player.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Write the game with its marks and better lines.")] = None,
    db: DatabaseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Mark a game's mistakes, or sum up a player's over many games."""
    from arena.analysis.analysts import OWN_ENGINE
    from arena.cli.review_view import print_review, print_summary, review_document, summary_document
    from arena.cli.tasks import run_task
    from arena.review.model import Effort
    from arena.review.notes import annotate
    from arena.review.summary import Selection
    from arena.review.tasks import ReviewGame, Summarise
    from arena.workers.task import Status

    sources = [each for each in (file, moves, event, game_id) if each is not None]
    if player is not None:
        if any(each is not None for each in (file, moves, game_id, number, out)):
            raise InputError("--player sums up stored games, and goes with --event, --game and --games only")
        selection, database = Selection(player, event, game, games), str(db) if db else None
        task = Summarise(engine or OWN_ENGINE, selection, Effort(effort or "quick"), database)
        summary = run_task(task, lambda so_far: Status("Reviewing", so_far.games / so_far.of_games))
        if summary.games < summary.of_games:
            note(f"Stopped after {summary.games} of {summary.of_games} games.")
        print_json(summary_document(summary)) if as_json else print_summary(summary)
        return
    if len(sources) != 1:
        raise InputError("say what to review: one of FILE, --moves, --event and --id, or else --player")
    chosen = (
        _stored_game(event, number, game_id, db)
        if event is not None or game_id
        else _read_game(file, moves, game, number)
    )
    if out:  # a wrong ending or folder should not cost a whole review
        chosen.game.files.write(chosen, out.suffix.lower())
        check_target(out)
        if not out.parent.is_dir():
            raise InputError(f"cannot write {out}: there is no folder {out.parent}")
        if file and out.exists() and out.samefile(file):
            raise InputError(f"--out would write one game over {file}: choose another name")
    subject = engine or OWN_ENGINE, chosen.game.name, str(chosen.start), chosen.moves
    result = run_task(
        ReviewGame(*subject, Effort(effort or "normal")), lambda so_far: Status("Reviewing", so_far.share)
    )
    print_json(review_document(chosen, result)) if as_json else print_review(chosen, result)
    if out:
        annotate(chosen, result)
        with atomic_writer(out) as target:
            target.write(chosen.game.files.write(chosen, out.suffix.lower()))
        note(f"Wrote {out}.")


def _stored_game(event: str | None, number: int | None, game_id: int | None, db: Path | None) -> AnnotatedGame:
    from arena.storage.store import Store

    with Store(db) as store:
        if game_id is None:
            game_ids = store.games.game_ids(store.event(event or ""), with_result=False)
            if not 0 < (number or 0) <= len(game_ids):
                raise InputError(f"give --number from 1 to {len(game_ids)} for a game of {event!r}, or --player")
            game_id = game_ids[(number or 0) - 1]
        return store.games.load(game_id)


def _read_game(file: Path | None, text: str | None, game: str | None, number: int | None) -> AnnotatedGame:
    from arena.library.reading import ReadingProblem, read_file, read_pasted

    preferred, wanted, count = get_game(game) if game else None, number or 1, 0
    reading = read_file(file, preferred, only=True) if file else read_pasted(text or "", preferred, only=True)
    entries = iter(reading)
    for entry in entries:
        if isinstance(entry, ReadingProblem):
            if not entry.number or (entry.number == wanted and entry.is_left_out):
                raise InputError(str(entry))
            if entry.number == wanted:
                note(entry.sentence)
            count += entry.is_left_out
        elif (count := count + 1) == wanted:
            if number is None and next(entries, None):
                note(f"This is the first game of {reading.source.name}. Choose another with --number.")
            return entry
    raise InputError(f"{reading.source.name} has no game {wanted}: it holds {count}")
