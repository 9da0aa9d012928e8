"""Every profile against its limit; and one profile's files and entries, by weight."""

import asyncio
from collections.abc import Iterable, Sequence

from rich.console import RenderableType
from rich.text import Text

from memtui.model.memory import Memory
from memtui.model.profile import Cut, Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.growth import Point, growth_of
from memtui.queries.budget.weights import Weight, weights_in
from memtui.text.display import counted, rounded, shorten
from memtui.ui.backend import Backend, Coalescer
from memtui.ui.render.chart import growth_lines
from memtui.ui.render.memory import memory_page
from memtui.ui.render.parts import marked, source_lines
from memtui.ui.render.profile import agents_view, gauge, profile_page, weight_mark
from memtui.ui.styles import block, line
from memtui.ui.views.listing import Listing
from memtui.ui.views.view import Walk
from memtui.ui.widgets.row_list import Group

_LONGEST_NAME = 18


def named_profile(snapshot: Snapshot, name: str) -> Profile | None:
    return next((profile for profile in snapshot.profiles if profile.name == name), None)


class BudgetView(Listing[Profile]):
    label = "Budget"

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.shows_text = False
        self._growth: dict[tuple[str, int], list[Point]] = {}
        self._read_growth = Coalescer(self, self._grow_current)

    @property
    def profile(self) -> Profile | None:
        return self.rows.current

    def key(self, item: Profile) -> str:
        return item.name

    def draw(self, item: Profile) -> tuple[Text, Text]:
        profiles = self.rows.items
        name_width = min(_LONGEST_NAME, max(len(profile.name) for profile in profiles))
        bar = gauge(
            item,
            max(6, self.rows.size.width - name_width - 13),
            max(max(p.tokens, p.limit) for p in profiles),
        )
        is_over = item.tokens > item.limit
        mark = "✂" if item.cut else "!" if is_over else " "
        return line(item.name), Text.assemble(
            bar, (f"{rounded(item.tokens):>6}{mark}", "error" if mark.strip() else "muted")
        )

    def fill(self) -> Sequence[Profile | Group]:
        profiles = self.snapshot.profiles
        over = sum(profile.tokens > profile.limit for profile in profiles)
        self.rows.set_title(counted(len(profiles), "profile") + (f" · {over} over" if over else ""))
        self.rows.empty_text = "Nothing loads at start-up yet. A policy or a decision would."
        return profiles

    def page(self, item: Profile) -> tuple[str, Iterable[RenderableType]]:
        if self.shows_text:
            return f"What {item.name} reads", agents_view(self.snapshot, item)
        points = self._growth.get((item.name, item.tokens))
        if points is None and self.display:
            self._read_growth.request()
        return item.name, profile_page(self.snapshot, item, growth_lines(points, item.limit))

    async def _grow_current(self) -> None:
        """Not on the curator's thread, where a ruling would have to wait for it."""
        profile = self.profile
        if profile and (profile.name, profile.tokens) not in self._growth:
            name = profile.name

            def is_wanted() -> bool:
                return self.is_attached and self.profile is not None and self.profile.name == name

            points = await asyncio.to_thread(growth_of, self.snapshot, profile, is_wanted)
            if is_wanted():
                self._growth[name, profile.tokens] = points
                self.describe()

    def opened(self) -> None:
        self.describe()

    def toggle_text(self) -> None:
        self.shows_text = not self.shows_text
        self.detail.jump(to_end=False)
        self.describe()


class WeightsView(Walk, Listing[Weight | Cut]):
    label = "Weights"
    profile_name = ""

    @property
    def profile(self) -> Profile | None:
        return named_profile(self.snapshot, self.profile_name)

    @property
    def memory(self) -> Memory | None:
        return self.rows.current.memory if isinstance(self.rows.current, Weight) else None

    @property
    def memories(self) -> list[Memory]:
        return [row.memory for row in self.rows.chosen if isinstance(row, Weight) and row.memory]

    def key(self, item: Weight | Cut) -> str:
        return (
            f"{item.path} {item.text}"
            if isinstance(item, Cut)
            else item.memory.ref
            if item.memory
            else item.file.path
        )

    def draw(self, item: Weight | Cut) -> tuple[Text, Text]:
        if isinstance(item, Cut):
            return Text.assemble(("× ", "error"), line(item.text[:200], "muted")), Text(
                str(item.line), "muted"
            )
        memory = item.memory
        tag = "pinned" if memory and memory.pinned else "directive" if memory and memory.is_directive else ""
        return Text.assemble(weight_mark(item.file.layer, item.tokens), line(shorten(item.title, 200))), Text(
            tag, "muted"
        )

    def fill(self) -> Sequence[Weight | Cut | Group]:
        profile = self.profile
        self.rows.set_title(f"{self.profile_name}, heaviest first")
        self.rows.empty_text = "It loads nothing. Esc goes back."
        if not profile:
            return []
        rows: list[Weight | Cut | Group] = []
        whole: list[Weight] = []
        for file in sorted(profile.files, key=lambda file: -file.tokens):
            weights = weights_in(self.snapshot, profile, file)
            if weights[0].memory and weights[0].memory.is_entry:
                rows += [Group(f"{file.path.rpartition('/')[2]} {rounded(file.tokens)}"), *weights]
            else:
                whole += weights
        if whole:
            rows += [Group(f"whole files {rounded(sum(weight.tokens for weight in whole))}"), *whole]
        return [*rows, *([Group("past the cut")] if profile.cut else []), *profile.cut]

    def page(self, item: Weight | Cut) -> tuple[str, Iterable[RenderableType]]:
        if isinstance(item, Cut):
            said = marked("×", "error", "The reader does not get this line. ^ moves an index line up.")
            return f"{item.path}:{item.line}", [said, block(item.text)]
        if item.memory:
            return item.title, memory_page(self.snapshot, item.memory, False, ())
        return item.file.path, source_lines(item.file.text)
