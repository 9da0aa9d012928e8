"""The gates that many actions share. A gate is a check that can block a Change.

The gates between layers are in `layer_gates.py`. A gate for only one action is in that action's file.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from memtui.actions.engine.staging import Staging
from memtui.errors import Refused
from memtui.layouts.registry import possible_layouts
from memtui.model.authority import is_among
from memtui.model.change import Actor, Check, Edit, Verdict
from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.queries.governance.content_checks import find_secret
from memtui.snapshot.protected import is_protected
from memtui.text.secrets.detection import MASK

CHANGED = "changed"
"""The name of the check that says that a text is not the one that was reviewed."""
HOW_TO_PROPOSE = """\
An agent proposes a change, and a person reviews it in memtui:
  memtui add TITLE --body TEXT                   write a note
  memtui propose ID --to LAYER --why TEXT        ask to move a memory
  memtui propose ID --text TEXT --why TEXT       ask to edit one
  memtui propose ID --action archive --why TEXT  ask to archive one; or move, merge, shorten
  memtui inbox send TEXT                         ask for anything else"""

_SHORTEST_HASH = 7


def met(name: str, message: str, needs: str = "") -> Check:
    return Check(name, Verdict.MET, message, needs)


def blocked(name: str, message: str, needs: str = "", overridable: bool = False) -> Check:
    return Check(name, Verdict.BLOCKED, message, needs, overridable)


def warning(name: str, message: str, needs: str = "", cause: str = "") -> Check:
    return Check(name, Verdict.WARNING, message, needs, cause=cause)


def required(value: str, name: str, request: str) -> Iterator[Check]:
    """Block an empty value, and ask for it."""
    if not value.strip():
        yield blocked(name, request, needs=name)


def secret_gate(text: str, place: str, first_line: int = 1) -> Iterator[Check]:
    """Block a text that holds a secret. The message starts with `place` and the line's number."""
    secret = find_secret(text)
    if secret:
        yield blocked("secret", f"{place}{first_line + secret.line} holds {secret.what}; edit it out")


def hash_gate(actual: str, expected: str) -> Iterator[Check]:
    """Block a text whose hash does not start with the one that the person gave, if they gave one."""
    matches = len(expected) >= _SHORTEST_HASH and actual.startswith(expected.lower())
    if expected and not matches:
        yield blocked(CHANGED, f"the text is not the one that was reviewed; its hash is now {actual[:12]}")


def change_gates(staging: Staging, memory: Memory, objection: str = "") -> Iterator[Check]:
    """Check a change that leaves a memory in its layer. An `objection` says why it cannot be made."""
    if objection:
        yield blocked("status", objection)
    yield from owner_gate(staging, memory.layer, memory.workstream, memory.path)


def owner_gate(staging: Staging, layer: str, workstream: str = "", path: str = "") -> Iterator[Check]:
    """Block anyone but the owners, if there are any.

    With no path, anyone who owns a file of that layer passes. The engine checks again with the real paths.
    """
    owners = staging.base.context.authority.owners_of(layer, workstream, path)
    if not owners:
        return
    what = f"the workstream {workstream}" if layer == Layer.WORKSTREAM else f"the {layer} layer"
    if is_among(staging.actor.email, owners):
        yield met("owner", f"you own {what}")
    else:
        names = ", ".join(owners)
        yield blocked("owner", f"only the owners of {what} may do this: {names}. You are {staging.actor}")


def self_approval_gate(staging: Staging, author: str, to: Layer) -> Iterator[Check]:
    """Block a person who approves their own decision or policy, if the config forbids that."""
    actor = staging.actor
    actor_names = {name.casefold() for name in (actor.name, actor.email, str(actor)) if name}
    is_allowed = to.rank <= Layer.WORKSTREAM.rank or staging.base.context.authority.owners.self_approval
    if author.casefold() in actor_names and not is_allowed:
        yield blocked("self-approval", "it is your own, and the config asks for a second person")


def signer_gate(staging: Staging) -> Iterator[Check]:
    authority = staging.base.context.authority
    if authority.keys_of(staging.actor.email):
        yield met("signature", "it will be signed with your SSH key")
    else:
        signers = ", ".join(authority.signers)
        yield blocked("signature", f"a change to policy must be signed by one of: {signers}")


def writing_gates(staging: Staging, edits: Sequence[Edit], reason: str) -> Iterator[Check]:
    """Block what no Change may write."""
    read_only = _why_read_only(staging, edits)
    if read_only:
        yield blocked("read-only", read_only)
    for edit in edits:
        # An audit entry can come from anyone's branch, so an undo can name any file.
        if is_outside(edit.path) and not _is_own_memory(staging, edit.path):
            yield blocked("read-only", f"{edit.path} is outside the store, and is not this project's memory")
        had_mask = edit.before and MASK in edit.before.content
        if edit.after and MASK in edit.after.content and not had_mask:
            message = f"{edit.path} would hold the mask of a secret; start from `show --reveal`"
            yield blocked("secret", message)
    yield from secret_gate(reason, "the reason, line ")


def _is_own_memory(staging: Staging, path: str) -> bool:
    context = staging.base.context
    if staging.layout_for(staging.base.own_name(path)):
        return True
    return any(layout.may_repair(context, path) for layout in possible_layouts(context))


def _why_read_only(staging: Staging, edits: Sequence[Edit]) -> str:
    if staging.context.read_only and not _only_restores_policy(staging, edits):
        return staging.context.read_only
    for edit in edits:
        lock = why_locked(staging, edit.path)
        if lock:
            return lock
    return ""


def _only_restores_policy(staging: Staging, edits: Sequence[Edit]) -> bool:
    """Tell whether every edit puts back an approved text. That is how a broken config is fixed."""
    approved = staging.base.context.watch.texts
    keys = [(edit.path, Layer.POLICY.value, edit.diff.after_sha256) for edit in edits]
    return bool(keys) and all(key in approved for key in keys)


def why_locked(staging: Staging, path: str) -> str:
    """Say why a layout does not let memtui write this file, or return ""."""
    for layout in staging.layouts:
        lock = layout.why_locked(path)
        if lock:
            return lock
    return ""


def require_person(actor: Actor) -> None:
    """Refuse an agent, and tell it what it can do instead."""
    if actor.is_agent:
        because = f" ({actor.client_variable} is set)" if actor.client_variable else ""
        raise Refused(f"only a person may do that, and {actor.name} is an agent{because}.\n{HOW_TO_PROPOSE}")


def agent_gates(staging: Staging, edits: Sequence[Edit]) -> Iterator[Check]:
    """Block an agent's write to a protected file, also through a link or another name."""
    for edit in edits:
        if is_protected(staging.layouts, edit.path):
            message = f"{edit.path} governs agents, so only a person may change it; use `memtui propose`"
            yield blocked("agent", message)


def with_override(checks: Iterable[Check], reason: str) -> list[Check]:
    """Turn the blockers that may be overridden into overrides. That needs a reason."""
    if not reason.strip():
        return [*checks, blocked("override", "an override needs a reason", needs="reason")]
    return [replace(check, verdict=Verdict.OVERRIDDEN) if check.overridable else check for check in checks]
