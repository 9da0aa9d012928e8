"""The automatic fix for each rule that has one. To add one, write a function and list it in `FIXES`."""

from collections.abc import Callable

from memtui.actions.engine.amending import stage_amendment
from memtui.actions.health.fix_batch import FixBatch
from memtui.actions.inbox.tasks import AddTask
from memtui.layouts.protocol import Draft
from memtui.model.change import Mark
from memtui.model.finding import Finding
from memtui.model.layer import BY_REVIEW, Layer
from memtui.model.proposal import Justification
from memtui.queries.health.check_context import CheckContext
from memtui.queries.health.content import OPEN_ITEM
from memtui.queries.health.lifecycle import RETIRE_OLD_MEMORY
from memtui.queries.health.links import with_link_repointed
from memtui.queries.health.misplaced import workstream_beside
from memtui.queries.health.renames import path_pattern
from memtui.queries.health.rules import memory_of_finding
from memtui.text.blocks.tree import PROSE_KINDS
from memtui.text.content import line_end, split_end, split_lines, text_sha256, with_lf
from memtui.text.display import shorten_at_word
from memtui.text.frontmatter import set_keys
from memtui.text.header_repair import repair_header
from memtui.text.links import relative_link
from memtui.text.outline import plain
from memtui.text.passages import passages_of
from memtui.text.regex import Regex

_LONGEST_HOOK = 100
# A row's first cell, or the start of an item such as "- **Kiln**: gas"
_LABEL = Regex(r"\s*(?:\|([^|]+)\||[-*+] +([^:\n]{1,40}?)\**:\** )")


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
    elif memory and finding.other and not batch.is_in_generated_index(finding):  # a repeated index entry
        batch.edits_of(memory).remove_entry(finding)
    else:
        batch.regenerate_indexes()


def _archive(batch: FixBatch, finding: Finding) -> None:
    batch.archive(batch.memory_of(finding))


def _complete_chain(batch: FixBatch, finding: Finding) -> None:
    memory = batch.memory_of(finding)
    old = batch.staging.base.by_ref.get(finding.other)
    if not old:
        batch.archive(memory)
    elif finding.replacement == RETIRE_OLD_MEMORY:
        batch.supersede(old, memory)
    else:
        archiver = batch.staging.layout(memory.layout).archiver
        names = [link.name for link in memory.supersedes if not link.in_part] + [archiver.cite(old)]
        stage_amendment(batch.staging, memory, archiver.with_predecessors(memory, names), {})


def _supersede_copy(batch: FixBatch, finding: Finding) -> None:
    batch.supersede(batch.memory_of(finding), batch.staging.base.by_ref[finding.other])


def _with_new_path(text: str, old_path: str, new_path: str) -> str:
    return path_pattern(old_path).sub(lambda match: (match[1] or "") + new_path, text)


def _follow_rename(batch: FixBatch, finding: Finding) -> None:
    memory = batch.memory_of(finding)
    text = memory.text
    for old_path, new_path in finding.renames:
        text = _with_new_path(text, old_path, new_path)
    stage_amendment(batch.staging, memory, text, {})


def _follow_enforcer(batch: FixBatch, finding: Finding) -> None:
    """Change only where the policy names its check. Any other mention of the path may tell history."""
    policy = batch.memory_of(finding)
    lines = split_lines(policy.text)
    for index, line in enumerate(lines):
        is_value_below_key = index > 0 and lines[index - 1].strip() == "enforced_by:"
        if "enforced" in line.lower() or is_value_below_key:
            lines[index] = _with_new_path(line, finding.other, finding.replacement)
    text = "".join(lines)
    marks = {}
    if text == policy.text:  # its layout has no header for the path, so the audit log keeps it
        marks = {Mark.ENFORCED_BY: _with_new_path(policy.enforced_by, finding.other, finding.replacement)}
    stage_amendment(batch.staging, policy, text, marks)


def _fix_link(batch: FixBatch, finding: Finding) -> None:
    memory = batch.memory_of(finding)
    if memory.layer is not Layer.INDEX:
        text = with_link_repointed(
            memory.text, finding.line - memory.line, finding.other, finding.replacement
        )
        stage_amendment(batch.staging, memory, text, {})
    elif batch.is_in_generated_index(finding):
        batch.regenerate_indexes()
    elif finding.replacement:
        batch.edits_of(memory).repoint_link(finding)
    else:
        batch.edits_of(memory).remove_entry(finding)


def _regenerate_index(batch: FixBatch, finding: Finding) -> None:
    batch.regenerate_indexes()


def _make_tasks(batch: FixBatch, finding: Finding) -> None:
    """Make a task of each open item. The item keeps its words, as a link to the task that has its status."""
    memory = batch.memory_of(finding)
    waiting = finding.other.split("\n")
    lines = split_lines(memory.text)
    for index in range(finding.line - memory.line, len(lines)):
        line, end = split_end(lines[index])
        item = OPEN_ITEM.match(line)
        if not item or not waiting or line != waiting[0]:
            continue
        del waiting[0]
        title = item[1].strip()
        nonce = text_sha256(f"{memory.hash} {index}")[:4]
        task = AddTask(plain(title), workstream=memory.workstream, nonce=nonce)
        task.stage(batch.staging)
        bullet = line.partition("[")[0]
        target = relative_link(task.path_in(batch.staging, task.title), memory.path)
        lines[index] = f"{bullet}[{title}]({target}){end}"
    batch.staging.note_quote(memory.path)
    stage_amendment(batch.staging, memory, "".join(lines), {})


def _move_to_policy(batch: FixBatch, finding: Finding) -> None:
    """Make a policy of an index's section. It loads at start as before, so it needs no pointer."""
    index = batch.memory_of(finding)
    draft = Draft(
        title=plain(finding.replacement),
        body=with_lf(finding.other).strip("\n"),
        layer=Layer.POLICY,
        author=batch.staging.actor.name,
        justification=Justification(enforced_by=BY_REVIEW),
        layout=index.layout,
    )
    batch.staging.require_confirmation()
    if batch.create_from_index(draft, index):
        batch.edits_of(index).replace_blocks(finding, "")


def _move_to_topic(batch: FixBatch, finding: Finding) -> None:
    """Make a topic of an index's section, and leave a pointer to it below the section's heading."""
    index = batch.memory_of(finding)
    title = plain(finding.replacement)
    body = with_lf(finding.other).strip("\n")
    hook = shorten_at_word(_summary_of(body) or title, _LONGEST_HOOK)
    draft = Draft(
        title=title,
        body=body,
        layer=Layer.WORKSTREAM,
        author=batch.staging.actor.name,
        justification=Justification(workstream_beside(CheckContext(batch.staging.base), index)),
        layout=index.layout,
        keys={"kind": "fact", "description": hook},
    )
    topic = batch.create_from_index(draft, index)
    if topic:
        label = title.replace("[", "(").replace("]", ")")
        pointer = f"- [{label}]({relative_link(topic.path, index.path)}) — {hook}{line_end(index.text)}"
        batch.edits_of(index).replace_blocks(finding, pointer)


def _summary_of(body: str) -> str:
    """Name what a table or a list of "label: value" items covers. For other text, take its first sentence."""
    passages = [passage for passage in passages_of(body) if passage.kind in PROSE_KINDS]
    labels = [_LABEL.match(passage.text) for passage in passages]
    if len(passages) > 1 and all(labels):
        return ", ".join(plain(label[1] or label[2]).strip("* ") for label in labels if label)
    sentences = (sentence.text for passage in passages for sentence in passage.sentences)
    return plain(next(sentences, ""))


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
    "duplicate": _supersede_copy,
    "unenforced": _follow_enforcer,
    "stale-reference": _follow_rename,
    "broken-link": _fix_link,
    "stale-index-line": _regenerate_index,
    "typed-checklist": _make_tasks,
    "index-rule": _move_to_policy,
    "index-content": _move_to_topic,
    "vague-description": _set_description,
    "orphan": _add_index_line,
}
