"""Find text that a person had archived, superseded or rejected, and that is in use again."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from weakref import WeakKeyDictionary

from memtui.frozen import frozen
from memtui.model.audit import AuditEntry
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.retired.identities import index_lines, rejected_requests, whole_texts
from memtui.queries.governance.retired.matching import memories_in_use, overlaps
from memtui.queries.governance.retired.places import Sighting, sightings_in
from memtui.queries.governance.retired.retirements import REJECTED, Retirement, retirements_in
from memtui.snapshot.blocks import all_blocks, is_inside
from memtui.text.content import text_sha256, with_lf

_RESULTS: WeakKeyDictionary[Snapshot, Sequence["ReturnedText"]] = WeakKeyDictionary()


@frozen
class ReturnedText:
    id: str
    """The name by which `RetireAgain` and `KeepReturned` take it."""
    path: str
    line: int
    title: str
    text: str
    memory: Memory | None
    """The memory or the block as it is now. None for a proposal that is no memory itself."""
    proposal: Proposal | None
    """Set if it is back in the queue."""
    sightings: tuple[Sighting, ...]
    """Each retired text that is in this place. The first is the closest."""
    has_lost_successor: bool = False
    """What replaced it is gone, so to retire it again would leave neither."""

    @property
    def retirement(self) -> Retirement:
        return self.sightings[0].retirement

    @property
    def how(self) -> str:
        """`archived`, `superseded` or `rejected`."""
        return self.retirement.how

    @property
    def entry(self) -> AuditEntry:
        return self.retirement.entry

    @property
    def who(self) -> str:
        return self.entry.actor_name

    @property
    def when(self) -> datetime:
        return self.entry.time

    @property
    def why(self) -> str:
        return self.entry.reason

    @property
    def story(self) -> str:
        """Such as "Ann archived it on 2030-01-31: No longer true"."""
        story = f"{self.who} {self.how} it on {self.when:%Y-%m-%d}"
        return f"{story}: {self.why}" if self.why else story

    @property
    def is_reworded(self) -> bool:
        """Whether it has words that the retired text lacks."""
        return self.sightings[0].is_reworded

    @property
    def is_certain(self) -> bool:
        """Whether a person has decided on just this text, so that memtui may retire it again unasked."""
        return not (self.is_reworded or self.has_lost_successor or self.sightings[0].is_excerpt)

    @property
    def needs_archive_copy(self) -> bool:
        """Whether no archive has these words. The audit log has those of a rejected proposal."""
        if self.proposal:
            return False
        return self.is_reworded or (self.how != REJECTED and not self.retirement.copy)


def returned_text(snapshot: Snapshot) -> Sequence[ReturnedText]:
    """List the retired text that is in use again, and that no person has chosen to keep."""
    if snapshot not in _RESULTS:
        _RESULTS[snapshot] = returned_in(snapshot)
    return _RESULTS[snapshot]


def returned_in(snapshot: Snapshot, paths: Collection[str] | None = None) -> list[ReturnedText]:
    """Look in these files only, or in all. The highest layer comes first."""
    retirements = retirements_in(snapshot)
    if not retirements:
        return []
    memories = memories_in_use(snapshot, paths)
    proposals = [proposal for proposal in snapshot.proposals if paths is None or proposal.path in paths]
    sightings = [
        *whole_texts(retirements, memories),
        *index_lines(snapshot, retirements, memories),
        *rejected_requests(retirements, proposals),
    ]
    for of_one_text in overlaps(snapshot, retirements, memories):
        sightings += sightings_in(snapshot, of_one_text)
    sightings = [sighting for sighting in sightings if not _is_untouched(snapshot, sighting)]
    items = [_item(snapshot, group) for group in _by_place(sightings)]
    return sorted(
        items, key=lambda item: (-item.memory.layer.rank if item.memory else 0, item.path, item.line)
    )


def _is_untouched(snapshot: Snapshot, sighting: Sighting) -> bool:
    """Tell whether the text never left. An older release's entry does not record which copies stayed."""
    retirement, memory = sighting.retirement, sighting.memory
    if retirement.is_marked or not memory:
        return False
    record = snapshot.record_of(memory.holder)
    if record and record.subject.text_sha256 == memory.holder.hash:
        positions = snapshot.context.audit.positions
        if positions.get(record.entries[-1].hash, 0) >= positions[retirement.entry.hash]:
            return True
    content_hash = text_sha256(snapshot.context.content(memory.path) or "")
    return any(
        diff.after_sha256 == content_hash for diff in retirement.entry.files if diff.path == memory.path
    )


def _by_place(sightings: Sequence[Sighting]) -> Iterator[list[Sighting]]:
    """Group each sighting with those that are inside it."""

    def largest_first(sighting: Sighting) -> tuple[int, bool, bool, float]:
        size = len(sighting.memory.text) if sighting.memory else 0
        return -size, sighting.is_reworded, sighting.is_excerpt, -sighting.retirement.entry.time.timestamp()

    groups_by_holder: dict[str, list[list[Sighting]]] = {}
    for sighting in sorted(sightings, key=largest_first):
        memory = sighting.memory
        if not memory:
            yield [sighting]
            continue
        groups = groups_by_holder.setdefault(memory.holder.ref, [])
        outer = next((each for each in groups if each[0].memory and is_inside(memory, each[0].memory)), None)
        if outer:
            outer.append(sighting)
        else:
            groups.append([sighting])
    for groups in groups_by_holder.values():
        yield from groups


def _item(snapshot: Snapshot, sightings: Sequence[Sighting]) -> ReturnedText:
    first = sightings[0]
    memory, proposal = first.memory, first.proposal
    if memory and memory.path not in snapshot.by_path:
        submissions = (each for each in snapshot.proposals if each.kind is ProposalKind.SUBMISSION)
        proposal = next((each for each in submissions if each.path == memory.path), None)
    found = memory or proposal
    assert found
    return ReturnedText(
        id=text_sha256(f"{found.path} {first.retirement.name} {with_lf(found.text)}")[:10],
        path=found.path,
        line=memory.line if memory else 1,
        title=found.title,
        text=found.text,
        memory=memory,
        proposal=proposal,
        sightings=tuple(sightings),
        has_lost_successor=_has_lost_successor(snapshot, first),
    )


def _has_lost_successor(snapshot: Snapshot, sighting: Sighting) -> bool:
    """Tell whether the old text has taken the place of the new, as when a merge takes one side of a file."""
    memory = sighting.memory
    successors = [new for new in sighting.retirement.successors if memory and new.path == memory.path]
    if not memory or not successors:
        return False
    in_file = snapshot.by_path.get(memory.path, ())
    others = [other for other in in_file if other is not memory]
    if memory.is_block:
        others += all_blocks(memory.holder)
    others = [other for other in others if (other.line, other.text) != (memory.line, memory.text)]
    return not any(
        new.id == other.id or new.text_sha256 == other.hash for new in successors for other in others
    )
