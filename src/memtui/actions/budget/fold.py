"""Fold the entries of an index into hub notes, which are read on demand. The linked notes do not move."""

import posixpath
from collections.abc import Sequence
from dataclasses import replace

from memtui.actions.budget.aside import Aside, write_aside
from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import find_memories
from memtui.actions.engine.open_proposals import close_proposals, update_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused, UsageError
from memtui.frozen import frozen
from memtui.layouts.archiver import Place, ReadPointer
from memtui.model.layer import Layer
from memtui.model.memory import Memory, MemoryBlock
from memtui.queries.budget.folding import FoldGroup, fold_groups, why_not_foldable
from memtui.queries.budget.hubs import hub_hook, note_links, own_hook_in
from memtui.queries.budget.index_notes import linked_notes
from memtui.queries.lookup import find_memory
from memtui.text.blocks.tree import Kind
from memtui.text.display import counted, join_names, one_line, quoted
from memtui.text.hub_text import with_block_at_end, with_block_below
from memtui.text.replacing import joined_texts


@frozen
class Fold(Intent):
    names: tuple[str, ...]
    """An index, or sections and entries of one."""
    title: str = ""
    hook: str = ""
    """What the hub's line says after the link."""
    into: str = ""
    """A hub that exists."""
    reason: str = ""

    audit = AuditAction("fold")

    def stage(self, staging: Staging) -> Outcome:
        chosen = find_memories(staging, self.names)
        index = _index_of(staging, chosen)
        staging.require_confirmation()
        staging.show_first(index.path)
        staging.check(gates.change_gates(staging, index))
        staging.check(gates.secret_gate(f"{self.title} {self.hook}", "the hub's line "))

        groups = fold_groups(staging.base, chosen)
        rules = [rule for group in groups for rule in group.rules]
        folding = self._groups_to_fold(staging, index, groups)
        if not folding:
            raise Refused(_why_nothing_folds(rules))
        hubs = [stage_hub(staging, index, group, one_line(self.hook)) for group in folding]
        entries = [entry for group in folding for entry in group.entries]
        staging.remove(entries)
        for entry in entries:
            close_proposals(staging, entry)
        record_rewritten(staging, index)
        if rules:
            names = join_names([quoted(rule.title, 40) for rule in rules])
            stay = counted(len(rules), "entry stays as a rule", "entries stay as rules")
            staging.check([gates.met("rules", f"{stay}: {names}")])

        where = quoted(hubs[0].title) if len(hubs) == 1 else counted(len(hubs), "hub")
        count = sum(max(1, len(note_links(entry.text))) for entry in entries)
        return Outcome(f"Fold {counted(count, 'entry', 'entries')} into {where}", self.reason)

    def _groups_to_fold(self, staging: Staging, index: Memory, groups: list[FoldGroup]) -> list[FoldGroup]:
        groups = [group for group in groups if group.entries]
        title, into = one_line(self.title), self.into.strip()
        if not into:
            groups = [group for group in groups if group.is_selected or group.saves_tokens]
        if len(groups) > 1 and (title or into or self.hook.strip()):
            raise Refused("each section gets its own hub; to name or choose a hub, fold one section")
        if not groups:
            return []
        if into:
            hub = _find_hub(staging, index, into)
            if title and title != hub.title:
                raise UsageError(f"{quoted(hub.title)} has a title already; leave the new one out")
            entries = [entry for entry in groups[0].entries if not _links_to(staging, entry, hub)]
            return [replace(groups[0], hub=hub, entries=entries)] if entries else []
        if title and title != groups[0].title:
            return [replace(groups[0], title=title, hub=None)]
        return groups


def _index_of(staging: Staging, chosen: Sequence[Memory]) -> Memory:
    """Return the one index that all of these are in, or refuse."""
    for memory in chosen:
        reason = why_not_foldable(memory)
        if reason:
            raise Refused(f"{quoted(memory.title)} cannot fold: {reason}")
    if len({memory.path for memory in chosen}) > 1:
        raise UsageError("these are in different indexes; fold one index at a time")
    index = chosen[0].holder
    if staging.layout(index.layout).is_generated(index.path):
        raise Refused(f"memtui writes {index.path} from the notes, so it cannot fold; use `memtui fit`")
    return index


def _why_nothing_folds(rules: Sequence[Memory]) -> str:
    if not rules:
        return "nothing here is worth a hub. To fold a few entries, or text with no link, choose those lines"
    stay = counted(len(rules), "entry is a rule", "entries are rules")
    return f"nothing here is worth a hub: {stay}. To fold a rule, choose that very entry"


def _find_hub(staging: Staging, index: Memory, name: str) -> Memory:
    hub = find_memory(staging.base, name)
    folder = posixpath.dirname(index.path)
    is_note = not hub.is_entry and not hub.is_archived and hub.layer is not Layer.INDEX
    # In another folder, the entries' links would lead nowhere.
    if not is_note or posixpath.dirname(hub.path) != folder:
        raise Refused(f"{quoted(hub.title)} cannot be the hub; name a note that is in {folder}")
    return hub


def _links_to(staging: Staging, memory: Memory, hub: Memory) -> bool:
    """Tell whether an index, or a block of one, has a link to the hub."""
    return any(note.path == hub.path for note in linked_notes(staging.base, memory))


def stage_hub(staging: Staging, index: Memory, group: FoldGroup, hook: str) -> Memory:
    """Write a group's entries to its hub, see that the index has a line for it, and return the hub."""
    workspace = staging.workspace
    text = _hub_text(group.entries)
    if not group.hub:
        hook = hook or hub_hook(group.entries, group.open_titles)
        path = write_aside(staging, Aside(memories=group.entries, title=group.title, when=hook, text=text))
        hub = staging.memory_at(Place(path))
        staging.entry.record(hub)
        _add_hub_line(staging, index, group, ReadPointer(path, title=group.title, when=hook))
        return hub

    hub = group.hub
    staging.expect_unchanged(hub.hash)
    staging.check(gates.change_gates(staging, hub))
    # A hook that memtui has worded is brought up to date. One that a person has written stays.
    content = workspace.content(index.path)
    old_hook, old_titles = own_hook_in(content, hub)
    new_hook = hook or hub_hook([hub, *group.entries], [*old_titles, *group.open_titles])
    workspace.write(hub.path, with_block_at_end(hub.text, text))
    old_ending = f"{posixpath.basename(hub.path)}) — {old_hook}"
    if old_hook:
        new_ending = old_ending.removesuffix(old_hook) + new_hook
        workspace.write(index.path, content.replace(old_ending, new_ending, 1))
    elif not _links_to(staging, index, hub):
        _add_hub_line(staging, index, group, ReadPointer(hub.path, title=hub.title, when=new_hook))
    elif hook:
        raise UsageError(
            f"{quoted(hub.title)} has its own line already; leave the hook out, or edit that line"
        )
    record_rewritten(staging, hub)
    return hub


def _add_hub_line(staging: Staging, index: Memory, group: FoldGroup, pointer: ReadPointer) -> None:
    workspace = staging.workspace
    # Asked for a plain item, the layout gives a line of its own, even if the first entry shares one.
    item = replace(group.entries[0], shape=Kind.ITEM)
    text = staging.layout(index.layout).archiver.pointer(item, pointer)
    line = workspace.lines_of(group.entries[0]).start
    workspace.write(index.path, with_block_below(workspace.content(index.path), line, text))


def _hub_text(entries: Sequence[MemoryBlock]) -> str:
    """Join the entries. Each part of a line becomes an item, and rows of one table share its heading."""
    texts: list[str] = []
    table_heading = ""
    for entry in entries:
        text = entry.portable_text + "\n"
        heading = "".join(text.splitlines(keepends=True)[:2]) if entry.shape is Kind.ROW else ""
        if heading and heading == table_heading:
            texts[-1] += text.removeprefix(heading)
        elif entry.shape is Kind.ENTRY:
            texts.append(f"- {text}")
        else:
            texts.append(text)
        table_heading = heading
    return joined_texts(texts)


def record_rewritten(staging: Staging, old: Memory) -> None:
    """Name a file that was changed in place in the audit entry."""
    new = staging.memory_at(Place(old.path))
    staging.entry.record(new, old)
    update_proposals(staging, old, new)
