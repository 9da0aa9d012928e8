"""List the largest blocks that a profile loads at start, for an agent that reviews the memory."""

from collections.abc import Iterator

from memtui.model.profile import LoadedAs, Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.profiles import requested_profile
from memtui.queries.budget.weights import memories_in, memories_of_file
from memtui.queries.reach.outline import OutlineRow, outline_of
from memtui.text.blocks.tree import Kind
from memtui.text.display import counted, one_line


def _heaviest_blocks(snapshot: Snapshot, profile: Profile) -> list[OutlineRow]:
    """Return the innermost sections, and the entries and notes that have none. No two overlap."""
    rows: list[OutlineRow] = []
    for file in profile.files:
        memories = memories_in(snapshot, profile, file)
        if not memories and file.role is LoadedAs.FILE:  # an index, whose entries are its blocks
            for index in memories_of_file(snapshot, file):
                rows += _entries(outline_of(snapshot, index))
        for memory in memories:
            rows += _innermost_sections(outline_of(snapshot, memory))
    return sorted(rows, key=lambda row: -row.memory.tokens)


def _innermost_sections(row: OutlineRow) -> Iterator[OutlineRow]:
    if not any(child.shape is Kind.SECTION for child in row.children):
        yield row
        return
    for child in row.children:
        yield from _innermost_sections(child)


def _entries(row: OutlineRow) -> Iterator[OutlineRow]:
    for child in row.children:
        if child.shape is Kind.SECTION:
            yield from _entries(child)
        else:
            yield child


def describe_heaviest(snapshot: Snapshot, name: str, agent: str, most: int) -> str:
    """Describe the named profile. With no name, take the agent's own, or else the heaviest."""
    if not name and not snapshot.profiles:
        return "Nothing loads at start."
    if name:
        profile = requested_profile(snapshot, name)
    else:
        profile = next((each for each in snapshot.profiles if each.name == agent), snapshot.profiles[0])
    lines = [f"{profile.name} loads about {profile.tokens:,} tokens; its limit is {profile.limit:,}."]
    for row in _heaviest_blocks(snapshot, profile)[:most]:
        size = f"{counted(row.memory.tokens, 'token')}, {counted(row.rule_count, 'rule')}"
        lines.append(one_line(f"{row.place} [{size}] {row.memory.title}"))
    return "\n".join(lines)
