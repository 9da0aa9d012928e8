"""The automatic fix for each rule that has one. To add one, write a function and list it in `FIXES`."""

import re
from collections.abc import Callable
from dataclasses import replace
from textwrap import dedent

from rapidfuzz import fuzz, process

from memtui.actions.engine import gates
from memtui.actions.engine.amending import stage_amendment
from memtui.actions.engine.moving import MoveOptions
from memtui.actions.health.fix_batch import FixBatch
from memtui.actions.inbox.tasks import AddTask
from memtui.actions.lifecycle.succession import stage_move_and_supersede
from memtui.layouts.protocol import Draft, Place
from memtui.model.change import Mark
from memtui.model.finding import Finding
from memtui.model.layer import BY_REVIEW, Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Justification
from memtui.queries.health.content import OPEN_ITEM
from memtui.queries.health.lifecycle import RETIRE_OLD_MEMORY
from memtui.queries.health.rules import memory_of_finding
from memtui.queries.similarity.statements import sentences
from memtui.text.content import line_end, split_end, split_lines, text_sha256, with_lf
from memtui.text.display import one_line, shorten, visible_line
from memtui.text.frontmatter import set_keys
from memtui.text.header_repair import repair_header
from memtui.text.outline import Outline, plain
from memtui.text.splice import append_block

_SAME_SENTENCE_SCORE = 80


def _repair_header(batch: FixBatch, finding: Finding) -> None:
    staging = batch.staging
    memory = memory_of_finding(staging.base, finding)
    if memory and memory.line == 1:
        stage_amendment(staging, memory, repair_header(memory.text), {})
    else:
        staging.workspace.write(finding.path, repair_header(staging.workspace.content(finding.path)))


def _remove_merge_leftover(batch: FixBatch, finding: Finding) -> None:
    memory = memory_of_finding(batch.staging.base, finding)
    if memory and finding.subject:  # a repeated entry
        batch.archive(memory)
    elif memory and finding.other:  # a repeated index line
        batch.remove_lines(finding)
    else:  # conflict markers in a generated index
        batch.regenerate_indexes()


def _archive(batch: FixBatch, finding: Finding) -> None:
    batch.archive(batch.memory_of(finding))


def _complete_chain(batch: FixBatch, finding: Finding) -> None:
    memory = batch.memory_of(finding)
    old = batch.staging.base.by_ref.get(finding.other)
    if not old:
        batch.archive(memory)
    elif finding.replacement == RETIRE_OLD_MEMORY:
        stage_move_and_supersede(batch.staging, memory, memory.layer, MoveOptions(), [old])
    else:
        archiver = batch.staging.layout(memory.layout).archiver
        names = [link.name for link in memory.supersedes] + [archiver.cite(old)]
        stage_amendment(batch.staging, memory, archiver.with_predecessors(memory, names), {})


def _merge_duplicate(batch: FixBatch, finding: Finding) -> None:
    """Supersede the copy, and add to the original what only the copy says.

    Nothing is added to another layer, since that would skip its review, or from a private file.
    """
    staging = batch.staging
    copy = batch.memory_of(finding)
    original = staging.base.by_ref[finding.other]
    extra_text = _text_only_in(copy, original)
    if extra_text and original.layer is copy.layer and not staging.context.is_private(copy.path):
        merged = append_block(original.text, extra_text, line_end(original.text))
        staging.check(gates.secret_gate(extra_text, "the merged text, line "))
        stage_amendment(staging, original, merged, {})
        original = staging.memory_at(Place(original.path, original.line, merged))
    stage_move_and_supersede(staging, original, original.layer, MoveOptions(), [copy])


def _text_only_in(copy: Memory, original: Memory) -> str:
    original_sentences = [text for _, text in sentences(original.body)]
    by_line: dict[int, list[str]] = {}
    for line, text in sentences(copy.body):
        if not process.extractOne(
            text, original_sentences, scorer=fuzz.ratio, score_cutoff=_SAME_SENTENCE_SCORE
        ):
            by_line.setdefault(line, []).append(text)
    return "\n".join(" ".join(texts) for texts in by_line.values())


def _follow_rename(batch: FixBatch, finding: Finding) -> None:
    memory = batch.memory_of(finding)
    old_path = re.compile(rf"(?<![\w/-])(\./)?{re.escape(finding.other)}(?![\w/]|\.\w)")

    def with_new_path(text: str) -> str:
        return old_path.sub(lambda match: (match[1] or "") + finding.replacement, text)

    marks = {}
    if finding.rule == "unenforced" and memory.enforced_by not in memory.text:
        # Its layout has no header for the path, so the audit log keeps it.
        marks = {Mark.ENFORCED_BY: with_new_path(memory.enforced_by)}
    stage_amendment(batch.staging, memory, with_new_path(memory.text), marks)


def _repoint_link(batch: FixBatch, finding: Finding) -> None:
    if not finding.replacement:
        batch.remove_lines(finding)
        return
    old_target = re.compile(rf"(?<=[(<@]){re.escape(finding.other)}")
    batch.rewrite_lines(finding, lambda line: old_target.sub(lambda _: finding.replacement, line))


def _update_index_line(batch: FixBatch, finding: Finding) -> None:
    def with_new_summary(line: str) -> str:
        around_old_summary = line.rsplit(finding.other, 1)
        return visible_line(finding.replacement).join(around_old_summary)

    batch.rewrite_lines(finding, with_new_summary)


def _make_tasks(batch: FixBatch, finding: Finding) -> None:
    memory = batch.memory_of(finding)
    item_lines = finding.other.split("\n")
    for line in item_lines:
        match = OPEN_ITEM.match(line)
        if match:
            nonce = text_sha256(memory.hash + match[1])[:4]
            AddTask(plain(match[1]), workstream=memory.workstream, nonce=nonce).stage(batch.staging)
    batch.staging.note_quote(memory.path)

    def without_items(text: str) -> str:
        rest = "".join(line for line in split_lines(text) if split_end(line)[0] not in item_lines)
        return f"- Open items: `memtui task list`{line_end(memory.text)}{rest}"

    end_of_memory = memory.line + len(split_lines(memory.text))
    batch.rewrite_lines(finding, without_items, count=end_of_memory - finding.line)


def _replace_with_command(batch: FixBatch, finding: Finding) -> None:
    new_line = finding.replacement + line_end(batch.memory_of(finding).text)
    batch.rewrite_lines(finding, lambda _: new_line, count=finding.other.count("\n") + 1)


def _move_out_of_index(batch: FixBatch, finding: Finding) -> None:
    """Turn index lines into a topic. An instruction becomes a policy, if the layout has policies."""
    staging = batch.staging
    index = batch.memory_of(finding)
    layout = staging.layout(index.layout)
    body = dedent(with_lf(finding.other)).strip("\n")
    first_line = one_line(plain(Outline(body).title().strip("`")))
    title = shorten(first_line, 60).rstrip(".") or "Notes from the index"
    justification = Justification(enforced_by=BY_REVIEW)
    draft = Draft(title, body, Layer.POLICY, staging.actor.name, justification, layout=layout.name)
    is_rule = finding.rule == "index-rule"
    if is_rule and layout.destinations(draft):
        staging.require_confirmation()
    else:
        justification = Justification(_workstream_of_index(batch, index))
        keys = {"kind": "lesson" if is_rule else "fact"}
        draft = replace(draft, layer=Layer.WORKSTREAM, justification=justification, keys=keys)
    batch.create_from_index(draft, index)
    batch.remove_lines(finding, count=len(split_lines(finding.other)))


def _workstream_of_index(batch: FixBatch, index: Memory) -> str:
    """Return the workstream of the first topic that the index lists, or else a default."""
    layout = batch.staging.layout(index.layout)
    default = layout.suggest_workstream(index) or "notes"
    for memory in batch.staging.base.memories:
        if memory.own_provenance and layout.index_of(memory) == index.path:
            return memory.workstream or default
    return default


def _set_description(batch: FixBatch, finding: Finding) -> None:
    memory = batch.memory_of(finding)
    text = set_keys(memory.text, {"description": finding.replacement}, line_end(memory.text))
    stage_amendment(batch.staging, memory, text, {})


def _add_index_line(batch: FixBatch, finding: Finding) -> None:
    memory = batch.memory_of(finding)
    if batch.staging.layout(memory.layout).is_generated(finding.other):
        batch.regenerate_indexes()
    else:
        batch.add_to_index(memory)


# The fixes run in this order, and a memory gets only its first one. So headers come first, and a
# fix that archives a memory comes before one that only improves it.
FIXES: dict[str, Callable[[FixBatch, Finding], None]] = {
    "bad-frontmatter": _repair_header,
    "merge-leftover": _remove_merge_leftover,
    "expired": _archive,
    "broken-chain": _complete_chain,
    "duplicate": _merge_duplicate,
    "unenforced": _follow_rename,
    "stale-reference": _follow_rename,
    "broken-link": _repoint_link,
    "stale-index-line": _update_index_line,
    "typed-checklist": _make_tasks,
    "derivable": _replace_with_command,
    "index-rule": _move_out_of_index,
    "index-content": _move_out_of_index,
    "vague-description": _set_description,
    "orphan": _add_index_line,
}
