"""The Weights view: list a profile's files and entries by size, and change what loads."""

from collections.abc import Iterable, Sequence

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.budget.loading import RaiseLine, SetLoad
from memtui.model.layer import Load
from memtui.model.memory import Memory
from memtui.model.profile import Cut, Profile
from memtui.queries.budget.weights import Weight, loaded_memories, weights_in
from memtui.queries.search.filters import Filter
from memtui.queries.search.namesakes import Namesakes
from memtui.snapshot.profiles import profile_from
from memtui.text.display import format_token_count, shorten
from memtui.ui.action import AppScreen
from memtui.ui.availability import needs_memory
from memtui.ui.backend import Backend, Loaded
from memtui.ui.features.layers.table import describe_tokens, memory_columns, memory_filter_options
from memtui.ui.filtering import FilterOption
from memtui.ui.key_hints import key_for
from memtui.ui.render.memory import memory_page
from memtui.ui.render.memory_row import place_tag
from memtui.ui.render.parts import marked, source_lines
from memtui.ui.styles import LAYER_SHADES, block, line
from memtui.ui.view import SubView
from memtui.ui.view_names import WEIGHTS
from memtui.ui.widgets.row_list import Group
from memtui.ui.widgets.table import Column


def _memory_of(row: Weight | Cut | None) -> Memory | None:
    return row.memory if isinstance(row, Weight) else None


def _tokens_of(row: Weight | Cut) -> int | None:
    return row.tokens if isinstance(row, Weight) else None


class WeightsView(SubView[Weight | Cut]):
    label = WEIGHTS
    shows_evidence = True
    filter = Filter()
    _profile: Profile | None = None

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self.rows.describe_selection = lambda rows: describe_tokens([_tokens_of(row) or 0 for row in rows])
        self._all_memories: list[Memory] = []
        self._namesakes = Namesakes(())

    @property
    def profile(self) -> Profile | None:
        return self._profile

    @property
    def memory(self) -> Memory | None:
        return _memory_of(self.rows.current)

    @property
    def memories(self) -> list[Memory]:
        return [row.memory for row in self.rows.chosen if isinstance(row, Weight) and row.memory]

    def start(self, profile: Profile) -> None:
        self._profile = profile
        self.filter = Filter()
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
        layer = item.file.layer
        left = Text.assemble((LAYER_SHADES[layer], layer.value), " ", line(shorten(item.title, 200)))
        if not item.memory:
            return left, Text()
        if item.memory.is_directive:
            return left, Text("directive", "muted")
        return left, place_tag(self._namesakes.place_of(item.memory), self.rows.size.width)

    def columns(self) -> Sequence[Column[Weight | Cut]]:
        return memory_columns(lambda: self.facts, _memory_of, _tokens_of)

    def build_rows(self) -> Sequence[Weight | Cut | Group]:
        self.rows.empty_text = f"It loads nothing. {key_for('back')} goes back."
        if self._profile:
            self._profile = profile_from(self.snapshot, self._profile.name, self._profile.start_folder)
        profile = self._profile
        if not profile:
            return []
        self._all_memories = loaded_memories(self.snapshot, profile)
        self._namesakes = Namesakes(self._all_memories)
        wanted = {memory.ref for memory in self.filter.select(self.facts, self._all_memories)}
        is_filtered = self.filter != Filter()
        if is_filtered:
            self.rows.empty_text = f"Nothing here matches the filter. {key_for('back')} clears it."
        ending = f"only {self.filter}" if is_filtered else describe_tokens([profile.tokens])
        self.rows.set_title(f"{profile.label} · {ending}")
        rows: list[Weight | Cut | Group] = []
        whole_files: list[Weight] = []
        for file in sorted(profile.files, key=lambda file: file.tokens, reverse=True):
            weights = weights_in(self.snapshot, profile, file)
            if is_filtered:
                weights = [weight for weight in weights if weight.memory and weight.memory.ref in wanted]
            if weights and weights[0].memory and weights[0].memory.is_entry:
                file_name = file.path.rpartition("/")[2]
                rows += [Group(f"{file_name} {format_token_count(file.tokens)}"), *weights]
            else:
                whole_files += weights
        if whole_files:
            tokens = sum(weight.tokens for weight in whole_files)
            rows += [Group(f"whole files {format_token_count(tokens)}"), *whole_files]
        if profile.cut and not is_filtered:
            rows += [Group("cut off"), *profile.cut]
        return rows

    def filter_options(self) -> list[FilterOption]:
        return memory_filter_options(self.filter, self.facts, self._all_memories)

    def show_evidence(self) -> None:
        self.rebuild()

    def back(self) -> bool:
        if super().back():
            return True
        was_filtered = self.filter != Filter()
        self.clear_filters()
        return was_filtered

    def detail_title(self, item: Weight | Cut) -> str:
        if isinstance(item, Cut):
            return f"{item.path}:{item.line}"
        return item.title if item.memory else item.file.path

    def detail_page(self, item: Weight | Cut) -> Iterable[RenderableType]:
        if isinstance(item, Cut):
            warning = f"The agent never sees this line. {key_for('raise')} moves an index line up."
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
