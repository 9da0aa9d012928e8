"""Approve a suggestion: write its one sentence, with a why and a link, and leave its note as it is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memtui.actions.engine import layer_gates, warnings
from memtui.actions.engine.batch import describe_memories
from memtui.actions.engine.gates import warning
from memtui.actions.engine.moving import MoveOptions
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle import succession
from memtui.actions.queue.condense import draft_short_form, write_with_links
from memtui.model.change import Check
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Justification, Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.short_form import ShortForm
from memtui.queries.queue.related_policy import related_policy_line
from memtui.text.display import quoted
from memtui.text.parts import sentence_spans
from memtui.text.passages import words_of
from memtui.text.reasons import reason_in

_SHORTEST_WHY = 60


def stage_sentence(
    staging: Staging, proposal: Proposal, to: Layer, options: MoveOptions, olds: Sequence[Memory], about: str
) -> None:
    """Write the proposal's sentence to a layer, where it supersedes `olds`, if there are any."""
    note = proposal.subject
    assert note
    may_supersede = succession.check_successor(staging, olds, note, to)
    if not may_supersede or not succession.check_archivable(staging, olds):
        return
    justification = options.justification_over(proposal.justification, note.body)
    form = ShortForm(note.title, proposal.sentence, justification.why or _why_of(note, proposal.sentence))

    # Only this text is approved, so the rest of the note meets no gate.
    excerpt = replace(note, text=form.text, body=form.body, portable_text="", other_keys={})
    checks = [*layer_gates.move_gates(staging, excerpt, to, justification)]
    checks += warnings.about_text(staging.base, excerpt, olds)
    staging.check(options.apply_override(checks), about)
    likeness = _about_likeness(staging.base, excerpt, proposal.sentence, olds)
    has_conflict = any(check.name == "conflict" for check in checks)
    staging.advise((check for check in likeness if check.name != "related" or not has_conflict), about)
    staging.offer("line")

    if not staging.context.is_private(note.path):
        justification = justification.over(Justification(sources=(f"file:{note.path}",)))
    if note.is_entry and words_of(form.title) == words_of(form.rule):  # a short fact is its own heading
        form = replace(form, rule="")
    draft = draft_short_form(staging, [note], form, to, options, justification)
    draft = replace(draft, beside=olds[0].path if olds else "")
    new = write_with_links(staging, draft, [note.path], proposal)
    staging.note_copy(note, new)
    # Its wording is kept so that the same fact is not suggested again in other words.
    if note.is_entry:
        staging.entry.keep(note)
        staging.entry.record(note, note, proposal)
    if olds:
        staging.warn("supersedes", f"{describe_memories(olds)} will be archived", about)
        succession.link_successors(staging, olds, [new])


def _about_likeness(
    snapshot: Snapshot, excerpt: Memory, sentence: str, olds: Sequence[Memory]
) -> Iterator[Check]:
    """Warn if the store has the sentence already, or else if a policy speaks of the same thing."""
    alike = list(warnings.about_likeness(snapshot, excerpt, [*snapshot.by_path[excerpt.path], *olds]))
    yield from alike
    related = None if alike or olds else related_policy_line(snapshot, sentence)
    if related:
        text = quoted(related.text, 90)
        subject = related.name or "this"
        yield warning("related", f"{related.place} speaks of {subject} too; compare it: {text}")


def _why_of(note: Memory, sentence: str) -> str:
    """Return the first sentences of the note's reason, unless the rule has them already."""
    reason = reason_in(note.body)
    ends = [span.end for span in sentence_spans(reason) if span.end >= _SHORTEST_WHY]
    why = reason[: ends[0]] if ends else reason
    return "" if words_of(why) in words_of(sentence) else why
