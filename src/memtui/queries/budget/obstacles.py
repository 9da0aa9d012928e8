"""Say what keeps a profile over a limit."""

from collections import Counter
from collections.abc import Iterator

from memtui.model.layer import Layer
from memtui.model.profile import LoadedAs, LoadedFile, Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.fit import steps_in
from memtui.queries.budget.slimming.units import why_it_stays
from memtui.queries.budget.weights import memories_in, title_of
from memtui.text.display import join_names, shorten


def obstacles(snapshot: Snapshot, profile: Profile, offer: str) -> str:
    """Describe what a fit does not move by itself, the largest group first.

    `offer` is the name for the policy text that it could move.
    """
    groups: dict[str, Counter[str]] = {}
    for file in profile.files:
        for group, name, tokens in _parts_of(snapshot, profile, file, offer):
            if tokens > 0:
                groups.setdefault(group, Counter())[name] += tokens
    parts = []
    for group, names in sorted(groups.items(), key=lambda item: -item[1].total()):
        examples = join_names([shorten(name, 40) for name, _ in names.most_common()], 2)
        parts.append(f"{group} {names.total():,} ({examples})")
    return f"In the way: {'; '.join(parts)}."


def _parts_of(
    snapshot: Snapshot, profile: Profile, file: LoadedFile, offer: str
) -> Iterator[tuple[str, str, int]]:
    """Yield a group, a name and a number of tokens for each part of a file."""
    name = file.path.rpartition("/")[2] if file.role is LoadedAs.FILE else title_of(file)
    if file.is_vendors:
        yield "a vendor's own prompt", name, file.tokens
        return
    rest = file.tokens
    for memory in memories_in(snapshot, profile, file):
        group = why_it_stays(memory)
        if group and file.layer is not Layer.POLICY:
            tokens = min(memory.tokens, rest)
            rest -= tokens
            yield group, memory.title, tokens
    for step in steps_in(snapshot, profile, file):
        saving = min(step.savings[step.default], rest)
        rest -= saving
        if step.reason.is_policy:
            yield offer, step.memory.title, saving
        elif step.loses_text:
            yield "text that can only be archived", step.memory.title, saving
    if file.layer is Layer.POLICY:
        yield "policy", name, rest
    elif file.path in snapshot.by_path and file.importance is None:
        yield "rules, titles and pointers", name, rest
    else:
        yield "lists and tools", name, rest
