"""Raise an incident's rule by one step: write it to a layer, or propose it for someone else to approve."""

from collections.abc import Mapping
from dataclasses import field, replace

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction, NeedsOwner
from memtui.actions.engine.moving import MoveOptions, stage_new
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.inbox.incidents import stage_sections
from memtui.actions.lifecycle.defaults import default_short_form_layer
from memtui.actions.lifecycle.promote import Move
from memtui.actions.queue.approve import Approve
from memtui.actions.queue.propose import Propose, new_proposal_id, stage_proposal
from memtui.errors import Refused
from memtui.frozen import frozen
from memtui.layouts.native.layout import NativeLayout
from memtui.layouts.protocol import Draft
from memtui.model.audit_names import ADOPT
from memtui.model.authority import is_among
from memtui.model.change import Actor
from memtui.model.inbox import Incident, Section
from memtui.model.layer import BY_REVIEW, Layer, Load
from memtui.model.proposal import Justification
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.incidents import (
    LONGEST_RULE_TITLE,
    NOT_LOADED,
    RuleStatus,
    incident_as_memory,
    is_unloaded,
    rule_of,
    rule_title,
    why_rule_cannot_rise,
)
from memtui.queries.lookup import find_work_item
from memtui.text.display import one_line, quoted, shorten


@frozen
class _WriteRule(Intent):
    """What adopting and proposing a rule share."""

    name: str
    title: str = ""
    sections: Mapping[Section, str] = field(default_factory=dict)
    """What to write into the incident in the same change."""
    to: Layer | None = None
    options: MoveOptions = field(default_factory=MoveOptions)

    def _complete_incident(self, staging: Staging) -> Incident:
        incident = find_work_item(staging.base.incidents, self.name, "incident")
        staging.expect_unchanged(incident.hash)
        status = rule_of(staging.base, incident).status
        if status is not RuleStatus.NOWHERE:
            raise Refused(f"its rule is already in the store ({status})")
        if any(text.strip() for text in self.sections.values()):
            gates.require_person(staging.actor)
            incident = stage_sections(staging, incident, self.sections)
        staging.note_quote(incident.path)
        for section, request in (
            (Section.CAUSE, "give its root cause, which becomes the rule's reason"),
            (Section.RULE, "give the permanent rule that keeps it from coming back"),
        ):
            staging.check(gates.required(incident.sections.get(section, ""), section.name.lower(), request))
        return incident

    def _draft(self, staging: Staging, incident: Incident) -> Draft | None:
        """Return the rule as a memory for its layer, or None while the incident lacks a part of it."""
        if Section.RULE in incident.missing or Section.CAUSE in incident.missing:
            return None
        rule = incident.sections[Section.RULE]
        title = one_line(self.title) or shorten(rule_title(incident), LONGEST_RULE_TITLE) or incident.title
        body = f"Why: {one_line(incident.sections[Section.CAUSE])}"
        if title != one_line(rule).rstrip("."):
            body = f"{rule}\n\n{body}"
        staging.check(gates.secret_gate(body, "the rule, line "))
        to = self.to or default_rule_layer(staging.base, incident)
        enforced_by = default_enforcement(staging.base) if to is Layer.POLICY else ""
        return Draft(
            title=title,
            body=body,
            layer=to,
            layout=NativeLayout.name,  # the incident's own, so the rule stays beside it if it can
            author=staging.actor.name,
            justification=Justification(sources=(incident.source,), enforced_by=enforced_by),
            keys={"kind": "lesson"},
        )


@frozen
class AdoptRule(_WriteRule):
    """Write an incident's rule as a decision or a policy, through that layer's gates."""

    audit = AuditAction(ADOPT, is_written_by_hand=True)

    def stage(self, staging: Staging) -> Outcome:
        incident = self._complete_incident(staging)
        staging.require_confirmation()
        draft = self._draft(staging, incident)
        if draft is None:
            return Outcome(f"Give {quoted(incident.title)} its rule")
        staging.check(gates.self_approval_gate(staging, staging.actor.name, draft.layer))
        arrival = stage_new(staging, draft, self.options, made_from=(), start=Layer.SCRATCH)
        assert arrival  # only a workstream can lack a place
        memory = staging.memory_at(arrival.place)
        staging.entry.record(memory, agree_always=self.options.load is Load.ALWAYS, marks=arrival.marks)
        staging.show_first(memory.path)
        if is_unloaded(staging.base, memory):
            staging.warn("unread", NOT_LOADED)
        return Outcome(
            f"Adopt {quoted(draft.title)} as {draft.layer}", self.options.reason, created=memory.id
        )


@frozen
class ProposeRule(_WriteRule):
    """Write an incident's rule as a lesson in scratch, and propose it as a decision or a policy."""

    id: str = field(default_factory=new_proposal_id)

    audit = AuditAction("propose", needs_owner=NeedsOwner.NEVER)
    open_to_agents = True

    @property
    def items_to_read(self) -> None:
        return None

    def stage(self, staging: Staging) -> Outcome:
        incident = self._complete_incident(staging)
        draft = self._draft(staging, incident)
        if draft is None:
            return Outcome(f"Propose a rule for {quoted(incident.title)}")
        to = draft.layer
        # The reviewer must get the lesson, so it does not go to a tool's private memory.
        in_scratch = replace(
            draft,
            layer=Layer.SCRATCH,
            justification=Justification(sources=(incident.source,)),
        )
        _, place = staging.place(in_scratch)
        justification = self.options.justification.over(draft.justification)
        if to is Layer.POLICY:
            staging.offer("enforced_by")
        stage_proposal(staging, self.id, staging.memory_at(place), to, justification)
        summary = f"Propose {quoted(draft.title)} as {to}"
        objection = why_second_reviewer(staging.base, staging.actor, to)
        if objection and not staging.actor.is_agent:
            staging.warn("reviewer", f"{objection}, so it waits in the queue and is not in force yet")
            summary += ", for a second reviewer"
        return Outcome(summary, self.options.reason, created=self.id)


def default_rule_layer(snapshot: Snapshot, incident: Incident) -> Layer:
    """Suggest a decision, or a policy in a store whose agents read no decisions."""
    return default_short_form_layer(snapshot, [incident_as_memory(incident)])


def default_enforcement(snapshot: Snapshot) -> str:
    return "" if snapshot.context.config.require_enforcement else BY_REVIEW


def why_second_reviewer(snapshot: Snapshot, actor: Actor, to: Layer) -> str:
    """Say why this actor cannot put a rule of their own in that layer, or return ""."""
    authority = snapshot.context.authority
    if actor.is_agent:
        return "a person must approve it"
    if not authority.owners.self_approval:
        return "the config asks for a second person"
    for layer in dict.fromkeys([Layer.DECISION, to]):
        owners = authority.owners_of(layer)
        if owners and not is_among(actor.email, owners):
            return f"an owner of the {layer} layer must approve it ({', '.join(owners)})"
    if to is Layer.POLICY and authority.signers and not authority.keys_of(actor.email):
        return f"a signer must approve it ({', '.join(authority.signers)})"
    return ""


def promote_rule(
    snapshot: Snapshot,
    actor: Actor,
    incident: Incident,
    sections: Mapping[Section, str],
    to: Layer | None,
    options: MoveOptions,
    title: str = "",
    only_propose: bool = False,
    is_shown: bool = False,
) -> Intent:
    """Return the next step for an incident's rule. What the actor may not approve alone is proposed."""
    objection = why_rule_cannot_rise(snapshot, incident)
    if objection:
        raise Refused(objection)
    rule = rule_of(snapshot, incident)
    if rule.memory and (title or any(text.strip() for text in sections.values())):
        raise Refused(f"its rule is written already; to change it, edit {rule.memory.id}")
    if rule.proposal:
        return Approve((rule.proposal.id,), options, to, is_shown=is_shown)
    if rule.memory:
        if only_propose or why_second_reviewer(snapshot, actor, Layer.POLICY):
            return Propose(rule.memory.ref, Layer.POLICY, options.justification)
        return Move((rule.memory.ref,), Layer.POLICY, options)
    to = to or default_rule_layer(snapshot, incident)
    if only_propose or why_second_reviewer(snapshot, actor, to):
        return ProposeRule(incident.path, title, sections, to, options)
    return AdoptRule(incident.path, title, sections, to, options)
