"""`arena run` and `arena resume`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import DatabaseOption, EventArgument, JobsOption, JsonOption
from arena.cli.output import note
from arena.cli.setting_flags import SettingsCommand
from arena.wording import plural, rough_duration
from arena.workers.timing import keep_numpy_on_one_thread
from engines.catalog import get_game
from engines.errors import InputError
from players.specs.setting import Setting

ClusterOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")]


class RunCommand(SettingsCommand):
    after = "file"

    def settings(self) -> list[Setting]:
        from arena.settings.event import SETTINGS

        return [*SETTINGS.values()]


def run(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(metavar="[EVENT.toml]", help="Flags override its settings.")] = None,
    cluster: ClusterOption = None,
    db: DatabaseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play a tournament, store it, and print its standings. Without a limit, each move has 0.1 s."""
    keep_numpy_on_one_thread()
    from arena.cli.running import run_event
    from arena.settings.event import core_count
    from arena.settings.event_file import make_event, read_event
    from arena.storage.store import Store
    from arena.tournament.cluster import connect
    from arena.tournament.entry import plan_event
    from arena.tournament.runner import NobodyCanPlay

    plan = plan_event(read_event(file, context.obj) if file else make_event(context.obj))
    if plan.has_human:
        raise InputError("a human can only enter an event in the window: run `arena` alone")
    with connect(cluster) if cluster else nullcontext() as connection, Store(db, create=True) as store:
        event = plan.store(store)
        seconds = None if cluster else plan.estimated_seconds()
        cost = "" if seconds is None else f", about {rough_duration(seconds)}"
        note(f"{event.name}: {'at most ' if plan.event.sprt else ''}{plural(plan.games, 'game')}{cost}")
        for warning in plan.warnings:
            note(f"Warning: {warning}")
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
    from arena.cli.running import run_event
    from arena.settings.event import check_jobs
    from arena.storage.store import Store
    from arena.tournament.cluster import connect
    from arena.tournament.entry import enter_players, find_changes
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
