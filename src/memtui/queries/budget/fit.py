"""The moves that would bring a profile under a limit, the least missed first."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

from memtui.layouts.registry import detect_layouts
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.model.profile import LoadedAs, Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.ceilings import is_topic
from memtui.queries.budget.weights import DOCUMENT_TITLE, Weight, weights_of
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.similarity.duplicates import find_duplicates
from memtui.text.content import split_lines
from memtui.text.display import counted, shorten, some_of
from memtui.text.links import links_in, resolved
from memtui.text.tokens import estimate_tokens

_LARGE_DOCUMENT, _LONG, _WORTH_A_POINTER = 300, 600, 200
_RECENT_DAYS = 30
_MARGIN = 2
"""Tokens by which the estimate of a move may be out."""


class EvictTo(StrEnum):
    ARCHIVE = "archive"
    ON_DEMAND = "on-demand"


class EvictReason(StrEnum):
    """In the order in which they go."""

    STALE = "superseded, expired or repeated"
    DOCUMENT = "large plans, reports and handoffs"
    LONG = "long entries"
    REST = "the least used, oldest first"
    LISTED = "topics, for their index lines"


@dataclass(frozen=True)
class Candidate:
    memory: Memory
    path: str
    """The loaded file that would shrink."""
    ground: EvictReason
    why: str
    savings: Mapping[EvictTo, int]
    usual: EvictTo


Moves = Mapping[str, EvictTo]
"""By ref."""


def why_it_stays(memory: Memory) -> str:
    """What it counts as, among the things that never move; empty if it may."""
    reasons = {
        "policy": memory.layer is Layer.POLICY,
        "a person's directives": memory.is_directive,
        "pinned": memory.pinned,
        "files that their tool needs": memory.is_essential,
    }
    return next((reason for reason, holds in reasons.items() if holds), "")


def obstacles(snapshot: Snapshot, profile: Profile, with_kept: bool = False) -> str:
    kinds: dict[str, list[Weight]] = {}
    for weight in weights_of(snapshot, profile):
        kind = (
            why_it_stays(weight.memory)
            if weight.memory
            else "policy"
            if weight.file.layer is Layer.POLICY
            else "indexes, lists and tools"
        )
        if kind or with_kept:
            kinds.setdefault(kind or "entries that stay", []).append(weight)
    totals = {kind: sum(weight.tokens for weight in weights) for kind, weights in kinds.items()}
    parts = []
    for kind in sorted(filter(totals.get, kinds), key=lambda kind: -totals[kind]):
        heaviest = sorted(kinds[kind], key=lambda weight: -weight.tokens)
        parts.append(f"{kind} {totals[kind]:,} ({some_of([shorten(w.title, 40) for w in heaviest], 2)})")
    return f"In the way: {'; '.join(parts)}."


class FitPlan:
    def __init__(self, snapshot: Snapshot, profile: Profile, limit: int) -> None:
        self.snapshot, self.profile, self.limit = snapshot, profile, limit
        self._shelves = {layout.name: layout.archiver for layout in detect_layouts(snapshot.context)}
        weights = weights_of(snapshot, profile)
        self._repeats = {
            extra.ref: (kept, score)
            for kept, extra, score in find_duplicates(w.memory for w in weights if w.memory)[::-1]
        }
        movable = [(w, w.memory) for w in weights if w.memory and not why_it_stays(w.memory)]
        found = [*(self._candidate(weight, memory) for weight, memory in movable), *self._listed()]
        self.candidates = sorted(found, key=self._order)
        # Lines past an index's cut move up as others leave, and so undo the saving.
        indexes = {c.path for c in self.candidates if c.ground is EvictReason.LISTED}
        self._backlog = {
            path: sum(estimate_tokens(cut.text + "\n") for cut in profile.cut if cut.path == path)
            for path in indexes
        }

    def _candidate(self, weight: Weight, memory: Memory) -> Candidate:
        archiver, today = self._shelves[memory.layout], self.snapshot.context.today
        savings = {EvictTo.ARCHIVE: max(0, weight.tokens - _MARGIN)}
        if path := archiver.on_demand_path(memory):
            savings[EvictTo.ON_DEMAND] = (
                savings[EvictTo.ARCHIVE] - estimate_tokens(archiver.pointer(memory, path)) - _MARGIN
            )
        elif memory.loads_at_start and archiver.with_load(memory, Load.ON_DEMAND):
            savings[EvictTo.ON_DEMAND] = savings[EvictTo.ARCHIVE]
        savings = {way: saved for way, saved in savings.items() if saved > 0 or way is EvictTo.ARCHIVE}
        document = DOCUMENT_TITLE.search(memory.title) if weight.tokens >= _LARGE_DOCUMENT else None
        day = memory.verified or memory.created
        is_alive = bool(memory.witnesses or (day and (today - day).days <= _RECENT_DAYS))
        if stale := self._staleness(memory):
            return Candidate(memory, weight.file.path, EvictReason.STALE, stale, savings, EvictTo.ARCHIVE)
        if document:
            ground, what = EvictReason.DOCUMENT, f"a large document ({document[1].lower()})"
        else:
            ground, what = (
                (EvictReason.LONG, "a long entry") if weight.tokens >= _LONG else (EvictReason.REST, "")
            )
        is_worth_it = not memory.is_entry or (
            weight.tokens >= _WORTH_A_POINTER and (is_alive or not document)
        )
        usual = EvictTo.ON_DEMAND if EvictTo.ON_DEMAND in savings and is_worth_it else EvictTo.ARCHIVE
        return Candidate(memory, weight.file.path, ground, self._why(what, memory), savings, usual)

    def _staleness(self, memory: Memory) -> str:
        lineage = lineage_of(self.snapshot)
        successors = [new for new in lineage.successors(memory) if not new.status.is_retired]
        if memory.status is Status.SUPERSEDED or successors:
            return "superseded" + (f' by "{shorten(successors[0].title, 50)}"' if successors else "")
        if memory.status is Status.EXPIRED:
            return f"expired on {memory.expires}"
        kept, score = self._repeats.get(memory.ref, (None, 0))
        return (
            f'a duplicate: {score}% like "{shorten(kept.title, 50)}" ({kept.path}:{kept.line})'
            if kept
            else ""
        )

    def _why(self, what: str, memory: Memory) -> str:
        day = memory.verified or memory.created
        age = f"{counted(max(0, (self.snapshot.context.today - day).days), 'day')} old" if day else "undated"
        use = (
            "doubted"
            if memory.doubted
            else counted(len(memory.witnesses), "use")
            if memory.witnesses
            else "no recorded use"
        )
        return ", ".join(filter(None, [what, age, use]))

    def _listed(self) -> Iterator[Candidate]:
        """Only where the index is a file that its tool reads. A generated one has a cap of its own."""
        for file in self.profile.files:
            if file.layer is Layer.INDEX and file.role is LoadedAs.FILE and file.importance is None:
                lines = [
                    *split_lines(file.text),
                    *(cut.text for cut in self.profile.cut if cut.path == file.path),
                ]
                for line in lines:
                    targets = [resolved(link.target, file.path) for link in links_in(line)]
                    for memory in self.snapshot.by_path.get(targets[0], ()) if len(targets) == 1 else ():
                        if is_topic(memory) and not why_it_stays(memory):
                            savings = {EvictTo.ARCHIVE: max(0, estimate_tokens(line) - 1)}
                            yield Candidate(
                                memory,
                                file.path,
                                EvictReason.LISTED,
                                self._why("an index line", memory),
                                savings,
                                EvictTo.ARCHIVE,
                            )

    def _order(self, candidate: Candidate) -> tuple[object, ...]:
        """Sizes within a factor of two are a tie, which use and age break."""
        memory, by_size = candidate.memory, candidate.ground not in (EvictReason.REST, EvictReason.LISTED)
        return (
            list(EvictReason).index(candidate.ground),
            -candidate.savings[EvictTo.ARCHIVE].bit_length() * by_size,
            not memory.doubted,
            len(memory.witnesses),
            bool(memory.boundary_doubt),
            memory.kind == "state",
            memory.verified or memory.created or date.max,
        )

    def projected(self, moves: Moves) -> Profile:
        """The profile as the moves would leave it, by estimate."""
        saved: Counter[str] = Counter()
        for candidate in self.candidates:
            if way := moves.get(candidate.memory.ref):
                saved[candidate.path] += candidate.savings[way]
        files = (
            replace(
                file, tokens=max(0, file.tokens - max(0, saved[file.path] - self._backlog.get(file.path, 0)))
            )
            for file in self.profile.files
        )
        return replace(self.profile, files=tuple(files), limit=self.limit)

    def propose(self, kept: Collection[str] = (), way: EvictTo | None = None) -> dict[str, EvictTo]:
        """As few as get under the limit. If none do, all that could move."""
        free = [candidate for candidate in self.candidates if candidate.memory.ref not in kept]
        moves: dict[str, EvictTo] = {}
        for wanted in [way] if way else [None, EvictTo.ARCHIVE]:  # pointers cost tokens too
            ways = [
                (
                    c,
                    wanted
                    if wanted and wanted in c.savings and c.ground is not EvictReason.STALE
                    else c.usual,
                )
                for c in free
            ]

            def first(count: int, ways: Sequence[tuple[Candidate, EvictTo]] = ways) -> dict[str, EvictTo]:
                return {candidate.memory.ref: own for candidate, own in ways[:count]}

            count = bisect_left(range(len(ways) + 1), True, key=lambda count: self.is_met(first(count)))
            moves = first(count)
            if count <= len(ways):
                return self._sparing(moves)
        return moves

    def is_met(self, moves: Moves) -> bool:
        return self.projected(moves).tokens <= self.limit

    def _sparing(self, moves: dict[str, EvictTo]) -> dict[str, EvictTo]:
        """The last move may save so much that an earlier one is not needed."""
        room = self.limit - self.projected(moves).tokens
        for candidate in reversed(self.candidates):
            way = moves.get(candidate.memory.ref)
            if way and candidate.ground is not EvictReason.STALE and candidate.savings[way] <= room:
                room -= candidate.savings[moves.pop(candidate.memory.ref)]
        return moves
