"""What `--json` prints. These keys are a contract: add to them, never rename one."""

from collections.abc import Sequence
from dataclasses import asdict

from memtui.model.audit import AuditEntry
from memtui.model.change import Check, Verdict
from memtui.model.memory import LADDER, Layer, Memory, Proposal
from memtui.model.profile import Profile

Shape = dict[str, object]


def memory_shape(memory: Memory) -> Shape:
    return {
        "id": memory.id,
        "title": memory.title,
        "layer": memory.layer,
        "path": memory.path,
        "line": memory.line,
        "status": memory.status,
        "load": memory.load,
        "tokens": memory.tokens,
        "workstream": memory.workstream or None,
        "author": memory.author or None,
        "created": memory.created,
        "hash": memory.hash,
    }


def proposal_shape(proposal: Proposal, checks: Sequence[Check]) -> Shape:
    return {
        "id": proposal.id,
        "title": proposal.title,
        "to": proposal.to,
        "hash": proposal.hash,
        **checklist_shape(checks),
        "kind": proposal.kind,
        "subject": proposal.subject.id if proposal.subject else None,
        "path": proposal.path,
        "author": proposal.author or None,
        "created": proposal.created,
        "held": proposal.held,
    }


def checklist_shape(checks: Sequence[Check]) -> Shape:
    return {
        "blockers": [str(check) for check in checks if check.verdict is Verdict.BLOCKED],
        "warnings": [str(check) for check in checks if check.verdict is Verdict.WARNING],
    }


def profile_shape(profile: Profile) -> Shape:
    return {
        "profile": profile.name,
        "bytes": profile.bytes,
        "tokens": profile.tokens,
        "limit": profile.limit,
        "layers": {layer: profile.tokens_in(layer) for layer in (*reversed(LADDER), Layer.INDEX)},
        "files": [asdict(file) for file in profile.files],
        "cut": [asdict(cut) for cut in profile.cut],
    }


def entry_shape(entry: AuditEntry, is_undone: bool) -> Shape:
    return {
        "id": entry.id,
        "time": entry.time.isoformat(),
        "actor": entry.actor,
        "action": entry.action,
        "subjects": [asdict(subject) for subject in entry.subjects],
        "reason": entry.reason,
        "summary": entry.summary,
        "overrides": entry.overrides,
        "files": [file.path for file in entry.files],
        "undoes": entry.undoes or None,
        "undone": is_undone,
        "path": entry.path,
    }
