"""The base of a client's layout. A subclass declares a `Client`, and overrides what data cannot say."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Self

from memtui.layouts.archive_folder import ARCHIVE_FOLDERS, path_before_archive
from memtui.layouts.archiver import Place
from memtui.layouts.chain.client import IN_HOME, Client, is_in_project
from memtui.layouts.chain.folders import folders_between, is_nested
from memtui.layouts.imports import ImportRules, Imports, Skip, follow_imports
from memtui.layouts.locator import Locator
from memtui.layouts.on_demand_files import FROM_KEY, PROJECT_FOLDER, subproject_keeping
from memtui.layouts.plain.archiver import original_file
from memtui.layouts.plain.formatting import write_section
from memtui.layouts.plain.layout import PlainLayout
from memtui.layouts.plain.role import RULES_FILE, USER_WORKSTREAM, Role
from memtui.layouts.profiles import build_profile, summary
from memtui.layouts.protocol import Draft, RulePlaces
from memtui.layouts.skills import Skill, first_of_each_name, skill_scope, skills_in
from memtui.layouts.workspace import Workspace
from memtui.model.finding import Finding
from memtui.model.layer import Layer, Load
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.paths import ON_DEMAND
from memtui.model.profile import LoadedFile, Profile
from memtui.model.snapshot import StoreContext
from memtui.text import jsonc


class ChainLayout(PlainLayout):
    """The chain is the folders from the git root down to the one in which the client is started."""

    client: ClassVar[Client]
    locator = Locator(nests=True)
    gives_way_to_links = True

    # Finding the store

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        layout = cls(replace(context, start_folder=""))
        if layout.has_own_files() or (layout.is_used() and layout.has_files_to_read()):
            return cls(context)
        return None

    @classmethod
    def makes_store(cls, context: StoreContext) -> bool:
        return any(map(context.files.exists, cls(context).own_names))

    @property
    def own_names(self) -> Sequence[str]:
        """The files and folders that hold instructions for this client, and that no other layout has."""
        return self.client.own_files

    def has_own_files(self) -> bool:
        files = self.context.files
        for name in self.own_names:
            # The archive counts too, or the last file could not be restored.
            in_archives = [f"{archive}/{name}" for archive in ARCHIVE_FOLDERS]
            if any(map(files.exists, (name, *in_archives))) or self.in_subfolders(name):
                return True
        return False

    def is_used(self) -> bool:
        """Tell whether the project or this person uses the client."""
        if any(map(self.context.files.exists, self.client.signs)):
            return True
        return self.context.config.home_files and self.context.files.exists(self.store_path(self.home))

    def has_files_to_read(self) -> bool:
        client = self.client
        folders = (*client.skill_folders, *client.agent_folders, *client.prompt_folders)
        names = (*client.shared_files, *filter(is_in_project, folders))
        if any(self.context.files.exists(name) or self.in_subfolders(name) for name in names):
            return True
        return not all(map(is_outside, self.project_files()))

    # Paths and settings

    @cached_property
    def home(self) -> str:
        return self.client.home(self.context.machine)

    @cached_property
    def chain(self) -> list[str]:
        """The absolute folders of the chain, from the top down."""
        machine = self.context.machine
        working_folder = self.context.working_folder
        if not machine.is_in_git:
            return [working_folder]
        return folders_between(machine.checkout, working_folder)

    @property
    def at_root(self) -> Self:
        """The layout for a client started at the store's root. It decides what each file is."""
        return self.started_in("") if self.context.start_folder else self

    def started_in(self, folder: str) -> Self:
        return type(self)(replace(self.context, start_folder=folder))

    def store_path(self, *parts: str) -> str:
        """Join an absolute folder and the names below it into a store path."""
        return self.context.machine.to_store_path(*parts)

    def in_home(self, name: str) -> str:
        return self.store_path(self.home, name)

    def places(self, written: Iterable[str], folders: Sequence[str] | None = None) -> list[str]:
        """Return the store paths for some of the `Client`'s paths, in the chain or in these folders."""
        paths = []
        for path in written:
            if is_in_project(path):
                paths += [self.store_path(folder, path) for folder in folders or self.chain]
            elif path.startswith(IN_HOME):
                paths.append(self.in_home(path.removeprefix(IN_HOME)))
            else:
                paths.append(self.store_path(self.context.machine.locate(path)))
        return [path for path in dict.fromkeys(paths) if self.may_read(path)]

    def may_read(self, path: str) -> bool:
        return self.context.config.home_files or not is_outside(path)

    def existing(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if self.content(path) is not None]

    def in_subfolders(self, name: str) -> list[str]:
        """List the files or folders of this name below the store's root."""
        return [path for path in self.context.files.project().find(name) if is_nested(path, name)]

    def json_settings(self, path: str) -> dict[str, Any]:
        """Read a settings file, which may have comments. One that is missing or broken sets nothing."""
        try:
            return jsonc.loads(self.content(path) or "")
        except ValueError:
            return {}

    # What each file is

    @cached_property
    def user_file(self) -> str:
        return self.in_home(self.client.user_file)

    @cached_property
    def single_files(self) -> Sequence[str]:
        return [*self.client.own_files, *filter(self.may_read, [self.user_file]), *self.named_files]

    @property
    def cache_key(self) -> object:
        return self.folders, self.single_files

    def paths(self) -> Iterable[str]:
        nested = [path for name in self.client.own_files for path in self.in_subfolders(name)]
        return [*super().paths(), *nested]

    def role(self, path: str) -> Role | None:
        if role := self.role_by_place(path):
            return role
        return RULES_FILE if path in self.named_files else None

    def role_by_place(self, path: str) -> Role | None:
        """Return the role that a file has by its name and folder alone."""
        if path in self.client.own_files:
            return RULES_FILE
        if path == self.user_file and self.may_read(path):
            return replace(RULES_FILE, workstream=USER_WORKSTREAM)
        if any(is_nested(path, name) for name in self.client.own_files):
            return replace(RULES_FILE, load=Load.ON_DEMAND)
        return None

    @cached_property
    def named_files(self) -> list[str]:
        """The project's Markdown that is policy only because an import or a setting names it."""
        at_root = self.at_root
        loaded = [path for file in at_root.project_files() for path in at_root.imports_of(file).files]
        inside = [path for path in dict.fromkeys(loaded) if path.endswith(".md") and not is_outside(path)]
        return [path for path in inside if not self.role_by_place(path)]

    def gives_way(self, path: str) -> bool:
        """A file that is only named, such as a fallback CLAUDE.md, stays with the layout whose own it is."""
        original = original_file(path_before_archive(path, self.context.machine))
        if original.removeprefix(subproject_keeping(original)).startswith(f"{PROJECT_FOLDER}/"):
            return bool(self.header_of(path).text(FROM_KEY))
        return not self.role_by_place(original.removeprefix(f"{ON_DEMAND}/"))

    # What loads at start-up

    def files_in(self, folder: str) -> list[str]:
        """List the files of instructions that the client takes from one absolute folder."""
        return self.existing(self.places([*self.client.own_files, *self.client.shared_files], [folder]))

    def user_files(self) -> list[str]:
        return self.existing([self.user_file])

    def project_files(self) -> list[str]:
        return [path for folder in self.chain for path in self.files_in(folder)]

    def imports_of(self, path: str) -> Imports:
        """Follow a file's imports. They stay inside the repository, or for the user's file, its folder."""
        machine = self.context.machine
        top = machine.checkout
        if is_outside(path) and not machine.locate(path).startswith(top + "/"):
            top = posixpath.dirname(machine.locate(path))

        def why_skipped(imported: str) -> Skip | None:
            is_inside = machine.locate(imported).startswith(top + "/")
            is_linked_out = top == machine.root and self.context.files.is_link_to_outside(imported)
            return None if is_inside and not is_linked_out else Skip.OUTSIDE

        client = self.client
        rules = ImportRules(hops=client.import_hops, names_in=client.imports_in, why_skipped=why_skipped)
        return follow_imports([path], rules, machine, self.content)

    def instructions(self) -> list[str]:
        """List the files that are sent whole, in their order. One that is sent twice is listed twice."""
        files = [*self.user_files(), *self.project_files()]
        return [path for file in files for path in self.imports_of(file).files]

    def profiles(self, memories: Sequence[Memory]) -> Iterable[Profile]:
        return [build_profile(self, self.name, self.start_up_files())]

    def start_up_files(self) -> list[LoadedFile]:
        return [*self.with_repeats(self.instructions()), *self.listed_skills(), *self.listed_agents()]

    def with_repeats(self, paths: Iterable[str]) -> Iterator[LoadedFile]:
        """Load these files whole. A second copy costs tokens, but holds no memory of its own."""
        times_sent: Counter[str] = Counter()
        for file in self.whole_files(paths, Layer.POLICY):
            times_sent[file.real] += 1
            if times_sent[file.real] == 1:
                yield file
            else:
                note = f"sent again, as copy {times_sent[file.real]}"
                yield replace(summary(file.path, file.text, note), real=file.real)

    # Skills, custom agents and prompts

    def skill_folders(self) -> list[str]:
        return self.places(self.client.skill_folders)

    def skills_in(self, folders: Iterable[str]) -> list[Skill]:
        """List the skills in these folders that the client accepts."""
        found = skills_in(folders, self.context.files, self.content, self.client.skill_depth)
        if not self.client.takes_list_as_description:
            found = [skill for skill in found if isinstance(skill.header.values.get("description", ""), str)]
        return [skill for skill in found if starts_with_header(skill) and self.accepts(skill)]

    def accepts(self, skill: Skill) -> bool:
        return bool(skill.header.text("name") and skill.header.text("description"))

    def skills(self) -> list[Skill]:
        return first_of_each_name(self.skills_in(self.skill_folders()))

    def listed_skills(self) -> Iterator[LoadedFile]:
        for skill in self.skills():
            yield summary(skill.path, f"- {skill.name}: {skill.header.text('description')}\n")

    def files_below(self, folders: Iterable[str], suffix: str) -> list[str]:
        walk = self.context.files.walk
        return [path for folder in folders for path in walk(folder) if path.endswith(suffix)]

    def agents(self) -> list[Skill]:
        """List the files of the custom agents. They have the form of a skill."""
        paths = self.files_below(self.places(self.client.agent_folders), ".md")
        return [Skill(path, self.content(path) or "") for path in paths]

    def offers(self, agent: Skill) -> bool:
        """Tell whether the client names a custom agent to its model, in the definition of a tool."""
        return False

    def listed_agents(self) -> Iterator[LoadedFile]:
        by_name: dict[str, Skill] = {}
        for agent in filter(self.offers, self.agents()):
            by_name.setdefault(agent.header.text("name") or _stem(agent.path), agent)
        for name, agent in by_name.items():
            line = self.client.agent_line.format(name=name, description=agent.header.text("description"))
            yield summary(agent.path, line)

    # What loads only for some work

    def subfolders(self) -> list[str]:
        """List the store's subfolders that have a file of instructions for the client."""
        folders: set[str] = set()
        for name in self.nested_names():
            folders.update(path.removesuffix(f"/{name}") for path in self.in_subfolders(name))
        return sorted(folders)

    def nested_names(self) -> Sequence[str]:
        return (*self.client.own_files, *self.client.shared_files)

    def scoped_files(self, memories: Sequence[Memory]) -> Mapping[str, str]:
        scopes: dict[str, str] = {}
        for path, scope in self.scopes():
            scopes.setdefault(self.context.files.real(path), scope)
        return scopes

    def scopes(self) -> Iterator[tuple[str, str]]:
        """Yield each file that loads only for some work, with words that say when."""
        client = self.client
        for folder in self.subfolders():
            for file in self.files_in(self.context.machine.locate(folder)):
                yield from ((path, f"in {folder}/") for path in self.imports_of(file).files)
        in_project = filter(is_in_project, client.skill_folders)
        nested = [folder for name in in_project for folder in self.in_subfolders(name)]
        for skill in (*self.skills(), *self.skills_in(nested)):
            yield skill.path, skill_scope(skill.path)
        for agent in self.agents():
            yield agent.path, f"with the agent {_stem(agent.path)}"
        for path in self.files_below(self.places(client.prompt_folders), client.prompt_suffix):
            yield path, f"with the prompt {_stem(path)}"

    @classmethod
    def misloads(cls, context: StoreContext) -> Iterable[Finding]:
        from memtui.layouts.chain.misloads import import_misloads  # late: only the health checks need it

        layout = cls(context)
        if not cls.client.import_hops and not layout.is_used():  # the file may be there for another tool
            return ()
        paths = [path for name in cls.client.own_files for path in (name, *layout.in_subfolders(name))]
        return import_misloads(context, cls.client, paths, layout.imports_of)

    # Writing

    @property
    def is_fallback(self) -> bool:
        """If the project has no file of this client's, a new policy belongs where it keeps the others."""
        return not self.has_own_files()

    @property
    def policy_file(self) -> str:
        """The file at the store's root to which a new policy is added."""
        return self.client.own_files[0]

    @property
    def rule_places(self) -> RulePlaces:
        return RulePlaces(
            skills_folder=self.client.skill_folders[0],
            nested_file=posixpath.basename(self.policy_file),
        )

    def destinations(self, draft: Draft) -> Sequence[str]:
        return (self.client.destination,) if draft.layer is Layer.POLICY else ()

    def options(self, draft: Draft) -> set[str]:
        return {"section"} if draft.layer is Layer.POLICY else set()

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        is_beside_section = self._has_entries(draft.beside)
        return write_section(workspace, draft.beside if is_beside_section else self.policy_file, draft)


def starts_with_header(skill: Skill) -> bool:
    """Tell whether the first line opens a header, and another closes it."""
    return skill.content.startswith("---") and skill.header.body_start > skill.header.keys_end


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]
