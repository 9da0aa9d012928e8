"""Rule on policies and decisions that were changed outside memtui: accept them, or put them back."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from memtui.actions.engine import gates, warnings
from memtui.actions.engine.attestations import step_for
from memtui.actions.engine.plan import Intent, Outcome, named
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.archive import Restore, stage_archive
from memtui.errors import NotFound, Refused
from memtui.model.approvals import EVERYTHING, key_of
from memtui.model.change import NO_MARK, Check, Subject, Verdict
from memtui.model.layer import Layer
from memtui.model.paths import CONFIG_PATH
from memtui.model.proposal import Approved, Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.content_checks import find_hidden_text
from memtui.queries.governance.loosening import weakenings_in
from memtui.queries.governance.policy_changes import maker_of
from memtui.queries.governance.unreviewed_changes import find_change, unreviewed_changes
from memtui.queries.lifecycle.availability import why_not_archivable
from memtui.snapshot.reading import read_text
from memtui.snapshot.unreviewed import as_approved, governed
from memtui.text.content import Text, line_end, split_lines, with_lf, with_line_end
from memtui.text.diff import keep_line_ends
from memtui.text.display import counted


@dataclass(frozen=True)
class Accept(Intent):
    names: tuple[str, ...] = ()
    """Empty for all."""
    reason: str = ""

    def stage(self, staging: Staging) -> Outcome:
        staging.needs_confirmation = True
        if not self.names and not staging.base.context.approvals.is_watching:
            return self._start_watching(staging)
        changes = [find_change(staging.base, name) for name in self.names] or unreviewed_changes(staging.base)
        for change in {change.id + change.path: change for change in changes}.values():
            staging.reviewed.append(change.hash)
            stage_accept(staging, change, change.title * (len(changes) > 1))
        return Outcome(
            "accept", f"Accept {named([change.title for change in changes], 'change')}", self.reason
        )

    def _start_watching(self, staging: Staging) -> Outcome:
        texts = governed(staging.base)
        staging.reviewed += [memory.hash for memory in texts]
        staging.attestations += [Subject(EVERYTHING, CONFIG_PATH, Layer.POLICY.value, EVERYTHING)]
        staging.attestations += [step_for(None, text) for text in as_approved(texts)]
        for memory in texts:
            staging.keep(memory)
            if memory.layer is Layer.POLICY:
                staging.check(
                    (c for c in warnings.about_wording(memory) if c.name == "loosens"), memory.title
                )
        counts = Counter(memory.layer for memory in texts if memory.layout)
        what = (
            f"{counted(counts[Layer.POLICY], 'policy', 'policies')} "
            f"and {counted(counts[Layer.DECISION], 'decision')}"
        )
        staging.check(
            [Check("watch", Verdict.MET, "from now on, a change made outside memtui waits in the queue")]
        )
        return Outcome("accept", f"Accept {what} as reviewed", self.reason)


def review_change(staging: Staging, change: Proposal) -> Iterator[Check]:
    """The part of its checklist that needs no git."""
    assert change.to
    yield from gates.owner_gate(staging.base.context, staging.actor, change.to, path=change.path)
    if change.subject:
        yield from gates.secret_gate(change.text, f"{change.path}:", change.subject.line)
    if change.subject and change.subject.layout and not change.approved:
        yield from warnings.about_text(staging.base, change.subject)
    elif (
        change.subject
        and (hidden := find_hidden_text(change.text))
        and not find_hidden_text((change.approved and change.approved.text) or "")
    ):
        yield Check(
            "hidden-text", Verdict.WARNING, f"line {change.subject.line + hidden.line} holds {hidden.what}"
        )
    if change.approved:
        yield from (Check("loosens", Verdict.WARNING, what) for what in weakenings_in(staging.base, change))


def stage_accept(staging: Staging, change: Proposal, about: str = "") -> None:
    memory, context = change.subject, staging.base.context
    staging.check(review_change(staging, change), about)
    if not about:
        staging.check([Check(f"{change.event} by", Verdict.WARNING, maker_of(staging.base, change))])
    beside = governed(staging.base, [change.path])
    now = next((text for text in as_approved(beside) if memory and text.key == key_of(memory)), None)
    staging.attestations.append(step_for(change.approved, now))
    text = now or change.approved
    assert text
    staging.subjects.append(Subject(text.id, text.path, text.layer, text.hash, proposal=change.id))
    if memory:
        staging.keep(memory)
    if change.path == CONFIG_PATH and context.config.signers and not context.approvals.authority.signers:
        policies = (text for text in context.approvals.texts.values() if text.layer == Layer.POLICY)
        staging.attestations[:0] = [step_for(text, text) for text in policies]  # so that they are signed too


def stage_put_back(staging: Staging, change: Proposal, about: str = "") -> None:
    """What is taken out goes to the archive, or stays in the audit entry."""
    old, memory, workspace = change.approved, change.subject, staging.workspace
    assert change.to
    staging.check(gates.owner_gate(staging.base.context, staging.actor, change.to, path=change.path), about)
    if old and old.text is None:
        raise Refused(f"the approved text of {old.id} is not in this clone; restore {old.path} from git")
    text = (old and old.text) or ""
    if memory and memory.layout and not old and not why_not_archivable(memory):
        stage_archive(staging, [memory])
        return
    if change.id.endswith("#~"):
        _put_back_remainder(staging, change.path, text, memory.text if memory else "")
    elif memory and old and memory.path == old.path:
        workspace.rewrite(memory, keep_line_ends(memory.text, text))
    else:
        if memory:
            workspace.remove(memory)
        if old:
            _reinstate(staging, old, text)
    ruled = old or memory
    assert ruled
    staging.subjects.append(Subject(ruled.id, ruled.path, str(ruled.layer), ruled.hash, proposal=change.id))


def _reinstate(staging: Staging, old: Approved, text: str) -> None:
    """An entry goes back below the one that it followed, if that is still there."""
    workspace = staging.workspace
    if old.follows is None or not workspace.exists(old.path):
        workspace.write(old.path, text)
        return
    content = workspace.content(old.path)
    if with_lf(text) in with_lf(content):
        raise Refused(
            f"{old.path} still has this text, but it no longer loads; remove what overrides that file"
        )
    entries = read_text(staging.layouts, old.path, Text(content)).memories
    position = next(
        (i + 1 for i, m in enumerate(entries) if m.hash == old.follows),
        0 if old.follows == NO_MARK else len(entries),
    )
    if position >= len(entries):
        workspace.append(old.path, with_lf(text))
        return
    gap = "" if text.startswith(("- ", "* ")) and entries[position].text.startswith(("- ", "* ")) else "\n"
    workspace.replace_lines(old.path, entries[position].line, 0, with_line_end(text + gap, line_end(content)))


def _put_back_remainder(staging: Staging, path: str, old: str, new: str) -> None:
    was, now = old.splitlines(), new.splitlines()
    added = {
        line for line in now if line not in was and not (line == now[0] and not was and line.startswith("# "))
    }
    lines = split_lines(staging.workspace.content(path))
    staging.workspace.write(path, "".join(line for line in lines if line.rstrip() not in added))
    if missing := [line for line in was if line not in {line.rstrip() for line in lines}]:
        staging.workspace.append(path, "\n".join(missing))


@dataclass(frozen=True)
class PutBack(Intent):
    names: tuple[str, ...]
    reason: str = ""

    def stage(self, staging: Staging) -> Outcome:
        changes = [find_change(staging.base, name) for name in self.names]
        staging.needs_confirmation = len(changes) > 1
        for change in changes:
            staging.reviewed.append(change.hash)
            stage_put_back(staging, change, change.title * (len(changes) > 1))
        return Outcome(
            "restore",
            f"Restore {named([change.title for change in changes], 'text')} as approved",
            self.reason,
        )


def restoring(snapshot: Snapshot, names: tuple[str, ...], reason: str = "") -> Intent:
    """`restore` means both: to the text that was approved, and from the archive."""
    with suppress(NotFound):
        return PutBack(tuple(find_change(snapshot, name).id for name in names), reason)
    return Restore(names, reason)
