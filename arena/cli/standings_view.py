"""Standings as text."""

from arena.cli.output import print_json, print_table, printable
from arena.match.wording import count_text, points_text
from arena.tournament.standings import PlayerStanding, Standings
from arena.tournament.summary import describe_event, match_summary, remarks, standings_document, verdict_text

_MAX_CROSSTABLE_PLAYERS = 16


def show_standings(standings: Standings, *, as_json: bool) -> None:
    if as_json:
        print_json(standings_document(standings))
        return
    event = standings.event
    count = f"{standings.games:,}" if event.finished else f"{standings.games:,} of {standings.planned_games:,}"
    print(f"{event.name}: {describe_event(event)} · {count} games\n")
    players = [player for player in standings.players if player.problem is None]
    rows = [_cells(player, standings.tie_break_name) for player in players]
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)] if rows else []
    print_table(headings, [[row[heading] for heading in headings] for row in rows], left=[1])
    if standings.bracket:
        _show_bracket(standings)
    elif 2 < len(players) <= _MAX_CROSSTABLE_PLAYERS:
        _show_crosstable(standings, players)
    if standings.match:
        print("", verdict_text(standings.match), *match_summary(standings), sep="\n")
    if lines := remarks(standings):
        print("", *map(printable, lines), sep="\n")


def _cells(player: PlayerStanding, tie_break: str | None) -> dict[str, str]:
    """A column that is empty for everyone is left out."""
    initials = "".join(filter(str.isupper, tie_break or ""))
    return {
        "#": str(player.rank),
        "Player": player.name,
        "Games": str(player.games),
        "Won": str(player.wins),
        "Drawn": str(player.draws),
        "Lost": str(player.losses),
        "Points": points_text(player.points),
        "Bye": f"+{points_text(player.bye_points)}" if player.byes else "",
        initials if initials[1:] else tie_break or "": "" if player.tie_break is None else f"{player.tie_break:g}",
        "Margin": "" if player.margin is None else f"{player.margin:+}",
        "Elo": "" if player.elo is None else f"{round(player.elo):+}",
        "±": "" if player.elo_error is None else f"{player.elo_error:.0f}",
        "Depth": "" if player.mean_depth is None else f"{player.mean_depth:.1f}",
        "Nodes/s": "" if player.nodes_per_second is None else count_text(player.nodes_per_second),
        "Time": "" if player.time_used is None else f"{player.time_used:.0%}",
        "Forfeits": ", ".join(f"{count} {fault}" for fault, count in sorted(player.forfeits.items())),
    }


def _show_crosstable(standings: Standings, players: list[PlayerStanding]) -> None:
    def cell(player: PlayerStanding, opponent: PlayerStanding) -> str:
        balance = standings.between(player.seat, opponent.seat)
        return "·" if balance is None else f"{points_text(balance.points)}/{balance.games}"

    print()
    rows = [[str(row), each.name, *(cell(each, other) for other in players)] for row, each in enumerate(players, 1)]
    print_table(["", "Against", *(row[0] for row in rows)], rows, left=[1])


def _show_bracket(standings: Standings) -> None:
    names, rows = standings.names(), []
    for number, ties in enumerate(standings.bracket or [], 1):
        for tie in ties:
            one, other = (("bye" if number == 1 else "?") if seat is None else names[seat] for seat in tie.seats)
            score = "–".join(map(points_text, tie.points)) if tie.pairings else ""
            rows.append([str(number), one, score, other, "" if tie.winner is None else names[tie.winner]])
    print()
    print_table(["Round", "", "Score", "", "Winner"], rows, left=[3, 4])
