"""Our side of the NBoard protocol."""

from collections.abc import Sequence
from dataclasses import replace

from arena.serve.server import Server
from engines.errors import InputError
from engines.position import Move
from engines.reversi import ggf
from engines.search.backend import MAX_DEPTH
from players.player import Alternative, Context, Info
from players.search.limits import Limits


class NBoardServer(Server):
    games = ("reversi",)
    _depth = 8

    def obey(self, line: str) -> bool:
        command, _, rest = line.partition(" ")
        try:
            match command, rest.partition(" ")[0]:
                case "nboard", _:
                    self.say(f"set myname Arena-{'-'.join(self.spec.name.split())}")
                case "set", "depth":
                    self._depth = max(1, min(int(rest.split()[1]), MAX_DEPTH))
                case "set", "game":
                    self.stop_search()
                    self.position = ggf.read_position(rest.partition(" ")[2])
                case "move", _:
                    self.stop_search()
                    self.position = ggf.play_move(self.position, rest)
                case "ping", _:
                    self.stop_search()
                    self.player()
                    self.say(f"pong {rest}")
                case "go", _:
                    self.start_search(Limits(depth=self._depth), self._answer)
                case "hint", count:
                    self._hint(int(count or 1))
                case "learn", _:
                    self.say("learned")
        except (InputError, ValueError, IndexError) as error:
            self.say(f"status cannot do `{line[:40]}`: {error}")
        return command != "quit"

    def _answer(self, move: Move | None, context: Context) -> None:
        info = context.reports[-1] if context.reports else Info()
        value = f"{info.score.value:.2f}" if info.score else ""
        text = ggf.move_text(move or "pass")
        self.say(f"nodestats {info.nodes} {info.seconds:.3f}", f"=== {text}/{value}/{context.elapsed():.3f}")

    def _hint(self, count: int) -> None:
        if self.spec.options.get("lines", str(count)) != str(count) and count > 0:
            self.spec = replace(self.spec, options={**self.spec.options, "lines": str(count)})
            self.new_game()
        self.start_search(Limits(depth=self._depth), lambda move, context: self.say("status"), self._report)

    def _report(self, search: Sequence[Info]) -> None:
        info = search[-1]
        for line in [Alternative(info.score, info.pv), *info.alternatives] if info.score and info.pv else []:
            depth = "100%" if line.score.proven else info.depth
            self.say(f"search {''.join(map(ggf.move_text, line.pv))} {line.score.value:.2f} 0 {depth}")
