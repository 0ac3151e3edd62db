"""The sliders: every term of the game, for one phase or for all."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QSizePolicy

from arena.gui.tuning.bench import Bench
from arena.gui.tuning.own_terms import OwnTerms
from arena.gui.tuning.term_section import TermSection
from arena.gui.tuning.viewpoint import Viewpoint
from arena.gui.widgets import Elided, Segments, column, holder, scrolled
from arena.tuning.explanation import phase_shares
from arena.tuning.wording import title_of

_LEAST_NAME, _MOST_NAME = 64, 120


class TermsPanel(QFrame):
    table_wanted = Signal(str, str)

    def __init__(self, bench: Bench, viewpoint: Viewpoint) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._draft, self._viewpoint = bench.draft, viewpoint
        self._listed: object = None
        self.sections: dict[str, TermSection] = {}
        phases = bench.game.vocabulary.phases
        choices = [*((phase,) for phase in phases), phases]
        self.phase = Segments("Phase of the game", [*map(title_of, phases), "All"])
        """It stands above the panel, where the studio puts it."""
        self.phase.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.phase.choose(choices.index(viewpoint.phases))
        self.phase.chosen.connect(lambda index: viewpoint.set_phases(choices[index]))
        self.shares = Elided(role="hint")
        self.area = scrolled(holder(column()))
        self.own_terms = OwnTerms(bench, viewpoint)
        self.own_terms.setContentsMargins(0, 0, 8, 0)
        layout = column(self.shares, self.area, self.own_terms, grow=self.area)
        layout.setContentsMargins(12, 10, 2, 8)
        self.setLayout(layout)
        bench.changed.connect(self.refresh)
        viewpoint.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        candidate, baseline = self._draft.candidate.evaluation, self._draft.baseline.evaluation
        listed = candidate.vocabulary.terms, baseline.weights.keys()
        if listed != self._listed:
            self._listed = listed
            self._list_terms()
        locked = self._draft.locked
        for section in self.sections.values():
            section.refresh(self._viewpoint.phases, locked)
        shares = phase_shares(candidate, self._viewpoint.position)
        blend = ", ".join(f"{share:.0%} {phase}" for phase, share in shares.items() if share)
        words = f"This position is {blend}." if self.sections else "This game has no terms but those you write."
        self.shares.setText(words)
        self.shares.setVisible(len(shares) > 1 or not self.sections)

    def _list_terms(self) -> None:
        """The user's own come first, and then those that the baseline uses."""
        baseline, old = self._draft.baseline.evaluation, self.sections
        vocabulary = self._draft.candidate.evaluation.vocabulary
        own = vocabulary.code.terms if vocabulary.code else ()
        terms = sorted(vocabulary.terms, key=lambda term: (term not in own, term.name not in baseline.weights))
        self.sections = {}
        for term in terms:
            if term.name in old and old[term.name].term == term:
                self.sections[term.name] = old[term.name]
            else:
                self.sections[term.name] = TermSection(self._draft, term)
                self.sections[term.name].table_wanted.connect(self.table_wanted)
        names = (title_of(weight) + "MM" * term.by_square for term in terms for weight in term.weights)
        width = max([_LEAST_NAME, *(self.fontMetrics().horizontalAdvance(name) + 6 for name in names)])
        for section in self.sections.values():
            section.set_name_width(min(width, _MOST_NAME))
        layout = column(*self.sections.values(), None, spacing=14)
        layout.setContentsMargins(0, 2, 2, 4)
        self.area.setWidget(holder(layout))
