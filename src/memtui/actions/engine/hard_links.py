"""Warn of a change that breaks a hard link."""

from collections.abc import Iterator, Sequence

from memtui.actions.engine.gates import warning
from memtui.actions.engine.staging import Staging
from memtui.model.change import Check, Edit

HARD_LINK = "hard-link"


def about_hard_links(staging: Staging, edits: Sequence[Edit]) -> Iterator[Check]:
    """Warn of each hard link that the change breaks. An append is made in place, and breaks none."""
    for edit in edits:
        if edit.before is None or not staging.workspace.other_names(edit.path):
            continue
        if edit.after and edit.after.content.startswith(edit.before.content):
            continue
        yield warning(
            HARD_LINK,
            f"{edit.path} is hard-linked, and this breaks the link: its other name keeps the old text. "
            "To keep the two the same, use a symbolic link",
        )
