"""Find what governs a reader besides the memories: imports, skills, agent definitions, links and settings.

No file is named here. They all follow from what the layouts load, and from the settings that they declare.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from memtui.layouts.connections import CONNECTION_KEYS, settings_files
from memtui.layouts.overlay import parent_folders
from memtui.layouts.plain.layout import PlainLayout
from memtui.layouts.registry import (
    detect_layouts,
    import_layout,
    names_on_request,
    possible_layouts,
    registrations,
)
from memtui.layouts.tool_settings import ToolSettings
from memtui.layouts.workspace import Workspace
from memtui.model.approvals import TextKind, text_to_approve
from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.paths import AUDIT, HOME, LOCAL, PROPOSALS, REJECTED
from memtui.model.ports import Files
from memtui.model.profile import LoadedAs
from memtui.model.snapshot import ParsedFile, Snapshot, StoreContext
from memtui.snapshot.governed import is_note, is_only_memory, remainder_of
from memtui.snapshot.parsing import read_path


def readers_files(context: StoreContext, known: Mapping[str, ParsedFile]) -> dict[str, ParsedFile | None]:
    """Return each file that a reader loads, at start or for some work, by the path that the reader uses.

    The value is the parsed file if it holds policy, or else None. Files in `known` are not parsed again.
    """
    rule_files: dict[str, ParsedFile] = {}
    others: set[str] = set()
    for layout in _readers(context):
        rules = []
        for path in layout.paths():
            if _holds_policy(layout, path):
                parsed_file = rule_files.setdefault(path, known.get(path) or read_path(layout, path))
                rules += [memory for memory in parsed_file.memories if memory.layout == layout.name]
        others.update(layout.scoped_files(rules))
        for profile in layout.profiles(rules):
            for file in profile.files:
                if file.layer is Layer.POLICY or file.role is LoadedAs.SUMMARY:
                    others.add(file.path)
    return {**dict.fromkeys(others), **rule_files}


def _readers(context: StoreContext) -> list[PlainLayout]:
    """Return the store's tools, and every other client, since anyone may start one in the project."""
    # The other layouts load nothing but their own memories.
    plain = (layout for layout in possible_layouts(context) if issubclass(layout, PlainLayout))
    layouts = {layout.name: layout for layout in detect_layouts(context, among=plain)}
    for name in names_on_request():
        if name not in layouts:
            layouts[name] = import_layout(name)(context)
    return [layout for layout in layouts.values() if isinstance(layout, PlainLayout)]


def _holds_policy(layout: PlainLayout, path: str) -> bool:
    if path.startswith(f"{HOME}/"):  # the archive repeats the tools' folders
        return False
    role = layout.role(path)
    return role is not None and role.layer is Layer.POLICY


@cache
def all_tool_settings() -> Sequence[ToolSettings]:
    """Return each client's settings files, and those in which `connect` names memtui."""
    names = [name for name, each in registrations().items() if each.on_request or not each.markers]
    layouts = map(import_layout, names)
    by_path = {settings.path: settings for layout in layouts for settings in layout.tool_settings}
    for path in sorted(settings_files()):
        settings = by_path.get(path, ToolSettings(path, keys=()))
        by_path[path] = replace(settings, keys=(*settings.keys, *CONNECTION_KEYS))
    return list(by_path.values())


def tool_settings_at(path: str) -> ToolSettings | None:
    """Return what matters in the file at this path, if it is a tool's settings file."""
    for settings in all_tool_settings():
        is_in_project = f"/{path}".endswith(f"/{settings.path}") and not is_outside(path)
        if is_in_project or path == f"~/{settings.path}":
            return settings
    return None


def find_instructions(snapshot: Snapshot) -> dict[str, list[Memory]]:
    """Return the texts that need approval though they are no memories, by path.

    The answer is the same for everyone who has the repository: personal files have no part in it.
    """
    context = _without_personal_files(snapshot.context)
    files = context.files
    readers = readers_files(context, snapshot.parsed_files)
    # A file's own name comes before the links to it, and a rule file before any other.
    names = sorted(readers, key=lambda name: (readers[name] is None, files.real(name) != name, name))
    texts: dict[str, Memory] = {}
    seen = set()
    for name in names:
        path = snapshot.own_name(files.real(name))
        content = context.content(path)
        if is_outside(path) or content is None or is_note(path, snapshot.by_path.get(path, ())):
            continue
        if tool_settings_at(path):  # even if it is imported, its other keys must stay out of the log
            continue
        found = list(_links_to(files, name))
        if path not in seen and not is_only_memory(snapshot, path):
            found += _texts_of_file(path, content, readers[name] if name == path else None)
        seen.add(path)
        texts.update({text.id: text for text in found})
    texts.update({text.id: text for text in _settings_texts(context)})

    private = context.private_files({text.path for text in texts.values()})
    by_path: dict[str, list[Memory]] = {}
    for text in texts.values():
        if text.path not in private:
            by_path.setdefault(text.path, []).append(text)
    return by_path


def are_only_notes(paths: Iterable[str], before: Snapshot, after: Snapshot) -> bool:
    """Tell whether a change to these files leaves `find_instructions` as it was, which saves a plan time."""
    # A note that a rule imports may import other files in turn.
    imported = {file.path for each in before.profiles for file in each.files if file.layer is Layer.POLICY}
    for path in paths:
        if path.startswith((f"{AUDIT}/", f"{LOCAL}/", f"{PROPOSALS}/", f"{REJECTED}/")):
            continue
        memories = [*before.by_path.get(path, ()), *after.by_path.get(path, ())]
        if path in imported or not is_note(path, memories):
            return False
    return True


def _without_personal_files(context: StoreContext) -> StoreContext:
    files = Workspace(context.files)
    names = [glob.removeprefix("**/") for glob in context.personal_globs]
    for path in _at_any_depth(context.files, [name for name in names if "*" not in name]):
        if not context.history.is_tracked(path):
            files.put(path, None)
    return replace(context, files=files, config=replace(context.config, home_files=False), start_folder="")


def _at_any_depth(files: Files, names: Iterable[str]) -> Iterator[str]:
    project = files.project()
    for name in names:
        if files.exists(name):
            yield name
        yield from project.find(name)


def _texts_of_file(path: str, content: str, parsed_file: ParsedFile | None) -> list[Memory]:
    """Return a file's texts. They must be the same as for a person whose tools make it a memory."""
    if parsed_file is None:
        return [text_to_approve(TextKind.FILE, path, content)]
    memories = [replace(memory, layout="") for memory in parsed_file.memories]
    if memories and not memories[0].is_entry:
        return memories
    return [*memories, *remainder_of(path, content, memories, Layer.POLICY)]


def _links_to(files: Files, name: str) -> Iterator[Memory]:
    """Yield the link through which a file is read, if there is one. It may be the link of a folder."""
    if files.real(name) != name:
        link = next(path for path in (*parent_folders(name), name) if files.real(path) != path)
        yield text_to_approve(TextKind.LINK, link, files.real(link) + "\n")


def _settings_texts(context: StoreContext) -> Iterator[Memory]:
    for settings in all_tool_settings():
        for path in _at_any_depth(context.files, [settings.path]):
            text = settings.governing_text(context.content(path) or "")
            if text:
                yield text_to_approve(TextKind.TOOL_SETTINGS, path, text)
