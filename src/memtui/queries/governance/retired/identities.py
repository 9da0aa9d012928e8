"""Recognise a retired text by its path, its id or its digest, where comparing sentences cannot tell."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memtui.layouts.file_reader import is_generated_file
from memtui.layouts.registry import layouts_of
from memtui.model.change import Mark
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.retired.places import Sighting
from memtui.queries.governance.retired.retirements import ALL, REJECTED, Retirement
from memtui.queries.lifecycle.availability import why_not_archivable
from memtui.snapshot.blocks import all_blocks
from memtui.text.blocks.tree import Kind
from memtui.text.content import with_lf
from memtui.text.links import links_in, resolve_link
from memtui.text.passages import words_of
from memtui.text.same_words import digest_of, words_in

_FEWEST_WORDS = 8
"""With fewer, a section that has no date may be a part of a template."""


def _by_path(retirements: Sequence[Retirement]) -> dict[str, list[Retirement]]:
    by_path: dict[str, list[Retirement]] = {}
    for retirement in retirements:
        by_path.setdefault(retirement.path, []).append(retirement)
    return by_path


def whole_texts(retirements: Sequence[Retirement], memories: Sequence[Memory]) -> Iterator[Sighting]:
    """Yield what is back in its own file word for word, though it is short or its archive has lost it."""
    by_path = _by_path([each for each in retirements if not each.is_edit and not each.kept])
    for memory in memories:
        here = by_path.get(memory.path)
        if not here:
            continue
        yield from (Sighting(each, memory) for each in here if _is_record_in_force(each, memory))
        is_text_lost = any(not retirement.body for retirement in here)
        for text in [memory, *(all_blocks(memory) if is_text_lost else ())]:
            words = words_in(text.body)
            digest = digest_of(words)
            if why_not_archivable(text) or not words:
                continue
            is_short = text.is_entry and not text.is_block and not text.created and len(words) < _FEWEST_WORDS
            for retirement in here:
                if retirement.digest == digest and not is_short and _can_go_whole(retirement, text):
                    yield Sighting(retirement, text)


def _is_record_in_force(retirement: Retirement, memory: Memory) -> bool:
    """Tell whether it was retired by a status in its own file, and has lost that status."""
    subject = retirement.subject
    is_in_place = retirement.is_marked and not subject.old_path and retirement.how != REJECTED
    return is_in_place and subject.id == memory.id


def _can_go_whole(retirement: Retirement, memory: Memory) -> bool:
    """Tell whether all of it can be retired again. If some was meant to stay, it is judged by sentence."""
    if retirement.has_mark(Mark.STAYS, ALL) or any(memory.id == new.id for new in retirement.successors):
        return False
    return not retirement.body or Mark.STAYS not in retirement.subject.marks


def rejected_requests(retirements: Sequence[Retirement], proposals: Sequence[Proposal]) -> Iterator[Sighting]:
    """Yield each proposal that asks for just what was rejected, on the same grounds."""
    rejections = [each for each in retirements if each.how == REJECTED and not each.is_kept()]
    by_request = {_request_of(each.proposal): each for each in reversed(rejections) if each.proposal}
    by_text = {(each.subject.proposal, each.subject.text_sha256): each for each in reversed(rejections)}
    for proposal in proposals:
        retirement = None
        if proposal.kind in (ProposalKind.MOVE, ProposalKind.CURATION):
            retirement = by_request.get(_request_of(proposal))
        elif proposal.kind in (ProposalKind.LOAD, ProposalKind.STATUS) and proposal.subject:
            retirement = by_text.get((proposal.id, proposal.subject.hash))
        if retirement:
            yield Sighting(retirement, None, proposal)


def _request_of(proposal: Proposal) -> tuple[object, ...]:
    curation = proposal.curation
    if curation:  # a second review words its reason anew, so that does not count
        cited = tuple((each.id, each.sha256) for each in curation.all_cited)
        return (curation.action, cited, curation.destination, words_of(proposal.new_text))
    justification = replace(proposal.justification, why=words_of(proposal.justification.why))
    subject = (proposal.subject_name, proposal.subject_sha256)
    return (*subject, proposal.to, justification, words_of(proposal.new_text))


def index_lines(
    snapshot: Snapshot, retirements: Sequence[Retirement], memories: Sequence[Memory]
) -> Iterator[Sighting]:
    """Yield each index entry that is back without the retired note that it points to."""
    gone = {each.path: each for each in reversed(retirements) if each.path not in snapshot.parsed_files}
    indexes = [memory for memory in memories if memory.layer is Layer.INDEX] if gone else []
    for index in indexes:
        if is_generated_file(layouts_of(snapshot), index.path):
            continue
        if not any(resolve_link(link.target, index.path) in gone for link in links_in(index.text)):
            continue
        taken = ""
        for block in all_blocks(index):
            if block.shape not in (Kind.ITEM, Kind.ROW, Kind.ENTRY) or block.text.strip() in taken:
                continue
            paths = {resolve_link(link.target, index.path) for link in links_in(block.text)}
            retirement = gone.get(paths.pop()) if len(paths) == 1 else None
            # If the retirement took nothing out of this index, the line was never retired.
            if not retirement or all(diff.path != index.path for diff in retirement.entry.files):
                continue
            taken = block.text
            name = digest_of(words_in(block.text))
            if not retirement.is_kept(name):
                is_same = words_of(block.text) in words_of(with_lf(retirement.removed_lines(index.path)))
                yield Sighting(retirement, block, sentences=frozenset({name}), is_reworded=not is_same)
