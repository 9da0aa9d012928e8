"""Render a profile as the budget meter and as a row."""

from rich.text import Text

from memtui.model.config import Budgets
from memtui.model.profile import Profile
from memtui.queries.budget.ceilings import index_limit
from memtui.text.display import format_token_count, shorten
from memtui.ui.styles import LAYER_SHADES, joined, line

_MIN_GAUGE_WIDTH = 8
_GOOD_GAUGE_WIDTH = 16
"""The meter leaves out details rather than make its gauge narrower than this."""
_MAX_GAUGE_WIDTH = 44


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
    limit_style = "error" if profile.is_over_limit else "muted"
    cells.insert(round(profile.limit * cells_per_token), ("┃", limit_style))
    return Text.assemble(*cells)


def meter(profile: Profile, budgets: Budgets, width: int) -> Text:
    """Draw the one-line budget meter, with as many details as fit. The most useful come first."""
    name = Text.assemble(" ", line(shorten(profile.label, 24), "strong"), " ")
    room = width - name.cell_len - 2
    parts = [total_tokens(profile)]
    for detail in (legend(profile), window_share(profile, budgets), _index_usage(profile, budgets)):
        if joined([*parts, detail]).cell_len + _GOOD_GAUGE_WIDTH <= room:
            parts.append(detail)
    details = joined(parts)
    gauge_width = max(_MIN_GAUGE_WIDTH, min(_MAX_GAUGE_WIDTH, room - details.cell_len))
    return Text.assemble(name, gauge(profile, gauge_width), " ", details)


def total_tokens(profile: Profile) -> Text:
    excess = profile.tokens - profile.limit
    text = Text()
    text.append(f"≈{format_token_count(profile.tokens)}", "blocked" if excess > 0 else "strong")
    text.append(f" / {format_token_count(profile.limit)} tokens ")
    text.append("(est.)", "muted")
    if excess > 0:
        text.append(f" {format_token_count(excess)} over", "error")
    if profile.cut:
        text.append(" · ", "muted")
        text.append("cut", "blocked")
    return text


def legend(profile: Profile) -> Text:
    entries = []
    for layer, shade in LAYER_SHADES.items():
        tokens = profile.tokens_in(layer)
        if tokens:
            entries.append(Text.assemble((shade, layer.value), f" {layer} {format_token_count(tokens)}"))
    return joined(entries, "  ")


def window_share(profile: Profile, budgets: Budgets) -> Text:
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
    tag = Text("over", "error") if profile.is_over_limit else Text()
    return Text.assemble((glyph, "index"), line(profile.name)), tag
