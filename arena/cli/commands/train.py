"""`arena tune train`: pattern tables from self-play."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import GameOption, JsonOption
from arena.cli.output import print_json
from arena.cli.tasks import in_terminal
from arena.workers.task import Status
from engines.catalog import get_game
from engines.errors import Failure, InputError, Stopped
from engines.evaluation.training import CycleReport, TrainingPlan

_USUAL = TrainingPlan()


def train(
    game: GameOption,
    folder: Annotated[Path, typer.Option(help="Holds the games and the tables. Training resumes from it.")],
    cycles: Annotated[int, typer.Option(min=1, max=99, help="In all, with those already run.")] = _USUAL.cycles,
    games: Annotated[int, typer.Option(min=1, max=10**8, help="For each cycle.")] = _USUAL.games,
    depth: Annotated[int, typer.Option(min=1, max=20, help="Of the search that plays and labels.")] = _USUAL.depth,
    solve: Annotated[
        int, typer.Option(min=1, max=24, help="Positions with this many empty squares are solved.")
    ] = _USUAL.solved_empties,
    window: Annotated[int, typer.Option(min=1, help="How many cycles' games each fit uses.")] = _USUAL.window,
    passes: Annotated[int, typer.Option(min=1, max=1000, help="Over the games, in each fit.")] = _USUAL.passes,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1)] = _USUAL.seed,
    validate: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Outside games (WTHOR) to measure the result on.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Train an evaluation's tables by self-play, cycle after cycle while they gain strength."""
    chosen = get_game(game)
    with in_terminal() as context, context.preparing() as progress:
        trainer = chosen.trainer(folder.expanduser(), progress)
    if trainer is None:
        raise InputError(f"{chosen.title} has no tables to train; `arena tune fit` fits its weights")
    solved = [sample for path in validate or () for sample in trainer.read_solved(path)]
    if not as_json:
        for report in trainer.reports():
            _print_report(report, chosen.unit)
    plan = TrainingPlan(cycles, games, depth, solve, window, passes, seed)
    with in_terminal() as context:
        try:
            for report in trainer.train(plan, lambda doing, done, total: context.advance(doing, done / total)):
                if not as_json:
                    context.update(Status(""))
                    _print_report(report, chosen.unit)
        except (KeyboardInterrupt, Stopped):
            raise Failure("training was stopped. The same command resumes it") from None

    error = trainer.error_on(solved) if solved else None
    if as_json:
        reports = [{**asdict(report), "gained": report.gained} for report in trainer.reports()]
        validation = {"positions": len(solved), "error": error} if solved else None
        print_json({"weights": str(trainer.weights_path), "cycles": reports, "validation": validation})
        return
    if error is not None:
        print(f"Error on {len(solved):,} solved positions of the outside games: {error:.2f} {chosen.unit}")
    print(f"The strongest weights are in {trainer.weights_path}")


def _print_report(report: CycleReport, unit: str) -> None:
    verdict = "" if report.gained else ": no gain, so it needs more games or a deeper search"
    print(f"Cycle {report.cycle}: {report.plan.games:,} games at depth {report.plan.depth}, ", end="")
    print(f"{report.positions:,} positions fitted")
    errors = ", ".join(f"{phase}: {error:.2f}" for phase, error in report.errors.items())
    print(f"  Held-out error in {unit}, by moves {errors}")
    print(f"  {report.match_score:.1%} of {report.match_games:,} games against the best so far{verdict}", flush=True)
