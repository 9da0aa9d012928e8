"""Find the skills, commands and subagents that Claude Code has."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial

from memtui.frozen import frozen
from memtui.layouts.claude import places
from memtui.layouts.claude.header import client_header
from memtui.layouts.plain.layout import content_of
from memtui.layouts.skills import SKILL_FILE, skills_in
from memtui.model.machine import is_outside
from memtui.model.snapshot import StoreContext
from memtui.text.frontmatter import Header
from memtui.text.regex import Regex

# The folders below `.claude/`
SKILLS, COMMANDS, AGENTS = "skills", "commands", "agents"
FOLDERS = tuple(f".claude/{kind}" for kind in (SKILLS, COMMANDS, AGENTS))

_SCOPES = {SKILLS: "with the skill {}", COMMANDS: "with the command /{}", AGENTS: "in the subagent {}"}
# "Read" or "Bash(git add:*)"
_TOOL = Regex(r"[^\s,(]+(?:\([^)]*\))?")


@frozen
class Definition:
    """The file of a skill, a command or a subagent."""

    kind: str
    name: str
    path: str
    content: str

    @property
    def header(self) -> Header:
        return client_header(self.content)

    @property
    def body(self) -> str:
        return self.content[self.header.body_start :]

    @property
    def description(self) -> str:
        """What its header says. A description that is not plain text counts as none."""
        is_text = isinstance(self.header.values.get("description"), str)
        return self.header.text("description") if is_text else ""

    def tools(self, key: str) -> list[str]:
        """List a subagent's `tools` or `disallowedTools`. It is empty if that key does not limit them."""
        names = _TOOL.findall(self.header.text(key))
        return [] if "*" in names else names

    def may_use(self, tool: str) -> bool:
        allowed = self.tools("tools")
        return tool not in self.tools("disallowedTools") and (not allowed or tool in allowed)


class Definitions:
    """Those that Claude Code has when it starts in the context's working folder."""

    def __init__(self, context: StoreContext) -> None:
        self._context = context
        self._read = partial(content_of, context)

    @cached_property
    def skills(self) -> Sequence[Definition]:
        """The skills, then the commands. Of two with one name, the user's wins, and then the nearest."""
        skills = self._found(SKILLS, [self._user_folder(SKILLS), *self._project_folders(SKILLS)])
        commands = self._found(COMMANDS, [self._user_folder(COMMANDS), *self._project_folders(COMMANDS)])
        commands.sort(key=lambda command: command.name.casefold())
        return list(self._first_of_each_name([*skills, *commands]).values())

    @cached_property
    def agents(self) -> Mapping[str, Definition]:
        """The subagents by name. Of two with one name, the nearest wins, and the user's comes last."""
        agents = self._found(AGENTS, [*self._project_folders(AGENTS), self._user_folder(AGENTS)])
        agents.sort(key=lambda agent: agent.name.casefold())
        return self._first_of_each_name(agents)

    def scopes(self) -> dict[str, str]:
        """Say when the body of each one loads, by its real path. Those in subfolders are included."""
        definitions = [*self.skills, *self.agents.values()]
        for kind in _SCOPES:
            definitions += self._found(kind, self._context.files.project().find(f".claude/{kind}"))
        real = self._context.files.real
        return {real(each.path): _SCOPES[each.kind].format(each.name) for each in reversed(definitions)}

    def _first_of_each_name(self, definitions: Sequence[Definition]) -> dict[str, Definition]:
        by_name: dict[str, Definition] = {}
        real_paths = set()
        for definition in definitions:
            real_path = self._context.files.real(definition.path)
            if real_path not in real_paths:
                by_name.setdefault(definition.name, definition)
            real_paths.add(real_path)
        return by_name

    # Where they are

    def _user_folder(self, kind: str) -> str:
        return places.user_path(self._context.machine, kind)

    def _project_folders(self, kind: str) -> list[str]:
        """List the folders of one kind from the working folder up to the repository's root."""
        machine = self._context.machine
        top = machine.checkout if machine.is_in_git else ""
        folders = []
        for folder in reversed(places.folders_down_to_start(self._context)):
            if folder == machine.home:
                break
            folders.append(places.path_in(machine, folder, f".claude/{kind}"))
            if folder == top:
                break
        if top and not self._context.files.exists(places.path_in(machine, top, f".claude/{kind}")):
            # A worktree with no such folder uses that of the main checkout.
            folders.append(places.path_in(machine, machine.repository, f".claude/{kind}"))
        return folders

    def _found(self, kind: str, folders: Sequence[str]) -> list[Definition]:
        finder = {SKILLS: self._skills_in, COMMANDS: self._commands_in, AGENTS: self._agents_in}[kind]
        found: list[Definition] = []
        for folder in dict.fromkeys(folders):
            if self._context.config.home_files or not is_outside(folder):
                found += finder(folder)
        return found

    def _skills_in(self, folder: str) -> Iterator[Definition]:
        skills = skills_in([folder], self._context.files, self._read)
        for skill in sorted(skills, key=lambda skill: skill.folder_name.casefold()):
            yield Definition(SKILLS, skill.folder_name, skill.path, skill.content)

    def _commands_in(self, folder: str) -> Iterator[Definition]:
        """Yield the commands. `git/push.md` is `git:push`. A folder with a SKILL.md is a single command."""
        contents = self._markdown_in(folder)
        for path, content in contents.items():
            parent = path.rpartition("/")[0]
            name = path.removesuffix(".md")
            if f"{parent}/{SKILL_FILE}" in contents and parent != folder:
                if not path.endswith(f"/{SKILL_FILE}"):
                    continue
                name = parent
            yield Definition(COMMANDS, name.removeprefix(folder + "/").replace("/", ":"), path, content)

    def _agents_in(self, folder: str) -> Iterator[Definition]:
        for path, content in self._markdown_in(folder).items():
            agent = Definition(AGENTS, client_header(content).text("name"), path, content)
            if agent.name and agent.description:
                yield agent

    def _markdown_in(self, folder: str) -> dict[str, str]:
        paths = [path for path in self._context.files.walk(folder) if path.endswith(".md")]
        contents = {path: self._read(path) for path in paths}
        return {path: content for path, content in contents.items() if content is not None}
