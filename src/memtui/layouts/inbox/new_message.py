"""The path and the text of a new message."""

from collections.abc import Sequence
from datetime import UTC, datetime

from memtui.model.inbox import Priority
from memtui.text.content import with_lf
from memtui.text.display import one_line
from memtui.text.frontmatter import render_header

INBOX = "inbox"


def message_path(folder: str, now: datetime, nonce: str) -> str:
    """Return a path that sorts by time. The nonce keeps it apart from other agents' messages."""
    return f"{folder}/{INBOX}/{now.astimezone(UTC):%Y-%m-%d/%H%M%SZ}-{nonce}.md"


def message_id(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".md")


def format_message(
    author: str,
    now: datetime,
    text: str,
    priority: Priority,
    to: str,
    need: str,
    evidence: Sequence[str],
    replies_to: Sequence[str],
    says_ack: bool = False,
) -> str:
    """Return the text of a message's file. Empty keys are left out of its header."""
    keys: dict[str, str | list[str]] = {
        "from": author,
        "time": now.isoformat(),
        "priority": priority.value,
        "to": one_line(to),
        "need": need.strip(),
        "evidence": [item.strip() for item in evidence if item.strip()],
        "re": replies_to[0] if len(replies_to) == 1 else list(replies_to),
        "ack": "true" if says_ack else "",
    }
    header = render_header(keys)
    body = with_lf(text).strip("\n")
    return f"{header}{body}\n" if body else header
