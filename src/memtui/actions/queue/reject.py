"""Reject proposals. Their text stays in the audit entry, or in the folder of rejected proposals."""

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import describe_proposals, find_proposals, label
from memtui.actions.engine.moving import witness_marks
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.governance.put_back import stage_put_back
from memtui.frozen import frozen
from memtui.model.audit_names import REJECT
from memtui.model.paths import REJECTED
from memtui.model.proposal import Proposal, ProposalKind
from memtui.queries.governance.content_checks import find_secret
from memtui.text.content import line_end, text_sha256
from memtui.text.display import quoted
from memtui.text.frontmatter import set_keys

_MOST_LINES_LOGGED = 12


@frozen
class Reject(Intent):
    names: tuple[str, ...]
    reason: str = ""
    tell_author: bool = False
    """Append the reason to a file that the author reads, if there is one."""

    audit = AuditAction(REJECT)

    def stage(self, staging: Staging) -> Outcome:
        proposals = find_proposals(staging, self.names)
        for proposal in proposals:
            about = label(proposal, proposals)
            if proposal.kind is ProposalKind.UNREVIEWED:
                stage_put_back(staging, proposal, about)
                continue
            if proposal.to:
                staging.check(gates.owner_gate(staging, proposal.to, _workstream_of(proposal)), about)
            remove_request(staging, proposal)
            _record(staging, proposal)
            self._reply(staging, proposal, about)
        return Outcome(f"Reject {describe_proposals(proposals)}", self.reason)

    def _reply(self, staging: Staging, proposal: Proposal, about: str) -> None:
        layout = next((layout for layout in staging.layouts if layout.mailbox(proposal)), None)
        if layout:
            staging.offer("tell_author")
        if not self.tell_author:
            return
        if not layout:
            author = proposal.author or "its author"
            staging.warn(
                "reply", f"{author} has no history to reply in; the reason is in the audit log", about
            )
            return
        staging.note_quote(proposal.path)
        title = proposal.path if find_secret(proposal.title) else quoted(proposal.title)
        message = f"The proposal {title} was rejected"
        if self.reason:
            message += f": {self.reason}"
        staging.workspace.append(layout.mailbox(proposal), layout.format_reply(message, staging.actor.name))


def _workstream_of(proposal: Proposal) -> str:
    if proposal.justification.workstream or not proposal.subject:
        return proposal.justification.workstream
    return proposal.subject.workstream


def remove_request(staging: Staging, proposal: Proposal) -> None:
    """Take away whatever puts the proposal in the queue. A suggestion needs only the audit entry."""
    memory = proposal.subject
    if proposal.kind is ProposalKind.LOAD:
        staging.workspace.write(
            proposal.path, set_keys(proposal.text, {"load": None}, line_end(proposal.text))
        )
    elif proposal.kind is ProposalKind.STATUS and memory:
        staging.rewrite(memory, staging.layout(memory.layout).with_review_result(memory, is_accepted=False))
    elif not proposal.kind.is_derived:
        _keep_if_long(staging, proposal.path)
        staging.workspace.put(proposal.path, None)


def _keep_if_long(staging: Staging, path: str) -> None:
    """Move a long, committed proposal aside. Git sees a rename, where the log would have to copy it all."""
    text = staging.workspace.read(path)
    if not text or text.content.count("\n") <= _MOST_LINES_LOGGED or find_secret(text.content):
        return
    target = f"{REJECTED}/{text_sha256(text.content)[:8]}/{path.rpartition('/')[2]}"
    context = staging.context
    if context.history.is_tracked(path) and not context.private_files([path, target]):
        staging.workspace.put(target, text)


def _record(staging: Staging, proposal: Proposal) -> None:
    """Log the text, so that a similar proposal gets a warning. Its uses so far must not suggest it again."""
    memory = proposal.subject
    if not memory or proposal.new_text or proposal.kind in (ProposalKind.SUBMISSION, ProposalKind.LOAD):
        staging.entry.record_proposal(proposal)
        return
    staging.entry.keep(memory)
    staging.entry.record(memory, memory, proposal, marks=witness_marks(memory))
