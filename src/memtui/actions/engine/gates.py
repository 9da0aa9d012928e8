"""The gates: all that can block a Change, and who may pass it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from memtui.actions.engine.staging import Staging
from memtui.errors import Refused
from memtui.layouts.protocol import Archiver
from memtui.model.authority import Authority, is_among
from memtui.model.change import Actor, Check, Edit, Verdict
from memtui.model.finding import Finding
from memtui.model.inbox import Incident, Section, Task, TaskStatus
from memtui.model.layer import BY_REVIEW, LADDER, Direction, Layer, Load, Status
from memtui.model.machine import is_outside
from memtui.model.memory import Memory, enforcement_path
from memtui.model.proposal import Justification, Proposal, ProposalKind
from memtui.model.snapshot import Snapshot, StoreContext
from memtui.queries.budget.fit import obstacles, why_it_stays
from memtui.queries.governance.content_checks import find_secret
from memtui.queries.lifecycle.availability import why_no_move, why_not_in_use
from memtui.queries.lifecycle.lineage import Lineage
from memtui.snapshot.reading import is_protected
from memtui.text.display import one_line, shorten
from memtui.text.outline import Outline
from memtui.text.secrets.detection import MASK

CHANGED = "changed"
SHORTEST_HASH = 7
HOW_TO_PROPOSE = """\
An agent proposes a change, and a person rules on it in memtui:
  memtui add TITLE --body TEXT                   write a note
  memtui propose ID --to LAYER --why TEXT        ask to move a memory
  memtui propose ID --text TEXT --why TEXT       ask to edit one
  memtui inbox send TEXT                         ask for anything else"""


def _met(name: str, message: str, needs: str = "") -> Check:
    return Check(name, Verdict.MET, message, needs)


def _blocked(name: str, message: str, needs: str = "", overridable: bool = False) -> Check:
    return Check(name, Verdict.BLOCKED, message, needs, overridable)


def stated_reason(memory: Memory) -> str:
    return Outline(memory.body).reason() or memory.other_keys.get("why", "")


def route_gate(memory: Memory, to: Layer, workstream: str, is_submission: bool = False) -> Check | None:
    """Block a move that does not exist."""
    reason = why_no_move(memory, to, workstream, is_submission)
    return _blocked("move", reason) if reason else None


def direction_gate(memory: Memory, to: Layer, direction: Direction | None) -> Iterator[Check]:
    """Block a demotion that would go up. A promotion that goes down has always been allowed, so it warns."""
    if direction is Direction.DOWN and to.rank > memory.layer.rank:
        yield _blocked("move", f"it is in {memory.layer}, and {to} is higher; use `memtui promote`")
    elif direction is Direction.UP and to.rank < memory.layer.rank:
        yield Check(
            "move", Verdict.WARNING, f"it is in {memory.layer}, and {to} is lower, so this demotes it"
        )


def why_load_is_fixed(archiver: Archiver, memory: Memory, load: Load) -> str:
    is_wanted_at_start = load is Load.ALWAYS
    if memory.status is not Status.ACTIVE or memory.layer is Layer.INDEX:
        return why_not_in_use(memory) or f"it is {memory.status}"
    if is_wanted_at_start and memory.load is load:
        return "it loads at every start already"
    if memory.load is load and not memory.loads_at_start:
        return "it loads on demand already"
    way = archiver.loaded_home(memory) if is_wanted_at_start else archiver.on_demand_path(memory)
    if archiver.with_load(memory, load) is not None or (way and not memory.is_fixed_in_place):
        return ""
    mend = "promote it" if is_wanted_at_start else "demote, shorten or archive it"
    return f"its tool loads it by where it lies; {mend} instead"


def change_gates(staging: Staging, memory: Memory, objection: str = "") -> Iterator[Check]:
    """For a ruling that leaves a memory in its layer."""
    if objection:
        yield _blocked("status", objection)
    yield from owner_gate(staging.base.context, staging.actor, memory.layer, memory.workstream, memory.path)


def succession_gates(lineage: Lineage, old: Memory, new: Memory, to: Layer) -> Iterator[Check]:
    """`to` is the layer in which `new` will be."""
    if new.ref == old.ref:
        yield _blocked("cycle", "a memory cannot supersede itself")
    elif any(later.ref == old.ref for later in lineage.descendants(new)):
        yield _blocked(
            "cycle", f"{old.id} replaces {new.id}, so this would close a circle; restore that one instead"
        )
    elif new.layer is Layer.INDEX or new.status is not Status.ACTIVE:
        yield _blocked(
            "successor",
            f"{new.id} is {'the index' if new.layer is Layer.INDEX else new.status}; pick a memory in use",
        )
    elif to.rank < old.layer.rank:
        yield _blocked(
            "successor", f"{old.id} is in the {old.layer} layer, so its successor must go there too"
        )


def move_gates(
    context: StoreContext, actor: Actor, memory: Memory, to: Layer, justification: Justification
) -> Iterator[Check]:
    """A promotion passes every gate on the way up. A demotion passes its destination's."""
    passed = [layer for layer in LADDER if memory.layer.rank < layer.rank < to.rank] + [to]
    if to is Layer.WORKSTREAM:
        yield _workstream_gate(justification)
    if Layer.DECISION in passed:
        yield _provenance_gate(memory, justification)
        why = stated_reason(memory) or justification.why
        missing = _blocked("why", "the text gives no reason; say why", "why", overridable=True)
        yield _met("why", shorten(why, 90)) if why else missing
    if to is Layer.POLICY:
        yield _enforcement_gate(context, justification.enforced_by or memory.enforced_by)
    if to.rank > memory.layer.rank:
        yield from second_person_gate(context, actor, memory.author, to)
        yield from secret_gate(memory.text, f"{memory.path}:", memory.line)
    yield from secret_gate("\n".join([justification.why, *justification.sources]), "what you typed, line ")
    for layer in passed:
        if layer is to or layer is Layer.DECISION:
            yield from owner_gate(context, actor, layer, justification.workstream)
    if to.rank <= memory.layer.rank:
        yield from owner_gate(context, actor, memory.layer, memory.workstream, memory.path)


def _workstream_gate(justification: Justification) -> Check:
    if justification.workstream:
        return _met("workstream", justification.workstream, "workstream")
    return _blocked("workstream", "name the workstream that it belongs to", "workstream")


def _provenance_gate(memory: Memory, justification: Justification) -> Check:
    """An author is always known: failing the header, whoever proposes or promotes it vouches for it."""
    sources = list(dict.fromkeys(memory.sources + justification.sources))
    if memory.own_provenance:
        sources = sources or [memory.path.rpartition("/")[2]]
    if sources:
        return _met("provenance", ", ".join(filter(None, [memory.author, *sources])))
    message = "it cites no source; give a commit, an incident, a file or a link"
    return _blocked("provenance", message, "sources", overridable=True)


def _enforcement_gate(context: StoreContext, enforced_by: str) -> Check:
    strict = context.config.require_enforcement
    if enforced_by.lower() == BY_REVIEW and not strict:
        return _met("enforcement", "by review alone, so it is advisory", "enforced_by")
    path = enforcement_path(enforced_by)
    if enforced_by.lower() == BY_REVIEW:
        problem = "the config requires enforcement, so review is not enough; name a check, hook or test"
    elif not enforced_by:
        problem = "name the check, hook or test that enforces it" + (
            "" if strict else f", or say {BY_REVIEW}"
        )
    elif path and context.files.exists(path):
        return _met("enforcement", enforced_by, "enforced_by")
    else:
        problem = f"there is no {path or enforced_by} in the store; give its path from the store's root"
    return _blocked("enforcement", problem, "enforced_by", overridable=True)


def fit_gates(memory: Memory) -> Iterator[Check]:
    if kind := why_it_stays(memory):
        yield _blocked("stays", f"a fit never moves this kind: {kind}")
    if memory.boundary_doubt:
        yield Check("boundary", Verdict.WARNING, memory.boundary_doubt)


def dismissal_gates(staging: Staging, finding: Finding, is_dismissible: bool) -> Iterator[Check]:
    if not is_dismissible:
        yield _blocked("status", f"{finding.rule} cannot be dismissed; mend it")
    held = staging.base.by_path.get(finding.path, ())
    if memory := staging.base.by_ref.get(finding.subject) or next(iter(held), None):
        yield from change_gates(staging, memory)


def limit_gate(after: Snapshot, name: str, limit: int, less_will_do: bool) -> Check:
    profile = next((profile for profile in after.profiles if profile.name == name), None)
    if not profile or profile.tokens <= limit:
        return _met("limit", f"{name} comes to {profile.tokens if profile else 0:,} of {limit:,} tokens")
    message = f"{name} would still be at {profile.tokens:,} tokens, over {limit:,}. "
    message += obstacles(after, profile, with_kept=True)
    return Check("limit", Verdict.WARNING if less_will_do else Verdict.BLOCKED, message, "partial")


def given(value: str, name: str, request: str) -> Iterator[Check]:
    if not value.strip():
        yield _blocked(name, request, name)


def resolution_gates(incident: Incident) -> Iterator[Check]:
    needs = {
        "cause": (incident.sections.get(Section.CAUSE, ""), "give its root cause"),
        "rule": (
            incident.sections.get(Section.RULE, ""),
            "give the permanent rule that keeps it from coming back",
        ),
        "recheck": (incident.recheck, "give evidence that the check which failed was run again"),
    }
    for name, (value, request) in needs.items():
        yield _met(name, shorten(one_line(value), 90)) if value else _blocked(name, request, name)


def task_gates(task: Task, actor: Actor, status: TaskStatus | None) -> Iterator[Check]:
    holder = task.claimed_by or ("someone" if task.status is TaskStatus.CLAIMED else "")
    is_anothers = not task.status.is_end and holder not in ("", actor.name)
    if status is TaskStatus.CLAIMED and (task.status is TaskStatus.CLAIMED or is_anothers):
        yield _blocked("claim", f"{holder} has claimed it already")
    elif status and actor.is_agent and is_anothers:
        yield _blocked("claim", f"{holder} has claimed it; only they, or a person, may change its status")
    elif status and actor.is_agent and task.status.is_end:
        yield _blocked("status", f"it has ended as {task.status}; only a person may reopen it")


def secret_gate(text: str, place: str, first_line: int = 1) -> Iterator[Check]:
    if secret := find_secret(text):
        yield _blocked("secret", f"{place}{first_line + secret.line} holds {secret.what}; edit it out")


def owner_gate(
    context: StoreContext, actor: Actor, layer: str, workstream: str = "", path: str = ""
) -> Iterator[Check]:
    """Until the path is known, it goes by the config. Every Change meets it again, with its paths."""
    owners = context.authority.owners_of(layer, workstream, path)
    what = f"the workstream {workstream}" if layer == Layer.WORKSTREAM else f"the {layer} layer"
    if owners and is_among(actor.email, owners):
        yield _met("owner", f"you own {what}")
    elif owners:
        yield _blocked("owner", f"only the owners of {what} may: {', '.join(owners)}. You are {actor}")


def second_person_gate(context: StoreContext, actor: Actor, author: str, to: Layer) -> Iterator[Check]:
    is_own = author.casefold() in {actor.name.casefold(), actor.email.casefold(), str(actor).casefold()} - {
        ""
    }
    if is_own and to.rank > Layer.WORKSTREAM.rank and not context.authority.owners.self_approval:
        yield _blocked("self-approval", "it is your own, and the config asks for a second person")


def signer_gate(authority: Authority, actor: Actor) -> Iterator[Check]:
    if authority.keys_of(actor.email):
        yield _met("signature", "it will be signed with your SSH key")
    else:
        yield _blocked(
            "signature", f"a change to policy must be signed by one of: {', '.join(authority.signers)}"
        )


def pin_gate(actual: str, expected: str) -> Iterator[Check]:
    if expected and not (len(expected) >= SHORTEST_HASH and actual.startswith(expected.lower())):
        yield _blocked(CHANGED, f"the text is not the one that was reviewed; its hash is now {actual[:12]}")


def proposal_gates(proposal: Proposal, expected: str) -> Iterator[Check]:
    """Whether the request can be read, and still describes the text that is there."""
    if proposal.error:
        yield _blocked("unreadable", proposal.error)
    yield from pin_gate(proposal.hash, expected)
    subject = proposal.subject
    if proposal.kind is ProposalKind.MOVE and subject and proposal.subject_sha256 not in ("", subject.hash):
        message = f"{subject.path} was edited after it was proposed; read it as it is now"
        yield Check(CHANGED, Verdict.WARNING, message) if expected else _blocked(CHANGED, message, "expect")


def writing_gates(staging: Staging, edits: Sequence[Edit], reason: str) -> Iterator[Check]:
    """For every Change."""
    locks = [layout.why_locked(edit.path) for edit in edits for layout in staging.layouts]
    approved = staging.base.context.approvals.texts if staging.context.read_only else {}
    is_mend = edits and all((e.path, Layer.POLICY.value, e.diff.after_sha256) in approved for e in edits)
    if locked := ("" if is_mend else staging.context.read_only) or next(filter(None, locks), ""):
        yield _blocked("read-only", locked)
    for edit in edits:  # an audit entry can come from anyone's branch, and so can name any file
        if is_outside(edit.path) and not any(layout.claims(edit.path) for layout in staging.layouts):
            yield _blocked("read-only", f"{edit.path} is outside the store, and is not this project's memory")
        if edit.after and MASK in edit.after.content and not (edit.before and MASK in edit.before.content):
            yield _blocked(
                "secret", f"{edit.path} would hold the mask of a secret; start from `show --reveal`"
            )
    yield from secret_gate(reason, "the reason, line ")


def require_person(actor: Actor) -> None:
    """Refuse an agent, and tell it what it can do instead."""
    if actor.is_agent:
        because = f" ({actor.client_variable} is set)" if actor.client_variable else ""
        raise Refused(f"only a person may do that, and {actor.name} is an agent{because}.\n{HOW_TO_PROPOSE}")


def agent_gates(staging: Staging, edits: Sequence[Edit]) -> Iterator[Check]:
    """Whatever name or link led there."""
    for edit in edits:
        if is_protected(staging.layouts, edit.path, (Layer.POLICY, Layer.DECISION)):
            yield _blocked(
                "agent", f"{edit.path} governs agents, so only a person may change it; use `memtui propose`"
            )


def overridden(checks: Iterable[Check], reason: str) -> list[Check]:
    if not reason.strip():
        return [*checks, _blocked("override", "an override needs a reason", "reason")]
    return [replace(check, verdict=Verdict.OVERRIDDEN) if check.overridable else check for check in checks]
