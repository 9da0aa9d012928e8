"""Give each proposal's file the memories and blocks that it names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from memtui.model.curation import Cited, Curation
from memtui.model.memory import Memory, highest_layer
from memtui.model.proposal import Proposal, ProposalKind

_ByName = Mapping[str, Sequence[Memory]]


def names_in(proposals: Sequence[Proposal]) -> set[str]:
    names = {proposal.subject_name for proposal in proposals}
    for proposal in proposals:
        if proposal.curation:
            names.update(cited.id for cited in proposal.curation.all_cited)
    return names


def with_subjects(proposals: Sequence[Proposal], memories: Sequence[Memory]) -> list[Proposal]:
    if not proposals:
        return []
    wanted = names_in(proposals)
    by_name: dict[str, list[Memory]] = {}
    for memory in memories:
        if memory.id in wanted or memory.path in wanted:
            for name in {memory.id, memory.ref}:
                by_name.setdefault(name, []).append(memory)
    linked = []
    for proposal in proposals:
        if proposal.curation:
            linked.append(_with_cited(proposal, proposal.curation, by_name))
        elif proposal.kind is ProposalKind.MOVE and proposal.subject_name:
            linked.append(_with_subject(proposal, by_name))
        else:
            linked.append(proposal)
    return linked


def _likeliest(candidates: Sequence[Memory], sha256: str) -> Sequence[Memory]:
    if len(candidates) == 1:
        return candidates
    in_use = [memory for memory in candidates if not memory.is_archived] or candidates
    return [memory for memory in in_use if memory.hash == sha256] or in_use


def _with_subject(proposal: Proposal, by_name: _ByName) -> Proposal:
    candidates = _likeliest(by_name.get(proposal.subject_name, ()), proposal.subject_sha256)
    if len(candidates) == 1:
        return proposal.about(candidates[0])
    problem = "several memories have the id" if candidates else "no memory has the id"
    error = f"{proposal.path}:1: {problem} {proposal.subject_name}; set `subject` to a path, or reject it"
    return replace(proposal, error=proposal.error or error)


def _with_cited(proposal: Proposal, curation: Curation, by_name: _ByName) -> Proposal:
    def found(cited: Cited) -> Cited:
        candidates = _likeliest(by_name.get(cited.id, ()), cited.sha256)
        is_clear = len(candidates) == 1 and not candidates[0].is_archived
        return replace(cited, memory=candidates[0]) if is_clear else cited

    counterpart = found(curation.counterpart) if curation.counterpart else None
    curation = replace(curation, cited=tuple(map(found, curation.cited)), counterpart=counterpart)
    proposal = replace(proposal, curation=curation)
    for cited in curation.all_cited:
        if not cited.memory:
            error = f"{proposal.path}:1: {cited.id} has been reworded, moved or removed since; reject this"
            return replace(proposal, error=error)
    layer = highest_layer(cited.memory for cited in curation.all_cited if cited.memory)
    if curation.destination.to and curation.destination.to.rank > layer.rank:
        layer = curation.destination.to
    return replace(proposal, to=layer, title=curation.title)
