"""Protect the regions that a tool writes into a memory file."""

from collections import Counter
from collections.abc import Iterator, Sequence

from memtui.actions.engine.gates import blocked, warning
from memtui.actions.engine.staging import Staging
from memtui.model.change import Check, Edit
from memtui.text.blocks.tree import Kind
from memtui.text.outline import outline_of_file

GENERATED = "generated"


def region_checks(staging: Staging, edits: Sequence[Edit]) -> Iterator[Check]:
    """Block an edit that drops a region's marker, and warn of one that changes the text in a region."""
    if staging.entry.undoes:
        return
    paths = {path for subject in staging.entry.subjects for path in (subject.path, subject.old_path)}
    for edit in edits:
        if edit.path not in paths or not edit.before or not edit.after or "<" not in edit.before.content:
            continue
        old = _regions_in(edit.before.content)
        if not old:  # the queue asks for each of its rows, and parsing a long ledger again is slow
            continue
        new = _regions_in(edit.after.content)
        markers_gone = Counter(marker for marker, _ in old) - Counter(marker for marker, _ in new)
        for marker, text in old:
            if marker in markers_gone:
                message = f"{edit.path} would lose a marker of the region {marker}; keep both, for its tool"
                yield blocked(GENERATED, message)
            elif (marker, text) not in new:
                message = (
                    f"a tool writes the text below {marker} in {edit.path}, and will overwrite this change"
                )
                yield warning(GENERATED, message)


def _regions_in(content: str) -> list[tuple[str, str]]:
    """List each generated region's opening marker with its text."""
    outline = outline_of_file(content)
    return [
        (outline.lines[block.start].strip(), "\n".join(outline.lines[block.start : block.end]))
        for block in outline.regions_and_markers
        if block.kind is Kind.REGION and block.is_generated
    ]
