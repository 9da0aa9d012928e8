"""The moves that would bring a profile under a limit, to tick and untick. The meter shows the result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rich.console import RenderableType
from rich.text import Text

from memtui.model.layer import Load
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.queries.budget.fit import Candidate, EvictTo, FitPlan, obstacles
from memtui.text.display import rounded, shorten
from memtui.ui.backend import Backend
from memtui.ui.render.memory import LOAD_GLYPHS, memory_page
from memtui.ui.render.parts import marked
from memtui.ui.styles import line
from memtui.ui.views.budget import named_profile
from memtui.ui.views.listing import Listing
from memtui.ui.views.view import Walk
from memtui.ui.widgets.row_list import Group


class FitView(Walk, Listing[Candidate]):
    label = "Fit"

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.fitting: FitPlan | None = None
        self.moves: dict[str, EvictTo] = {}

    @property
    def profile(self) -> Profile | None:
        return self.fitting.projected(self.moves) if self.fitting else None

    @property
    def memory(self) -> Memory | None:
        return self.rows.current.memory if self.rows.current else None

    def start(self, fitting: FitPlan, moves: dict[str, EvictTo]) -> None:
        self.fitting, self.moves = fitting, moves
        self.rows.set_rows([])
        self.rebuild()

    def key(self, item: Candidate) -> str:
        return item.memory.ref

    def draw(self, item: Candidate) -> tuple[Text, Text]:
        way = self.moves.get(item.memory.ref)
        left = Text.assemble(
            ("[x] ", "key") if way else ("[ ] ", "faint"),
            ("? " * bool(item.memory.boundary_doubt), "warning"),
            line(shorten(item.memory.title, 200), "" if way else "muted"),
        )
        glyph = LOAD_GLYPHS[Load(way)] if way else " "
        return left, Text(f"{glyph}{rounded(item.savings[way or item.usual]):>5}", "met" if way else "faint")

    def fill(self) -> Sequence[Candidate | Group]:
        assert self.fitting
        if self.fitting.snapshot is not self.snapshot:  # a tick does not outlive the text that it was set on
            seen = {candidate.memory.ref: candidate.memory.hash for candidate in self.fitting.candidates}
            profile = named_profile(self.snapshot, self.fitting.profile.name) or replace(
                self.fitting.profile, files=()
            )
            self.fitting = FitPlan(self.snapshot, profile, self.fitting.limit)
            same = {c.memory.ref for c in self.fitting.candidates if seen.get(c.memory.ref) == c.memory.hash}
            self.moves = {ref: way for ref, way in self.moves.items() if ref in same}
        self.rows.empty_text = f"Nothing here may move. {obstacles(self.snapshot, self.fitting.profile)}"
        rows: list[Candidate | Group] = []
        for ground, group in groupby(self.fitting.candidates, lambda candidate: candidate.ground):
            rows += [Group(ground), *group]
        return rows

    def describe(self) -> None:
        if profile := self.profile:
            room = profile.limit - profile.tokens
            verdict = f"{room:,} to spare" if room >= 0 else f"{-room:,} still over"
            self.rows.set_title(f"{len(self.moves)} of {len(self.rows.items)} move · {verdict}")
        super().describe()

    def page(self, item: Candidate) -> tuple[str, Iterable[RenderableType]]:
        return item.memory.title, self._page(item)

    def _page(self, item: Candidate) -> Iterator[RenderableType]:
        assert self.fitting
        if not self.fitting.is_met({c.memory.ref: EvictTo.ARCHIVE for c in self.fitting.candidates}):
            yield marked(
                "✗", "blocked", f"The limit cannot be met. {obstacles(self.snapshot, self.fitting.profile)}"
            )
        way = self.moves.get(item.memory.ref)
        fate = {
            EvictTo.ARCHIVE: "To the archive",
            EvictTo.ON_DEMAND: "On demand, with a pointer",
            None: "Stays",
        }[way]
        yield marked("→", "key", Text.assemble((f"{fate}: ", "strong"), line(item.why)))
        if item.memory.boundary_doubt:
            yield marked("?", "warning", f"Check its boundary: {item.memory.boundary_doubt}.")
        yield from memory_page(self.snapshot, item.memory, False, ())

    def tick(self) -> None:
        if (item := self.rows.current) and not self.moves.pop(item.memory.ref, None):
            self.moves[item.memory.ref] = item.usual
        self.rows.step(1)

    def turn(self) -> None:
        """To the other way of moving."""
        if item := self.rows.current:
            was = self.moves.get(item.memory.ref)
            self.moves[item.memory.ref] = next((way for way in item.savings if way is not was), item.usual)
            self.rows.step(0)
