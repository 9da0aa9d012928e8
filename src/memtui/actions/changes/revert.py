"""Take back some of what others have changed, and leave the rest as it is."""

from collections.abc import Sequence
from dataclasses import field

from memtui.actions.changes.restore_rule import has_passage, resembling, with_rule
from memtui.actions.changes.retire_again import RetireAgain
from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import title_or_count
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.governance.put_back import put_back_remainder, put_back_settings
from memtui.actions.lifecycle.archive import stage_archive, stage_restore
from memtui.errors import Refused, Stale
from memtui.frozen import frozen
from memtui.model.approvals import TextKind, kind_of
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.changes.rows import ChangeRow, Changes, Happening, LostRule
from memtui.queries.changes.seeing import REVERT, lines_of
from memtui.queries.changes.texts import text_of, texts_in
from memtui.queries.lifecycle.availability import why_not_archivable
from memtui.queries.reach.effect import Shift
from memtui.queries.reach.wording import without_link_targets
from memtui.text.diff import keep_line_ends
from memtui.text.display import quoted
from memtui.text.links import wiki_name
from memtui.text.mentions import mentions_in
from memtui.text.parts import text_start
from memtui.text.passages import passages_of
from memtui.text.put_back import introduced_by, with_entry, with_passage

_QUOTED_LENGTH = 110


@frozen
class RevertChanges(Intent):
    rows: tuple[ChangeRow, ...] = field(repr=False)
    before: Snapshot = field(repr=False)
    """The store at the start of the period."""
    reason: str = ""
    is_back_to_last_look: bool = True
    """The period starts at the person's last look, so they have seen the text that comes back."""

    audit = AuditAction(REVERT)

    def stage(self, staging: Staging) -> Outcome:
        rules = [row for row in self.rows if row.happening is Happening.LOST]
        others = [row for row in self.rows if row.happening is not Happening.LOST]
        if others:
            staging.require_confirmation()
        staging.expect_unchanged(*(row.key for row in self.rows))
        for row in others:
            if row.memory:
                _require_unchanged(staging, row.memory)
        added = [row.memory for row in others if row.memory and row.happening is Happening.ADDED]
        archivable = [memory for memory in added if memory.layout and not why_not_archivable(memory)]
        stage_archive(staging, archivable)
        # An index or a file's outline may be among them, and must be whole before anything is added to it.
        for row in sorted(others, key=lambda row: row.happening is Happening.REMOVED):
            if row.memory not in archivable:
                _revert(staging, self.before, row)
        for row in others:
            if row.happening is Happening.REMOVED:
                _put_back_index_lines(staging, self.before, row.path)
        for row in rules:
            for rule in row.lost:
                _restore_rule(staging, self.before, rule, is_alone=len(self.rows) == 1)
        titles = [row.title for row in self.rows]
        if not others:
            return Outcome(f"Restore {title_or_count(titles, 'rule')}", self.reason)
        summary = f"Revert {title_or_count(titles, 'change')}"
        if len(archivable) == len(self.rows) == 1:
            summary += ": it is new, so it is archived"
        return Outcome(summary, self.reason)


def reverting(changes: Changes, rows: Sequence[ChangeRow], reason: str = "") -> list[Intent]:
    """Return the intents that take these rows back: one for retired text, then one for the other changes."""
    returned = tuple(row.returned.id for row in rows if row.returned)
    others = tuple(row for row in rows if not row.returned)
    intents: list[Intent] = []
    if returned:
        intents.append(RetireAgain(returned, reason))
    if others:
        intents.append(RevertChanges(others, changes.before, reason, changes.earlier.is_last_look))
    return intents


def _require_unchanged(staging: Staging, memory: Memory) -> None:
    hashes = [text.hash for text in texts_in(staging.base, [memory.path])]
    if memory.hash not in hashes and staging.workspace.content(memory.path) != memory.text:
        raise Stale(f"{quoted(memory.title)} has changed again since it was shown; look at it again")


def _revert(staging: Staging, before: Snapshot, row: ChangeRow) -> None:
    was, memory = row.was, row.memory
    if row.lacks_earlier_text:
        raise Refused(f"the earlier text of {row.path} is not known; edit it or archive it instead")
    named = was or memory
    assert named
    staging.check(gates.change_gates(staging, named))
    if was:
        staging.check(gates.secret_gate(was.text, f"the earlier text of {was.path}, line ", was.line))
    kind = kind_of(named)
    if kind is TextKind.REMAINDER:
        put_back_remainder(staging, row.path, row.before)
    elif kind is TextKind.TOOL_SETTINGS:
        put_back_settings(staging, row.path, row.before)
    elif row.archived:
        stage_restore(staging, row.archived)
    elif was and memory and was.path == memory.path:
        staging.workspace.rewrite(memory, keep_line_ends(memory.text, was.text))
    else:
        if memory:
            staging.remove([memory])
        if was:
            _write_again(staging, before, was)
        if was and memory and not was.is_entry and not memory.is_entry:
            staging.workspace.moves[memory.path] = was.path


def _write_again(staging: Staging, before: Snapshot, was: Memory) -> None:
    workspace, path = staging.workspace, was.path
    if not was.is_entry:
        if workspace.exists(path) and path not in staging.base.by_path:
            raise Refused(f"{path} is still there, but no agent gets it; revert the change that led to it")
        workspace.put(workspace.free_path(path) if workspace.exists(path) else path, text_of(before, path))
        return
    entries = staging.parse(path).memories
    if all(entry.hash != was.hash for entry in entries):
        source = before.context.content(path) or ""
        spans = [lines_of(entry) for entry in entries]
        workspace.write(path, with_entry(source, lines_of(was), workspace.content(path), spans))


def _put_back_index_lines(staging: Staging, before: Snapshot, path: str) -> None:
    """A note that comes back needs the lines that led to it."""
    for index in before.memories:
        layout = staging.layout_for(index.path)
        if index.layer is Layer.INDEX and layout and not layout.is_generated(index.path):
            _put_back_link(staging, before, index.path, path)


def _restore_rule(staging: Staging, before: Snapshot, rule: LostRule, is_alone: bool) -> None:
    shift, workspace = rule.shift, staging.workspace
    path = shift.path
    old_texts = [workspace.content(step) for step in rule.route]
    staging.check(gates.secret_gate(shift.passage.text, f"the earlier text of {path}, line ", shift.line))
    if shift.memory:
        staging.check(gates.change_gates(staging, shift.memory))
    is_in_entry = shift.memory is not None and shift.memory.is_entry
    if not workspace.exists(path) and not is_in_entry:
        workspace.put(path, text_of(before, path))
    elif not has_passage(workspace.content(path), shift.passage):
        _put_back_rule(staging, before.context.content(path) or "", shift)
    for parent, child in zip(rule.route, rule.route[1:], strict=False):
        _put_back_link(staging, before, parent, child)
    is_unchanged = old_texts == [workspace.content(step) for step in rule.route]
    if is_unchanged and is_alone and not workspace.edits():
        raise Refused(
            f"the rule is still in {path}, but that text no longer loads; "
            "revert the change to the import or the setting, or shorten the file if it is cut off"
        )


def _put_back_rule(staging: Staging, source: str, shift: Shift) -> None:
    path, content = shift.path, staging.workspace.content(shift.path)
    for passage in introduced_by(source, shift.passage):
        staging.check(
            gates.secret_gate(passage.text, f"the earlier text of {path}, line ", passage.start + 1)
        )
    restored = with_rule(source, shift.passage, content)
    staging.workspace.write(path, restored.content)
    if restored.replaced:
        staging.warn("reworded", f"the old wording takes the place of {_quote(restored.replaced)}")
        staging.require_confirmation()
    elif alike := resembling(source, shift.sentence, content):
        staging.warn("reworded", f"{path} may say this already, in other words: {_quote(alike)}")
        staging.require_confirmation()


def _quote(text: str) -> str:
    return quoted(without_link_targets(text[text_start(text) :]), _QUOTED_LENGTH)


def _put_back_link(staging: Staging, before: Snapshot, parent: str, child: str) -> None:
    """Put back the passage of `parent` that led to `child`, unless some passage still does."""
    workspace = staging.workspace
    source = before.context.content(parent) or ""
    if not _leads_to(source, parent, child) or _leads_to(workspace.content(parent), parent, child):
        return
    if not workspace.exists(parent):
        workspace.put(parent, text_of(before, parent))
        return
    for passage in passages_of(source):
        if _leads_to(passage.text, parent, child):
            workspace.write(parent, with_passage(source, passage, workspace.content(parent)))
            return


def _leads_to(text: str, own_path: str, path: str) -> bool:
    mentions = mentions_in(text, own_path)
    return path in mentions.paths or wiki_name(path.rpartition("/")[2]) in mentions.wiki_names
