"""Render a profile as the budget meter, as a row and as a page."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from memtui.model.config import Budgets
from memtui.model.layer import Layer
from memtui.model.profile import Cut, Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.ceilings import Usage, index_limit, usages
from memtui.queries.budget.start_up_text import start_up_text_of
from memtui.queries.budget.weights import name_of_cut
from memtui.text.display import counted, format_token_count, join_names, shorten
from memtui.ui.render.parts import Clipped, Divider, Hanging, marked, source_lines
from memtui.ui.styles import LAYER_SHADES, block, joined, line
from memtui.ui.widgets.text_view import SLOW

_MIN_GAUGE_WIDTH = 8
_GOOD_GAUGE_WIDTH = 16
"""The meter leaves out details rather than make its gauge narrower than this."""
_MAX_GAUGE_WIDTH = 44
_MANY_MEMORIES = 1000
"""In a larger store, a profile's page is laid out on a thread."""


def gauge(profile: Profile, width: int, full: int = 0) -> Text:
    """Draw a bar of the profile's tokens, layer by layer, with a mark at the limit.

    `full` is the number of tokens in a whole bar. Pass it to give several gauges the same scale.
    """
    bar_width = width - 1  # the mark takes one cell
    cells_per_token = bar_width / max(profile.tokens, profile.limit, full)
    cells: list[tuple[str, str]] = []
    total = 0
    for layer, shade in LAYER_SHADES.items():
        tokens = profile.tokens_in(layer)
        if tokens:
            total += tokens
            count = max(1, round(total * cells_per_token) - len(cells))
            cells += [(shade, layer.value)] * count
    cells = cells[:bar_width]
    cells += [("·", "faint")] * (bar_width - len(cells))
    limit_style = "error" if profile.tokens > profile.limit else "muted"
    cells.insert(round(profile.limit * cells_per_token), ("┃", limit_style))
    return Text.assemble(*cells)


def meter(profile: Profile, budgets: Budgets, width: int) -> Text:
    """Draw the one-line budget meter, with as many details as fit. The most useful come first."""
    name = Text.assemble(" ", line(shorten(profile.label, 24), "strong"), " ")
    room = width - name.cell_len - 2
    parts = [_total_tokens(profile)]
    for detail in (_legend(profile), _window_share(profile, budgets), _index_usage(profile, budgets)):
        if joined([*parts, detail]).cell_len + _GOOD_GAUGE_WIDTH <= room:
            parts.append(detail)
    details = joined(parts)
    gauge_width = max(_MIN_GAUGE_WIDTH, min(_MAX_GAUGE_WIDTH, room - details.cell_len))
    return Text.assemble(name, gauge(profile, gauge_width), " ", details)


def _total_tokens(profile: Profile) -> Text:
    excess = profile.tokens - profile.limit
    text = Text()
    text.append(f"≈{format_token_count(profile.tokens)}", "blocked" if excess > 0 else "strong")
    text.append(f" / {format_token_count(profile.limit)} tokens ")
    text.append("(est.)", "muted")
    if excess > 0:
        text.append(f" {format_token_count(excess)} over", "error")
    if profile.cut:
        text.append(" cut", "blocked")
    return text


def _legend(profile: Profile) -> Text:
    entries = []
    for layer, shade in LAYER_SHADES.items():
        tokens = profile.tokens_in(layer)
        if tokens:
            entries.append(Text.assemble((shade, layer.value), f" {layer} {format_token_count(tokens)}"))
    return joined(entries, "  ")


def _window_share(profile: Profile, budgets: Budgets) -> Text:
    share = profile.tokens / budgets.window
    percent = "<1%" if share < 0.01 else f"{share:.0%}"
    return Text(f"{percent} of window", "muted")


def _index_usage(profile: Profile, budgets: Budgets) -> Text:
    lines, limit = profile.index_lines, index_limit(profile)
    if lines is None or not limit:
        return Text()
    label = f"index {lines}/{limit} lines"
    if 100 * lines >= budgets.warn_percent * limit:
        return Text(f"⚠ {label}", "warning")
    return Text(label, "muted")


def profile_row(profile: Profile, is_metered: bool) -> tuple[Text, Text]:
    """Draw a profile's row. `is_metered` says that it is the one in the budget meter."""
    glyph = "◆ " if is_metered else "◇ "
    tag = Text("over", "error") if profile.tokens > profile.limit else Text()
    return Text.assemble((glyph, "index"), line(profile.name)), tag


def profile_page(
    snapshot: Snapshot, profile: Profile, growth: Iterable[RenderableType] = ()
) -> Iterator[RenderableType]:
    if len(snapshot.memories) > _MANY_MEMORIES:
        yield SLOW
    size = Text(f"{profile.bytes:,} bytes", "muted")
    yield joined([_total_tokens(profile), size, _window_share(profile, snapshot.context.config.budgets)])
    yield _legend(profile)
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
        yield Hanging(weight_mark(file.layer, file.tokens), description)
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


def weight_mark(layer: Layer, tokens: int) -> Text:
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
