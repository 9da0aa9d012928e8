"""Find and name the items of an action that takes one or many."""

from collections.abc import Sequence

from memtui.actions.engine import gates
from memtui.actions.engine.staging import Staging
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal
from memtui.queries.lookup import find_memory, find_proposal
from memtui.text.display import counted, quoted


def find_memories(staging: Staging, names: Sequence[str], expect: Sequence[str] = ()) -> list[Memory]:
    """Find the memories that the person reviews, each once. `expect` has the hashes that they saw."""
    named = [find_memory(staging.base, name) for name in names]
    for memory, expected_hash in zip(named, expect, strict=False):
        staging.check(gates.hash_gate(memory.hash, expected_hash), label(memory, named))
    memories = list({memory.ref: memory for memory in named}.values())
    _review(staging, memories)
    return memories


def find_proposals(staging: Staging, names: Sequence[str]) -> list[Proposal]:
    """Find the proposals that the person reviews, each once."""
    named = [find_proposal(staging.base, name) for name in names]
    proposals = list({(proposal.path, proposal.id): proposal for proposal in named}.values())
    _review(staging, proposals)
    return proposals


def _review(staging: Staging, items: Sequence[Memory | Proposal]) -> None:
    staging.expect_unchanged(*(item.hash for item in items))
    if len(items) > 1:
        staging.require_confirmation()


def label(item: Memory | Proposal, batch: Sequence[Memory | Proposal]) -> str:
    """Return what to put before the item's lines in the checklist. A single item needs nothing."""
    return item.title if len(batch) > 1 else ""


def title_or_count(titles: Sequence[str], noun: str, plural: str = "") -> str:
    """Return the title in quotes if there is one, or else a count such as "3 proposals"."""
    if len(titles) == 1:
        return quoted(titles[0])
    return counted(len(titles), noun, plural)


def describe_memories(memories: Sequence[Memory]) -> str:
    return title_or_count([memory.title for memory in memories], "memory", "memories")


def describe_proposals(proposals: Sequence[Proposal]) -> str:
    return title_or_count([proposal.title for proposal in proposals], "proposal")
