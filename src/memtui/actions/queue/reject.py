"""Reject proposals. Their text stays in the audit entry."""

from dataclasses import dataclass

from memtui.actions.engine import gates
from memtui.actions.engine.plan import Intent, Outcome, named
from memtui.actions.engine.staging import Staging
from memtui.actions.governance.accept import stage_put_back
from memtui.actions.queue.approve import find_proposals
from memtui.model.change import Check, Mark, Verdict
from memtui.model.proposal import Proposal, ProposalKind
from memtui.queries.governance.content_checks import find_secret
from memtui.text.content import line_end
from memtui.text.display import quoted
from memtui.text.frontmatter import set_keys


@dataclass(frozen=True)
class Reject(Intent):
    names: tuple[str, ...]
    reason: str = ""
    tell_author: bool = False
    """Append the reason to a file that the author reads, where there is one."""

    def stage(self, staging: Staging) -> Outcome:
        proposals = find_proposals(staging, self.names)
        staging.needs_confirmation = len(proposals) > 1
        for proposal in proposals:
            about = proposal.title if len(proposals) > 1 else ""
            if proposal.kind is ProposalKind.UNREVIEWED:
                stage_put_back(staging, proposal, about)
                continue
            if proposal.to:
                workstream = proposal.justification.workstream or (
                    proposal.subject and proposal.subject.workstream
                )
                owners = gates.owner_gate(staging.base.context, staging.actor, proposal.to, workstream or "")
                staging.check(owners, about)
            if proposal.kind is ProposalKind.LOAD:
                staging.workspace.write(
                    proposal.path, set_keys(proposal.text, {"load": None}, line_end(proposal.text))
                )
            elif proposal.kind is ProposalKind.STATUS and (record := proposal.subject):
                staging.rewrite(record, staging.layout(record.layout).with_verdict(record, False))
            elif not proposal.kind.is_derived:
                staging.workspace.put(proposal.path, None)
            _record(staging, proposal)
            self._reply(staging, proposal, about)
        return Outcome("reject", f"Reject {named([p.title for p in proposals], 'proposal')}", self.reason)

    def _reply(self, staging: Staging, proposal: Proposal, about: str) -> None:
        layout = next((layout for layout in staging.layouts if layout.mailbox(proposal)), None)
        if layout:
            staging.offers.add("tell_author")
        if layout and self.tell_author:
            staging.quoted.add(proposal.path)
            title = proposal.path if find_secret(proposal.title) else quoted(proposal.title)
            message = f"The proposal {title} was rejected" + (self.reason and f": {self.reason}")
            staging.workspace.append(
                layout.mailbox(proposal), layout.format_reply(message, staging.actor.name)
            )
        elif self.tell_author:
            message = f"{proposal.author or 'its author'} has no history; the reason is in the audit log"
            staging.check([Check("reply", Verdict.WARNING, message)], about)


def _record(staging: Staging, proposal: Proposal) -> None:
    """Its text is kept, so that one like it is known again, and its uses so far are spent."""
    subject = proposal.subject
    if not subject or proposal.new_text or proposal.kind in (ProposalKind.SUBMISSION, ProposalKind.LOAD):
        staging.record_proposal(proposal)
        return
    staging.keep(subject)
    marks = {Mark.WITNESSES: str(len(subject.witnesses))} if subject.witnesses else {}
    staging.record(subject, subject, proposal, marks=marks)
