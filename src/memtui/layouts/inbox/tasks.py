"""Read and change a task's file, which has a header, a text, and a log that only grows."""

from datetime import datetime

from memtui.layouts.document import Document
from memtui.layouts.inbox.day_file import PRIORITY_SYNONYMS
from memtui.model.inbox import Priority, Task, TaskStatus
from memtui.model.snapshot import ParsedFile
from memtui.text.content import Text, line_end
from memtui.text.display import one_line
from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline
from memtui.text.splice import append_block

TASKS = "tasks"
_STATUS_SYNONYMS = {
    **dict.fromkeys(("done", "completed", "closed"), TaskStatus.COMPLETE),
    **dict.fromkeys(("in-progress", "doing"), TaskStatus.CLAIMED),
    "todo": TaskStatus.OPEN,
}


def read_task(path: str, text: Text) -> ParsedFile:
    document = Document(path, text.content)
    header = document.header
    task = Task(
        id=one_line(header.text("id")) or document.stem,
        title=document.title,
        path=path,
        text=text.content,
        time=document.time("created"),
        author=one_line(header.text("author")),
        status=document.choice("status", TaskStatus.OPEN, _STATUS_SYNONYMS),
        body=document.body,
        priority=document.choice("priority", Priority.NORMAL, PRIORITY_SYNONYMS),
        role=one_line(header.text("role")),
        workstream=one_line(header.text("workstream")),
        claimed_by=one_line(header.text("claimed_by")),
        updated=document.time("updated"),
        sources=header.items("sources"),
    )
    return ParsedFile(text, work_items=(task,), findings=tuple(document.findings))


def with_log_line(content: str, now: datetime, who: str, what: str) -> str:
    """Add a line to the Log section at the end of the file. The section is added if it is not there."""
    end = line_end(content)
    line = one_line(f"- {now.isoformat(timespec='seconds')} {who}: {what}")
    headings = Outline(content[read_header(content).body_start :]).headings
    if not headings or headings[-1].title != "Log":
        return append_block(content, f"## Log\n\n{line}", end)
    if not content.endswith("\n"):
        content += end
    return content + line + end
