"""What a branch does that its base would not allow. Owners, signers and settings are the base's."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from memtui.errors import UsageError
from memtui.model.approvals import Approvals
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer
from memtui.model.paths import CONFIG_PATH
from memtui.model.ports import Files
from memtui.model.proposal import ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.policy_changes import shared_texts, snapshot_at
from memtui.queries.health.rules import worst_first
from memtui.queries.health.trust import about_change
from memtui.queries.inbox.messages import is_intact, is_redacted
from memtui.snapshot.unreviewed import as_approved, governed, unreviewed
from memtui.text.display import quoted


def branch_findings(snapshot: Snapshot, ref: str, read_log: Callable[[Files], AuditLog]) -> list[Finding]:
    context, history = snapshot.context, snapshot.context.history
    tip = history.resolve(ref)
    if not tip:
        raise UsageError(f"git knows no commit called {ref}; in CI, check out with the whole history")
    fork = history.fork_point(tip)
    base = snapshot_at(snapshot, fork)
    authority = (base if fork.sha == tip.sha else snapshot_at(snapshot, tip)).context.written_authority
    old_log = read_log(base.context.files)
    known = {entry.hash for entry in old_log.entries}
    entries = [entry for entry in context.audit.entries if entry.hash not in known and not entry.damage]
    approvals = Approvals(context.trust, authority, as_approved(governed(base))).replay(
        entries, context.approved_text
    )
    findings = [
        about_change(change, Severity.ERROR if change.to is Layer.POLICY else Severity.NOTE, f"since {ref}")
        for change in unreviewed(snapshot, approvals, shared_texts(snapshot))
    ]
    by_owners = [e for e in entries if not authority.objection(e, Layer.POLICY, CONFIG_PATH, context.trust)]
    return [
        *findings,
        *_audit_losses(context.audit, old_log, by_owners),
        *_inbox_losses(snapshot, base, by_owners),
    ]


def _audit_losses(log: AuditLog, old_log: AuditLog, by_owners: Sequence[AuditEntry]) -> Iterator[Finding]:
    voided = {digest for entry in by_owners if entry.action == "redact" for digest in entry.voids}
    now = {entry.hash: entry for entry in log.entries}
    for old in old_log.entries:
        new = now.get(old.hash)
        is_edited = new and (
            new.damage != old.damage
            or new.signature != old.signature
            or {*new.redacted} - {*old.redacted} - voided
        )
        if not new or is_edited:
            message = (
                f"this branch {'edits' if new else 'drops or rewrites'} "
                f"this audit entry; put it back as it was"
            )
            yield Finding("audit-edited", old.path, 1, message, Severity.ERROR)


def _inbox_losses(snapshot: Snapshot, base: Snapshot, by_owners: Sequence[AuditEntry]) -> Iterator[Finding]:
    now = {message.id: message for message in snapshot.messages}
    moved = {file.path for entry in by_owners if entry.action == "init" for file in entry.files}
    for was in base.messages:
        is_kept = (was.id in now and is_intact(was, now[was.id])) or was.path in moved
        if not is_kept and not is_redacted(snapshot, was, by_owners):
            message = f"this branch edits or drops the message {quoted(was.title)}; put it back as it was"
            yield Finding("inbox-edited", was.path, was.line, message, Severity.ERROR)


def with_branch(snapshot: Snapshot, own: Iterable[Finding], branch: Sequence[Finding]) -> list[Finding]:
    """Against a base, no shared policy may be unreviewed, owners or not."""
    known = {(finding.rule, finding.path, finding.other) for finding in branch}
    policies = {
        p.id for p in snapshot.proposals if p.kind is ProposalKind.UNREVIEWED and p.to is Layer.POLICY
    }
    rest = [finding for finding in own if (finding.rule, finding.path, finding.other) not in known]
    private = snapshot.context.private_files({finding.path for finding in rest if finding.other in policies})
    raised = (
        replace(f, severity=Severity.ERROR) if f.other in policies and f.path not in private else f
        for f in rest
    )
    return worst_first([*branch, *raised])
