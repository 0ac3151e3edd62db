"""Standings as text."""

from arena.cli.output import print_json, print_table, printable
from arena.tournament.standings import PlayerStanding, Standings
from arena.tournament.summary import CELLS, describe_event, match_summary, remarks, standings_document, verdict_text
from arena.wording import points_text

_MAX_CROSSTABLE_PLAYERS = 16
_LEFT_TO_JSON = ("As first", "As second")


def show_standings(standings: Standings, *, as_json: bool) -> None:
    if as_json:
        print_json(standings_document(standings))
        return
    event = standings.event
    count = f"{standings.games:,}" if event.finished else f"{standings.games:,} of {standings.planned_games:,}"
    print(f"{event.name}: {describe_event(event)} · {count} games\n")
    players = [player for player in standings.players if player.problem is None]
    headings = [heading for heading, cell in CELLS.items() if any(map(cell, players)) and heading not in _LEFT_TO_JSON]
    print_table(headings, [[CELLS[heading](player) for heading in headings] for player in players], left=[1])
    if standings.bracket:
        _show_bracket(standings)
    elif 2 < len(players) <= _MAX_CROSSTABLE_PLAYERS:
        _show_crosstable(standings, players)
    if standings.match:
        print("", verdict_text(standings.match), *match_summary(standings), sep="\n")
    if lines := remarks(standings):
        print("", *map(printable, lines), sep="\n")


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
