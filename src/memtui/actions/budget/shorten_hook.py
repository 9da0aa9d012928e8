"""Shorten the hook of an index entry. The old hook goes to the entry's note, so nothing is lost."""

import posixpath

from memtui.actions.budget.fold import record_rewritten
from memtui.actions.engine import gates
from memtui.actions.engine.amending import stage_amendment
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import find_memories
from memtui.actions.engine.omissions import check_rewrite
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused
from memtui.frozen import frozen
from memtui.queries.budget.hooks import Hook, hook_of, short_hook
from memtui.queries.budget.hubs import note_links
from memtui.queries.budget.index_notes import linked_note
from memtui.text.content import line_end
from memtui.text.display import one_line, quoted
from memtui.text.links import relative_link, resolve_link, with_links_replaced
from memtui.text.parts import text_start
from memtui.text.passages import words_of
from memtui.text.splice import append_block


@frozen
class ShortenHook(Intent):
    name: str
    text: str | None = None
    """The new hook, or the whole new entry. With None, memtui words it."""
    reason: str = ""
    expect: tuple[str, ...] = ()
    drafted_by: str = ""

    audit = AuditAction("shorten-hook")

    def stage(self, staging: Staging) -> Outcome:
        entry, *others = find_memories(staging, [self.name], self.expect)
        hook = None if others else hook_of(staging.base, entry)
        if not hook:
            raise Refused(f"{quoted(entry.title)} is not one index entry with a hook; edit it instead")
        text = short_hook(staging.base, hook) if self.text is None else one_line(self.text)
        new_entry = _entry_with(staging, hook, text)
        if one_line(new_entry) == one_line(entry.text):
            staging.check([gates.blocked("hook", "the hook would stay as it is; write a shorter one")])
        staging.require_confirmation()
        staging.show_first(entry.path)
        staging.expect_unchanged(hook.note.hash)
        staging.check(gates.change_gates(staging, entry))
        staging.check(gates.change_gates(staging, hook.note))
        staging.check(gates.secret_gate(text, "your text, line "))

        if self.drafted_by:
            staging.note_foreign_text(self.drafted_by)
        if staging.staged.has_foreign_text:  # also when an agent's proposal is approved
            check_rewrite(staging, [entry], [new_entry])

        staging.rewrite(entry, new_entry)
        record_rewritten(staging, entry.holder)
        note = hook.note
        if words_of(hook.text) not in words_of(note.body):
            addition = f"**From the index:** {_with_links_from_note(hook)}\n"
            stage_amendment(staging, note, append_block(note.text, addition, line_end(note.text)), {})
        return Outcome(f"Shorten the hook of {quoted(note.title)}", self.reason)


def _entry_with(staging: Staging, hook: Hook, text: str) -> str:
    """Return the entry with a new hook. A text that links to the note is the whole entry."""
    if not text:
        return hook.before.rstrip(" \t\r\n—–-:,") + hook.after
    notes = [linked_note(staging.base, hook.entry.path, link) for link in note_links(text)]
    if hook.note in notes:
        bullet = hook.before[: text_start(hook.before)]
        return bullet + text[text_start(text) :] + hook.after
    return hook.before + text + hook.after


def _with_links_from_note(hook: Hook) -> str:
    """Return the old hook, with links that work from the note's folder."""
    index_path, note_path = hook.entry.path, hook.note.path
    if posixpath.dirname(index_path) == posixpath.dirname(note_path):
        return hook.text
    replacements = []
    for link in note_links(hook.text):
        if not link.is_wiki:
            target = relative_link(resolve_link(link.target, index_path), note_path)
            replacements.append((link, link.leading_to(target)))
    return with_links_replaced(hook.text, replacements)
