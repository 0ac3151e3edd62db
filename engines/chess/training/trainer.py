"""Chess's part of a training cycle: play, and fit a network to what `classic` misses."""

import json
import math
from collections.abc import Callable
from typing import Any

from engines.chess.network import BLOCK, MAX_HIDDEN
from engines.chess.terms.network import TERM
from engines.errors import InputError
from engines.evaluation.linear import Evaluation
from engines.evaluation.training import FitListener, Fitted, Trainer, TrainingPlan, games_file, reading_games
from engines.evaluation.weights import load_evaluation, read_weights, weights_path
from engines.search.backend import Progress

_BASE = "classic"
_FORESIGHT = 0.9
_HELD_OUT_ONE_IN = 49
_PERCENT = 100


class ChessTrainer(Trainer):
    """Trains the network of the `network` term."""

    name = TERM
    usual_plan = TrainingPlan(cycles=4, games=100_000, window=4, passes=3, nodes=150)
    settings = ("nodes", "hidden")
    errors_title = "Held-out error in percent of a win,"
    games_per_file = 500

    def load_kernels(self, progress: Progress | None = None) -> None:
        from engines.search.compiling.kernel_cache import load_kernels

        load_kernels("engines.chess.kernel.backend", progress, vectorise=False)
        load_kernels("engines.chess.training.kernel.gradient", progress, vectorise=False)

    def check(self, plan: TrainingPlan) -> None:
        if plan.hidden not in range(BLOCK, MAX_HIDDEN + 1, BLOCK):
            raise InputError(
                f"hidden must be a multiple of {BLOCK} up to {MAX_HIDDEN}, not {plan.hidden}", key="hidden"
            )

    def play(
        self, teacher: Evaluation, plan: TrainingPlan, cycle: int, games: range, on_step: Callable[[], object]
    ) -> bytes:
        import numpy as np

        from engines.chess.training.games import play_batch

        rng = np.random.default_rng([plan.seed, cycle, 0, games.start // self.games_per_file])
        return games_file(batches=np.asarray(play_batch(teacher, rng, len(games), plan.nodes, on_step)))

    def fit(self, teacher: Evaluation, plan: TrainingPlan, cycle: int, listener: FitListener) -> Fitted:
        import numpy as np

        from engines.chess.training.descent import Descent

        training, held_out, scale = self._samples(plan, cycle, listener)
        rng, tables = np.random.default_rng([plan.seed, cycle, 1]), teacher.vocabulary.tables
        before = _root(Descent(BLOCK, scale, rng).error(held_out))
        descent = Descent(plan.hidden, scale, rng, tables.content if tables else None)
        listener.passed(_root(descent.error(training[: 10 * len(held_out)])), after := _root(descent.error(held_out)))
        for number in range(plan.passes):
            for done in descent.take_pass(training, number, plan.passes):
                listener.advance("fitting", number * len(training) + done, plan.passes * len(training))
            listener.passed(_root(descent.training_error), after := _root(descent.error(held_out)))
        return Fitted(descent.network().to_bytes(), len(training), {_BASE: before, "with the network": after})

    def weights_text(self, tables: str) -> str:
        written = read_weights(self.game, weights_path(self.game, _BASE)).partition("\n[")[2]
        head = f"# A network that is added to {_BASE}. Its weight scales it, and 1 leaves it as trained."
        keys = f'version = 1\ngame = "chess"\ntables = {json.dumps(tables, ensure_ascii=False)}'
        return f"{head}\n{keys}\n\n[terms.{TERM}]\noutput = {{ middle = 1.0, end = 1.0 }}\n\n[{written}"

    def _samples(self, plan: TrainingPlan, cycle: int, listener: FitListener) -> tuple[Any, Any, float]:
        """Those to learn from, those of the held-out games, and the scale of their scores."""
        import numpy as np

        from engines.chess.training.games import games_in, samples_of, scale_of

        files, base, scale = self.fitted_files(plan, cycle), load_evaluation(self.game, _BASE), 0.0
        training, held_out = [], []
        for number, path in enumerate(files):
            listener.advance("reading the games", number, len(files))
            with reading_games(path) as stored:
                games = games_in(stored["batches"])
                scale, is_held_out = scale or scale_of(games), np.arange(len(games)) % _HELD_OUT_ONE_IN == 0
                training.append(samples_of(games[~is_held_out], base, scale, _FORESIGHT))
                held_out.append(samples_of(games[is_held_out], base, scale, _FORESIGHT))
        if not (sum(map(len, training)) and sum(map(len, held_out))):
            raise InputError("these games have too few quiet positions: play more games", key="games")
        return np.concatenate(training), np.concatenate(held_out), scale


def _root(squared_error: float) -> float:
    return round(_PERCENT * math.sqrt(squared_error), 3)
