"""A profile: the meter, its row, and its page."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from memtui.model.config import Budgets
from memtui.model.layer import Layer
from memtui.model.profile import Cut, Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.ceilings import Usage, index_limit, usages
from memtui.queries.budget.start_up_text import context_of
from memtui.queries.budget.weights import name_of_cut
from memtui.text.display import counted, rounded, shorten, some_of
from memtui.ui.render.parts import Clipped, Divider, Hanging, marked, source_lines
from memtui.ui.styles import LAYER_SHADES, block, joined, line
from memtui.ui.widgets.text_view import SLOW

_NARROWEST_GAUGE, _WIDEST_GAUGE = 16, 44
_WEIGHED_AT_ONCE = 1000


def gauge(profile: Profile, width: int, full: int = 0) -> Text:
    """Stacked by layer, with a mark at the limit. `full` is the tokens of a whole bar, to share a scale."""
    scale = (width - 1) / max(profile.tokens, profile.limit, full)
    cells: list[tuple[str, str]] = []
    total = 0
    for layer, shade in LAYER_SHADES.items():
        if tokens := profile.tokens_in(layer):
            total += tokens
            cells += [(shade, layer.value)] * max(1, round(total * scale) - len(cells))
    cells = (cells + [("·", "faint")] * width)[: width - 1]
    cells.insert(round(profile.limit * scale), ("┃", "error" if profile.tokens > profile.limit else "muted"))
    return Text.assemble(*cells)


def _total(profile: Profile) -> Text:
    excess = profile.tokens - profile.limit
    return Text.assemble(
        (f"≈{rounded(profile.tokens)}", "blocked" if excess > 0 else "strong"),
        f" / {rounded(profile.limit)} tokens ",
        ("(est.)", "muted"),
        (f" {rounded(excess)} over" if excess > 0 else "", "error"),
        (" cut" if profile.cut else "", "blocked"),
    )


def _legend(profile: Profile) -> Text:
    weights = ((layer, shade, profile.tokens_in(layer)) for layer, shade in LAYER_SHADES.items())
    keys = [Text.assemble((shade, layer.value), f" {layer} {rounded(n)}") for layer, shade, n in weights if n]
    return joined(keys, "  ")


def _context(profile: Profile, budgets: Budgets) -> list[Text]:
    lines, most = profile.index_lines, index_limit(profile)
    index = f"index {lines}/{most} lines" if lines is not None and most else ""
    is_near = 100 * (lines or 0) >= budgets.warn_percent * most
    share = profile.tokens / budgets.window
    return [
        Text(f"{'<1%' if share < 0.01 else f'{share:.0%}'} of window", "muted"),
        Text(index and "⚠ " * is_near + index, "warning" if is_near else "muted"),
    ]


def meter(profile: Profile, budgets: Budgets, width: int) -> Text:
    """As much as fits, the most useful first."""
    name = Text.assemble(" ", line(shorten(profile.name, 24), "strong"), " ")
    parts = [_total(profile)]
    for extra in (_legend(profile), *_context(profile, budgets)):
        if name.cell_len + _NARROWEST_GAUGE + joined([*parts, extra]).cell_len + 2 <= width:
            parts.append(extra)
    words = joined(parts)
    room = max(8, min(_WIDEST_GAUGE, width - name.cell_len - words.cell_len - 2))
    return Text.assemble(name, gauge(profile, room), " ", words)


def profile_row(profile: Profile, is_metered: bool) -> tuple[Text, Text]:
    is_over = profile.tokens > profile.limit
    weight = Text(f"{'over ' * is_over}{rounded(profile.tokens)}", "error" if is_over else "muted")
    return Text.assemble(("◆ " if is_metered else "◇ ", "index"), line(profile.name)), weight


def profile_page(
    snapshot: Snapshot, profile: Profile, growth: Iterable[RenderableType] = ()
) -> Iterator[RenderableType]:
    budgets = snapshot.context.config.budgets
    if len(snapshot.memories) > _WEIGHED_AT_ONCE:
        yield SLOW
    yield joined([_total(profile), Text(f"{profile.bytes:,} bytes", "muted"), _context(profile, budgets)[0]])
    yield _legend(profile)
    if ceilings := list(usages(snapshot, profile)):
        yield Divider("ceilings")
        yield from map(_usage_line, ceilings)
    yield from growth
    yield Divider("loads at start-up, in this order")
    for file in profile.files:
        yield Hanging(
            weight_mark(file.layer, file.tokens), joined([line(file.path), line(file.note, "muted")])
        )
    if profile.cut:
        yield Divider("past a cap, and not loaded")
    for cut in profile.cut:
        yield marked(
            f"{line(cut.path.rpartition('/')[2]).plain}:{cut.line}", "warning", shorten(cut.text, 200)
        )
    if profile.caps:
        yield Divider("caps")
    yield from (line(str(cap), "muted") for cap in profile.caps)


def weight_mark(layer: Layer, tokens: int) -> Text:
    return Text.assemble((LAYER_SHADES[layer], layer.value), f"{rounded(tokens):>6} ")


def _usage_line(usage: Usage) -> Hanging:
    glyph, style = ("✗", "error") if usage.is_over else ("⚠", "warning") if usage.is_near else ("✓", "met")
    amounts = Text(f"{usage.amount:,} of {usage.limit:,} {usage.label}", "" if usage.state == "ok" else style)
    return marked(glyph, style, joined([amounts, line(usage.about.rpartition("/")[2], "muted")]))


def agents_view(snapshot: Snapshot, profile: Profile) -> Iterator[RenderableType]:
    """The text itself. Dividers and dimmed lines are the only things that the reader does not get."""
    lost: dict[str, list[Cut]] = {}
    for cut in profile.cut:
        lost.setdefault(cut.path, []).append(cut)
    for file in context_of(snapshot, profile).files:
        yield Divider(" · ".join(filter(None, [file.path, file.note, f"≈{rounded(file.tokens)}"])))
        yield from source_lines(file.text[: file.cut_at])
        yield from _beyond_the_cut(snapshot, lost.pop(file.path, []))
        if file.cut_at is not None:
            yield Divider("loads again from here")
            yield from source_lines(file.text[file.cut_at :].lstrip("\n"))
    for path, cuts in lost.items():
        yield Divider(path)
        yield from _beyond_the_cut(snapshot, cuts)


def _beyond_the_cut(snapshot: Snapshot, cuts: Sequence[Cut]) -> Iterator[RenderableType]:
    if cuts:
        yield Clipped(Text(f"✂ cut: {counted(len(cuts), 'line')} not loaded {'╌' * 300}", "blocked"), "crop")
        names = list(dict.fromkeys(name_of_cut(snapshot, cut) for cut in cuts))
        yield marked("lost", "error", some_of([shorten(name, 60) for name in names], 8))
    yield from (Hanging(Text(f"× {cut.line} ", "faint"), block(cut.text, "faint")) for cut in cuts)
