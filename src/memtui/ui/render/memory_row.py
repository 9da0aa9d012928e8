"""Render a memory as a row."""

from datetime import date

from rich.text import Text

from memtui.model.layer import Load, Status
from memtui.model.memory import Memory
from memtui.model.reach import Reach
from memtui.queries.evidence.dates import Dates, Source
from memtui.queries.search.facts import marked_status
from memtui.text.display import shorten
from memtui.ui.render.parts import age
from memtui.ui.styles import line

LOAD_GLYPHS = {Load.ALWAYS: "●", Load.ON_DEMAND: "○", Load.ARCHIVE: "▫", Load.NEVER: "×"}
REACH_GLYPHS = {Reach.START: "●", Reach.SCOPED: "◐", Reach.LINKED: "○", Reach.NONE: "×"}
ROUGH_AGE_MARK = "~"

_STATUS_STYLES = {
    "doubted": "blocked",
    "expired": "warning",
    "last day": "warning",
    "review due": "warning",
    "date?": "warning",
}


def effective_load(memory: Memory) -> Load:
    return Load.ALWAYS if memory.loads_at_start else memory.load


def memory_title(memory: Memory) -> Text:
    """Return a memory's title, after the glyph that says how it loads."""
    if memory.status is Status.ACTIVE:
        glyph_style, title_style = memory.layer.value, ""
    else:
        glyph_style, title_style = "muted", "muted"
    glyph = Text(LOAD_GLYPHS[effective_load(memory)], glyph_style)
    return Text.assemble(glyph, " ", line(shorten(memory.title, 200), title_style))


def place_tag(place: str, list_width: int) -> Text:
    """Return the tag that tells apart memories with the same title. A long one is cut at its start."""
    room = max(10, list_width // 4)
    return line(place if len(place) <= room else f"…{place[1 - room :]}", "faint")


def status_tag(status: str) -> Text:
    return Text(status, _STATUS_STYLES.get(status, "muted"))


def row_tag(memory: Memory, today: date, dates: Dates) -> Text:
    """Return the most urgent thing to say about a memory, or else its age."""
    status = marked_status(memory, today, dates)
    if status:
        return status_tag(status)
    if memory.verified or memory.created:
        return Text(age(memory.verified or memory.created, today), "muted")
    return age_of_change(dates, today)


def age_of_change(dates: Dates, today: date) -> Text:
    """Return the time since the last change. It is marked if neither git nor the text gives the day."""
    if not dates.changed:
        return Text()
    is_rough = dates.changed.source in (Source.FILE, Source.SHALLOW)
    mark = ROUGH_AGE_MARK if is_rough else ""
    return Text(mark + age(dates.changed.day, today), "muted")
