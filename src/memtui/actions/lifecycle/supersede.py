"""Replace memories with others. Merging, splitting and shortening are the same action."""

from collections.abc import Sequence
from dataclasses import field, replace
from itertools import pairwise

from memtui.actions.engine import gates, warnings
from memtui.actions.engine.amending import fitted
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import describe_memories, find_memories, label
from memtui.actions.engine.concurrent_edits import find_again, merge_edit
from memtui.actions.engine.moving import MoveOptions, stage_new
from memtui.actions.engine.omissions import check_rewrite
from memtui.actions.engine.open_proposals import update_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle import succession
from memtui.actions.lifecycle.archive import copy_to_archive, move_to_archive, record_move
from memtui.errors import Refused, UsageError
from memtui.frozen import frozen
from memtui.layouts.leaving_text import without_regions
from memtui.layouts.protocol import Draft
from memtui.model.change import Mark
from memtui.model.layer import BY_REVIEW, LADDER, Layer, Load
from memtui.model.memory import Memory, highest_layer
from memtui.model.proposal import Justification
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.bodies import body_without_title
from memtui.queries.lookup import find_memory
from memtui.text.content import with_lf
from memtui.text.diff import keep_line_ends
from memtui.text.display import counted, quoted
from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline, demote_headings

_FIELDS_NOT_COPIED = ("supersedes", "superseded by", "status", "enforced by")


@frozen
class Supersede(Intent):
    olds: tuple[str, ...]
    successors: tuple[str, ...] = ()
    text: str = ""
    """Instead of `successors`: the text of new ones, each starting at a `# Title`."""
    options: MoveOptions = field(default_factory=MoveOptions)
    expect: tuple[str, ...] = ()
    since: Snapshot | None = field(default=None, repr=False)
    """The store as it was when `text` was begun. Later changes are merged in, unless `expect` is given."""

    audit = AuditAction("supersede", is_written_by_hand=True)

    def stage(self, staging: Staging) -> Outcome:
        if self.since and self.text.strip() and not self.expect:
            return self._with_later_changes(staging, self.since).stage(staging)
        olds = find_memories(staging, self.olds, self.expect)
        staging.require_confirmation()
        if self.options.drafted_by:
            staging.note_foreign_text(self.options.drafted_by)
        if bool(self.successors) == bool(self.text.strip()):
            raise UsageError("name a successor, or write its text")
        if self.successors:
            summary = self._use_existing(staging, olds)
        elif all(old.is_block for old in olds):
            summary = _rewrite_blocks(staging, olds, self.text)
        elif len(olds) == 1 and _must_stay_in_place(staging, olds[0]):
            summary = _rewrite_in_place(staging, olds[0], self.text)
        else:
            summary = self._write_new(staging, olds)
        return Outcome(summary, self.options.reason)

    def _with_later_changes(self, staging: Staging, since: Snapshot) -> "Supersede":
        """Return this intent with what others have changed in the old memories merged into its text."""
        then = [find_memory(since, name) for name in self.olds]
        now = [find_again(staging, memory, since) for memory in then]
        paths = ", ".join(dict.fromkeys(memory.path for memory in now))
        text = merge_edit(staging, paths, starting_text(then), self.text, starting_text(now))
        return replace(self, olds=tuple(memory.ref for memory in now), text=text, since=None)

    def _use_existing(self, staging: Staging, olds: Sequence[Memory]) -> str:
        """Supersede `olds` with memories that exist. Return the summary."""
        successors = find_memories(staging, self.successors)
        layers = {new.ref: highest_layer([*olds, new]) for new in successors}
        are_possible = [succession.check_successor(staging, olds, new, layers[new.ref]) for new in successors]
        if all(are_possible) and succession.check_archivable(staging, olds):
            moved = []
            for new in successors:
                about = label(new, successors)
                memory = succession.move_successor(
                    staging, new, layers[new.ref], self.options, olds, about=about
                )
                if memory:
                    moved.append(memory)
            succession.link_successors(staging, olds, moved)
        return _summary(olds, len(successors), quoted(successors[0].title))

    def _write_new(self, staging: Staging, olds: Sequence[Memory]) -> str:
        """Supersede `olds` with the memories in `text`. Return the summary."""
        drafts = _make_drafts(staging, olds, self.text)
        if succession.check_archivable(staging, olds):
            # The old memories have passed the lower gates, so the new ones pass only their own layer's.
            rank = drafts[0].layer.rank
            layer_below = LADDER[rank - 1] if rank else Layer.INDEX
            results = [stage_new(staging, draft, self.options, olds, layer_below) for draft in drafts]
            arrivals = [arrival for arrival in results if arrival]
            successors = [staging.memory_at(arrival.place) for arrival in arrivals]
            for old in olds:
                for new in successors:
                    staging.note_copy(old, new)
            if arrivals:
                succession.link_successors(staging, olds, successors, are_new=True, marks=arrivals[0].marks)
        keeps_titles = [draft.title for draft in drafts] == [old.title for old in olds]
        return _summary(olds, len(drafts), "a new version" if keeps_titles else quoted(drafts[0].title))


def _summary(olds: Sequence[Memory], successor_count: int, successor: str) -> str:
    what = describe_memories(olds)
    if successor_count > 1:
        return f"Split {what} into {counted(successor_count, 'memory', 'memories')}"
    if len(olds) > 1:
        return f"Merge {what} into {successor}"
    return f"Supersede {what} with {successor}"


def _must_stay_in_place(staging: Staging, memory: Memory) -> bool:
    """Tell whether its tool looks for the file by name, so that the successor must have the same file."""
    keeps_records = staging.archiver(memory).keeps_records
    return memory.is_fixed_in_place and not memory.is_archived and not keeps_records


def _rewrite_in_place(staging: Staging, old: Memory, text: str) -> str:
    """Archive a copy of the memory, and write the new text in its place. Return the summary."""
    text = keep_line_ends(old.text, text)
    if text == old.text:
        raise Refused("the text is as it was; nothing was changed")
    staging.check(gates.change_gates(staging, old))
    staging.check(gates.secret_gate(text, "your text, line "))
    archived = staging.archiver(old).archive(old, (), staging.workspace)
    new = staging.memory_at(staging.rewrite(old, text))
    staging.check(warnings.about_text(staging.base, new))
    check_rewrite(staging, [old], [text])
    pair = succession.next_pair(staging)
    record_move(staging, old, archived, {Mark.REPLACED: pair})
    staging.entry.record(new, marks=succession.successor_marks(pair, new, [old]))
    update_proposals(staging, old, new)
    return f"Rewrite {quoted(old.title)}, and archive the original"


def _rewrite_blocks(staging: Staging, olds: Sequence[Memory], text: str) -> str:
    """Archive the blocks, and write the new text in place of the first in the highest layer."""
    first = max(olds, key=lambda old: old.layer.rank)
    text = keep_line_ends(first.text, fitted(first, text))
    if [text] == [old.text for old in olds]:
        raise Refused("the text is as it was; nothing was changed")
    staging.check(gates.secret_gate(text, "your text, line "))
    if succession.check_archivable(staging, olds):
        others = [old for old in olds if old is not first]
        first_place = copy_to_archive(staging, first)
        other_places = move_to_archive(staging, others)
        new = staging.memory_at(staging.rewrite(first, text))
        staging.check(warnings.about_text(staging.base, new, olds))
        check_rewrite(staging, olds, [text])
        pair = succession.next_pair(staging)
        for old, place in zip([first, *others], [first_place, *other_places], strict=True):
            record_move(staging, old, place, {Mark.REPLACED: pair})
            staging.note_copy(old, new)
        staging.entry.record(new, marks=succession.successor_marks(pair, new, olds))
        update_proposals(staging, first, new)
    verb = "Merge" if len(olds) > 1 else "Rewrite"
    return f"{verb} {describe_memories(olds)}, and archive the original"


def starting_text(olds: Sequence[Memory]) -> str:
    """Return the text that an editor opens with, for a person to turn into the successor."""
    if all(old.is_block for old in olds):
        return "".join(with_lf(old.text) for old in olds)
    if len(olds) == 1 and olds[0].is_fixed_in_place and not olds[0].portable_text:
        return with_lf(olds[0].text)
    bodies = "\n\n".join(_body_to_copy(old) for old in olds)
    return f"# {olds[0].title}\n\n{bodies}\n"


def _body_to_copy(old: Memory) -> str:
    """Return the body with its headings below the new title, and without the fields that are only its own."""
    outline = Outline(body_without_title(without_regions(old)))
    _, end_of_fields = outline.field_block(0)
    lines = []
    for index, line in enumerate(demote_headings(outline.lines, outline.headings, 2)):
        field = outline.field_at(index) if index < end_of_fields else None
        if not field or field[0] not in _FIELDS_NOT_COPIED:
            lines.append(line)
    return "\n".join(lines).strip("\n")


def _make_drafts(staging: Staging, olds: Sequence[Memory], text: str) -> list[Draft]:
    """Make a draft of each `# Title` in the text. Each takes the place of the highest of `olds`."""
    highest = max(olds, key=lambda old: old.layer.rank)
    header = read_header(text)
    old_sources = dict.fromkeys(source for old in olds if not old.is_entry for source in old.sources)
    sources = (*old_sources, *header.items("sources"))
    justification = Justification(highest.workstream, sources, enforced_by=_inherited_enforcement(highest))
    typed_keys = {key: header.text(key) for key in ("kind", "description", "when") if header.text(key)}
    drafts = []
    parts = _split_at_titles(with_lf(text[header.body_start :]), highest)
    for typed_title, body in parts:
        title = typed_title or highest.title
        keys = {"kind": highest.kind, "description": highest.description if title == highest.title else ""}
        if "when" in highest.other_keys:
            keys["when"] = highest.other_keys["when"]
        drafts.append(
            Draft(
                title=title,
                body=body,
                layer=highest.layer,
                author=staging.actor.name,
                justification=justification,
                load=_inherited_load(highest),
                layout=highest.layout,
                keys=keys | typed_keys,
                beside=highest.path,
                replaces=highest if highest.is_entry and len(parts) == 1 else None,
            )
        )
    return drafts


def _split_at_titles(text: str, old: Memory) -> list[tuple[str, str]]:
    """Return each title with the text below it. Text above the first title gets an empty one."""
    outline = Outline(text)
    level = 1
    first, old_heading = outline.title_heading(), Outline(with_lf(old.text)).title_heading()
    if old.is_entry and first and old_heading and first.level == old_heading.level:
        level = first.level  # it is written as it would stand in the file
    titles = {heading.index: heading.title for heading in outline.headings if heading.level <= level}
    starts = sorted({outline.first_content() or 0, *titles})
    parts = []
    for start, end in pairwise([*starts, len(outline.lines)]):
        body_start = start + 1 if start in titles else start
        parts.append((titles.get(start, ""), "\n".join(outline.lines[body_start:end]).strip("\n")))
    return parts


def _inherited_enforcement(old: Memory) -> str:
    """A section of a rule file is in force with no check named, so a new wording of it needs none."""
    if old.is_entry and old.layer is Layer.POLICY:
        return old.enforced_by or BY_REVIEW
    return old.enforced_by


def _inherited_load(old: Memory) -> Load:
    if old.load in (Load.ALWAYS, Load.ON_DEMAND):
        return old.load
    return Load.ALWAYS if old.layer is Layer.POLICY or old.is_entry else Load.ON_DEMAND
