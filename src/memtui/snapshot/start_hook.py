"""What memtui's start hook gives a client: the native start-up read, as far as the client takes it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from memtui.frozen import frozen
from memtui.layouts.connection import PROGRAM, Hooks
from memtui.layouts.connections import CONNECTIONS
from memtui.layouts.importance import drop_order
from memtui.layouts.native.layout import NativeLayout
from memtui.model.caps import Cap
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.profile import Cut, LoadedAs, LoadedFile, Profile
from memtui.model.snapshot import Snapshot, StoreContext
from memtui.text.display import join_names, shorten, visible, visible_line
from memtui.text.secrets.detection import masked_text

_HOOK = f"{PROGRAM} hook start"
_OPENING = "This is your start-up context from memtui.\n"
_LEFT_OUT = (
    "## Left out, as there is no more room here\n"
    "Before you work, call memtui's `context` tool or run `memtui context`, to get: {names}.\n"
)
_ROOM_FOR_NAMES = 600
"""The characters that are kept free to name what is left out."""
_MOST_NAMED = 40
_LONGEST_NAME = 50


@frozen
class StartHook:
    files: Sequence[LoadedFile]
    """What it prints, in order."""
    left_out: Sequence[LoadedFile] = ()
    """What has no room, the most important first."""

    @property
    def text(self) -> str:
        return "".join(_printed(file.text) for file in self.files).rstrip()

    def fits(self, cap: Cap | None) -> bool:
        return not cap or cap.unit.measure(self.text + "\n") <= cap.amount


def start_hook(
    snapshot: Snapshot, native: Profile, client: Profile | None, cap: Cap | None, instructions: str = ""
) -> StartHook:
    """Choose what to print of the native profile, given what the client loads by itself.

    It stays under the client's cap, with the policies first. All but policies also stay under the
    profile's limit on tokens. `instructions` are for a client that gets none from the server.
    """
    files = [file for file in native.files if file.role is not LoadedAs.TOOLS and file.text.strip()]
    if client:
        files = [file for file in files if not _loads_whole(client, file.path)]
    if not files and not instructions:
        return StartHook(())
    opening = _note(instructions or _OPENING)
    whole = StartHook([opening, *files])
    if sum(file.tokens for file in files) <= native.limit and whole.fits(cap):
        return whole

    left_out = _files_to_leave_out(opening, _most_important_first(snapshot, files), cap, native.limit)
    if not left_out:
        return whole
    left_out_set = set(left_out)
    kept = [file for file in whole.files if file not in left_out_set]
    names = [_name_of(snapshot, file) for file in left_out]
    for count in range(min(len(names), _MOST_NAMED), 0, -1):
        hook = StartHook([*kept, _note(_LEFT_OUT.format(names=join_names(names, count)))], left_out)
        if hook.fits(cap):
            break
    return hook


def _loads_whole(client: Profile, path: str) -> bool:
    return client.loads(path) and path not in client.lost_lines


def _most_important_first(snapshot: Snapshot, files: Sequence[LoadedFile]) -> list[LoadedFile]:
    def rank(file: LoadedFile) -> tuple[object, ...]:
        return drop_order(file, _memory_in(snapshot, file), snapshot.context.today)

    policies = [file for file in files if file.layer is Layer.POLICY]
    others = [file for file in files if file.layer is not Layer.POLICY]
    return sorted(policies, key=rank, reverse=True) + sorted(others, key=rank, reverse=True)


def _files_to_leave_out(
    opening: LoadedFile, files: Sequence[LoadedFile], cap: Cap | None, token_limit: int
) -> list[LoadedFile]:
    """Take each file in turn if it still fits, and list the others. A file is never printed in part."""
    left_out = []
    room = cap.amount - cap.unit.measure(opening.text + " " * _ROOM_FOR_NAMES) if cap else 0
    tokens = 0
    for file in files:
        size = _printed_size(file.text, cap, room) if cap else 0
        is_over_limit = file.layer is not Layer.POLICY and tokens + file.tokens > token_limit
        if size > room or is_over_limit:
            left_out.append(file)
        else:
            room -= size
            tokens += file.tokens
    return left_out


def _printed_size(text: str, cap: Cap, room: int) -> int:
    """Measure a text as it is printed. Masking is slow, so one that is clearly too long is taken as it is."""
    size = cap.unit.measure(text)
    return size if size > room else cap.unit.measure(_printed(text))


@lru_cache(maxsize=1024)
def _printed(text: str) -> str:
    """Return a text as it reaches the client. Masking and escaping can make it longer."""
    return visible(masked_text(text)).rstrip("\n") + "\n\n"


def _memory_in(snapshot: Snapshot, file: LoadedFile) -> Memory | None:
    if file.role is not LoadedAs.FILE or file.layer is Layer.INDEX:
        return None
    return next(iter(snapshot.by_path.get(file.path, ())), None)


def _name_of(snapshot: Snapshot, file: LoadedFile) -> str:
    memory = _memory_in(snapshot, file)
    name = memory.title if memory else file.note or file.path
    return shorten(visible_line(name), _LONGEST_NAME)


def _note(text: str) -> LoadedFile:
    return LoadedFile.of(_HOOK, Layer.INDEX, text, role=LoadedAs.SUMMARY)


# The hook in a client's profile


def start_cap(context: StoreContext, hooks: Hooks) -> Cap | None:
    return hooks.start_cap.in_force(context.config.caps) if hooks.start_cap else None


def hooks_of(context: StoreContext, profile: Profile) -> Hooks | None:
    """Return the hooks of a profile's client, if it runs the start hook. A subagent runs none."""
    connection = CONNECTIONS.get(profile.name)
    if connection and connection.runs_start_hook(context.content, profile.start_folder):
        return connection.hooks
    return None


def with_start_hooks(
    snapshot: Snapshot, profiles: Sequence[Profile], store_profiles: Sequence[Profile]
) -> list[Profile]:
    """Add what the start hook prints to each profile that runs it. `store_profiles` has the native one."""
    native = next((profile for profile in store_profiles if profile.name == NativeLayout.name), None)
    if not native:
        return list(profiles)
    return [_with_start_hook(snapshot, profile, native) for profile in profiles]


def _with_start_hook(snapshot: Snapshot, profile: Profile, native: Profile) -> Profile:
    hooks = hooks_of(snapshot.context, profile)
    if not hooks:
        return profile
    cap = start_cap(snapshot.context, hooks)
    hook = start_hook(snapshot, native, profile, cap)
    printed = [
        replace(file, note=file.note or "from the start hook", is_from_hook=True) for file in hook.files
    ]
    cut = [line for file in hook.left_out for line in _cut_rules(snapshot, file)] if cap else []
    return replace(
        profile,
        files=(*profile.files, *printed),
        cut=(*profile.cut, *cut),
        caps=(*profile.caps, cap) if cap else profile.caps,
    )


def _cut_rules(snapshot: Snapshot, file: LoadedFile) -> Iterator[Cut]:
    """Yield the lines of a policy or a decision that is left out. A log or a list is meant to give way."""
    memory = _memory_in(snapshot, file)
    if memory and memory.layer in (Layer.POLICY, Layer.DECISION):
        for number, line in enumerate(memory.text.splitlines(), memory.line):
            if line.strip():
                yield Cut(file.path, number, line, is_from_hook=True)


def without_start_hook(profile: Profile) -> Profile:
    """Return what the client loads by itself."""
    files = tuple(file for file in profile.files if not file.is_from_hook)
    return replace(profile, files=files, cut=tuple(cut for cut in profile.cut if not cut.is_from_hook))
