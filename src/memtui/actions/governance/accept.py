"""Review changes to policies and decisions that were made outside memtui: accept them, or put them back."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from memtui.actions.engine import gates, warnings
from memtui.actions.engine.attestations import make_attestation
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import label, title_or_count
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.governance.put_back import stage_put_back
from memtui.actions.lifecycle.archive import Restore
from memtui.errors import NotFound, Refused
from memtui.frozen import frozen
from memtui.model.approvals import EVERYTHING, WIDENING, TextKind, key_of, kind_of, text_to_approve
from memtui.model.audit_names import RESTORE
from memtui.model.change import Check, Subject
from memtui.model.layer import Layer
from memtui.model.paths import CONFIG_PATH
from memtui.model.proposal import Approved, Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.content_checks import find_hidden_text
from memtui.queries.governance.loosening import weakenings_in
from memtui.queries.governance.policy_changes import describe_author
from memtui.queries.governance.unreviewed_changes import find_change, unreviewed_changes
from memtui.queries.reach.effect import effect_between
from memtui.queries.reach.wording import Tone, describe_effect
from memtui.snapshot.governed import as_approved, governed
from memtui.text.display import counted, shorten
from memtui.text.frontmatter import read_header

# An effect is kept short, so that the diff below it stays in sight.
_MOST_NAMED = 2
_LONGEST_EFFECT = 150


@frozen
class Accept(Intent):
    names: tuple[str, ...] = ()
    """Empty for all."""
    reason: str = ""

    audit = AuditAction("accept")

    def stage(self, staging: Staging) -> Outcome:
        staging.require_confirmation()
        if not self.names and not staging.base.context.watch.is_watching:
            return self._start_watching(staging)
        changes = [find_change(staging.base, name) for name in self.names] or unreviewed_changes(staging.base)
        if not self.names and staging.base.context.watch.is_narrow:
            _widen_watch(staging)
            if not changes:
                return Outcome("Watch skills, imports and settings too", self.reason)
        for change in {(change.path, change.id): change for change in changes}.values():
            staging.expect_unchanged(change.hash)
            stage_accept(staging, change, label(change, changes))
        titles = [change.title for change in changes]
        return Outcome(f"Accept {title_or_count(titles, 'change')}", self.reason)

    def _start_watching(self, staging: Staging) -> Outcome:
        """Accept every policy and decision as it is now. Later changes are compared with these texts."""
        memories = governed(staging.base)
        staging.entry.attestations.append(Subject(EVERYTHING, CONFIG_PATH, Layer.POLICY.value, EVERYTHING))
        staging.entry.attestations += [make_attestation(None, text) for text in as_approved(memories)]
        for memory in memories:
            staging.expect_unchanged(memory.hash)
            staging.entry.keep(memory)
            if memory.layer is Layer.POLICY:
                staging.check(warnings.about_loose_wording(memory), memory.title)
        staging.check([gates.met("watch", "from now on, a change made outside memtui waits in the queue")])
        counts = Counter(memory.layer for memory in memories if memory.layout)
        policies = counted(counts[Layer.POLICY], "policy", "policies")
        decisions = counted(counts[Layer.DECISION], "decision")
        return Outcome(f"Accept {policies} and {decisions} as reviewed", self.reason)


def _widen_watch(staging: Staging) -> None:
    """Put the texts in the log that so far only count as approved because an older release missed them."""
    context = staging.base.context
    assumed_paths = {text.path for text in context.assumed}
    staging.entry.attestations.append(Subject(WIDENING, CONFIG_PATH, Layer.POLICY.value, WIDENING))
    for text in context.approvals.texts.values():
        if text.path in assumed_paths:
            _attest_again(staging, text)


def _attest_again(staging: Staging, approved: Approved) -> None:
    staging.entry.attestations.insert(0, make_attestation(approved, approved))
    if approved.text is not None and not approved.entry:
        staging.entry.keep(text_to_approve(TextKind.FILE, approved.path, approved.text))


@frozen
class PutBack(Intent):
    names: tuple[str, ...]
    reason: str = ""

    audit = AuditAction(RESTORE)

    def stage(self, staging: Staging) -> Outcome:
        changes = [find_change(staging.base, name) for name in self.names]
        if len(changes) > 1:
            staging.require_confirmation()
        for change in changes:
            staging.expect_unchanged(change.hash)
            stage_put_back(staging, change, label(change, changes))
        titles = [change.title for change in changes]
        return Outcome(f"Restore {title_or_count(titles, 'text')} as approved", self.reason)


def restoring(snapshot: Snapshot, names: tuple[str, ...], reason: str = "") -> Intent:
    """Choose what `restore` means for these names: put back the approved text, or leave the archive."""
    with suppress(NotFound):
        return PutBack(tuple(find_change(snapshot, name).id for name in names), reason)
    return Restore(names, reason)


def stage_accept(staging: Staging, change: Proposal, about: str = "") -> None:
    """Attest one unreviewed change. No file changes."""
    staging.check(_accept_checks(staging, change), about)
    if not about:
        staging.advise(_about_author(staging.base, change))
        staging.advise(_about_effect(staging, change))
    for part in change.each:
        present = _present_text(staging.base, part)
        staging.entry.attestations.append(make_attestation(part.approved, present))
        text = present or part.approved
        assert text
        staging.entry.subjects.append(Subject(text.id, text.path, text.layer, text.hash, proposal=change.id))
        if part.subject:
            staging.entry.keep(part.subject)

    approvals = staging.base.context.approvals
    adds_signers = staging.base.context.config.signers and not approvals.authority.signers
    if change.path == CONFIG_PATH and adds_signers:
        # From now on only a signed approval of a policy counts, so this entry signs them all.
        for policy in approvals.texts.values():
            if policy.layer == Layer.POLICY:
                _attest_again(staging, policy)


def _accept_checks(staging: Staging, change: Proposal) -> Iterator[Check]:
    assert change.to
    yield from gates.owner_gate(staging, change.to, path=change.path)
    memory = change.subject
    if memory:
        yield from gates.secret_gate(change.text, f"{change.path}:", memory.line)
        approved_text = change.approved.text if change.approved else None
        if memory.layout and not change.approved:
            yield from warnings.about_text(staging.base, memory)
        elif not find_hidden_text(approved_text or ""):
            yield from warnings.about_hidden_text(memory)
        if kind_of(memory) is TextKind.FILE and not change.approved:
            yield from warnings.about_loose_wording(memory)
    if change.approved and change.approved.text is None:
        message = "neither the audit log nor the git history of this clone has the approved text"
        yield gates.warning("no diff", f"{message}, so all of this shows as new")
    if change.approved:
        yield from (gates.warning("loosens", message) for message in weakenings_in(staging.base, change))


def _about_author(snapshot: Snapshot, change: Proposal) -> Iterator[Check]:
    """Say who made the change. It asks git, which is slow."""
    yield gates.warning(f"{change.event} by", describe_author(snapshot, change))


def _about_effect(staging: Staging, change: Proposal) -> Iterator[Check]:
    """Say what readers gain and lose by the change."""
    if _diff_says_all(staging.base, change):
        return
    without_change = Staging(staging.base, staging.actor)
    try:
        stage_put_back(without_change, change)
    except Refused:
        return
    effects = effect_between(without_change.snapshot(), staging.base, without_change.workspace.touched)
    if not effects:
        return
    messages: list[list[str]] = []
    for line in describe_effect(effects, most=_MOST_NAMED):
        if line.tone is Tone.HEADLINE:
            messages.append([])
        messages[-1].append(line.text.strip().replace("  ", ", "))
    for lines in messages:
        yield gates.warning("effect", shorten("; ".join(lines).replace(":;", ":"), _LONGEST_EFFECT))


def _diff_says_all(snapshot: Snapshot, change: Proposal) -> bool:
    """Tell whether only a memory's words change. A header or a new file can also change what else loads."""
    kind = kind_of(change.latest)
    if kind:
        return kind is TextKind.OWN_SETTINGS
    if change.to is not Layer.POLICY:
        return True
    if change.subject and change.approved:
        return read_header(change.text).values == read_header(change.approved.text or "").values
    is_new_file = len(snapshot.by_path.get(change.path, ())) == 1
    return not (change.subject and change.subject.is_entry and is_new_file)


def _present_text(snapshot: Snapshot, change: Proposal) -> Approved | None:
    """Return the changed text with its position in its file, or None if it was removed."""
    if not change.subject:
        return None
    texts = as_approved(governed(snapshot, [change.path]))
    return next((text for text in texts if text.key == key_of(change.subject)), None)
