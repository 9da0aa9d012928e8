"""Write back the approved text of a policy or a decision that was changed outside memtui."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memtui.actions.engine import gates
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.archive import stage_archive
from memtui.errors import Refused
from memtui.model.approvals import TextKind, kind_of
from memtui.model.change import NO_MARK, Subject
from memtui.model.memory import Memory
from memtui.model.proposal import Approved, Proposal
from memtui.queries.lifecycle.availability import why_not_archivable
from memtui.snapshot.governed import remainder_lines
from memtui.snapshot.instructions import tool_settings_at
from memtui.snapshot.regrouping import is_only_regrouped
from memtui.text.content import Text, line_end, split_lines, with_lf, with_line_end
from memtui.text.diff import joined_runs, keep_line_ends

_BULLETS = ("- ", "* ")
_COMMITS_SEARCHED = 5


def stage_put_back(staging: Staging, change: Proposal, about: str = "") -> None:
    """Take back one unreviewed change. What is taken out goes to the archive, or stays in the audit entry."""
    approved = change.approved
    memory = change.subject
    assert change.to
    staging.check(gates.owner_gate(staging, change.to, path=change.path), about)
    if approved and approved.text is None:
        raise Refused(
            f"the approved text of {approved.id} is in neither the audit log nor the git history of this "
            "clone. If the clone is shallow, run `git fetch --unshallow`; "
            f"or else edit {approved.path} by hand, and accept it"
        )
    if memory and memory.layout and not approved and not why_not_archivable(memory):
        stage_archive(staging, [memory])
        return
    _write_approved(staging, change)
    item = approved or memory
    assert item
    staging.entry.subjects.append(Subject(item.id, item.path, str(item.layer), item.hash, proposal=change.id))


def _write_approved(staging: Staging, change: Proposal) -> None:
    approved, memory, path = change.approved, change.subject, change.path
    workspace = staging.workspace
    text = approved.text if approved and approved.text else ""
    kind = kind_of(change.latest)
    if kind is TextKind.LINK or (workspace.real(path) != path and change.parts):
        command = "git restore --source=COMMIT" if approved else "rm"
        raise Refused(f"memtui does not write links; to take it back, run `{command} {shlex.quote(path)}`")
    if kind is TextKind.TOOL_SETTINGS:
        put_back_settings(staging, path, text)
    elif change.parts and approved:
        if not _put_back_from_git(staging, path):
            workspace.write(path, text)
    elif kind is TextKind.REMAINDER:
        _put_back_approved_remainder(staging, change.path, text)
    elif memory and approved and memory.path == approved.path:
        workspace.rewrite(memory, keep_line_ends(memory.text, text))
    else:
        if memory:
            workspace.remove(memory)
        if approved:
            _write_again(staging, approved, text)


def put_back_settings(staging: Staging, path: str, text: str) -> None:
    settings = tool_settings_at(path)
    assert settings
    if not staging.workspace.exists(path):
        for old in _committed_texts(staging, path):
            if settings.governing_text(old.content) == text:
                staging.workspace.put(path, old)
                return
    content = settings.with_governing_text(path, staging.workspace.content(path), text)
    if content.strip("{} \t\r\n"):
        staging.workspace.write(path, content)
    else:
        staging.workspace.put(path, None)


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


def _put_back_from_git(staging: Staging, path: str) -> bool:
    """Write the file as a recent commit has it, if all of that is approved. The log lacks its blank lines."""
    approved = [text for text in staging.base.context.approvals.texts.values() if text.path == path]
    for old in _committed_texts(staging, path):
        if is_only_regrouped(approved, old.content):
            present = staging.workspace.read(path)
            if present:
                old = replace(present, content=keep_line_ends(present.content, old.content))
            staging.workspace.put(path, old)
            return True
    return False


def _committed_texts(staging: Staging, path: str) -> Iterator[Text]:
    """Yield the file as its last few commits have it, newest first."""
    history = staging.base.context.history
    for commit in history.commits(path, _COMMITS_SEARCHED):
        text = history.text_at(commit, path)
        if text:
            yield text


def _put_back_approved_remainder(staging: Staging, path: str, approved_text: str) -> None:
    workspace = staging.workspace
    memories = staging.parse(path).memories
    approved_paths = {text.path for text in staging.base.context.approvals.texts.values()}
    if not memories and path not in approved_paths:
        workspace.put(path, None)
        return
    changes_to_file = [other for other in staging.base.proposals if other.path == path]
    if len(changes_to_file) != 1 or not _put_back_from_git(staging, path):
        put_back_remainder(staging, path, approved_text)


def put_back_remainder(staging: Staging, path: str, approved_text: str) -> None:
    """Put back the lines around a file's entries, such as its title, and leave the entries as they are."""
    workspace = staging.workspace
    memories = staging.parse(path).memories
    content = workspace.content(path)
    end = line_end(content)
    lines = split_lines(content)
    present = remainder_lines(content, memories)
    numbers = list(present)
    approved_lines = [line for line in approved_text.splitlines() if line]
    for start, stop, new_start, new_stop in reversed(joined_runs(list(present.values()), approved_lines)):
        missing = [line + end for line in approved_lines[new_start:new_stop]]
        for number in reversed(numbers[start:stop]):
            del lines[number - 1]
        if start < stop:
            position = numbers[stop - 1] - (stop - start)
        elif start == 0 and missing[0].startswith("# "):
            position, missing = 0, [*missing, end]
        else:
            position, missing = len(lines), [end, *missing]
        lines[position:position] = missing
    workspace.write(path, "".join(lines).removeprefix(f"---{end}---{end}").lstrip("\r\n"))
