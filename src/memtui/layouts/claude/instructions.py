"""Work out which files of instructions Claude Code loads: CLAUDE.md, rules, AGENTS.md and their imports."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from memtui.layouts.claude import places
from memtui.layouts.claude.header import scope_globs
from memtui.layouts.claude.import_syntax import DEEPEST_IMPORT, imported_names, is_text_file
from memtui.layouts.claude.loading import loaded_text
from memtui.layouts.claude.places import AGENTS_FILES, CLAUDE_FILES, LOCAL_FILE, PROJECT_FILES, RULES_FOLDER
from memtui.layouts.claude.settings import BOTH_KINDS, ONLY_CLAUDE_MD, ONLY_MANAGED, Settings
from memtui.layouts.imports import ImportRules, Imports, Skip, SkippedImport, follow_imports
from memtui.layouts.plain.layout import content_of
from memtui.model.machine import is_outside, is_within
from memtui.model.snapshot import StoreContext


class _Entry(NamedTuple):
    """A file that Claude Code finds by itself, and not through an import."""

    path: str
    is_rule: bool = False
    is_user_level: bool = False
    """It is no part of a project, so it may import from anywhere."""


class Instructions:
    """What Claude Code loads when it starts in the context's working folder."""

    def __init__(self, context: StoreContext, settings: Settings) -> None:
        self._context = context
        self._settings = settings
        self._read = partial(content_of, context)
        self._imports: dict[_Entry, Imports] = {}

    @cached_property
    def at_start(self) -> Sequence[str]:
        """The files that load at once, in their order. A file with two names is listed once."""
        by_real_path: dict[str, str] = {}
        for entry in self._entries_at_start:
            for path, globs in self._files_of(entry):
                if not globs:
                    by_real_path.setdefault(self._context.files.real(path), path)
        return list(by_real_path.values())

    @cached_property
    def scoped(self) -> Mapping[str, str]:
        """The files that load later, by their real path, each with words such as "for src/**"."""
        scopes: dict[str, str] = {}
        for folder, entries in {"": self._entries_at_start, **self._entries_in_subfolders}.items():
            for entry in entries:
                for path, globs in self._files_of(entry):
                    if globs:
                        scope = "for " + ", ".join(globs_from_root(folder, globs))
                        scopes.setdefault(self._context.files.real(path), scope)
                    elif folder:
                        scopes.setdefault(self._context.files.real(path), f"in {folder}/")
        return scopes

    @cached_property
    def skipped_imports(self) -> Sequence[SkippedImport]:
        """The imports that Claude Code does not follow, in the files that load at once or later."""
        entries = list(self._entries_at_start)
        for in_folder in self._entries_in_subfolders.values():
            entries += in_folder
        loaded = {*map(self._context.files.real, self.at_start), *self.scoped}
        skipped = dict.fromkeys(each for entry in entries for each in self._imports_of(entry).skipped)
        return [each for each in skipped if self._context.files.real(each.path) not in loaded]

    # AGENTS.md

    @cached_property
    def agents_md_switched_off_by(self) -> str:
        """The CLAUDE.md or CLAUDE.local.md because of which no AGENTS.md loads by itself, or ""."""
        if self._settings.instruction_mode == BOTH_KINDS:
            return ""
        for folder in reversed(places.folders_down_to_start(self._context)):
            if claude_file := self.claude_file_in(folder):
                return claude_file
        return ""

    @property
    def falls_back_on_agents_md(self) -> bool:
        """Whether AGENTS.md loads only for as long as there is no CLAUDE.md."""
        is_default_mode = self._settings.instruction_mode not in (ONLY_CLAUDE_MD, BOTH_KINDS, ONLY_MANAGED)
        return is_default_mode and not self.agents_md_switched_off_by

    def claude_file_in(self, folder: str) -> str:
        """Return the first CLAUDE.md or CLAUDE.local.md of an absolute folder that gives any text, or ""."""
        user_file = places.user_path(self._context.machine, "CLAUDE.md")
        for path in self._paths_in(folder, CLAUDE_FILES):
            has_text = loaded_text(self._read(path) or "").strip()
            if has_text and path != user_file and not self._settings.is_excluded(path):
                return path
        return ""

    def _reads_agents_md_in(self, folder: str) -> bool:
        if self._settings.instruction_mode == BOTH_KINDS:
            return True
        return self.falls_back_on_agents_md and not self.claude_file_in(folder)

    # Where Claude Code looks

    @cached_property
    def _entries_at_start(self) -> list[_Entry]:
        if self._settings.loads_nothing:
            return []
        entries = [_Entry(path, is_user_level=True) for path in places.MANAGED_FILES]
        if self._settings.instruction_mode == ONLY_MANAGED:
            return entries
        machine = self._context.machine
        entries.append(_Entry(places.user_path(machine, "CLAUDE.md"), is_user_level=True))
        user_rules = self._rules_in(places.user_path(machine, "rules"))
        entries += [_Entry(path, is_rule=True, is_user_level=True) for path in user_rules]
        for folder in places.folders_down_to_start(self._context):
            entries += self._entries_in(folder)
        return [entry for entry in entries if self._read(entry.path) is not None]

    @cached_property
    def _entries_in_subfolders(self) -> dict[str, list[_Entry]]:
        if self._settings.loads_nothing or self._settings.instruction_mode == ONLY_MANAGED:
            return {}
        folders = places.subfolders_with(self._context, *CLAUDE_FILES, *AGENTS_FILES, RULES_FOLDER)
        return {folder: self._entries_in(self._context.machine.locate(folder)) for folder in folders}

    def _entries_in(self, folder: str) -> list[_Entry]:
        """List what Claude Code reads in one absolute folder. Some of the files may be missing."""
        machine = self._context.machine
        local_file = _Entry(places.path_in(machine, folder, LOCAL_FILE))
        is_around_worktree = (
            machine.checkout != machine.repository
            and is_within(folder, machine.repository)
            and not is_within(folder, machine.checkout)
        )
        if is_around_worktree:  # the worktree has its own copy of all that git tracks
            return [local_file]
        entries = [_Entry(path) for path in self._paths_in(folder, PROJECT_FILES)]
        for path in self._rules_in(places.path_in(machine, folder, RULES_FOLDER)):
            if not self._is_link(path) or self._may_reach(path):
                entries.append(_Entry(path, is_rule=True))
        entries.append(local_file)
        if self._reads_agents_md_in(folder):
            entries += [_Entry(path) for path in self._paths_in(folder, AGENTS_FILES)]
        return entries

    def _paths_in(self, folder: str, names: Sequence[str]) -> list[str]:
        return [places.path_in(self._context.machine, folder, name) for name in names]

    def _rules_in(self, folder: str) -> list[str]:
        """List the rules by name. Claude Code takes them in whatever order the disk gives."""
        if is_outside(folder) and not self._context.config.home_files:
            return []
        return [path for path in self._context.files.walk(folder) if path.endswith(".md")]

    # Imports

    def _files_of(self, entry: _Entry) -> Iterator[tuple[str, Sequence[str]]]:
        """Yield a file and those that it imports. Below a rule, each has only its own `paths`."""
        for path in self._imports_of(entry).files:
            yield path, scope_globs(self._read(path) or "") if entry.is_rule else ()

    def _imports_of(self, entry: _Entry) -> Imports:
        if entry not in self._imports:
            rules = ImportRules(
                hops=DEEPEST_IMPORT,
                names_in=imported_names,
                why_skipped=partial(self._why_skipped, entry),
                written_beside=self._context.files.real,
            )
            paths = [] if self._settings.is_excluded(entry.path) else [entry.path]
            self._imports[entry] = follow_imports(paths, rules, self._context.machine, self._read)
        return self._imports[entry]

    def _why_skipped(self, entry: _Entry, path: str) -> Skip | None:
        if self._settings.is_excluded(path):
            return Skip.EXCLUDED
        if not is_text_file(path):
            return Skip.NOT_TEXT
        if not entry.is_user_level and not self._may_reach(path):
            return Skip.OUTSIDE
        return None

    def _is_link(self, path: str) -> bool:
        files = self._context.files
        return files.real(path) != path or files.is_link_to_outside(path)

    def _may_reach(self, path: str) -> bool:
        """Tell whether an import or a link may lead to this file."""
        files = self._context.files
        target = self._context.machine.locate(files.real(path))
        if is_within(target, self._context.working_folder) and not files.is_link_to_outside(path):
            return True
        return self._settings.allows_outside_files


def globs_from_root(folder: str, globs: Sequence[str]) -> tuple[str, ...]:
    """Return the `paths` of a rule in a subfolder, as they would be written at the project's root."""
    if not folder:
        return tuple(globs)
    # A glob with no folder matches at any depth.
    return tuple(f"{folder}/{glob.lstrip('/')}" if "/" in glob else f"{folder}/**/{glob}" for glob in globs)
