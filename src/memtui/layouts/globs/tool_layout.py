"""The glob layout of a known tool. A subclass is data: the tool's globs, and the keys of its header."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import ClassVar, NamedTuple, Self

from memtui.frozen import frozen
from memtui.layouts.archive_folder import ARCHIVE_FOLDERS, ArchiveFolder, path_before_archive
from memtui.layouts.archiver import Place
from memtui.layouts.document import Document
from memtui.layouts.globs.layout import GlobLayout, folder_of_glob
from memtui.layouts.globs.rule_header import RuleHeader, Trigger, When
from memtui.layouts.locator import Locator
from memtui.layouts.plain.archiver import PlainArchiver
from memtui.layouts.plain.formatting import write_file, write_section
from memtui.layouts.plain.layout import PlainLayout
from memtui.layouts.plain.role import RULES_FILE, Role
from memtui.layouts.profiles import build_profile, summary
from memtui.layouts.protocol import Draft
from memtui.layouts.skills import Skill, first_of_each_name, skill_scope, skills_in
from memtui.layouts.workspace import Workspace
from memtui.model.layer import Layer, Load
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.profile import LoadedFile, Profile
from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text.content import with_lf
from memtui.text.display import one_line
from memtui.text.frontmatter import read_header
from memtui.text.globs import matches_whole
from memtui.text.splice import slug

_header_of = lru_cache(maxsize=512)(read_header)
_RULE = Role(Layer.POLICY, Load.ON_DEMAND)


@frozen
class ToolGlob:
    """One kind of file that a tool keeps in a project."""

    pattern: str
    role: Role = _RULE
    """Its `load` is ignored, because `when` decides how the file loads."""
    when: When | None = None
    """None if the file's header says when it loads."""
    scope: str = ""
    """Words such as "with its workflow", for a file that some kind of work loads."""
    unless: str = ""
    """A folder whose files, if it has any, are read in place of this one."""


def legacy_file(name: str, unless: str = "") -> ToolGlob:
    """Describe the single file that held all of a tool's rules before it had a folder for them."""
    return ToolGlob(name, RULES_FILE, When.ALWAYS, unless=unless)


class _ToolFile(NamedTuple):
    path: str
    glob: ToolGlob
    project: str
    """The folder that the glob is relative to: "", or a subfolder such as "apps/shop/"."""


class ToolLayout(PlainLayout):
    locator = Locator(nests=True, opens_alone=True)
    gives_way_to_links = True
    caveat = "not checked against the client"

    globs: ClassVar[tuple[ToolGlob, ...]]
    """The first that matches a file decides."""
    signs: ClassVar[tuple[str, ...]]
    """The files or folders that show that the folder around them is a project of this tool."""
    header: ClassVar[RuleHeader | None] = None
    rules_folder: ClassVar[str] = ""
    """Where a new rule is written, if the tool has rules."""
    rule_suffix: ClassVar[str] = ".md"
    also_reads: ClassVar[tuple[str, ...]] = ()
    """The names of other tools' files that it loads whole."""
    user_rules: ClassVar[tuple[str, ...]] = ()
    """The files or folders that hold a person's rules for all projects."""
    skill_folders: ClassVar[tuple[str, ...]] = ()
    """The project's folders of skills, whose descriptions it loads."""
    reads_subfolders: ClassVar[bool] = False
    """A subfolder's rules add to those above. If not, they count only when the tool is started there."""

    # Finding the files

    @classmethod
    def makes_store(cls, context: StoreContext) -> bool:
        return any(map(context.files.exists, cls.signs))

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        layout = cls(context)
        if layout._projects and not layout._is_all_configured:
            return layout
        if layout._is_installed and any(map(context.files.exists, cls.also_reads)):
            return layout
        return layout if layout._has_archived_files else None

    @property
    def _has_archived_files(self) -> bool:
        """A tool's last file may be in the archive, where it must still be found."""
        archived = "\n".join(path for folder in ARCHIVE_FOLDERS for path in self.context.files.walk(folder))
        return any(f"/{sign}" in archived for sign in self.signs)

    @property
    def _is_installed(self) -> bool:
        exists = self.context.files.exists
        return exists(f".{self.name}") or (self.context.config.home_files and exists(f"~/.{self.name}"))

    @property
    def _is_all_configured(self) -> bool:
        """Whether the config's `globs` describe all of the tool's files, which leaves nothing to add."""
        return bool(self.context.config.globs) and not any(map(self.claims, self.paths()))

    @cached_property
    def _projects(self) -> list[str]:
        """The folders that have the tool's files: "" for the root, and subfolders such as "apps/shop/"."""
        files = self.context.files
        projects = {""} if self.makes_store(self.context) else set()
        for sign in self.signs:
            projects.update(path.removesuffix(sign) for path in files.project().find(sign))
        return sorted(filter(self._may_be_project, projects))

    def _may_be_project(self, folder: str) -> bool:
        is_hidden = "/." in "/" + folder
        return not is_hidden and not folder.startswith(self.context.config.folder + "/")

    @property
    def own_folders(self) -> Sequence[str]:
        folders = dict.fromkeys(folder_of_glob(glob.pattern) for glob in self.globs)
        return [project + folder for project in self._projects for folder in folders if folder]

    @cached_property
    def single_files(self) -> Sequence[str]:
        names = [glob.pattern for glob in self.globs if folder_of_glob(glob.pattern) is None]
        paths = [project + name for project in self._projects for name in names]
        # Where a folder may have the same name, only a file that is there counts.
        folders = self.own_folders
        return [path for path in paths if path not in folders or self.content(path) is not None]

    @cached_property
    def _files(self) -> list[_ToolFile]:
        """The files that exist, each project's before those of its subfolders."""
        walk, exists = self.context.files.walk, self.context.files.exists
        paths = list(filter(exists, self.single_files))
        for folder in self.own_folders:
            paths += walk(folder)
        files = filter(None, map(self._tool_file, dict.fromkeys(paths)))
        return sorted(files, key=lambda file: file.project)

    @cached_property
    def _configured_globs(self) -> GlobLayout:
        return GlobLayout(self.context)

    @cached_property
    def _start_of_own_path(self) -> re.Pattern[str]:
        first_parts = {re.escape(glob.pattern.partition("/")[0]) for glob in self.globs}
        return re.compile(rf"(?<![^/])(?:{'|'.join(sorted(first_parts))})(?![^/])")

    def _tool_file(self, path: str) -> _ToolFile | None:
        """Tell what the file at this path is to the tool. A glob in the config wins over the tool's."""
        start = self._start_of_own_path.search(path)
        if not start or is_outside(path) or self._configured_globs.role(path):
            return None
        project, within = path[: start.start()], path[start.start() :]
        if not self._may_be_project(project) or path.startswith(self.context.config.folder + "/"):
            return None
        glob = next((glob for glob in self.globs if matches_whole(glob.pattern, within)), None)
        return _ToolFile(path, glob, project) if glob else None

    # Reading

    def role(self, path: str) -> Role | None:
        file = self._tool_file(path)
        if not file:
            return None
        return replace(file.glob.role, load=self._load(file, file.glob.when))

    def _load(self, file: _ToolFile, when: When | None) -> Load:
        if when is When.NEVER or self._is_switched_off(file):
            return Load.NEVER
        if when is When.ALWAYS and not file.project:
            return Load.ALWAYS
        return Load.ON_DEMAND

    def _is_switched_off(self, file: _ToolFile) -> bool:
        return bool(file.glob.unless and self.context.files.walk(file.project + file.glob.unless))

    @property
    def cache_key(self) -> object:
        single_files = filter(None, map(self._tool_file, self.single_files))
        return [file.path for file in single_files if self._is_switched_off(file)]

    def _trigger(self, glob: ToolGlob, content: str) -> Trigger:
        if glob.when or not self.header:
            return Trigger(glob.when or When.ALWAYS)
        return self.header.read(_header_of(content))

    def refine(self, parsed_file: ParsedFile, document: Document) -> ParsedFile:
        file = self._tool_file(path_before_archive(document.path))
        if not file or not parsed_file.source:
            return parsed_file
        if file.path == document.path:
            trigger = self._trigger(file.glob, parsed_file.source.content)
            load, topics = self._load(file, trigger.when), _topics(file, trigger)
            memories = tuple(replace(memory, load=load, topics=topics) for memory in parsed_file.memories)
            parsed_file = replace(parsed_file, memories=memories)
        if not self.header or not self.header.has_bare_globs:
            return parsed_file
        # A bare glob is not YAML, but it is what the tool writes. So it is no error, and no fix may quote it.
        bare_glob = ("bad-frontmatter", document.header.lines.get(self.header.globs_key))
        findings = [finding for finding in parsed_file.findings if (finding.rule, finding.line) != bare_glob]
        unfixable = tuple(replace(finding, is_fixable=False) for finding in findings)
        return replace(parsed_file, findings=unfixable)

    # What loads

    def profiles(self, memories: Sequence[Memory]) -> Iterable[Profile]:
        if any(glob.profile == self.name for glob in self.context.config.globs.values()):
            return []
        loaded = list(self._loaded_user_rules())
        for project in self._open_projects():
            for file in self._files:
                if file.project == project and not self._is_switched_off(file):
                    loaded += self._loaded_at_start(file.path, file.glob)
            loaded += self.whole_files([project + name for name in self.also_reads], Layer.POLICY)
        for skill in self._skills:
            loaded.append(_mention(skill.path, skill.name, one_line(skill.header.text("description"))))
        once_each = {file.real or file.path: file for file in loaded}
        return [build_profile(self, self.name, once_each.values())]

    @cached_property
    def _skills(self) -> list[Skill]:
        return first_of_each_name(skills_in(self.skill_folders, self.context.files, self.content))

    def _open_projects(self) -> list[str]:
        """List the folders whose rules load when the tool is started in `start_folder`, the root first."""
        chain = [""]
        for name in filter(None, self.context.start_folder.split("/")):
            chain.append(f"{chain[-1]}{name}/")
        if self.reads_subfolders:
            return chain
        projects = [folder for folder in chain if folder in self._projects]
        return [projects[-1] if projects else ""]

    def _loaded_user_rules(self) -> Iterator[LoadedFile]:
        if not self.context.config.home_files:
            return
        for place in self.user_rules:
            in_folder = [path for path in self.context.files.walk(place) if path.endswith((".md", ".txt"))]
            for path in in_folder:
                yield from self._loaded_at_start(path, ToolGlob(place))
            if not in_folder:
                yield from self.whole_files([place], Layer.POLICY)

    def _loaded_at_start(self, path: str, glob: ToolGlob) -> Iterator[LoadedFile]:
        content = self.content(path)
        if content is None:
            return
        trigger = self._trigger(glob, content)
        if trigger.when is When.ALWAYS:
            has_header = self.header and not glob.when
            body_start = _header_of(content).body_start if has_header else 0
            yield self.loaded(path, glob.role.layer, content[body_start:])
        elif trigger.when is When.BY_DESCRIPTION:
            name = posixpath.splitext(posixpath.basename(path))[0]
            yield _mention(path, name, trigger.description)

    def scoped_files(self, memories: Sequence[Memory]) -> Mapping[str, str]:
        scopes = {file.path: self._scope(file) for file in self._files if not self._is_switched_off(file)}
        scopes |= {self.context.files.real(skill.path): skill_scope(skill.path) for skill in self._skills}
        if self.reads_subfolders:
            for name in self.also_reads:
                for path in self.context.files.project().find(name):
                    scopes[self.context.files.real(path)] = f"in {posixpath.dirname(path)}/"
        return {path: scope for path, scope in scopes.items() if scope}

    def _scope(self, file: _ToolFile) -> str:
        trigger = self._trigger(file.glob, self.content(file.path) or "")
        if file.glob.scope:
            return file.glob.scope.format(file=posixpath.basename(file.path))
        if trigger.when is When.FOR_FILES:
            return f"for {', '.join(_topics(file, trigger))}"
        if trigger.when is When.BY_DESCRIPTION:
            return "when its description fits the work"
        if trigger.when is When.ALWAYS and file.project:
            return f"in {file.project}"
        return ""

    # Writing

    @property
    def archiver(self) -> PlainArchiver:
        return _RuleArchiver(self, self._has_entries, self._archive_folder)

    def with_load(self, memory: Memory, load: Load) -> str | None:
        """Return the text of a rule that loads as asked, or None if its header cannot say that."""
        file = self._tool_file(memory.path)
        if not file or file.glob.when or file.project or not self.header:
            return None
        return self.header.with_mode(memory.text, is_always=load is Load.ALWAYS)

    @property
    def _notes(self) -> ToolGlob | None:
        """The tool's files of the workstream layer, if it has any."""
        return next((glob for glob in self.globs if glob.role.workstream), None)

    def suggest_workstream(self, memory: Memory) -> str:
        return self._notes.role.workstream if self._notes else ""

    def destinations(self, draft: Draft) -> Sequence[str]:
        """A tool that has no files at the root gets none there, and takes only the successors of its own."""
        if "" not in self._projects and not self._tool_file(draft.beside):
            return ()
        if draft.layer is Layer.POLICY and self.rules_folder:
            return (f"{self.name}-rule",)
        is_for_notes = self._notes and draft.justification.workstream == self._notes.role.workstream
        return (self.name,) if draft.layer is Layer.WORKSTREAM and is_for_notes else ()

    def options(self, draft: Draft) -> set[str]:
        return {"paths", "load"} if self.header else set()

    def project_of(self, draft: Draft) -> str:
        """Return the folder that a draft is for. A successor stays in that of the memory it replaces."""
        beside = self._tool_file(draft.beside)
        return beside.project if beside and not draft.placement.paths else ""

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        project, beside = self.project_of(draft), self._tool_file(draft.beside)
        if draft.layer is Layer.WORKSTREAM and self._notes:
            return write_file(workspace, f"{project}{folder_of_glob(self._notes.pattern)}", draft)
        if beside and beside.glob.scope:  # its folder says when it loads
            return write_file(workspace, posixpath.dirname(beside.path), draft)
        for file in self._files:
            # A first file in the folder would switch the legacy file off.
            if file.project == project and file.glob.unless and not self._is_switched_off(file):
                return write_section(workspace, file.path, draft)
        header = self._new_header(draft)
        return write_file(workspace, project + self.rules_folder, draft, header, self.rule_suffix)

    def _new_header(self, draft: Draft) -> str:
        if not self.header:
            return ""
        globs = draft.placement.paths
        beside = self._tool_file(draft.beside)
        if beside and not beside.glob.when and not globs:
            content = self.content(beside.path) or ""
            trigger = self._trigger(beside.glob, content)
            if draft.load in (None, self._load(beside, trigger.when)):  # it loads as its predecessor did
                header = with_lf(content[: _header_of(content).body_start])
                return header + "\n" if header else ""
            globs = trigger.globs
        is_always = draft.load is Load.ALWAYS or (draft.load is None and not globs)
        description = one_line(draft.description or draft.title)
        return self.header.format(list(map(one_line, globs)), description, slug(draft.title), is_always)


class _RuleArchiver(PlainArchiver):
    def __init__(
        self, layout: ToolLayout, has_entries: Callable[[str], bool], archive_folder: ArchiveFolder
    ) -> None:
        super().__init__(layout.context, has_entries, archive_folder)
        self._layout = layout

    def with_load(self, memory: Memory, load: Load) -> str | None:
        return self._layout.with_load(memory, load)


def _mention(path: str, name: str, description: str) -> LoadedFile:
    """Return the line that tells an agent of a file which it can ask for."""
    if description:
        return summary(path, f"- {name}: {description}\n")
    return summary(path, f"- {name}\n", note="its name only")


def _topics(file: _ToolFile, trigger: Trigger) -> tuple[str, ...]:
    """Return the globs of the files for which a rule loads, relative to the store's root."""
    if trigger.when is When.ALWAYS and file.project:
        return (f"{file.project}**",)
    if trigger.when is not When.FOR_FILES:
        return ()
    return tuple(_from_root(glob, file.project) for glob in trigger.globs)


def _from_root(glob: str, project: str) -> str:
    """People write a subfolder's globs from that folder or from the root."""
    if glob.startswith(project):
        return glob
    if "/" not in glob:
        return f"{project}**/{glob}"
    return project + glob.removeprefix("./")
