"""The text that a reader gets at start-up."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from itertools import accumulate

from memtui.layouts.importance import Importance
from memtui.layouts.native.start_up import loaded
from memtui.layouts.registry import detect_layouts
from memtui.model.layer import Layer, Load, Status
from memtui.model.profile import LoadedAs, LoadedFile, Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.profiles import find_profile
from memtui.queries.budget.weights import Weight, loaded_memories, weights_of
from memtui.queries.queue.outcomes import outcomes
from memtui.snapshot.profiles import NATIVE, native_profile
from memtui.text.content import with_lf
from memtui.text.display import shorten, some_of, visible_line
from memtui.text.globs import matches
from memtui.text.tokens import estimate_tokens

_NAMED, _RULING_DAYS = 8, 7


@dataclass(frozen=True)
class StartUpText:
    profile: Profile
    files: tuple[LoadedFile, ...]
    """In order. One with no path is memtui's own remark."""
    dropped: tuple[Weight, ...] = ()

    @cached_property
    def text(self) -> str:
        texts = (file.text for file in self.files if file.role is not LoadedAs.TOOLS)
        return "\n".join(with_lf(text).rstrip("\n") + "\n" for text in texts if text.strip())

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text)


def reader_profile(snapshot: Snapshot, name: str = "", workstream: str = "", agent: str = "") -> Profile:
    """A workstream need have no memory yet. An agent that names no profile also gets the native one."""
    workstream = next(
        (known for known in snapshot.workstreams if known.casefold() == workstream.casefold()), workstream
    )
    if name and name != NATIVE:
        named = find_profile(snapshot, name)
        if named.layout != NATIVE or not agent:
            return named
        workstream = named.name.partition(":")[2]
    native = native_profile(snapshot, workstream, agent)
    native = replace(native, files=(*native.files, *_rulings_for(snapshot, agent)))
    others = [profile for profile in snapshot.profiles if profile.layout != NATIVE]
    readers = {agent.casefold(), workstream.casefold()} - {""}
    own = next((profile for profile in others if profile.name.partition(":")[2].casefold() in readers), None)
    is_foreign = others and not snapshot.context.config.names_folder
    other = own or (next((p for p in others if ":" not in p.name), others[0]) if is_foreign else None)
    if name or not other:
        return native
    kept_for_it = (file for file in native.files if file.role is not LoadedAs.TOOLS and (agent or workstream))
    return replace(other, files=(*other.files, *kept_for_it))


def _rulings_for(snapshot: Snapshot, agent: str) -> list[LoadedFile]:
    since = snapshot.context.now - timedelta(days=_RULING_DAYS)
    recent = [
        one for one in (outcomes(snapshot, agent) if agent else ()) if one.entry and one.entry.time > since
    ]
    text = "## Rulings on your proposals\n" + "".join(
        f"- {visible_line(str(one))}\n" for one in recent[:_NAMED]
    )
    return [
        LoadedFile.of(
            "", Layer.SCRATCH, text, note="rulings", role=LoadedAs.SUMMARY, importance=Importance.MESSAGES
        )
    ] * bool(recent)


def context_of(
    snapshot: Snapshot, profile: Profile, topics: Sequence[str] = (), max_tokens: int = 0
) -> StartUpText:
    files = [*profile.files, *_for_topics(snapshot, profile, topics)]
    whole = _remarked(snapshot, replace(profile, files=tuple(files)))
    return _within(snapshot, whole, max_tokens) if 0 < max_tokens < whole.tokens else whole


def _for_topics(snapshot: Snapshot, profile: Profile, topics: Sequence[str]) -> Iterator[LoadedFile]:
    """A topic is a word of `when`, or a file that a rule's globs match. Scratch has had no review."""
    wanted = [part.strip().casefold() for topic in topics for part in topic.split(",") if part.strip()]
    for memory in snapshot.memories if wanted else ():
        is_anothers = memory.layer is Layer.WORKSTREAM and profile.workstreams is None
        may_load = (
            profile.sees(memory) and memory.load is Load.ON_DEMAND and memory.layer is not Layer.SCRATCH
        )
        if may_load and not is_anothers and not profile.loads(memory.path):
            patterns = [pattern.casefold() for pattern in memory.topics]
            if any(matches(pattern, topic) for pattern in patterns for topic in wanted):
                yield loaded(memory, snapshot.context.today)


def _remarked(snapshot: Snapshot, profile: Profile) -> StartUpText:
    """Another tool reads its own files, so a caution that they do not spell out is added at the end."""
    shelves = {layout.name: layout.archiver for layout in detect_layouts(snapshot.context)}
    lines = [
        f"- {visible_line(memory.title)} ({memory.path}:{memory.line}): {caution}\n"
        for memory in loaded_memories(snapshot, profile)
        if (caution := memory.caution(snapshot.context.today))
        and memory.layout != NATIVE
        and not (memory.doubted and shelves[memory.layout].with_doubt(memory, False) != memory.text)
    ]
    remarks = [_remark("## Doubted or due: verify first\n" + "".join(lines))] if lines else []
    return StartUpText(profile, (*profile.files, *remarks))


def _remark(text: str) -> LoadedFile:
    return LoadedFile.of("", Layer.INDEX, text, note="added by memtui context", role=LoadedAs.SUMMARY)


def _importance(weight: Weight, today: date) -> tuple[object, ...]:
    file, memory = weight.file, weight.memory
    usual = file.layer.rank if file.role is not LoadedAs.FILE or memory else Layer.DECISION.rank
    rank = usual if file.importance is None else file.importance
    if not memory:
        return (False, True, rank, True, 0, date.max)
    is_current = memory.status is Status.ACTIVE
    is_kept = memory.pinned or memory.is_directive
    return (
        is_kept,
        is_current,
        rank,
        not memory.caution(today),
        len(memory.witnesses),
        memory.created or date.min,
    )


def _within(snapshot: Snapshot, whole: StartUpText, limit: int) -> StartUpText:
    weights = weights_of(snapshot, whole.profile)
    droppable = [
        w
        for w in weights
        if w.file.layer is not Layer.POLICY and w.file.role is not LoadedAs.TOOLS and w.tokens
    ]
    droppable.sort(key=lambda weight: _importance(weight, snapshot.context.today))
    excess = whole.tokens - limit
    count = bisect_left(list(accumulate(weight.tokens for weight in droppable)), excess)
    while (context := _without(snapshot, whole, droppable[: count + 1], limit)).tokens > limit:
        if (count := count + 1) >= len(droppable):
            over = f"What is left is over {limit:,} tokens, because a policy is never dropped.\n"
            return replace(context, files=(*context.files, _remark(over)))
    return context


def _without(snapshot: Snapshot, whole: StartUpText, dropped: Sequence[Weight], limit: int) -> StartUpText:
    texts = {id(file): file.text for file in whole.profile.files}
    for weight in dropped:
        entry = weight.memory.text.rstrip("\r\n") if weight.memory and weight.memory.is_entry else None
        text = texts[id(weight.file)]
        texts[id(weight.file)] = text.replace(entry, "", 1) if entry else ""
    tidied = (
        (file, re.sub(r"(?:\r?\n(?:---)?){3,}\r?\n", "\n\n", texts[id(file)])) for file in whole.profile.files
    )
    files = [file if texts[id(file)] is file.text else replace(file, text=text) for file, text in tidied]
    context = _remarked(snapshot, replace(whole.profile, files=tuple(file for file in files if file.text)))
    if not dropped:
        return context
    names = some_of([shorten(visible_line(weight.title), 50) for weight in reversed(dropped)], _NAMED)
    said = _remark(f"Dropped to fit {limit:,} tokens: {names}.\n")
    return StartUpText(context.profile, (*context.files, said), tuple(dropped))
