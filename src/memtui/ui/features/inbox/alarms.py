"""Tell the person of a critical message as it arrives."""

from memtui.text.display import counted
from memtui.ui.backend import Loaded


def describe_new_alarms(before: Loaded, after: Loaded) -> str:
    """Return a line about the critical messages that have just arrived, or "" if none has."""
    old_ids = {row.message.id for row in before.rows if row.is_alarm}
    arrived = [row.message for row in after.rows if row.is_alarm and row.message.id not in old_ids]
    if not arrived:
        return ""
    first, *others = arrived
    text = f"Critical, from {first.author or 'an unknown sender'}: {first.title}"
    if others:
        text += f" (and {counted(len(others), 'more message')})"
    return text
