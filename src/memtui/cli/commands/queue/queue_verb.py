from collections.abc import Sequence

from memtui.actions.engine.shared_warnings import split_shared
from memtui.actions.queue.checklist import QueueItem
from memtui.cli.commands.queue.shapes import proposal_shape
from memtui.cli.options import json_option
from memtui.cli.output import print_findings, print_json, say, warn
from memtui.cli.sessions import open_store_with_sessions
from memtui.cli.shapes import Shape
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.change import Check, Verdict
from memtui.model.memory import Memory
from memtui.model.proposal import ProposalKind
from memtui.queries.queue.condensing import proposed_tokens
from memtui.text.display import counted, one_line, shorten, visible_line
from memtui.text.secrets.detection import masked_text

_TITLE_WIDTH = 70
_LONGEST_PASSAGE = 300
_LAYER_WIDTH = 11


@verb(HelpGroup.QUEUE, "memtui queue --json", is_common=True)
@json_option
def queue_verb(as_json: bool) -> None:
    """List the proposals that wait for you, riskiest first."""
    curator = open_store_with_sessions()
    print_findings(curator.snapshot.serious_findings)
    items = curator.queue()
    checklists = curator.checklists([item.proposal for item in items])
    if as_json:
        print_json([_item_shape(item, checks) for item, checks in zip(items, checklists, strict=True)])
    elif items:
        _print_queue(items, checklists)
    else:
        warn("The queue is empty.")


def _item_shape(item: QueueItem, checks: Sequence[Check]) -> Shape:
    return proposal_shape(item.proposal, checks) | {"group": item.group or None}


def _print_queue(items: Sequence[QueueItem], checklists: Sequence[Sequence[Check]]) -> None:
    shared, own_checks = split_shared(checklists)
    for item, checks in zip(items, own_checks, strict=True):
        _print_item(item, checks)
    if shared:
        say()
    for check, count in shared.items():
        which = f"all {count}" if count == len(items) else f"{count} of the {len(items)}"
        say(visible_line(f"{check.verdict.glyph} For {which}: {check}"), "yellow")


def _print_item(item: QueueItem, checks: Sequence[Check]) -> None:
    proposal = item.proposal
    heading = visible_line(shorten(proposal.title, _TITLE_WIDTH))
    if proposal.held:
        heading += " (held)"
    if proposal.kind is ProposalKind.UNREVIEWED:
        heading += f" ({proposal.event} outside memtui)"
    say(f"{proposal.to or '?':<{_LAYER_WIDTH}}{heading}")

    facts = [proposal.id]
    if proposal.author:
        facts.append(f"by {proposal.author}")
    if proposal.drafted_by:
        facts.append(f"model-drafted by {proposal.drafted_by}")
    if proposal.subject or proposal.curation:
        facts.append("≈" + counted(proposed_tokens(proposal), "token"))
    say(" " * _LAYER_WIDTH + "  ".join(visible_line(fact) for fact in facts))
    if proposal.curation and proposal.justification.why:
        _print_detail(f"because: {proposal.justification.why}")
    if proposal.curation and proposal.curation.kept:
        for memory in proposal.curation.subjects:
            _print_detail(f"archives {_passage(memory)}")
        _print_detail(f"keeps {_passage(proposal.curation.kept)}")
    if item.is_of_run:
        _print_detail(f"one of {item.group_size} from one run: `memtui approve --group {item.group}`")
    if item.is_rewording:
        _print_detail(f"a rewording of {item.group}")
    if proposal.sentence.rstrip(".") not in heading + proposal.evidence:
        _print_detail(proposal.sentence)
    if proposal.evidence:
        _print_detail(proposal.evidence)
    for check in checks:
        if check.verdict is not Verdict.MET:
            _print_detail(f"{check.verdict.glyph} {check}", "yellow")


def _passage(memory: Memory) -> str:
    return f"{memory.path}:{memory.line}: {shorten(one_line(masked_text(memory.body)), _LONGEST_PASSAGE)}"


def _print_detail(text: str, colour: str | None = None) -> None:
    say(" " * _LAYER_WIDTH + visible_line(text), colour)
