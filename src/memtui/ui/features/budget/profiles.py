"""The Budget tab, which shows every profile against its limit, and the choice of the meter's profile."""

import asyncio
from collections.abc import Callable, Iterable, Sequence

from rich.console import RenderableType
from rich.text import Text

from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.folders import heavy_folders, project_folders
from memtui.queries.budget.growth import Point, growth_of
from memtui.queries.budget.profiles import requested_profile, unused_clients
from memtui.snapshot.profiles import profile_from
from memtui.text.display import counted, format_token_count
from memtui.ui.action import AppScreen
from memtui.ui.backend import Backend, Coalescer, Loaded
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.features.layers.view import LayersView
from memtui.ui.render.chart import growth_lines
from memtui.ui.render.meter import gauge
from memtui.ui.render.profile import loaded_text_page, profile_page
from memtui.ui.styles import line
from memtui.ui.view import Listing
from memtui.ui.view_names import BUDGET
from memtui.ui.widgets.row_list import Group
from memtui.ui.widgets.table import Column

_LONGEST_NAME = 22
_NARROWEST_GAUGE = 6
_WIDTH_BESIDE_GAUGE = 27


def _limit_cell(profile: Profile) -> Text:
    return Text(format_token_count(profile.limit), "muted")


def _tokens_cell(profile: Profile) -> Text:
    tokens = format_token_count(profile.tokens)
    if profile.cut:
        return Text(f"{tokens}✂", "error")
    if profile.is_over_limit:
        return Text(f"{tokens}!", "error")
    return Text(f"{tokens} ", "muted")


class BudgetView(Listing[Profile]):
    label = BUDGET
    legend = "┃ the limit  ! over it  ✂ the tool cuts off some text"

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self.rows.empty_text = "Nothing loads at start-up yet. Policies and decisions will show here."
        self._shows_text = False
        self._growth: dict[tuple[str, int], list[Point]] = {}
        """Each profile's size over time, by its label and its present size."""
        self._growth_loader = Coalescer(self, self._load_growth)
        self._requests: list[tuple[str, str]] = []
        """The name and the folder of each profile that the person has asked to see."""
        self._extra_rows: list[Profile | Group] = []
        self._extra_rows_snapshot: Snapshot | None = None
        self._extra_rows_loader = Coalescer(self, self._load_extra_rows)

    @property
    def profile(self) -> Profile | None:
        return self.rows.current

    @property
    def row_id(self) -> str:
        return self.profile.name if self.profile else ""

    def row_key(self, item: Profile) -> str:
        return item.label

    def draw_row(self, item: Profile) -> tuple[Text, Text]:
        profiles = self.rows.items
        name_width = min(_LONGEST_NAME, max(len(_short_label(profile)) for profile in profiles))
        gauge_width = max(_NARROWEST_GAUGE, self.rows.size.width - name_width - _WIDTH_BESIDE_GAUGE)
        scale = max(max(profile.tokens, profile.limit) for profile in profiles)
        return line(_short_label(item)), gauge(item, gauge_width, scale)

    def columns(self) -> Sequence[Column[Profile]]:
        return [
            Column("name", lambda profile: profile.label, is_drawn=False),
            Column("files", lambda profile: len(profile.files), is_numeric=True),
            Column("limit", lambda profile: profile.limit, _limit_cell, 6, is_numeric=True),
            Column("tokens", lambda profile: profile.tokens, _tokens_cell, 7, priority=1, is_numeric=True),
        ]

    def build_rows(self) -> Sequence[Profile | Group]:
        profiles = self.snapshot.profiles
        title = counted(len(profiles), "profile")
        over_count = sum(profile.is_over_limit for profile in profiles)
        if over_count:
            title += f" · {over_count} over"
        self.rows.set_title(title)
        if self.display and self._extra_rows_snapshot is not self.snapshot:
            self._extra_rows_loader.request()
        return [*profiles, *self._extra_rows]

    async def add_row(self, name: str, folder: str) -> None:
        """Show what this client loads if it is started in that folder, and move the cursor there."""
        profile = await asyncio.to_thread(requested_profile, self.snapshot, name, folder)
        self._requests.append((name, folder))
        await self._load_extra_rows()
        self.rows.select(profile.label)

    async def _load_extra_rows(self) -> None:
        snapshot = self.snapshot

        def is_still_wanted() -> bool:
            return self.is_attached and self.snapshot is snapshot

        rows = await asyncio.to_thread(_extra_rows, snapshot, tuple(self._requests), is_still_wanted)
        if is_still_wanted():
            self._extra_rows = rows
            self._extra_rows_snapshot = snapshot
            self.rebuild()

    def show_detail(self) -> None:
        if self.display and not self._shows_text:
            self._growth_loader.request()
        super().show_detail()

    def detail_title(self, item: Profile) -> str:
        return f"What {item.label} reads" if self._shows_text else item.label

    def detail_page(self, item: Profile) -> Iterable[RenderableType]:
        if self._shows_text:
            return loaded_text_page(self.snapshot, item)
        points = self._growth.get((item.label, item.tokens))
        return profile_page(self.snapshot, item, growth_lines(points, item.limit))

    async def _load_growth(self) -> None:
        profile = self.profile
        if profile is None or (profile.label, profile.tokens) in self._growth:
            return

        def is_still_wanted() -> bool:
            return self.is_attached and self.profile is not None and self.profile.label == profile.label

        # This is slow. On the curator's thread it would make a write wait.
        points = await asyncio.to_thread(growth_of, self.snapshot, profile, is_still_wanted)
        if is_still_wanted():
            self._growth[profile.label, profile.tokens] = points
            self.show_detail()

    def opened(self) -> None:
        self.rebuild()

    def toggle_text(self) -> None:
        self._shows_text = not self._shows_text
        self.detail.jump(to_end=False)
        self.show_detail()


def _short_label(profile: Profile) -> str:
    if not profile.start_folder:
        return profile.name
    return f"{profile.name} {profile.start_folder.rpartition('/')[2]}/"


def _extra_rows(
    snapshot: Snapshot, requests: Sequence[tuple[str, str]], is_wanted: Callable[[], bool]
) -> list[Profile | Group]:
    """Return the rows below the store's own profiles: the heaviest folders, and what was asked for."""
    in_folders = heavy_folders(snapshot, snapshot.profiles, is_wanted)
    shown = {profile.label for profile in (*snapshot.profiles, *in_folders)}
    requested = [profile_from(snapshot, name, folder) for name, folder in dict.fromkeys(requests)]
    others = [profile for profile in requested if profile and profile.label not in shown]
    rows: list[Profile | Group] = []
    if in_folders:
        rows += [Group("heaviest folders"), *in_folders]
    if others:
        rows += [Group("on request"), *others]
    return rows


async def choose_client_and_folder(screen: AppScreen) -> None:
    snapshot = screen.snapshot
    clients = [Option(profile.name, profile.name) for profile in snapshot.profiles]
    clients += [Option(name, name, "not used here") for name in unused_clients(snapshot)]
    client = await screen.ask(Picker("Show the load of", clients))
    if not client:
        return
    subfolders = await screen.backend.run(lambda _: project_folders(snapshot))
    folders = [Option("the root", ""), *(Option(folder + "/", folder) for folder in subfolders)]
    folder = await screen.ask(Picker(f"If {client.value} is started in", folders))
    if folder:
        await screen.get_view(BudgetView).add_row(client.value, folder.value)


async def choose_meter_profile(screen: AppScreen) -> None:
    options = [Option("whichever is heaviest", "")]
    for profile in screen.snapshot.profiles:
        options.append(Option(profile.name, profile.name, f"≈{format_token_count(profile.tokens)}"))
    chosen = await screen.ask(Picker("Show in the meter", options))
    if chosen:
        layers = screen.get_view(LayersView)
        layers.profile_name = chosen.value
        layers.rebuild()


def toggle_text(screen: AppScreen) -> None:
    screen.get_view(BudgetView).toggle_text()
