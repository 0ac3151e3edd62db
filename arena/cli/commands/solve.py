"""`arena solve`: the result of best play, from one position or from each in a file of problems."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.options import GameOption, JsonOption, PositionOption
from engines.catalog import get_game
from engines.errors import Failure, InputError
from engines.game import Position, Problem

if TYPE_CHECKING:
    from arena.match.analysis import Analysis
    from players.alphabeta import AlphaBeta
    from players.limits import Limits
    from players.player import Info

_EVERY_MOVE = 256
_ROW = "{:>5} {:>6} {:>10} {:>8} {:>9}  {}"


def solve(
    game: GameOption,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Problems: in Reversi, an OBF file.")] = None,
    position: PositionOption = None,
    wld: Annotated[bool, typer.Option("--wld", help="Prove only who wins, which is quicker.")] = False,
    all_moves: Annotated[bool, typer.Option("--all-moves", help="Give every legal move its score.")] = False,
    threads: Annotated[int, typer.Option(min=1, max=256)] = 1,
    megabytes: Annotated[int, typer.Option("--hash", min=1, max=16384, help="Megabytes for the table.")] = 64,
    move_time: Annotated[float | None, typer.Option(metavar="S", help="Give up on a position after this.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Search until the result is proven. Ctrl-C stops early, with what has been found."""
    from players.alphabeta import AlphaBeta
    from players.limits import Limits

    chosen = get_game(game)
    if (file is None) == (position is None):
        raise InputError("give either a position with --position, or a file of problems")
    if position and os.path.isfile(position):  # noqa: PTH113 - pathlib raises on text that is too long for a name
        file = Path(position)
    player = AlphaBeta(
        hash_megabytes=megabytes, threads=threads, lines=_EVERY_MOVE if all_moves else 1, outcome_only=wld
    )
    solver = _Solver(player, Limits(move_time), wld, as_json)
    with closing(player):
        if file:
            solver.solve_problems(chosen.read_problems(file))
        else:
            solver.solve_position(chosen.start(position))


@dataclass(frozen=True)
class _Solver:
    player: AlphaBeta
    limits: Limits
    outcome_only: bool
    as_json: bool

    def solve_position(self, position: Position) -> None:
        from arena.cli.output import note, print_json
        from arena.match.wording import count_text, seconds_text

        def show(search: Sequence[Info]) -> None:
            if "confidence" in search[-1].extra:
                note(f"{seconds_text(search[-1].seconds):>8}  {_progress_text(position, search[-1])}")

        analysis = self._search(position, "Solving", None if self.as_json else show)
        info = analysis.info
        if self.as_json:
            print_json(self._document(analysis))
        else:
            for score, moves in [(info.score, info.pv), *((line.score, line.pv) for line in info.alternatives)]:
                print(f"{score or 'no score'!s:>10}  {' '.join(position.line_notation(moves))}".rstrip())
            print(f"{count_text(info.nodes)} nodes in {seconds_text(analysis.seconds)}")
        if not self._is_solved(analysis):
            raise Failure("the search stopped before the result was proven")

    def solve_problems(self, problems: list[Problem]) -> None:
        from arena.cli.output import print_json
        from arena.match.wording import count_text, plural, seconds_text

        if not self.as_json:
            print(_ROW.format("Line", "Move", "Score", "Nodes", "Time", "").rstrip())
        results: list[dict[str, Any]] = []
        for number, problem in enumerate(problems, 1):
            analysis = self._search(problem.position, f"Problem {number} of {len(problems)}")
            fault = self._fault(problem, analysis)
            results.append({"line": problem.line_number, **self._document(analysis), "fault": fault})
            if not self.as_json:
                move = problem.position.notation(analysis.move) if analysis.move else "–"
                work = count_text(analysis.info.nodes), seconds_text(analysis.seconds)
                others = ", ".join(f"{line.pv[0]} {line.score}" for line in analysis.info.alternatives)
                row = _ROW.format(problem.line_number, move, str(analysis.info.score or ""), *work, fault or others)
                print(row.rstrip(), flush=True)
            if not self._is_solved(analysis) and analysis.seconds < (self.limits.move_time or float("inf")) / 2:
                break  # by Ctrl-C
        nodes, seconds = (sum(result[key] for result in results) for key in ("nodes", "seconds"))
        if self.as_json:
            print_json({"problems": results, "nodes": nodes, "seconds": seconds})
        else:
            print(f"{plural(len(results), 'problem')}: {count_text(nodes)} nodes in {seconds_text(seconds)}")
        if faults := sum(bool(result["fault"]) for result in results):
            raise Failure(f"{plural(faults, 'problem')} of {len(problems)} ended unsolved, or disagreed with the file")

    def _search(self, position: Position, title: str, on_report: Any = None) -> Analysis:
        from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        from arena.cli.output import compilation_progress, errors
        from arena.match.analysis import Analysis, analyse_position
        from engines.score import Score, final_value, score_of
        from players.player import Info

        if outcome := position.outcome():
            score = score_of(final_value(position, outcome, 0), position, 0)
            return Analysis("", (Info(score=Score(score.value, True, score.plies)),), 0.0, None)
        with compilation_progress() as progress:
            self.player.prepare(position.game, progress)  # afresh, so that no result depends on those before it
        columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
        with Progress(
            *columns, console=errors, transient=True, disable=not errors.is_terminal, redirect_stdout=False
        ) as status:
            task = status.add_task(title, total=None)

            def show(search: Sequence[Info]) -> None:
                status.update(task, description=f"{title}: {_progress_text(position, search[-1])}")
                if on_report:
                    on_report(search)

            return analyse_position(self.player, position, self.limits, show)

    def _is_solved(self, analysis: Analysis) -> bool:
        score = analysis.info.score
        return score is not None and (score.proven or (self.outcome_only and score.outcome_proven))

    def _document(self, analysis: Analysis) -> dict[str, Any]:
        from arena.cli.analysis_view import analysis_document

        score = analysis.info.score
        is_certain = score is not None and (score.proven or score.outcome_proven)
        outcome = ("loss", "draw", "win")[1 + _sign(score.value)] if score and is_certain else None
        game_over = {} if analysis.move else {"move": None, "pv": ()}
        return {**analysis_document(analysis), "outcome": outcome, **game_over}

    def _fault(self, problem: Problem, analysis: Analysis) -> str | None:
        """Why the result is not the file's. A file may score only some moves, so one that it leaves out may be best."""
        score = analysis.info.score
        if score is None or not self._is_solved(analysis):
            return "not solved"
        if not problem.scores:
            return None
        measure = _sign if self.outcome_only else float
        best = max(problem.scores.values())
        for move, expected in (("the best move", best), (analysis.move, problem.scores.get(analysis.move, best))):
            if measure(expected) != measure(score.value):
                return f"the file gives {move} {expected:+g}"
        return None


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)


def _progress_text(position: Position, info: Info) -> str:
    from arena.match.wording import count_text

    confidence = info.extra.get("confidence")
    reach = f"depth {info.depth}" if confidence is None else f"{confidence:.0%} sure"
    return f"{reach}, {' '.join(position.line_notation(info.pv[:1]))} {info.score}, {count_text(info.nodes)} nodes"


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Positions")(solve)
