"""The texts that govern agents, and how they differ from what a person has approved."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from memtui.layouts.document import Document
from memtui.model.approvals import Approvals, key_of
from memtui.model.change import NO_MARK
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.paths import CODEOWNERS, CONFIG_PATH
from memtui.model.proposal import Approved, Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.text.content import split_lines

SETTINGS, REMAINDER = "settings", "remainder"
"""The kinds of two things that are governed like a memory, but are none."""
_SAME_ENTRY = 60


def is_governed(memory: Memory) -> bool:
    is_stranded = memory.is_entry and memory.load is Load.NEVER
    return memory.layer in (Layer.POLICY, Layer.DECISION) and not memory.is_archived and not is_stranded


def governed(snapshot: Snapshot, paths: Iterable[str] | None = None) -> list[Memory]:
    """In those files, or in all. A record that says it is only proposed governs nothing yet."""
    found = []
    for path in (CONFIG_PATH, *CODEOWNERS, *snapshot.parsed_files) if paths is None else paths:
        parsed_file, held = snapshot.parsed_files.get(path), snapshot.by_path.get(path, ())
        if path in (CONFIG_PATH, *CODEOWNERS) and (text := snapshot.context.content(path)) is not None:
            found.append(Memory(path, path, Layer.POLICY, "", path, text, text, Load.NEVER, kind=SETTINGS))
        elif parsed_file and parsed_file.source and not parsed_file.proposals:
            found += filter(is_governed, held)
            found += _remainder(snapshot, path, parsed_file.source.content, held)
    return found


def _remainder(snapshot: Snapshot, path: str, content: str, held: Sequence[Memory]) -> list[Memory]:
    """What lies between a file's entries, less its title, is read by the agent all the same."""
    if held:
        layer = held[0].layer if held[0].is_entry and is_governed(held[0]) else None
    else:
        layer = next((f.layer for p in snapshot.profiles for f in p.files if f.path == path), None)
    if layer not in (Layer.POLICY, Layer.DECISION) or layer is None:
        return []
    lines = dict(enumerate(split_lines(content), 1))
    for memory in held:
        for number in range(memory.line, memory.line + (memory.line_count or 0)):
            lines.pop(number, None)
    rest = {number: line.rstrip() for number, line in lines.items() if line.strip("-*_ \t\r\n")}
    if len(rest) <= rest.get(1, "").startswith("# "):
        return []
    text, name = "\n".join(rest.values()) + "\n", path.rpartition("/")[2]
    title = f"The headings and comments of {name}"
    return [
        Memory(f"{path}#~", title, layer, "", path, text, text, Load.ALWAYS, line=min(rest), kind=REMAINDER)
    ]


def as_approved(memories: Sequence[Memory]) -> list[Approved]:
    above = {(b.path, b.line): a.hash for a, b in pairwise(memories) if a.path == b.path}
    return [
        Approved(
            m.id,
            m.path,
            m.layer.value,
            m.hash,
            m.text,
            above.get((m.path, m.line), NO_MARK) if m.is_entry else None,
        )
        for m in memories
    ]


def changes_between(
    olds: Iterable[Approved], news: Sequence[Memory]
) -> list[tuple[Approved | None, Memory | None]]:
    """A text is known again by its id, else by its hash, else (a retitled entry) by likeness."""
    known = {old.key: old for old in olds}
    same = {key_of(new) for new in news} & known.keys()
    settled = {(new.path, new.id) for new in news if key_of(new) in same}
    left = {key: old for key, old in known.items() if key not in same and (old.path, old.id) not in settled}
    fresh = [new for new in news if key_of(new) not in same]
    matched: dict[int, Approved] = {}
    for names in (("path", "id"), ("hash",), ("id",)):
        keys = {tuple(getattr(old, name) for name in names): key for key, old in left.items()}
        for position, new in enumerate(fresh):
            if position not in matched and (
                key := keys.pop(tuple(getattr(new, name) for name in names), None)
            ):
                matched[position] = left.pop(key)
    for position, new in enumerate(fresh):
        near = {k: (old.text or "")[:3000] for k, old in left.items() if old.path == new.path and old.follows}
        if near and new.is_entry and position not in matched:
            from rapidfuzz import fuzz, process  # late: an agent's append has no use for it

            if found := process.extractOne(
                new.text[:3000], near, scorer=fuzz.ratio, score_cutoff=_SAME_ENTRY
            ):
                matched[position] = left.pop(found[2])
    return [
        *((matched.get(position), new) for position, new in enumerate(fresh)),
        *((old, None) for old in left.values()),
    ]


def unreviewed(
    snapshot: Snapshot, approvals: Approvals, news: Sequence[Memory] | None = None
) -> Iterator[Proposal]:
    archived: set[str] | None = None
    for old, new in changes_between(approvals.texts.values(), governed(snapshot) if news is None else news):
        if old and old.text and old.layer == Layer.DECISION and (old.follows or old.id.endswith("#~")):
            archived = _archived_lines(snapshot) if archived is None else archived
            before, after = _lines(old.text), _lines(new.text if new else "")
            if after < before and before - after <= archived:  # its own tool has moved it to its archive
                continue
        named = new or old
        assert named
        layer = max((Layer(side.layer) for side in (old, new) if side), key=lambda layer: layer.rank)
        text = named.text or ""
        yield Proposal(
            id=f"{ProposalKind.UNREVIEWED}:{named.id}",
            kind=ProposalKind.UNREVIEWED,
            title=new.title if new else Document(named.path, text).title,
            layout=new.layout if new else "",
            path=named.path,
            text=text,
            to=layer,
            subject=new,
            approved=old,
            evidence=approvals.refusals.get(named.hash, ""),
        )


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n") if line.strip("-*_ \t\r")}


def _archived_lines(snapshot: Snapshot) -> set[str]:
    paths = {m.path for m in snapshot.memories if m.is_archived and m.is_entry and m.layer is Layer.DECISION}
    return {line for path in paths for line in _lines(snapshot.context.content(path) or "")}
