"""Find what a branch does that its base would not allow. Owners, signers and settings come from the base."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from memtui.errors import UsageError
from memtui.layouts.first_release import was_watched
from memtui.model.approvals import Approvals
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.audit_names import INIT, REDACT, REJECT, RESTORE
from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer
from memtui.model.paths import AUDIT, CONFIG_PATH
from memtui.model.ports import Commit, Files
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.enforcers import is_empty, why_no_enforcer
from memtui.queries.governance.policy_changes import shared_texts, snapshot_at
from memtui.queries.governance.unreviewed_changes import START_WATCHING, unreviewed_changes
from memtui.queries.health.check_context import CheckContext
from memtui.queries.health.content import unenforced
from memtui.queries.health.rules import sort_worst_first
from memtui.queries.health.trust import UNSTAGED_APPROVAL, unreviewed_finding
from memtui.queries.inbox.earlier_versions import is_intact, is_redacted
from memtui.snapshot.governed import as_approved, governed
from memtui.snapshot.unreviewed import unreviewed
from memtui.text.display import quoted


def branch_findings(
    snapshot: Snapshot, ref: str, read_log: Callable[[Files], AuditLog], is_committing: bool = False
) -> list[Finding]:
    """Return what this branch changed without approval, in memory, the audit log and the inbox."""
    context = snapshot.context
    tip = context.history.resolve(ref)
    if not tip and ref == "HEAD" and context.history.is_unborn():
        return []  # the first commit is what later ones are compared with
    if not tip:
        raise UsageError(f"git knows no commit called {ref}; in CI, check out with the whole history")
    fork = context.history.fork_point(tip)
    at_fork = snapshot_at(snapshot, fork)
    at_tip = at_fork if fork.sha == tip.sha else snapshot_at(snapshot, tip)
    authority = at_tip.context.written_authority

    old_log = read_log(at_fork.context.files)
    old_hashes = {entry.hash for entry in old_log.entries}
    new_entries = [
        entry
        for entry in context.audit.entries
        if entry.is_shared and entry.hash not in old_hashes and not entry.damage
    ]
    approvals_at_fork = Approvals(context.trust, authority, as_approved(governed(at_fork)), context.assumed)
    approvals = approvals_at_fork.replay(new_entries, context.approved_text)
    owner_entries = [
        entry
        for entry in new_entries
        if not authority.objection(entry, Layer.POLICY, CONFIG_PATH, context.trust)
    ]
    put_back = _paths_put_back(snapshot, owner_entries)

    findings = []
    for change in unreviewed(snapshot, approvals, shared_texts(snapshot)):
        if change.path in put_back:
            continue
        severity = Severity.ERROR if change.to is Layer.POLICY else Severity.NOTE
        advice = "accept or restore it"
        if not context.watch.is_watching:
            advice = f"take it back with git, or {START_WATCHING}"
        findings.append(unreviewed_finding(change, severity, f"since {ref}", advice))
    for finding in _unstaged_approvals(snapshot, fork, new_entries):
        findings.append(replace(finding, severity=Severity.ERROR) if is_committing else finding)
    findings += _removed_enforcers(snapshot, at_fork)
    findings += _edited_audit_entries(context.audit, old_log, owner_entries)
    findings += _edited_messages(snapshot, at_fork, owner_entries)
    return findings


def _removed_enforcers(snapshot: Snapshot, base: Snapshot) -> Iterator[Finding]:
    """Fail a branch that keeps a policy, and deletes or empties what enforced it."""
    old_files = base.context.files
    for finding in unenforced(CheckContext(snapshot)):
        # A fixable one was only renamed, so it still runs.
        if finding.is_fixable or snapshot.context.is_private(finding.path):
            continue
        policy = snapshot.by_ref[finding.subject]
        was_empty_too = is_empty(old_files, finding.other) and is_empty(snapshot.context.files, finding.other)
        if not why_no_enforcer(old_files, policy.enforced_by) and not was_empty_too:
            message = f"{finding.message}; put it back, name another check, or archive the policy"
            yield replace(finding, message=message, severity=Severity.ERROR)


def _paths_put_back(snapshot: Snapshot, owner_entries: Sequence[AuditEntry]) -> set[str]:
    """Return the files in which an owner took back a change that the base has, and that are as approved."""
    if not snapshot.context.watch.is_watching:
        return set()
    paths: set[str] = set()
    for entry in owner_entries:
        if entry.action in (RESTORE, REJECT):
            paths.update(file.path for file in entry.files)
    return paths - {change.path for change in unreviewed_changes(snapshot)}


def _unstaged_approvals(snapshot: Snapshot, fork: Commit, entries: Sequence[AuditEntry]) -> Iterator[Finding]:
    """Warn if the next commit would have a change of policy, but not the audit entry that approves it."""
    staged = snapshot.context.history.staged_since(fork) if entries else frozenset()
    for entry in entries:
        policies = {text.path for text in entry.attestations if text.layer == Layer.POLICY} & staged
        if policies and entry.path not in staged:
            message = (
                f"this entry approves the change to {min(policies)}, and is not staged with it; "
                f"run `git add {AUDIT}`"
            )
            yield Finding(UNSTAGED_APPROVAL, entry.path, 1, message, Severity.WARNING)


def _edited_audit_entries(
    log: AuditLog, old_log: AuditLog, owner_entries: Sequence[AuditEntry]
) -> Iterator[Finding]:
    allowed_redactions = {
        digest for entry in owner_entries if entry.action == REDACT for digest in entry.voids
    }
    current_entries = {entry.hash: entry for entry in log.entries}
    for old in old_log.entries:
        if old.hash not in current_entries:
            verb = "drops or rewrites"
        elif _is_edited(old, current_entries[old.hash], allowed_redactions):
            verb = "edits"
        else:
            continue
        message = f"this branch {verb} this audit entry; put it back as it was"
        yield Finding("audit-edited", old.path, 1, message, Severity.ERROR)


def _is_edited(old: AuditEntry, new: AuditEntry, allowed_redactions: Collection[str]) -> bool:
    if new.damage != old.damage or new.signature != old.signature:
        return True
    return any(digest not in old.redacted and digest not in allowed_redactions for digest in new.redacted)


def _edited_messages(
    snapshot: Snapshot, base: Snapshot, owner_entries: Sequence[AuditEntry]
) -> Iterator[Finding]:
    current_messages = {message.id: message for message in snapshot.messages}
    moved_paths = {file.path for entry in owner_entries if entry.action == INIT for file in entry.files}
    for old in base.messages:
        if old.id in current_messages and is_intact(old, current_messages[old.id]):
            continue
        if old.path in moved_paths or is_redacted(snapshot, old, owner_entries):
            continue
        message = f"this branch edits or drops the message {quoted(old.title)}; put it back as it was"
        yield Finding("inbox-edited", old.path, old.line, message, Severity.ERROR)


def with_branch(snapshot: Snapshot, own: Iterable[Finding], branch: Sequence[Finding]) -> list[Finding]:
    """Merge a store's own findings with those of its branch.

    Against a base, every unreviewed change to a shared policy is an error, with or without owners.
    """
    in_branch = {(finding.rule, finding.path, finding.other) for finding in branch}
    others = [finding for finding in own if (finding.rule, finding.path, finding.other) not in in_branch]
    changes = {change.id: change for change in unreviewed_changes(snapshot) if change.to is Layer.POLICY}
    private_paths = snapshot.context.private_files({change.path for change in changes.values()})
    merged = list(branch)
    for finding in others:
        change = changes.get(finding.other)
        if change:
            may_pass = change.path in private_paths or _was_never_watched(snapshot, change)
            finding = replace(finding, severity=Severity.NOTE if may_pass else Severity.ERROR)
        merged.append(finding)
    return sort_worst_first(merged)


def _was_never_watched(snapshot: Snapshot, change: Proposal) -> bool:
    """Tell whether the older release that accepted the store would have let this change into the base."""
    approvals = snapshot.context.approvals
    if not approvals.is_narrow:
        return False
    first = change.each[0]
    if first.approved:
        return not first.approved.entry
    logged_paths = {text.path for text in approvals.texts.values() if text.entry}
    return first.subject is not None and not was_watched(first.subject, logged_paths)
