"""What `--json` prints. These keys are a contract: add to them, never rename one."""

from collections.abc import Sequence
from dataclasses import asdict

from memtui.model.audit import AuditEntry
from memtui.model.change import Check, Verdict
from memtui.model.layer import LADDER, Layer
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.ceilings import usages
from memtui.queries.budget.fit import Candidate, EvictTo
from memtui.queries.budget.growth import growth_of
from memtui.queries.budget.weights import weights_of
from memtui.queries.compare import Comparison, Words
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.lifecycle.tidy import TidyItem
from memtui.queries.lifecycle.versions import Version

Shape = dict[str, object]


def memory_shape(snapshot: Snapshot, memory: Memory) -> Shape:
    lineage = lineage_of(snapshot)
    steps = [*lineage.before(memory), *lineage.after(memory)]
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
        "verified": memory.verified,
        "review": memory.due,
        "expires": memory.expires,
        "pinned": memory.pinned,
        "due": memory.is_due(snapshot.context.today),
        "uses": len(memory.uses) - memory.failures,
        "failures": memory.failures,
        "doubted": memory.doubted,
        "supersedes": [old.id for old in lineage.predecessors(memory)],
        "superseded_by": [new.id for new in lineage.successors(memory)],
        "unresolved": [step.gap for step in steps if not (step.old and step.new)],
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
        "event": proposal.event if proposal.kind is ProposalKind.UNREVIEWED else None,
        "evidence": proposal.evidence or None,
    }


def checklist_shape(checks: Sequence[Check]) -> Shape:
    return {
        "blockers": [str(check) for check in checks if check.verdict is Verdict.BLOCKED],
        "warnings": [str(check) for check in checks if check.verdict is Verdict.WARNING],
    }


def move_shape(candidate: Candidate, way: EvictTo) -> Shape:
    memory = candidate.memory
    return {
        "id": memory.id,
        "title": memory.title,
        "path": memory.path,
        "line": memory.line,
        "to": way,
        "tokens": candidate.savings[way],
        "why": candidate.why,
        "boundary": memory.boundary_doubt or None,
    }


def profile_shape(snapshot: Snapshot, profile: Profile, with_growth: bool = False) -> Shape:
    weights = sorted(weights_of(snapshot, profile), key=lambda weight: -weight.tokens)
    growth = {"growth": [asdict(point) for point in growth_of(snapshot, profile)]} if with_growth else {}
    return {
        "profile": profile.name,
        "bytes": profile.bytes,
        "tokens": profile.tokens,
        "limit": profile.limit,
        "layers": {layer: profile.tokens_in(layer) for layer in (*reversed(LADDER), Layer.INDEX)},
        "files": [
            {"path": f.path, "layer": f.layer, "bytes": f.bytes, "tokens": f.tokens, "note": f.note or None}
            for f in profile.files
        ],
        "caps": [asdict(cap) for cap in profile.caps],
        "cut": [asdict(cut) for cut in profile.cut],
        "entries": [
            {"id": w.memory.id, "title": w.title, "path": w.file.path, "tokens": w.tokens}
            for w in weights
            if w.memory
        ],
        "ceilings": [
            {"name": u.name, "amount": u.amount, "limit": u.limit, "state": u.state, "about": u.about or None}
            for u in usages(snapshot, profile)
        ],
        **growth,
    }


def entry_shape(entry: AuditEntry, is_undone: bool) -> Shape:
    return {
        "id": entry.id,
        "time": entry.time.isoformat(),
        "actor": entry.actor,
        "confirmed": entry.confirmed or None,
        "action": entry.action,
        "subjects": [asdict(subject) for subject in entry.subjects],
        "reason": entry.reason,
        "summary": entry.summary,
        "overrides": entry.overrides,
        "files": [file.path for file in entry.files],
        "undoes": entry.undoes or None,
        "undone": is_undone,
        "path": entry.path,
        "hash": entry.hash,
    }


def version_shape(version: Version) -> Shape:
    return {
        "id": None if version.text is None else version.memory.id if version.memory else version.name,
        "title": version.title,
        "date": version.day,
        "who": version.who or None,
        "why": version.why or None,
        "what": version.what or None,
    }


def comparison_shape(comparison: Comparison) -> Shape:
    def side(words: Words | None) -> Shape | None:
        changed = [text for text, is_changed in words or () if is_changed]
        return None if words is None else {"text": "".join(text for text, _ in words), "changed": changed}

    return {
        "metadata": [
            {"key": key, "old": old or None, "new": new or None} for key, old, new in comparison.metadata
        ],
        "loosens": comparison.loosens,
        "paragraphs": [
            {"old": side(row.old), "new": side(row.new)} for row in comparison.rows if not row.is_same
        ],
    }


def tidy_item_shape(chore: TidyItem) -> Shape:
    memory = chore.memory
    matter = chore.reason.name.lower().replace("_", "-")
    return {
        "id": memory.id,
        "title": memory.title,
        "path": memory.path,
        "matter": matter,
        "fate": chore.action,
    }
