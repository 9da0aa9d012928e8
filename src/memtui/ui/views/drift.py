"""The sum of all changes to policy since a date or a ref."""

from collections.abc import Iterable, Sequence
from itertools import chain

from rich.console import RenderableType
from rich.text import Text

from memtui.model.proposal import Proposal
from memtui.queries.compare import comparison_of
from memtui.queries.governance.policy_changes import Drift
from memtui.ui.render.comparison import compared_lines
from memtui.ui.render.parts import Divider, marked
from memtui.ui.styles import line
from memtui.ui.views.listing import Listing
from memtui.ui.views.view import Walk
from memtui.ui.widgets.row_list import Group


class DriftView(Walk, Listing[Proposal]):
    label = "Drift"
    drift = Drift("", (), {})

    def key(self, item: Proposal) -> str:
        return item.path + item.id

    def draw(self, item: Proposal) -> tuple[Text, Text]:
        is_looser = bool(comparison_of(self.snapshot, item).loosens)
        return Text.assemble(("⚠ " if is_looser else "  ", "warning"), line(item.title)), Text(
            item.event, "muted"
        )

    def fill(self) -> Sequence[Proposal | Group]:
        self.rows.set_title(f"Since {self.drift.basis}")
        self.rows.empty_text = "No policy has changed since then. Esc goes back."
        return self.drift.changes

    def page(self, item: Proposal) -> tuple[str, Iterable[RenderableType]]:
        steps = (marked("·", "muted", step) for step in self.drift.steps[item.id])
        compared = compared_lines(
            comparison_of(self.snapshot, item), self.has_sides and item.event == "edited", self.unfolded
        )
        return item.title, chain([line(item.path, "muted")], steps, [Divider("in sum")], compared)
