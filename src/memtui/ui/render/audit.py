"""An audit entry: its row, and its page."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.change import Mark
from memtui.model.paths import BOOKMARKS
from memtui.queries.governance.audit_log import verify_log
from memtui.text.display import counted
from memtui.ui.render.parts import diff_lines, finding_lines, labelled
from memtui.ui.styles import joined, line


def entry_row(log: AuditLog, entry: AuditEntry, is_wide: bool) -> tuple[Text, Text]:
    is_undone = log.is_undone(entry)
    when = Text(f"{entry.time:%m-%d %H:%M} " if is_wide else f"{entry.time:%m-%d} ", "muted")
    tag = line(entry.actor_name if is_wide else "", "muted")
    if entry.damage or is_undone:
        tag = Text("edited", "blocked") if entry.damage else Text("undone", "warning")
    return Text.assemble(when, line(entry.summary, "muted" if is_undone or entry.undoes else "")), tag


def _dates(entry: AuditEntry) -> Iterator[str]:
    for subject in entry.subjects:
        marks = (Mark.VERIFIED, Mark.REVIEW, Mark.EXPIRES)
        yield from (f"{mark} {subject.marks[mark]}" for mark in marks if mark in subject.marks)


def entry_page(log: AuditLog, entry: AuditEntry) -> Iterator[RenderableType]:
    yield line(entry.summary, "strong")
    yield joined([line(entry.actor), Text(f"{entry.time:%Y-%m-%d %H:%M %z}", "muted")])
    yield from finding_lines(finding for finding in verify_log(log) if finding.path == entry.path)
    undoer = log.latest(entry) if log.is_undone(entry) else None
    facts = {
        "reason": entry.reason,
        "confirmed": entry.confirmed,
        "overrode": ", ".join(entry.overrides),
        "proposed by": ", ".join(
            dict.fromkeys(subject.author for subject in entry.subjects if subject.author)
        ),
        "undone by": f"{undoer.actor_name} on {undoer.time:%Y-%m-%d}" if undoer else "",
        "settled": "; ".join(dict.fromkeys(_dates(entry))),
        "keeps": counted(len(entry.kept), "text") if entry.kept else "",
        "entry": entry.id,
    }
    yield from (labelled(label, value) for label, value in facts.items() if value)
    yield from diff_lines(file for file in entry.files if not file.path.startswith(BOOKMARKS))
