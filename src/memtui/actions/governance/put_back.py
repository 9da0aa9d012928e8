"""Write back the approved text of a policy or a decision that was changed outside memtui."""

from collections.abc import Sequence

from memtui.actions.engine import gates
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.archive import stage_archive
from memtui.errors import Refused
from memtui.model.change import NO_MARK, Subject
from memtui.model.memory import Memory
from memtui.model.proposal import Approved, Proposal
from memtui.queries.lifecycle.availability import why_not_archivable
from memtui.text.content import line_end, split_lines, with_lf, with_line_end
from memtui.text.diff import keep_line_ends

_BULLETS = ("- ", "* ")


def stage_put_back(staging: Staging, change: Proposal, about: str = "") -> None:
    """Take back one unreviewed change. What is taken out goes to the archive, or stays in the audit entry."""
    approved = change.approved
    memory = change.subject
    assert change.to
    staging.check(gates.owner_gate(staging, change.to, path=change.path), about)
    if approved and approved.text is None:
        raise Refused(
            f"the approved text of {approved.id} is not in this clone; restore {approved.path} from git"
        )
    if memory and memory.layout and not approved and not why_not_archivable(memory):
        stage_archive(staging, [memory])
        return

    text = approved.text if approved and approved.text else ""
    if change.id.endswith("#~"):
        _put_back_remainder(staging, change.path, text, memory.text if memory else "")
    elif memory and approved and memory.path == approved.path:
        staging.workspace.rewrite(memory, keep_line_ends(memory.text, text))
    else:
        if memory:
            staging.workspace.remove(memory)
        if approved:
            _write_again(staging, approved, text)
    item = approved or memory
    assert item
    staging.entry.subjects.append(Subject(item.id, item.path, str(item.layer), item.hash, proposal=change.id))


def _write_again(staging: Staging, approved: Approved, text: str) -> None:
    """Write a removed text again. An entry goes below the one that it followed, if that is still there."""
    workspace = staging.workspace
    path = approved.path
    if approved.follows is None or not workspace.exists(path):
        workspace.write(path, text)
        return
    content = workspace.content(path)
    if with_lf(text) in with_lf(content):
        raise Refused(f"{path} still has this text, but it no longer loads; remove what overrides that file")
    next_entry = _entry_after(staging.parse(path).memories, approved.follows)
    if not next_entry:
        workspace.append(path, with_lf(text))
        return
    are_list_items = text.startswith(_BULLETS) and next_entry.text.startswith(_BULLETS)
    gap = "" if are_list_items else "\n"
    workspace.replace_lines(path, next_entry.line, 0, with_line_end(text + gap, line_end(content)))


def _entry_after(entries: Sequence[Memory], text_hash: str) -> Memory | None:
    """Return the entry below the one with this hash. NO_MARK stands for the top of the file."""
    hashes_above = [NO_MARK, *(entry.hash for entry in entries)]
    for hash_above, entry in zip(hashes_above, entries, strict=False):
        if hash_above == text_hash:
            return entry
    return None


def _put_back_remainder(staging: Staging, path: str, approved_text: str, present_text: str) -> None:
    """Put back what lies between a file's entries: remove the added lines, and append the missing ones."""
    approved_lines = approved_text.splitlines()
    present_lines = present_text.splitlines()
    added = set(present_lines) - set(approved_lines)
    if not approved_lines and present_text.startswith("# "):  # a file may always have a title
        added.discard(present_lines[0])
    lines = split_lines(staging.workspace.content(path))
    staging.workspace.write(path, "".join(line for line in lines if line.rstrip() not in added))
    in_file = {line.rstrip() for line in lines}
    missing = [line for line in approved_lines if line not in in_file]
    if missing:
        staging.workspace.append(path, "\n".join(missing))
