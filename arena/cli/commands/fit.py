"""`arena tune fit`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import DatabaseOption, GameOption, JsonOption, tune
from engines.errors import InputError


def fit(
    game_name: GameOption,
    start: Annotated[str, typer.Option("--eval", metavar="START", help="A built-in evaluation, or a weights file.")],
    events: Annotated[list[str], typer.Option("--games", metavar="EVENT", help="A stored event. May be repeated.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The weights file to write.")],
    locked: Annotated[
        list[str] | None, typer.Option("--lock", metavar="TERM[.WEIGHT]", help="Keep it as it is. May be repeated.")
    ] = None,
    hindsight: Annotated[float, typer.Option(help="0 aims at each move's search score, 1 at the result.")] = 0.75,
    held_out: Annotated[float, typer.Option(help="The share of the games that only judges the fit.")] = 0.1,
    caution: Annotated[float, typer.Option(help="More keeps the weights nearer their start.")] = 1.0,
    steps: Annotated[int, typer.Option(help="The most steps that the optimiser takes.")] = 300,
    seed: Annotated[int, typer.Option(help="Chooses the games to hold out.")] = 0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace FILE if it exists.")] = False,
    db: DatabaseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fit an evaluation's weights to the games of stored events."""
    from arena.cli.output import note, print_json, print_table, progress_bar
    from arena.tournament.store import Store
    from arena.tuning.fit import FitOptions, Regression, free_slots
    from arena.tuning.fit_samples import collect_samples, game_ids
    from arena.tuning.weights_text import weights_text
    from engines.catalog import get_game
    from engines.textfiles import atomic_writer
    from engines.weights import load_evaluation, weights_path

    # All that can be wrong is checked before the slow part.
    game = get_game(game_name)
    evaluation = load_evaluation(game, start)
    options = FitOptions(hindsight, held_out, caution, locked or (), steps, seed)
    free_slots(evaluation, options.locked)
    out = out.expanduser()
    _check_destination(out, overwrite=overwrite)

    with Store(db) as store, progress_bar() as bar:
        ids = game_ids(store, game, events)
        firsts = bar.track(range(0, len(ids), 200), description="Measuring positions")
        batches = (collect_samples(game, evaluation, map(store.record, ids[first : first + 200])) for first in firsts)
        regression = Regression(game, evaluation, batches, options)
        task = bar.add_task("Fitting", total=steps)
        result = regression.solve(lambda _: bar.advance(task))

    source = f"{regression.positions:,} positions from {regression.games:,} games"
    text = weights_text(result.evaluation, f"In {game.unit}. Fitted to {source}.", weights_path(game, start).parent)
    _check_destination(out, overwrite=overwrite)
    with atomic_writer(out) as file:
        file.write(text)

    if as_json:
        counts = {"games": regression.games, "positions": regression.positions, "steps": result.steps}
        print_json({"out": str(out), **counts, "before": result.before._asdict(), "after": result.after._asdict()})
    else:
        rows = (("Start", result.before), ("Fitted", result.after))
        print_table(["Loss", "Training", "Held out"], [[name, *map("{:.5f}".format, row)] for name, row in rows], [0])
    note(f"Wrote {out}, from {source}.")
    if result.after.held_out > result.before.held_out:
        note("The held-out loss rose, so these weights may be worse: fit on more games, or raise --caution.")


def _check_destination(out: Path, *, overwrite: bool) -> None:
    try:
        if out.is_dir() or not out.parent.is_dir():
            raise InputError(f"cannot write {out}: name a file in a folder that exists")
        if out.exists() and not overwrite:
            raise InputError(f"{out} exists: choose another name, or add --overwrite")
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror or error}") from None


def register(app: typer.Typer) -> None:
    tune.command()(fit)
