"""Read and format the files in `.memtui/uses/`.

Each use has a file of its own, so that no two agents or branches write the same file.
"""

from datetime import datetime

from memtui.layouts.document import Document
from memtui.model.finding import Finding
from memtui.model.memory import Use
from memtui.model.snapshot import ParsedFile
from memtui.text.content import Text
from memtui.text.display import one_line
from memtui.text.frontmatter import render_header


def read_use(path: str, text: Text) -> ParsedFile:
    document = Document(path, text.content)
    header = document.header
    if not header.text("memory"):
        message = "this use names no memory; add `memory: ID` to its header, or delete the file"
        return ParsedFile(text, findings=(Finding("bad-frontmatter", path, 1, message),))
    use = Use(
        id=document.stem,
        memory=header.text("memory"),
        agent=one_line(header.text("agent")) or "someone",
        day=document.date("time"),
        workstream=one_line(header.text("workstream")),
        project=one_line(header.text("project")),
        failed=header.text("outcome").lower() == "failed",
        note=one_line(document.body),
    )
    return ParsedFile(text, uses=(use,), findings=tuple(document.findings))


def format_use(use: Use, now: datetime) -> str:
    keys = {
        "memory": use.memory,
        "outcome": "failed" if use.failed else "held",  # the file format's word for "worked"
        "agent": use.agent,
        "time": now.isoformat(timespec="seconds"),
        "workstream": use.workstream,
        "project": use.project,
    }
    if use.note:
        return render_header(keys) + use.note + "\n"
    return render_header(keys)
