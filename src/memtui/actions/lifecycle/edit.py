"""Replace the text of a memory, a proposal, an incident or a task."""

from dataclasses import field, replace

from memtui.actions.engine import gates, warnings
from memtui.actions.engine.amending import fitted
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.concurrent_edits import find_again, merge_edit
from memtui.actions.engine.omissions import check_rewrite
from memtui.actions.engine.open_proposals import update_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Conflict, Refused
from memtui.frozen import frozen
from memtui.layouts.archiver import Place
from memtui.model.inbox import Message, WorkItem
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.content_checks import find_secret
from memtui.queries.lookup import Named, find_anything
from memtui.text.diff import keep_line_ends
from memtui.text.display import quoted


def editable(item: Named) -> Named:
    """Return what an edit of `item` changes.

    For a proposal that is its memory, unless the proposal has an error or a new text of its own.
    """
    if isinstance(item, Proposal) and item.subject and not item.error and not item.new_text:
        return item.subject
    return item


def _find_item_again(staging: Staging, item: Named, since: Snapshot) -> Named:
    """Find an item of `since` in the store as it is now."""
    if isinstance(item, Memory):
        return find_again(staging, item, since)
    others: list[Proposal | WorkItem] = [*staging.base.proposals, *staging.base.work_items]
    for other in others:
        is_same = (other.id, other.path) == (item.id, item.path)
        if is_same and type(editable(other)) is type(editable(item)):
            return other
    # Its proposal has gone or has a new name, but the memory may still be there.
    edited = editable(item)
    if isinstance(edited, Memory) and edited.ref in since.by_ref:
        return find_again(staging, edited, since)
    raise Conflict(f"{item.path} was moved, removed, approved or rejected while you were editing it")


@frozen
class Rewrite(Intent):
    name: str
    text: str
    expect: str = ""
    """The hash that the text must still have. With it, nothing is merged."""
    reason: str = ""
    since: Snapshot | None = field(default=None, repr=False)
    """The store as it was when the edit began. What others have changed since then is merged in."""

    audit = AuditAction("edit", is_written_by_hand=True)

    def stage(self, staging: Staging) -> Outcome:
        since = None if self.expect else self.since
        started_from = find_anything(since or staging.base, self.name)
        item = _find_item_again(staging, started_from, since) if since else started_from
        if isinstance(item, Message):
            raise Refused("a message is never rewritten; reply to it instead")
        old = editable(item)
        if isinstance(item, Proposal) and item.kind is ProposalKind.UNREVIEWED and not item.layout:
            raise Refused(f"memtui cannot edit this; accept or restore it, or edit {item.path} yourself")
        staging.expect_unchanged(old.hash)
        staging.check(gates.hash_gate(old.hash, self.expect))
        if not self.text.strip():
            raise Refused("the text is empty, and memtui deletes nothing; nothing was changed")
        merged = merge_edit(staging, old.path, editable(started_from).text, self.text, old.text)
        text = keep_line_ends(old.text, fitted(old, merged))
        if text == old.text:
            raise Refused("the text is as it was; nothing was changed")
        if not find_secret(old.text):
            staging.check(gates.secret_gate(text, "your text, line "))
        _write(staging, item, text)
        if isinstance(old, Memory):
            check_rewrite(staging, [old], [text])
        elif isinstance(old, Proposal) and old.subject and old.new_text:
            new_texts = [proposal.new_text for proposal in staging.parse(old.path).proposals]
            check_rewrite(staging, [replace(old.subject, body=old.new_text)], new_texts)
        return Outcome(f"Edit {quoted(old.title)}", self.reason)


def _write(staging: Staging, item: Named, text: str) -> None:
    old = editable(item)
    if isinstance(old, WorkItem):
        staging.write_work_item(old.path, text)
    elif isinstance(old, Proposal):
        staging.workspace.write(old.path, text)
        staging.entry.record_proposal(old)
    elif isinstance(item, Proposal) and item.kind is ProposalKind.SUBMISSION:
        staging.rewrite(old, text)
        staging.entry.record_proposal(staging.parse(old.path).proposals[0])
    else:
        _write_memory(staging, old, text)


def _write_memory(staging: Staging, old: Memory, text: str) -> None:
    place = staging.rewrite(old, text)
    new = staging.memory_at(place if old.is_block else Place(old.path, old.line))
    staging.check(gates.owner_gate(staging, old.layer, old.workstream))
    if old.layer is Layer.POLICY:
        staging.require_confirmation()
        staging.check(warnings.about_text(staging.base, new))
    if not old.is_block:  # a person who edits one block has not read the others
        staging.attest(new)
    # A person who types `load: always` agrees to it. One who edits another line does not.
    staging.entry.record(new, old, agree_always=not old.asks_always)
    update_proposals(staging, old, new)
