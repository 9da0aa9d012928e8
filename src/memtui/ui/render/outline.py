"""Render a block as a row of an outline, and as a page."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from memtui.model.reach import Reach
from memtui.queries.evidence.dates import Dates
from memtui.queries.reach.outline import OutlineRow
from memtui.queries.reach.routes import reach_of
from memtui.text.blocks.tree import Kind
from memtui.text.display import counted, format_token_count
from memtui.ui.render.memory import body_lines, memory_page, reader_lines
from memtui.ui.render.memory_row import REACH_GLYPHS, age_of_change, row_tag
from memtui.ui.render.parts import Divider, fact_lines, slow_if_long
from memtui.ui.styles import joined, line

RULE_MARK = "§"
OUTLINE_LEGEND = "  ".join(
    [*(f"{glyph} {reach}" for reach, glyph in REACH_GLYPHS.items()), f"{RULE_MARK} rules", "⚙ generated"]
)

_REACH_STYLES = {Reach.START: "policy", Reach.SCOPED: "decision", Reach.LINKED: "muted", Reach.NONE: "error"}
_AGE_WIDTH = len("~11 mo")
_CODE_SHAPES = (Kind.FENCE, Kind.CODE, Kind.COMMENT)


def outline_row(row: OutlineRow, is_unfolded: bool, dates: Dates) -> tuple[Text, Text]:
    fold = "  "
    if row.children and row.depth:
        fold = "- " if is_unfolded else "+ "
    style = ""
    if row.shape is Kind.SECTION or not row.depth:
        style = "strong"
    elif row.shape in _CODE_SHAPES or row.is_sentence:
        style = "muted"
    indent = "  " * (row.depth - 1) + fold if row.depth else ""
    left = Text.assemble((indent, "faint"), line(row.memory.title, style))
    return left, _row_facts(row, dates)


def _row_facts(row: OutlineRow, dates: Dates) -> Text:
    memory = row.memory
    today = row.snapshot.context.today
    facts = Text()
    if memory.is_block and memory.ref in row.snapshot.by_ref:  # it may have its own dates or pin
        tag = row_tag(memory, today, dates)
    else:
        tag = age_of_change(dates, today)
    if row.is_generated:
        facts.append("⚙ ", "muted")
    if row.rule_count:
        facts.append(RULE_MARK if row.rule_count == 1 else f"{RULE_MARK}{row.rule_count}", "key")
    facts.append(" ")
    tag.align("right", max(_AGE_WIDTH, len(tag)))
    facts.append_text(tag)
    facts.append(format_token_count(memory.tokens).rjust(5) + " ", "muted")
    if reach_of(row.snapshot).is_ready:
        facts.append(REACH_GLYPHS[row.reach], _REACH_STYLES[row.reach])
    else:
        facts.append(" ")
    return facts


def block_page(row: OutlineRow, dates: Dates) -> Iterator[RenderableType]:
    memory, snapshot = row.memory, row.snapshot
    if not memory.is_block:
        yield from memory_page(snapshot, memory, dates)
        return
    yield from slow_if_long(memory.text)
    rules = line(
        counted(row.rule_count, "rule") if row.rule_count else "no rule", "key" if row.rule_count else ""
    )
    days = {"verified": memory.verified, "review": memory.due, "expires": memory.expires}
    marks = [line(f"{label} {day}", "muted") for label, day in days.items() if day]
    if memory.pinned:
        marks.append(line("pinned"))
    place = line(row.place.rpartition("/")[2], "muted")
    yield joined(
        [line(row.shape), line(f"≈{format_token_count(memory.tokens)} tokens"), rules, place, *marks]
    )
    yield from reader_lines(snapshot, memory)
    yield from fact_lines(dates.facts | snapshot.context.sessions.facts(memory))
    yield Divider()
    yield from body_lines(memory.portable_text or memory.body, as_source=row.shape is Kind.COMMENT)
