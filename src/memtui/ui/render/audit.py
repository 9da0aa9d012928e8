"""Render an audit entry as a row and as a page."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.change import Mark
from memtui.model.paths import BOOKMARKS
from memtui.queries.governance.audit_log import verify_log
from memtui.text.display import counted
from memtui.ui.render.parts import diff_lines, fact_lines, finding_lines
from memtui.ui.styles import joined, line

_DATE_MARKS = (Mark.VERIFIED, Mark.REVIEW, Mark.EXPIRES)


def entry_row(log: AuditLog, entry: AuditEntry, is_wide: bool) -> tuple[Text, Text]:
    is_undone = log.is_undone(entry)
    time_format = "%m-%d %H:%M " if is_wide else "%m-%d "
    time = Text(entry.time.strftime(time_format), "muted")
    summary = line(entry.summary, "muted" if is_undone or entry.undoes else "")
    if entry.damage:
        tag = Text("edited", "blocked")
    elif is_undone:
        tag = Text("undone", "warning")
    else:
        tag = Text()
    return Text.assemble(time, summary), tag


def entry_page(log: AuditLog, entry: AuditEntry) -> Iterator[RenderableType]:
    yield line(entry.summary, "strong")
    yield joined([line(entry.actor), Text(f"{entry.time:%Y-%m-%d %H:%M %z}", "muted")])
    yield from finding_lines(finding for finding in verify_log(log) if finding.path == entry.path)
    authors = dict.fromkeys(subject.author for subject in entry.subjects if subject.author)
    facts = {
        "reason": entry.reason,
        "confirmed": entry.confirmed,
        "overrode": ", ".join(entry.overrides),
        "proposed by": ", ".join(authors),
        "undone by": _undone_by(log, entry),
        "dates set": "; ".join(dict.fromkeys(_dates_set_by(entry))),
        "reviewed": counted(len(entry.kept), "text") if entry.kept else "",
        "private": "" if entry.is_shared else "this entry is only on this machine",
        "entry": entry.id,
    }
    yield from fact_lines(facts)
    yield from diff_lines(file for file in log.diffs(entry) if not file.path.startswith(BOOKMARKS))


def _undone_by(log: AuditLog, entry: AuditEntry) -> str:
    if not log.is_undone(entry):
        return ""
    undo = log.latest(entry)
    return f"{undo.actor_name} on {undo.time:%Y-%m-%d}"


def _dates_set_by(entry: AuditEntry) -> Iterator[str]:
    for subject in entry.subjects:
        for mark in _DATE_MARKS:
            if mark in subject.marks:
                yield f"{mark} {subject.marks[mark]}"
