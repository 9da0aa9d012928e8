"""Render a profile as a page."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from memtui.model.layer import Layer
from memtui.model.profile import Cut, Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.ceilings import Usage, usages
from memtui.queries.budget.start_up_text import start_up_text_of
from memtui.queries.budget.weights import name_of_cut
from memtui.text.display import counted, format_token_count, join_names, shorten
from memtui.ui.render.meter import legend, total_tokens, window_share
from memtui.ui.render.parts import Clipped, Divider, Hanging, marked, source_lines
from memtui.ui.styles import LAYER_SHADES, block, joined, line
from memtui.ui.widgets.text_view import SLOW

_MANY_MEMORIES = 1000
"""In a larger store, a profile's page is laid out on a thread."""


def profile_page(
    snapshot: Snapshot, profile: Profile, growth: Iterable[RenderableType] = ()
) -> Iterator[RenderableType]:
    if len(snapshot.memories) > _MANY_MEMORIES:
        yield SLOW
    size = Text(f"{profile.bytes:,} bytes", "muted")
    yield joined([total_tokens(profile), size, window_share(profile, snapshot.context.config.budgets)])
    yield legend(profile)
    yield from _caveat(profile)
    ceilings = usages(snapshot, profile)
    if ceilings:
        yield Divider("ceilings")
    for usage in ceilings:
        yield _usage_line(usage)
    yield from growth
    yield Divider("loads at start-up, in this order")
    for file in profile.files:
        description = joined([line(file.path), line(file.note, "muted")])
        yield Hanging(_weight_mark(file.layer, file.tokens), description)
    if profile.cut:
        yield Divider("not loaded, because of a cap")
    for cut in profile.cut:
        yield marked(f"{_file_name(cut.path).plain}:{cut.line}", "warning", shorten(cut.text, 200))
    if profile.caps:
        yield Divider("caps")
    for cap in profile.caps:
        yield line(str(cap), "muted")


def _caveat(profile: Profile) -> Iterator[RenderableType]:
    if profile.caveat:
        yield marked("?", "warning", f"This profile is {profile.caveat}.")


def _weight_mark(layer: Layer, tokens: int) -> Text:
    """Return a layer's shade and a count of tokens, at a fixed width."""
    return Text.assemble((LAYER_SHADES[layer], layer.value), f"{format_token_count(tokens):>6} ")


def _usage_line(usage: Usage) -> Hanging:
    if usage.is_over:
        glyph, style, text_style = "✗", "error", "error"
    elif usage.is_near:
        glyph, style, text_style = "⚠", "warning", "warning"
    else:
        glyph, style, text_style = "✓", "met", ""
    amounts = Text(f"{usage.amount:,} of {usage.limit:,} {usage.label}", text_style)
    return marked(glyph, style, joined([amounts, _file_name(usage.about)]))


def _file_name(path: str) -> Text:
    return line(path.rpartition("/")[2], "muted")


def loaded_text_page(snapshot: Snapshot, profile: Profile) -> Iterator[RenderableType]:
    """Yield the text that the agent gets at start-up. It does not get the dividers or the dimmed lines."""
    yield from _caveat(profile)
    cuts_by_path: dict[str, list[Cut]] = {}
    for cut in profile.cut:
        cuts_by_path.setdefault(cut.path, []).append(cut)
    for file in start_up_text_of(snapshot, profile).files:
        title_parts = [file.path, file.note, f"≈{format_token_count(file.tokens)}"]
        yield Divider(" · ".join(part for part in title_parts if part))
        yield from source_lines(file.text[: file.cut_at])
        if file.path in cuts_by_path:
            yield from _cut_lines(snapshot, cuts_by_path.pop(file.path))
        if file.cut_at is not None:
            yield Divider("loads again from here")
            yield from source_lines(file.text[file.cut_at :].lstrip("\n"))
    # What remains is in files of which nothing loads.
    for path, cuts in cuts_by_path.items():
        yield Divider(path)
        yield from _cut_lines(snapshot, cuts)


def _cut_lines(snapshot: Snapshot, cuts: Sequence[Cut]) -> Iterator[RenderableType]:
    dashes = "╌" * 300  # cropped to the width of the page
    yield Clipped(Text(f"✂ cut: {counted(len(cuts), 'line')} not loaded {dashes}", "blocked"), "crop")
    names = dict.fromkeys(name_of_cut(snapshot, cut) for cut in cuts)
    yield marked("lost", "error", join_names([shorten(name, 60) for name in names], 8))
    for cut in cuts:
        yield marked(f"× {cut.line}", "faint", block(cut.text, "faint"))
