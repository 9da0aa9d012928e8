"""Format the brief and the audit log as Markdown documents."""

import re
from collections.abc import Iterator, Sequence

from memtui.model.audit import AuditEntry, AuditLog
from memtui.queries.governance.audit_log import AuditFilter, verify_log
from memtui.queries.inbox.brief import Brief
from memtui.text.display import counted, visible, visible_line


def _escape(text: str) -> str:
    """Escape Markdown, so that what an agent wrote cannot add links, images or HTML to the report."""
    return re.sub(r"[\\`*_<>\[\]|&~]|^[#+-]", r"\\\g<0>", visible_line(text))


def brief_markdown(brief: Brief) -> str:
    lines = [f"# Brief, {brief.snapshot.context.now:%Y-%m-%d %H:%M}", "", brief.headline]
    for part in brief.parts():
        lines += ["", f"## {part.title}", "", *(f"- {_escape(line.text)}" for line in part.lines)]
    return "\n".join(lines) + "\n"


def log_markdown(log: AuditLog, entries: Sequence[AuditEntry], wanted: AuditFilter, with_diffs: bool) -> str:
    """Format the entries, oldest first. Private text is left out, since a report is meant to be shared."""
    problems = list(verify_log(log))
    verdict = "The whole log verifies."
    if problems:
        verdict = f"The whole log has {counted(len(problems), 'problem')}:"
    lines = ["# Audit log", "", _escape(wanted.describe() or "Every entry") + ".", ""]
    lines.append(f"{counted(len(entries), 'entry', 'entries')}. {verdict}")
    lines += [f"\n- {_escape(str(problem))}" for problem in problems]
    for entry in reversed(entries):
        lines += _entry_lines(log, entry)
        if with_diffs:
            lines += _diff_lines(log, entry)
    return "\n".join(lines) + "\n"


def _entry_lines(log: AuditLog, entry: AuditEntry) -> Iterator[str]:
    yield f"\n## {entry.time.isoformat(' ', 'minutes')}: {_escape(entry.public_summary)}\n"
    action = entry.action
    if log.is_undone(entry):
        action += f", undone by {log.latest(entry).id}"
    subjects = entry.public_names if entry.has_private_text else [subject.id for subject in entry.subjects]
    fields = {
        "By": entry.actor,
        "Action": action,
        "Reason": entry.reason,
        "Overrode": ", ".join(entry.overrides),
        "Subjects": ", ".join(subjects),
        "Entry": f"{entry.id}, hash {entry.hash}",
    }
    for label, value in fields.items():
        if value:
            yield f"- {label}: {_escape(value)}"


def _diff_lines(log: AuditLog, entry: AuditEntry) -> Iterator[str]:
    diff = "".join(file.unified() for file in log.diffs(entry) if not file.private)
    if diff:
        longest_backticks = max(map(len, re.findall("`+", diff)), default=0)
        fence = "`" * max(3, longest_backticks + 1)
        yield f"\n{fence}diff\n{visible(diff)}{fence}"
