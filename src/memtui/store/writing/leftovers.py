"""Look for what an earlier write left behind. Every read does this, so it imports little."""

from pathlib import Path

from memtui.model.finding import Finding, Severity
from memtui.store import atomic
from memtui.store.local_files import RESCUED_NAME, local_files, store_path
from memtui.store.writing import journal, late_lines

_RESCUED_MESSAGE = (
    "a write was cut short, and this file's original was rewritten before it could be put back; "
    "compare the two, then delete this copy"
)


def recover_if_needed(root: Path) -> None:
    """Recover from a crash, and carry over late lines. If there is neither, nothing is written."""
    if journal.exists(root) or late_lines.are_waiting(root):
        from memtui.store.writing.lock import locked

        with locked(root, is_private=True):
            pass  # taking the lock does both


def leftover_findings(root: Path) -> list[Finding]:
    """Report the text in `local/` that only a person can put in its place."""
    rescued = [
        Finding("interrupted", store_path(root, file), 1, _RESCUED_MESSAGE, Severity.ERROR)
        for file in local_files(root, RESCUED_NAME)
        if not file.name.endswith(atomic.TEMPORARY_SUFFIX)
    ]
    return rescued + late_lines.not_carried(root)
