"""Read the inbox. A file there is either one message, or a day file to which agents append lines."""

from dataclasses import replace
from datetime import date

from memtui.layouts.document import Document
from memtui.layouts.inbox.day_file import PRIORITY_SYNONYMS, is_stated, read_day_file
from memtui.model.inbox import Message, Priority, title_of
from memtui.model.snapshot import ParsedFile
from memtui.text.content import Text, with_lf
from memtui.text.dates import find_date, start_of_day
from memtui.text.display import one_line
from memtui.text.frontmatter import Header


def read_inbox_file(path: str, path_in_inbox: str, text: Text) -> ParsedFile:
    day = find_date(path_in_inbox)
    document = Document(path, text.content, may_have_two_headers=False)
    has_message_header = any(key in document.header.values for key in ("from", "time", "priority"))
    if not has_message_header:
        messages = read_day_file(path, text.content, day)
        # In a subfolder, a file with no line in a message's format is one message without a header.
        is_in_subfolder = "/" in path_in_inbox
        if not is_in_subfolder or any(not message.is_stray for message in messages):
            return ParsedFile(text, work_items=tuple(messages))
    return _read_single_message(document, text, day)


def _read_single_message(document: Document, text: Text, day: date | None) -> ParsedFile:
    header = document.header
    body = with_lf(document.body).strip("\n")
    message = Message(
        id=document.stem,
        title=title_of(body),
        path=document.path,
        text=text.content,
        time=document.time("time") or start_of_day(day),
        author=one_line(header.text("from")),
        body=body,
        priority=document.choice("priority", Priority.NORMAL, PRIORITY_SYNONYMS),
        to=one_line(header.text("to")),
        need=header.text("need"),
        evidence=_evidence(header),
        replies_to=header.items("re"),
        says_ack=header.text("ack").lower() == "true",
    )
    # A message is never edited, so there is no fix to offer.
    findings = [
        replace(finding, is_fixable=False) for finding in document.findings if finding.rule != "unreadable"
    ]
    return ParsedFile(text, work_items=(message,), findings=tuple(findings))


def _evidence(header: Header) -> tuple[str, ...]:
    """Return the evidence as a list. A single value is not split at its commas."""
    if isinstance(header.values.get("evidence"), list):
        return header.items("evidence")
    evidence = header.text("evidence")
    return (evidence,) if is_stated(evidence) else ()
