"""The brief and the audit log as Markdown documents."""

import re
from collections.abc import Iterator, Sequence

from memtui.model.audit import AuditEntry, AuditLog
from memtui.queries.governance.audit_log import AuditFilter, verify_log
from memtui.queries.inbox.brief import Brief
from memtui.text.display import counted, visible, visible_line


def _inline(text: str) -> str:
    """What an agent wrote stays text wherever the report is rendered."""
    return re.sub(r"[\\`*_<>\[\]|&~]|^[#+-]", r"\\\g<0>", visible_line(text))


def brief_markdown(brief: Brief) -> str:
    lines = [f"# Brief, {brief.snapshot.context.now:%Y-%m-%d %H:%M}", "", brief.headline]
    for part in brief.parts():
        lines += ["", f"## {part.title}", "", *(f"- {_inline(line.text)}" for line in part.lines)]
    return "\n".join(lines) + "\n"


def log_markdown(log: AuditLog, entries: Sequence[AuditEntry], wanted: AuditFilter, with_diffs: bool) -> str:
    """Oldest first. Private text is left out, since a report is made to be handed on."""
    problems = list(verify_log(log))
    verdict = (
        f"The whole log has {counted(len(problems), 'problem')}:" if problems else "The whole log verifies."
    )
    lines = ["# Audit log", "", _inline(wanted.describe() or "Every entry") + ".", ""]
    lines.append(f"{counted(len(entries), 'entry', 'entries')}. {verdict}")
    lines += [f"\n- {_inline(str(problem))}" for problem in problems]
    for entry in reversed(entries):
        lines += _entry(log, entry, with_diffs)
    return "\n".join(lines) + "\n"


def _entry(log: AuditLog, entry: AuditEntry, with_diffs: bool) -> Iterator[str]:
    yield f"\n## {entry.time.isoformat(' ', 'minutes')}: {_inline(entry.public_summary)}\n"
    facts = {
        "By": entry.actor,
        "Action": entry.action + (f", undone by {log.latest(entry).id}" if log.is_undone(entry) else ""),
        "Reason": entry.reason,
        "Overrode": ", ".join(entry.overrides),
        "Subjects": ", ".join(
            entry.public_names if entry.has_private_text else (s.id for s in entry.subjects)
        ),
        "Entry": f"{entry.id}, hash {entry.hash}",
    }
    yield from (f"- {label}: {_inline(value)}" for label, value in facts.items() if value)
    diff = "".join(file.unified() for file in entry.files if not file.private) if with_diffs else ""
    if diff:
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", diff)), default=0))
        yield f"\n{fence}diff\n{visible(diff)}{fence}"
