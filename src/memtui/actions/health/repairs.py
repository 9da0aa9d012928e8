"""Stage a `Repair`: the edit that a finding brings with it."""

from collections.abc import Sequence

from memtui.actions.engine.amending import stage_amendment
from memtui.actions.engine.staging import Staging
from memtui.model.finding import Finding, Repair
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.text.content import Text, text_sha256


def stage_repair(staging: Staging, finding: Finding, repair: Repair) -> None:
    workspace = staging.workspace
    staging.note_rearranged()
    if repair.new_line:
        workspace.replace_lines(finding.path, finding.line, 1, repair.new_line)
    for old_path, new_path in repair.moves.items():
        workspace.move(old_path, new_path)
    for path, content in repair.texts.items():
        if content is None:
            workspace.put(path, None)
        elif repair.drops_bom:
            workspace.put(path, Text(content))
        else:
            stage_text(staging, path, content)
    staging.expect_unchanged(*(text_sha256(workspace.content(path)) for path in repair.paths))


def stage_text(staging: Staging, path: str, content: str) -> None:
    """Give a file its new text. If the file is one memory, that is an amendment of it."""
    memories = memories_in(staging.base, path)
    if len(memories) == 1 and not memories[0].is_entry:
        stage_amendment(staging, memories[0], content, {})
    else:
        staging.workspace.write(path, content)


def memories_in(snapshot: Snapshot, path: str) -> Sequence[Memory]:
    """List the memories in a file, even if `path` is a link to it."""
    return snapshot.by_path.get(snapshot.own_name(snapshot.context.files.real(path)), ())


def meant_to_change(snapshot: Snapshot, findings: Sequence[Finding]) -> frozenset[str]:
    """Return the files whose reach these findings' repairs are meant to change, under each of their names."""
    paths = [finding.path for finding in findings if finding.repair and finding.repair.is_loss_meant]
    return frozenset([*paths, *map(snapshot.context.files.real, paths)])
