"""The Weights view: list a profile's files and entries by size, and change what loads."""

from collections.abc import Iterable, Sequence

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.budget.loading import RaiseLine, SetLoad
from memtui.model.layer import Load
from memtui.model.memory import Memory
from memtui.model.profile import Cut, Profile
from memtui.queries.budget.weights import Weight, weights_in
from memtui.snapshot.profiles import profile_from
from memtui.text.display import format_token_count, shorten
from memtui.ui.action import Action, AppScreen, Target, Topic, always
from memtui.ui.availability import needs_memories_in_use, needs_memory, needs_row
from memtui.ui.render.memory import memory_page
from memtui.ui.render.parts import marked, source_lines
from memtui.ui.render.profile import weight_mark
from memtui.ui.styles import block, line
from memtui.ui.view import SubView
from memtui.ui.view_names import BUDGET, LAYERS, OUTLINE, REVIEW, WEIGHTS
from memtui.ui.widgets.row_list import Group


class WeightsView(SubView[Weight | Cut]):
    label = WEIGHTS
    shows_evidence = True
    _profile: Profile | None = None

    @property
    def profile(self) -> Profile | None:
        return self._profile

    @property
    def memory(self) -> Memory | None:
        return self.rows.current.memory if isinstance(self.rows.current, Weight) else None

    @property
    def memories(self) -> list[Memory]:
        return [row.memory for row in self.rows.chosen if isinstance(row, Weight) and row.memory]

    def start(self, profile: Profile) -> None:
        self._profile = profile
        self.rows.clear_marks()
        self.rows.set_rows([])
        self.rebuild()

    def row_key(self, item: Weight | Cut) -> str:
        if isinstance(item, Cut):
            return f"{item.path} {item.text}"
        return item.memory.ref if item.memory else f"{item.file.path} {item.file.note}"

    def draw_row(self, item: Weight | Cut) -> tuple[Text, Text]:
        if isinstance(item, Cut):
            left = Text.assemble(("× ", "error"), line(item.text[:200], "muted"))
            return left, Text(str(item.line), "muted")
        tag = ""
        if item.memory and item.memory.pinned:
            tag = "pinned"
        elif item.memory and item.memory.is_directive:
            tag = "directive"
        left = Text.assemble(weight_mark(item.file.layer, item.tokens), line(shorten(item.title, 200)))
        return left, Text(tag, "muted")

    def build_rows(self) -> Sequence[Weight | Cut | Group]:
        self.rows.empty_text = "It loads nothing. Esc goes back."
        if self._profile:
            self._profile = profile_from(self.snapshot, self._profile.name, self._profile.start_folder)
        profile = self._profile
        if not profile:
            return []
        self.rows.set_title(f"{profile.label}, heaviest first")
        rows: list[Weight | Cut | Group] = []
        whole_files: list[Weight] = []
        for file in sorted(profile.files, key=lambda file: file.tokens, reverse=True):
            weights = weights_in(self.snapshot, profile, file)
            if weights[0].memory and weights[0].memory.is_entry:
                file_name = file.path.rpartition("/")[2]
                rows += [Group(f"{file_name} {format_token_count(file.tokens)}"), *weights]
            else:
                whole_files += weights
        if whole_files:
            tokens = sum(weight.tokens for weight in whole_files)
            rows += [Group(f"whole files {format_token_count(tokens)}"), *whole_files]
        if profile.cut:
            rows += [Group("cut off"), *profile.cut]
        return rows

    def detail_title(self, item: Weight | Cut) -> str:
        if isinstance(item, Cut):
            return f"{item.path}:{item.line}"
        return item.title if item.memory else item.file.path

    def detail_page(self, item: Weight | Cut) -> Iterable[RenderableType]:
        if isinstance(item, Cut):
            warning = "The agent never sees this line. Press ^ to move an index line up."
            return [marked("×", "error", warning), block(item.text)]
        if item.memory:
            return memory_page(self.snapshot, item.memory, self.evidence.dates_of(item.memory))
        return source_lines(item.file.text)


def open_weights(screen: AppScreen) -> None:
    profile = screen.view.rows.current
    assert isinstance(profile, Profile)
    view = screen.get_view(WeightsView)
    view.start(profile)
    screen.open_view(view)


async def toggle_load(screen: AppScreen) -> None:
    all_load_at_start = all(memory.loads_at_start for memory in screen.view.memories)
    load = Load.ON_DEMAND if all_load_at_start else Load.ALWAYS
    await screen.perform("change", SetLoad(screen.view.memory_refs, load))


def needs_index_line(screen: AppScreen) -> str:
    return "" if isinstance(screen.view.rows.current, Cut) else needs_memory(screen)


async def raise_index_line(screen: AppScreen) -> None:
    row = screen.view.rows.current
    name = f"{row.path}:{row.line}" if isinstance(row, Cut) else screen.view.memory_refs[0]
    await screen.perform("move up", RaiseLine(name))


ACTIONS = [
    Action(name="weights", keys="", description="List its files and entries, largest first",
           group=Topic.BUDGET, order=10, views=(BUDGET,), run=open_weights, why_not=needs_row),
    Action(name="unload", keys="L", description="Load it on demand", footer="on demand",
           group=Topic.BUDGET, order=70, views=(WEIGHTS,), target=Target.SELECTION,
           run=toggle_load, why_not=needs_memories_in_use, writes_at_once=always),
    Action(name="raise", keys="circumflex_accent", description="Move its line up in the index",
           group=Topic.BUDGET, order=80, views=(LAYERS, WEIGHTS), target=Target.ONE_ROW,
           run=raise_index_line, why_not=needs_index_line, writes_at_once=always),
    Action(name="load", keys="L", description="Load it at every start, or on demand",
           group=Topic.UPKEEP, order=40, views=(LAYERS, REVIEW, OUTLINE), target=Target.SELECTION,
           run=toggle_load, why_not=needs_memories_in_use, writes_at_once=always),
]  # fmt: skip
