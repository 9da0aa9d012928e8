"""A profile: the meter, its row, and its page."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from memtui.model.caps import Unit
from memtui.model.config import Budgets
from memtui.model.profile import Profile, rounded
from memtui.model.text import shorten
from memtui.ui.ink import LAYER_SHADES, joined, line
from memtui.ui.pages.parts import Divider, Hanging, marked

_NARROWEST_GAUGE, _WIDEST_GAUGE = 16, 44


def gauge(profile: Profile, width: int) -> Text:
    """Stacked by layer, with a mark at the limit."""
    scale = (width - 1) / max(profile.tokens, profile.limit)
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
    most = next((cap.amount for cap in profile.caps if cap.unit is Unit.LINES), budgets.index_lines)
    index = "" if profile.index_lines is None else f"index {profile.index_lines}/{most} lines"
    share = profile.tokens / budgets.window
    return [Text(f"{'<1%' if share < 0.01 else f'{share:.0%}'} of window", "muted"), Text(index, "muted")]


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


def profile_page(profile: Profile, budgets: Budgets) -> Iterator[RenderableType]:
    yield gauge(profile, 36)
    yield joined([_total(profile), Text(f"{profile.bytes:,} bytes", "muted"), *_context(profile, budgets)])
    yield _legend(profile)
    yield Divider("loads at start-up, in this order")
    for file in profile.files:
        mark = Text.assemble((LAYER_SHADES[file.layer], file.layer.value), f"{rounded(file.tokens):>6} ")
        yield Hanging(mark, joined([line(file.path), line(file.note, "muted")]))
    if profile.cut:
        yield Divider("past a cap, and not loaded")
    for cut in profile.cut:
        yield marked(
            f"{line(cut.path.rpartition('/')[2]).plain}:{cut.line}", "warning", shorten(cut.text, 200)
        )
    if profile.caps:
        yield Divider("caps")
    yield from (line(str(cap), "muted") for cap in profile.caps)
