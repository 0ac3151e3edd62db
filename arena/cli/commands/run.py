"""`arena run` and `arena resume`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.options import (
    DatabaseOption,
    DepthOption,
    EventArgument,
    JobsOption,
    JsonOption,
    MoveTimeOption,
    NodesOption,
    OptionalGameOption,
)
from arena.workers.timing import keep_numpy_on_one_thread
from engines.errors import InputError

_NOT_SETTINGS = ("file", "db", "as_json", "cluster")
ClusterOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")]


def _option(panel: str, text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel, show_default=False)


def run(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(metavar="[EVENT.toml]", help="Flags override its settings.")] = None,
    game: OptionalGameOption = None,
    players: Annotated[
        list[str] | None,
        typer.Option(
            "--player", metavar="SPEC", help='Such as greedy, "minmax depth=3", bot.py or "uci cmd=stockfish".'
        ),
    ] = None,
    name: Annotated[str | None, typer.Option(help="A name by which to resume and export the event.")] = None,
    move_time: MoveTimeOption = None,
    tc: Annotated[str | None, typer.Option("--tc", metavar="[MOVES/]S+INC", help="A game clock, in seconds.")] = None,
    depth: DepthOption = None,
    nodes: NodesOption = None,
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
    db: DatabaseOption = None,
    as_json: JsonOption = False,
    format: Annotated[str | None, _option("Schedule", "round-robin (default), gauntlet, swiss or knockout.")] = None,
    pairs: Annotated[
        int | None, _option("Schedule", "Colour-swapped pairs of games a pairing (1), or an SPRT's cap.")
    ] = None,
    rounds: Annotated[int | None, _option("Schedule", "Rounds of a Swiss event.")] = None,
    references: Annotated[
        list[str] | None,
        _option("Schedule", "Whom everyone meets in a gauntlet (the first player).", "--reference", metavar="SPEC"),
    ] = None,
    openings: Annotated[str | None, _option("Schedule", "builtin (default), none, chess960, or a file.")] = None,
    seed: Annotated[int | None, _option("Schedule", "Fixes the openings and the players' random choices.")] = None,
    sprt: Annotated[
        str | None, _option("Statistics", "Test the first player against the second.", metavar="ELO0,ELO1")
    ] = None,
    alpha: Annotated[float | None, _option("Statistics", "The SPRT's rate of false acceptance (0.05).")] = None,
    beta: Annotated[float | None, _option("Statistics", "The SPRT's rate of false rejection (0.05).")] = None,
    sprt_model: Annotated[str | None, _option("Statistics", "normalized (default) or logistic Elo.")] = None,
    anchor: Annotated[str | None, _option("Statistics", "The player whose rating is fixed.", metavar="NAME")] = None,
    anchor_elo: Annotated[float | None, _option("Statistics", "The anchor's rating (0).")] = None,
    time_margin: Annotated[float | None, _option("House rules", "Seconds by which a move may be late (0.05).")] = None,
    move_ceiling: Annotated[
        float | None, _option("House rules", "Seconds a move for a bot or engine with no clock (30).")
    ] = None,
    startup_time: Annotated[float | None, _option("House rules", "Seconds for a bot or engine to start (20).")] = None,
    memory: Annotated[int | None, _option("House rules", "Megabytes for a bot or engine (1024).")] = None,
    allow_proposed: Annotated[
        bool, _option("House rules", "A late bot plays its proposed move.", "--allow-proposed")
    ] = False,
    sandbox: Annotated[bool, _option("House rules", "Run bots under bubblewrap (Linux).", "--sandbox")] = False,
    resign_score: Annotated[
        float | None, _option("Adjudication", "A side loses when both put it this far behind.")
    ] = None,
    resign_moves: Annotated[int | None, _option("Adjudication", "For this many moves in a row (3).")] = None,
    draw_score: Annotated[float | None, _option("Adjudication", "Draw when both scores are this near zero.")] = None,
    draw_moves: Annotated[int | None, _option("Adjudication", "For this many moves in a row (8).")] = None,
    draw_after: Annotated[int | None, _option("Adjudication", "But not before this move (40).")] = None,
    max_moves: Annotated[int | None, _option("Adjudication", "Draw after this many moves.")] = None,
    syzygy: Annotated[
        str | None, _option("Adjudication", "Decide by the Syzygy tables in it.", metavar="FOLDER")
    ] = None,
) -> None:
    """Play a tournament, store it, and print its standings. Without a limit, each move has 0.1 s."""
    keep_numpy_on_one_thread()
    from arena.cli.output import note
    from arena.cli.running import run_event
    from arena.settings.event import core_count
    from arena.settings.event_file import make_event, read_event
    from arena.storage.store import Store
    from arena.tournament.cluster import connect
    from arena.tournament.entry import plan_event
    from arena.tournament.runner import NobodyCanPlay
    from arena.wording import plural, rough_duration

    given = {
        key.replace("_", "-"): value
        for key, value in context.params.items()
        if key not in _NOT_SETTINGS and value is not None and value is not False and value not in ((), [])
    }
    plan = plan_event(read_event(file, given) if file else make_event(given))
    if plan.has_human:
        raise InputError("a human can only enter an event in the window: run `arena` alone")
    with connect(cluster) if cluster else nullcontext() as connection, Store(db, create=True) as store:
        event = plan.store(store)
        seconds = None if cluster else plan.estimated_seconds()
        cost = "" if seconds is None else f", about {rough_duration(seconds)}"
        note(f"{event.name}: {'at most ' if plan.event.sprt else ''}{plural(plan.games, 'game')}{cost}")
        if (plan.event.jobs or 0) > core_count() and plan.event.limits.is_timed and not cluster:
            note(f"More jobs than cores ({core_count()}): players will share them, and may lose on time.")
        try:
            run_event(db, event.name, plan.event.jobs, connection, as_json=as_json)
        except NobodyCanPlay:
            store.delete_event(event)  # so that the mended command can use the name again
            raise


def resume(
    name: EventArgument,
    players: Annotated[
        list[str] | None,
        typer.Option("--player", metavar="SPEC", help="A late entrant, or a replacement for the entrant of its name."),
    ] = None,
    update: Annotated[bool, typer.Option("--update", help="Replace entrants that have changed on disk.")] = False,
    keep: Annotated[
        bool, typer.Option("--keep", help="Play the stored versions of entrants that have changed.")
    ] = False,
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
    db: DatabaseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Finish an event that was stopped. Only the missing games are played."""
    keep_numpy_on_one_thread()
    from arena.cli.output import note
    from arena.cli.running import run_event
    from arena.settings.event import check_jobs
    from arena.storage.store import Store
    from arena.tournament.cluster import connect
    from arena.tournament.entry import enter_players, find_changes
    from engines.catalog import get_game
    from players.specs.catalog import get_kind
    from players.specs.parsing import parse_entrants

    check_jobs(jobs)
    if update and keep:
        raise InputError("--update and --keep contradict each other: give one")
    with Store(db) as store:
        event = store.event(name)
        specs = parse_entrants(players or [], get_game(event.settings.game))
        if any(get_kind(spec.kind).is_human for spec in (*specs, *map(store.spec, store.entrants(event)))):
            raise InputError("an event with a human can only be played in the window: run `arena` alone")
        named = {spec.name.casefold() for spec in specs}
        for change in find_changes(store, event):
            if change.name.casefold() in named or (keep and change.can_keep):
                continue
            if change.now is None:
                raise InputError(f"{change.name} can no longer be found: put it back, or replace it with --player")
            if not update:
                alternative = ", or --keep to go on with the stored version" if change.can_keep else ""
                raise InputError(
                    f"{change.name} has changed since it entered: add --update to play its games again{alternative}"
                )
            specs.append(change.now)
        for line in enter_players(store, event, specs) if specs else []:
            note(line)
    with connect(cluster) if cluster else nullcontext() as connection:
        run_event(db, event.name, jobs, connection, as_json=as_json)


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Tournaments")(run)
    app.command(rich_help_panel="Tournaments")(resume)
