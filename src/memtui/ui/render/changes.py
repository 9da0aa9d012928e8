"""Render a change as a row and as a page."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from memtui.model.layer import Layer
from memtui.queries.changes.rows import ChangeRow, Changes, Happening
from memtui.queries.changes.wording import (
    describe_author,
    describe_event,
    describe_losses,
    describe_unreached,
    why_lost,
)
from memtui.text.display import shorten
from memtui.text.passages import Passage
from memtui.ui.key_hints import key_for
from memtui.ui.render.comparison import comparison_page
from memtui.ui.render.parts import Divider, fact_lines, marked, source_lines
from memtui.ui.styles import block, line

LEGEND = "↺ retired text is back  ✗ a rule no longer loads  + added  ~ changed  → moved  - removed"
_GLYPHS_AND_STYLES = {
    Happening.RETURNED: ("↺", "error"),
    Happening.LOST: ("✗", "error"),
    Happening.REMOVED: ("-", "removed"),
    Happening.CHANGED: ("~", "warning"),
    Happening.MOVED: ("→", "muted"),
    Happening.ADDED: ("+", "added"),
}
_MOST_RULES_SHOWN = 8


def _mark_of(row: ChangeRow) -> tuple[str, str]:
    return _GLYPHS_AND_STYLES[Happening.LOST if row.lost else row.happening]


def change_row(row: ChangeRow) -> Text:
    glyph, style = _mark_of(row)
    return Text.assemble((f"{glyph} ", style), line(shorten(row.title, 200)))


def change_page(
    changes: Changes, row: ChangeRow, side_by_side: bool, unfolded: bool
) -> Iterator[RenderableType]:
    _, style = _mark_of(row)
    if row.returned:
        yield block(row.returned.story, style)
        yield block(f"It is back in {row.path} {describe_author(row)}".rstrip(), "muted")
        yield Text(f"{key_for('revert')} retires it again, and {key_for('keep')} keeps it.", "muted")
        yield Divider()
        yield from source_lines(row.returned.text)
    elif row.happening is Happening.LOST:
        yield from _lost_rule_page(changes, row)
    else:
        yield Text.assemble(block(describe_event(row), style), " ", block(describe_author(row), "muted"))
        yield block(row.path, "muted")
        yield from _loss_lines(changes, row)
        if row.memory and row.memory.layout and changes.after.context.sessions.all:
            yield from fact_lines(changes.after.context.sessions.facts(row.memory))
        yield Divider()
        yield from _text_lines(row, side_by_side, unfolded)


def _lost_rule_page(changes: Changes, row: ChangeRow) -> Iterator[RenderableType]:
    yield from _rule_lines([rule.shift.passage for rule in row.lost])
    yield Text()
    yield block(f"This {describe_event(row)}. {why_lost(changes, row.lost[0])}")
    headings = row.lost[0].shift.passage.headings
    if headings:
        yield block(f"It stood under {' › '.join(headings)}.", "muted")
    if describe_author(row):
        yield block(f"Changed {describe_author(row)}", "muted")
    yield Text(f"{key_for('revert')} restores it, and leaves the other changes as they are.", "muted")


def _rule_lines(passages: list[Passage]) -> Iterator[RenderableType]:
    for passage in passages[:_MOST_RULES_SHOWN]:
        yield marked("✗", "error", block(" ".join(sentence.text for sentence in passage.sentences), "strong"))
    if len(passages) > _MOST_RULES_SHOWN:
        yield marked("⋯", "faint", f"and {len(passages) - _MOST_RULES_SHOWN:,} more")


def _loss_lines(changes: Changes, row: ChangeRow) -> Iterator[RenderableType]:
    """Yield the rules and the notes that agents no longer get because of this change."""
    count = changes.rules_lost_by(row)
    if count:
        yield marked("✗", "error", describe_losses(count))
        for rule in row.lost[:_MOST_RULES_SHOWN]:
            yield marked(" ", "error", block(rule.shift.sentence, "strong"))
    unreached = describe_unreached(changes, row)
    if unreached:
        yield marked("⚠", "warning", unreached)


def _text_lines(row: ChangeRow, side_by_side: bool, unfolded: bool) -> Iterator[RenderableType]:
    if row.lacks_earlier_text:
        yield Text("Only the file's time shows that it was written. Its earlier text is not known.", "muted")
        yield from source_lines(row.after)
    elif row.happening in (Happening.ADDED, Happening.MOVED) and row.memory:
        yield from source_lines(row.after if unfolded else row.memory.body.strip("\r\n") or row.after)
    else:
        yield from comparison_page(row.before, row.after, side_by_side, unfolded, row.layer is Layer.POLICY)
