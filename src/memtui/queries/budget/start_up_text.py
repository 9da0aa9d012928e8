"""Build the text that an agent gets at start-up, and shorten it to a token limit."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from itertools import accumulate

from memtui.frozen import frozen
from memtui.layouts.importance import Importance, drop_order
from memtui.layouts.native.start_up import loaded
from memtui.layouts.registry import archiver_of, layouts_of
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.profile import LoadedAs, LoadedFile, Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.profiles import most_general, requested_profile
from memtui.queries.budget.weights import Weight, loaded_memories, weights_of
from memtui.queries.queue.outcomes import ended_since
from memtui.snapshot.profiles import NATIVE, native_profile
from memtui.snapshot.start_hook import without_start_hook
from memtui.text.content import with_lf
from memtui.text.display import join_names, shorten, visible_line
from memtui.text.globs import matches
from memtui.text.regex import Regex
from memtui.text.tokens import estimate_tokens

_MAX_LISTED = 8
_RECENT_OUTCOME_DAYS = 7
_BLANK_LINES_AND_RULES = Regex(r"(?:\r?\n(?:---)?){3,}\r?\n")


@frozen
class StartUpText:
    profile: Profile
    files: tuple[LoadedFile, ...]
    """The files in the order of loading. One with no path is a note that memtui adds."""
    dropped: tuple[Weight, ...] = ()

    @cached_property
    def text(self) -> str:
        texts = (file.text for file in self.files if file.role is not LoadedAs.TOOLS)
        return "\n".join(with_lf(text).rstrip("\n") + "\n" for text in texts if text.strip())

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text)


def reader_profile(
    snapshot: Snapshot, name: str = "", workstream: str = "", agent: str = "", folder: str = ""
) -> Profile:
    """Return what an agent loads: the named profile, or else the one that fits its name or workstream.

    The workstream may be new. An agent of another tool also gets memtui's own memory and messages.
    `folder` is the subfolder in which the agent's client was started.
    """
    workstream = _as_named_in_store(snapshot, workstream)
    if name and name != NATIVE:
        named = requested_profile(snapshot, name, folder)
        if named.layout != NATIVE or not agent:
            return named
        workstream = named.name.partition(":")[2]
    native = native_profile(snapshot, workstream, agent)
    if agent:
        native = replace(native, files=(*native.files, *_recent_outcomes(snapshot, agent)))
    other = _profile_of_other_tool(snapshot, workstream, agent)
    if name or not other:
        return native
    other = requested_profile(snapshot, other.name, folder)
    if not agent and not workstream:
        return other
    other = without_start_hook(other)  # it prints the native files too, as far as they fit
    native_files = [file for file in native.files if file.role is not LoadedAs.TOOLS]
    return replace(other, files=(*other.files, *native_files))


def _as_named_in_store(snapshot: Snapshot, workstream: str) -> str:
    for name in snapshot.workstreams:
        if name.casefold() == workstream.casefold():
            return name
    return workstream


def _profile_of_other_tool(snapshot: Snapshot, workstream: str, agent: str) -> Profile | None:
    """Return the profile named after the agent or workstream, or the default if there is no native folder."""
    others = [profile for profile in snapshot.profiles if profile.layout != NATIVE]
    names = {name.casefold() for name in (agent, workstream) if name}
    for profile in others:
        if profile.name.partition(":")[2].casefold() in names:
            return profile
    if not others or snapshot.context.config.names_folder:
        return None
    own = [profile for profile in others if profile.name == agent.casefold()]
    return own[0] if own else most_general(others)


def _recent_outcomes(snapshot: Snapshot, agent: str) -> Iterator[LoadedFile]:
    """Yield a list of what happened to the agent's proposals lately, if anything did."""
    since = snapshot.context.now - timedelta(days=_RECENT_OUTCOME_DAYS)
    recent = ended_since(snapshot, agent, since)
    if recent:
        lines = [f"- {visible_line(str(outcome))}\n" for outcome in recent[:_MAX_LISTED]]
        text = "## What happened to your proposals\n" + "".join(lines)
        yield LoadedFile.of(
            "", Layer.SCRATCH, text, note="rulings", role=LoadedAs.SUMMARY, importance=Importance.MESSAGES
        )


def start_up_text_of(
    snapshot: Snapshot, profile: Profile, topics: Sequence[str] = (), max_tokens: int = 0
) -> StartUpText:
    """Build a profile's start-up text, with the memories for some topics, within `max_tokens` if given."""
    files = (*profile.files, *_files_for_topics(snapshot, profile, topics))
    whole = _with_warnings(snapshot, replace(profile, files=files))
    if 0 < max_tokens < whole.tokens:
        return _shortened(snapshot, whole, max_tokens)
    return whole


def _files_for_topics(snapshot: Snapshot, profile: Profile, topics: Sequence[str]) -> Iterator[LoadedFile]:
    """Yield the on-demand memories for some topics. A topic is a word of `when`, or a file path."""
    wanted = [part.strip().casefold() for part in ",".join(topics).split(",") if part.strip()]
    if not wanted:
        return
    for memory in snapshot.memories:
        if _may_load_on_demand(profile, memory):
            patterns = [pattern.casefold() for pattern in memory.topics]
            if any(matches(pattern, topic) for pattern in patterns for topic in wanted):
                yield loaded(memory, snapshot.context.today)


def _may_load_on_demand(profile: Profile, memory: Memory) -> bool:
    if memory.layer is Layer.SCRATCH:
        return False  # nobody has reviewed it
    if memory.layer is Layer.WORKSTREAM and profile.workstreams is None:
        return False  # the profile belongs to no workstream
    return memory.load is Load.ON_DEMAND and profile.sees(memory) and not profile.loads(memory.path)


def _with_warnings(snapshot: Snapshot, profile: Profile) -> StartUpText:
    """Add a list of the doubted and due memories in other tools' files, unless their text already says so."""
    layouts = layouts_of(snapshot)
    blocks = [block for block in snapshot.marked_blocks if profile.loads(block.path)]
    lines = []
    for memory in (*loaded_memories(snapshot, profile), *blocks):
        warning = memory.reason_to_verify(snapshot.context.today)
        if not warning or (memory.layout == NATIVE and not memory.is_block):
            continue
        is_flagged = memory.doubted and archiver_of(layouts, memory).with_doubt(memory, False) != memory.text
        if not is_flagged:
            lines.append(f"- {visible_line(memory.title)} ({memory.path}:{memory.line}): {warning}\n")
    if not lines:
        return StartUpText(profile, profile.files)
    return StartUpText(profile, (*profile.files, _note("## Doubted or due: verify first\n" + "".join(lines))))


def _note(text: str) -> LoadedFile:
    return LoadedFile.of("", Layer.INDEX, text, note="added by memtui context", role=LoadedAs.SUMMARY)


def _shortened(snapshot: Snapshot, whole: StartUpText, limit: int) -> StartUpText:
    """Drop the least important parts until the text fits the limit. A policy is never dropped."""
    droppable = [
        weight
        for weight in weights_of(snapshot, whole.profile)
        if weight.tokens and weight.file.layer is not Layer.POLICY and weight.file.role is not LoadedAs.TOOLS
    ]
    droppable.sort(key=lambda weight: drop_order(weight.file, weight.memory, snapshot.context.today))
    running_totals = list(accumulate(weight.tokens for weight in droppable))
    count = bisect_left(running_totals, whole.tokens - limit) + 1
    shorter = _without(snapshot, whole, droppable[:count], limit)
    # The note that names what was dropped takes tokens too, so more may have to go.
    while shorter.tokens > limit and count < len(droppable):
        count += 1
        shorter = _without(snapshot, whole, droppable[:count], limit)
    if shorter.tokens <= limit:
        return shorter
    note = _note(f"What is left is over {limit:,} tokens, because a policy is never dropped.\n")
    return replace(shorter, files=(*shorter.files, note))


def _without(snapshot: Snapshot, whole: StartUpText, dropped: Sequence[Weight], limit: int) -> StartUpText:
    new_texts: dict[int, str] = {}  # by id(), since two files can be equal
    for weight in dropped:
        if weight.memory and weight.memory.is_entry:
            text = new_texts.get(id(weight.file), weight.file.text)
            new_texts[id(weight.file)] = text.replace(weight.memory.text.rstrip("\r\n"), "", 1)
        else:
            new_texts[id(weight.file)] = ""
    files = []
    for file in whole.profile.files:
        text = new_texts.get(id(file), file.text)
        if text != file.text:
            file = replace(file, text=_BLANK_LINES_AND_RULES.sub("\n\n", text))
        if file.text:
            files.append(file)
    shorter = _with_warnings(snapshot, replace(whole.profile, files=tuple(files)))
    if not dropped:
        return shorter
    titles = [shorten(visible_line(weight.title), 50) for weight in reversed(dropped)]
    note = _note(f"Dropped to fit {limit:,} tokens: {join_names(titles, _MAX_LISTED)}.\n")
    return StartUpText(shorter.profile, (*shorter.files, note), tuple(dropped))
