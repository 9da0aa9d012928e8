"""The Copilot layout: its own files and other tools' together, and rules that apply to some files."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from memtui.layouts.archiver import Place
from memtui.layouts.chain.client import LONGEST_SKILL_NAME, Client
from memtui.layouts.chain.folders import folders_between, is_nested
from memtui.layouts.chain.layout import ChainLayout, starts_with_header
from memtui.layouts.copilot.reading import Rule, description_of, imports_in, read_rule
from memtui.layouts.document import Document
from memtui.layouts.imports import Imports
from memtui.layouts.plain.archiver import PlainArchiver
from memtui.layouts.plain.formatting import write_file
from memtui.layouts.plain.role import USER_WORKSTREAM, Role
from memtui.layouts.profiles import summary
from memtui.layouts.protocol import Draft, RulePlaces
from memtui.layouts.skills import SKILL_FILE, Skill
from memtui.layouts.tool_settings import ToolSettings
from memtui.layouts.workspace import Workspace
from memtui.model.caps import Cap, Unit
from memtui.model.layer import Layer, Load
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.profile import LoadedAs, LoadedFile, Profile
from memtui.model.snapshot import ParsedFile
from memtui.text.content import line_end
from memtui.text.display import join_names, one_line
from memtui.text.frontmatter import render_header, set_keys

_RULES = ".github/instructions"
_CLAUDE_RULES = ".claude/rules"
_RULE_SUFFIX = ".instructions.md"
_RULE_DESTINATION = "copilot-rule"
_COMMANDS = ".claude/commands"

_SKILL_LIST_SIZE = Cap(
    "copilot.skill_list_size", 15_000, Unit.UTF16, "2026-12-26, runs of Copilot CLI 1.0.102"
)
_TAGS_AROUND_A_SKILL = 94
_LONGEST_DESCRIPTION = 1024


class _CopilotArchiver(PlainArchiver):
    def with_load(self, memory: Memory, load: Load) -> str | None:
        """Make a rule always load. The other way, a person must name the paths."""
        if memory.topics and load is Load.ALWAYS and not _rules_folder_of(memory.path):
            return set_keys(memory.text, {"applyTo": "**"}, line_end(memory.text))
        return None


class CopilotLayout(ChainLayout):
    name = "copilot"
    client = Client(
        destination="copilot-md",
        home_variable="COPILOT_HOME",
        home_default=".copilot",
        own_files=(".github/copilot-instructions.md",),
        shared_files=("AGENTS.md", "CLAUDE.md", "GEMINI.md"),
        user_file="copilot-instructions.md",
        signs=(".github/skills", ".github/agents", ".github/prompts", ".github/copilot", ".copilot"),
        skill_folders=(
            ".github/skills",
            ".agents/skills",
            ".claude/skills",
            "{home}/skills",
            "~/.agents/skills",
        ),
        skill_depth=6,
        agent_folders=(".github/agents", ".claude/agents", "{home}/agents"),
        # The name is sent again among the values that the tool's argument may have.
        agent_line='- {name}: {description} (agent_type "{name}")\n',
        prompt_folders=(".github/prompts", _COMMANDS),
        import_hops=8,
        imports_in=imports_in,
    )
    caps = (_SKILL_LIST_SIZE,)
    tool_settings = (ToolSettings(".github/hooks/memtui.json", ("version",)),)
    archiver_type = _CopilotArchiver

    # What each file is

    @property
    def own_names(self) -> Sequence[str]:
        return (*self.client.own_files, _RULES)

    def has_files_to_read(self) -> bool:
        return super().has_files_to_read() or self.context.files.exists(_CLAUDE_RULES)

    @cached_property
    def _user_rules(self) -> str:
        return self.in_home("instructions")

    @cached_property
    def own_folders(self) -> Sequence[str]:
        return [_RULES, *self.in_subfolders(_RULES), *filter(self.may_read, [self._user_rules])]

    def role_by_place(self, path: str) -> Role | None:
        if not path.endswith(_RULE_SUFFIX):
            return super().role_by_place(path)
        if path.startswith(f"{_RULES}/"):
            return Role(Layer.POLICY, Load.ALWAYS)
        if path.startswith(f"{self._user_rules}/") and self.may_read(path):
            return Role(Layer.POLICY, Load.ALWAYS, workstream=USER_WORKSTREAM)
        if is_nested(_rules_folder_of(path), _RULES):
            return Role(Layer.POLICY, Load.ON_DEMAND)
        return None

    def refine(self, parsed_file: ParsedFile, document: Document) -> ParsedFile:
        if not document.path.endswith(_RULE_SUFFIX):
            return parsed_file
        memories = tuple(_as_rule(memory) for memory in parsed_file.memories)
        # A glob with no quotes is not YAML, but Copilot reads it.
        bare_glob = ("bad-frontmatter", document.header.lines.get("applyto"))
        findings = tuple(
            finding for finding in parsed_file.findings if (finding.rule, finding.line) != bare_glob
        )
        return replace(parsed_file, memories=memories, findings=findings)

    # What loads at start-up

    def files_in(self, folder: str) -> list[str]:
        """Copilot ignores the case of a name. These are the spellings that people use."""
        names = [*self.client.own_files, *self.client.shared_files]
        if folder not in (self.chain[0], self.chain[-1]):
            names.append(".claude/CLAUDE.md")
        files = []
        for name in names:
            files += self.existing(self.places([name, name.lower(), name.capitalize()], [folder]))[:1]
        return files

    def imports_of(self, path: str) -> Imports:
        return super().imports_of(path) if _has_imports(path) else Imports([path], skipped=[])

    @cached_property
    def _copies(self) -> list[list[str]]:
        """Group the files that are exactly the same, with their imports. Only the first of each is sent."""
        real = self.context.files.real
        by_text: dict[object, list[str]] = {}
        for file in (*self.user_files(), *self.project_files()):
            imported = [path for path in self.imports_of(file).files if real(path) != real(file)]
            text = (self.content(file), self._imports_itself(file), *imported)
            by_text.setdefault(text, []).append(file)
        return list(by_text.values())

    def _imports_itself(self, path: str) -> bool:
        """Copilot marks such an import in the text, which then differs from a copy in another folder."""
        machine, real = self.context.machine, self.context.files.real
        written = imports_in(self.content(path) or "") if _has_imports(path) else []
        targets = [
            self.store_path(machine.locate(name, beside=path)) for _, name in written if "\0" not in name
        ]
        return real(path) in map(real, targets)

    def instructions(self) -> list[str]:
        paths = [path for copies in self._copies for path in self.imports_of(copies[0]).files]
        return paths + [path for path, rule in self._rules.items() if not rule.globs]

    def _with_copies_noted(self, file: LoadedFile) -> LoadedFile:
        for first, *others in self._copies:
            separate = [path for path in others if self.context.files.real(path) != file.real]
            if separate and first == file.path and file.role is LoadedAs.FILE:
                return replace(file, note=f"the same as {join_names(separate)}, so sent once", has_copy=True)
        return file

    @cached_property
    def _rules(self) -> dict[str, Rule]:
        """The rules that are known at start. The folders in the middle of the chain give none."""
        extra = self.context.machine.environment.value("COPILOT_CUSTOM_INSTRUCTIONS_DIRS").split(",")
        folders = [self._user_rules]
        for folder in dict.fromkeys([self.chain[0], self.chain[-1]]):
            folders += self.places([_RULES, _CLAUDE_RULES], [folder])
        folders += [
            self.store_path(self.context.machine.locate(name.strip())) for name in extra if name.strip()
        ]
        return self._rules_in(filter(self.may_read, folders))

    def _rules_in(self, folders: Iterable[str]) -> dict[str, Rule]:
        """Read the rules below these folders. Hidden files, and links to other folders, are skipped."""
        real = self.context.files.real
        path_by_real_name: dict[str, str] = {}
        for folder in folders:
            suffix = ".md" if folder.endswith(_CLAUDE_RULES) else _RULE_SUFFIX
            for path in self.files_below([folder], suffix):
                within = path.removeprefix(folder)
                expected_folder = posixpath.dirname(real(folder) + within)
                is_in_linked_folder = real(posixpath.dirname(path)) != expected_folder
                if "/." not in within and (is_outside(path) or not is_in_linked_folder):
                    path_by_real_name.setdefault(real(path), path)
        rules = {path: read_rule(self.content(path) or "") for path in path_by_real_name.values()}
        return {path: rule for path, rule in rules.items() if not rule.is_excluded}

    def profiles(self, memories: Sequence[Memory]) -> Iterable[Profile]:
        [profile] = super().profiles(memories)
        scoped = [self.context.files.real(path) for path, rule in self._rules.items() if rule.globs]
        return [replace(profile, scoped_rules=frozenset(scoped))]

    def start_up_files(self) -> list[LoadedFile]:
        files = list(map(self._with_copies_noted, super().start_up_files()))
        for path, rule in self._rules.items():
            if rule.globs:
                files.append(summary(path, f"| {', '.join(rule.globs)} | '{path}' | {rule.description} |\n"))
        return files

    def nested_names(self) -> Sequence[str]:
        return (*super().nested_names(), ".claude/CLAUDE.md", _RULES, _CLAUDE_RULES)

    def scopes(self) -> Iterator[tuple[str, str]]:
        for path, rule in self._rules.items():
            if rule.globs:
                yield path, f"for {', '.join(rule.globs)}"
        for folder in self.subfolders():
            for path, rule in self._rules_in([f"{folder}/{_RULES}", f"{folder}/{_CLAUDE_RULES}"]).items():
                only_for = f" for {', '.join(rule.globs)}" if rule.globs else ""
                yield path, f"in {folder}/{only_for}"
        yield from super().scopes()

    # Skills

    def skill_folders(self) -> list[str]:
        """Skills come from the folders above even outside git. With COPILOT_HOME, `~/.agents` gives none."""
        written = list(self.client.skill_folders)
        if self.context.machine.environment.value(self.client.home_variable):
            written.remove("~/.agents/skills")
        nearest_first = folders_between(self.context.machine.checkout, self.context.working_folder)[::-1]
        return self.places(written, nearest_first)

    def skills_in(self, folders: Iterable[str]) -> list[Skill]:
        """A folder with a SKILL.md is not searched any deeper."""
        return [skill for skill in super().skills_in(folders) if not self._is_inside_a_skill(skill)]

    def _is_inside_a_skill(self, skill: Skill) -> bool:
        top, _, within = skill.path.rpartition("/skills/")
        above = folders_between(f"{top}/skills", posixpath.dirname(skill.path))[:-1]
        if within.startswith("."):
            return True
        return any(self.context.files.exists(f"{folder}/{SKILL_FILE}") for folder in above)

    def accepts(self, skill: Skill) -> bool:
        header = skill.header
        is_valid = not header.errors and isinstance(header.values.get("argument_hint", ""), str)
        is_short = (
            len(skill.name) <= LONGEST_SKILL_NAME and len(header.text("description")) <= _LONGEST_DESCRIPTION
        )
        return is_valid and is_short

    def offers(self, agent: Skill) -> bool:
        header = agent.header
        is_valid = starts_with_header(agent) and not header.errors and bool(header.text("description"))
        return is_valid and agent.is_for_model and header.text("infer").lower() != "false"

    def listed_skills(self) -> Iterator[LoadedFile]:
        """When the list is full, the rest are only named."""
        import html  # late: every verb imports this layout, and few list its skills

        cap = self.cap(_SKILL_LIST_SIZE)
        room = cap.amount
        for name, skill in self._offered_skills().items():
            description = description_of(skill)
            room -= cap.unit.measure(html.escape(name + description)) + _TAGS_AROUND_A_SKILL
            if room >= 0:
                yield summary(skill.path, f"- {name}: {description}\n")
            else:
                yield summary(skill.path, f"- {name}\n", note="its name only")

    def _offered_skills(self) -> dict[str, Skill]:
        """Return what the model may call, by name: the project's skills, the user's, then commands."""
        top = self.context.machine.checkout + "/"

        def order(skill: Skill) -> tuple[bool, str]:
            return not self.context.machine.locate(skill.path).startswith(top), skill.name

        offered = {skill.name: skill for skill in sorted(self.skills(), key=order)}
        for folder in self.places([_COMMANDS])[::-1]:
            for path in self.files_below([folder], ".md"):
                name = path.removeprefix(f"{folder}/").removesuffix(".md")
                if "/" not in name:
                    offered.setdefault(name, Skill(path, self.content(path) or ""))
        return {name: skill for name, skill in offered.items() if skill.is_for_model}

    # Writing

    @property
    def rule_places(self) -> RulePlaces:
        return replace(super().rule_places, nested_file="AGENTS.md")

    def destinations(self, draft: Draft) -> Sequence[str]:
        if draft.layer is not Layer.POLICY:
            return ()
        if draft.placement.paths or draft.beside.endswith(_RULE_SUFFIX):
            return (_RULE_DESTINATION, self.client.destination)
        return (self.client.destination, _RULE_DESTINATION)

    def options(self, draft: Draft) -> set[str]:
        return {"paths"} if draft.placement.into == _RULE_DESTINATION else super().options(draft)

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        if draft.placement.into != _RULE_DESTINATION:
            return super().place(draft, workspace)
        folder, globs = _RULES, draft.placement.paths
        if draft.beside.endswith(_RULE_SUFFIX) and self.role(draft.beside):
            folder = posixpath.dirname(draft.beside)
            globs = globs or read_rule(workspace.content(draft.beside)).globs
        # Copilot in an editor applies a rule with no `applyTo` only on request.
        keys = {"applyTo": ",".join(map(one_line, globs)) or "**"}
        if globs:
            keys["description"] = one_line(draft.description or draft.title)
        return write_file(workspace, folder, draft, render_header(keys) + "\n", _RULE_SUFFIX)


def _has_imports(path: str) -> bool:
    is_rule = path.endswith(_RULE_SUFFIX) or f"{_CLAUDE_RULES}/" in path
    return not is_rule and posixpath.basename(path).lower() != "gemini.md"


def _rules_folder_of(path: str) -> str:
    above, found, _ = path.partition(f"/{_RULES}/")
    return f"{above}/{_RULES}" if found else ""


def _as_rule(memory: Memory) -> Memory:
    """Return the memory with what its header says about when it loads."""
    rule = read_rule(memory.text)
    if memory.is_archived:
        return replace(memory, topics=rule.globs)
    if rule.is_excluded:
        return replace(memory, load=Load.NEVER)
    globs = rule.globs
    if folder := _rules_folder_of(memory.path).removesuffix(_RULES):
        globs = tuple(folder + glob for glob in globs or ["**"])
    return replace(memory, topics=globs, load=Load.ON_DEMAND if globs else memory.load)
