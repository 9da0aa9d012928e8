"""Look for what an earlier write left behind. Every read does this, so it imports little."""

import os
from pathlib import Path

from memtui.model.finding import Finding, Severity
from memtui.model.paths import RESCUED
from memtui.store import atomic
from memtui.store.local_files import local_files
from memtui.store.writing import journal, late_lines

_RESCUED_MESSAGE = (
    "a write was cut short, and this file's original was rewritten before it could be put back; "
    "compare the two, then delete this copy"
)


def recover_if_needed(root: Path) -> None:
    """Recover from a crash, and carry over late lines. If there is neither, nothing is written."""
    if os.path.lexists(root / journal.PATH) or late_lines.are_waiting(root):
        from memtui.store.writing.lock import locked

        with locked(root):
            pass  # taking the lock does both


def leftover_findings(root: Path) -> list[Finding]:
    """Report the text in `local/` that only a person can put in its place."""
    rescued = [
        Finding("interrupted", f"{RESCUED}/{file.name}", 1, _RESCUED_MESSAGE, Severity.ERROR)
        for file in local_files(root, RESCUED)
        if not file.name.endswith(atomic.TEMPORARY_SUFFIX)
    ]
    return rescued + late_lines.not_carried(root)
