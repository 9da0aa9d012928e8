"""The opencode layout: the first name that the chain has, and the files that `instructions` lists."""

import posixpath
from collections.abc import Iterable, Sequence
from functools import cached_property

from memtui.layouts.chain.client import IN_HOME, Client, is_in_project
from memtui.layouts.chain.folders import folders_between
from memtui.layouts.chain.layout import ChainLayout
from memtui.layouts.setting_values import strings_in
from memtui.layouts.skills import Skill
from memtui.layouts.tool_settings import ToolSettings
from memtui.model.machine import is_outside, is_within
from memtui.model.snapshot import StoreContext
from memtui.text.globs import matches_whole
from memtui.text.regex import Regex

_CLAUDE_FILE = "CLAUDE.md"
_CONFIGS = (
    "{home}/config.json",
    "{home}/opencode.json",
    "{home}/opencode.jsonc",
    "opencode.json",
    "opencode.jsonc",
    ".opencode/opencode.json",
    ".opencode/opencode.jsonc",
)
_EXTRA_HOME = "OPENCODE_CONFIG_DIR"
_WILDCARD = Regex(r"[*?\[{]")


class OpencodeLayout(ChainLayout):
    name = "opencode"
    client = Client(
        destination="opencode-md",
        home_variable="XDG_CONFIG_HOME",
        home_default=".config",
        home_within="opencode",
        own_files=(),
        shared_files=("AGENTS.md", _CLAUDE_FILE, "CONTEXT.md"),
        user_file="AGENTS.md",
        signs=(".opencode", "opencode.json", "opencode.jsonc"),
        skill_folders=(
            ".opencode/skills",
            ".opencode/skill",
            "{home}/skills",
            "{home}/skill",
            "~/.opencode/skills",
            ".agents/skills",
            ".claude/skills",
            "~/.agents/skills",
            "~/.claude/skills",
        ),
        skill_depth=6,
        agent_folders=(".opencode/agents", ".opencode/agent", "{home}/agents", "{home}/agent"),
        prompt_folders=(".opencode/commands", ".opencode/command", "{home}/commands", "{home}/command"),
    )
    tool_settings = tuple(ToolSettings(path, ("instructions",)) for path in filter(is_in_project, _CONFIGS))

    @classmethod
    def makes_store(cls, context: StoreContext) -> bool:
        """It has no file name of its own, so a store is a folder whose config names files in it."""
        layout = cls(context)
        has_config = any(map(context.files.exists, cls.client.signs))
        return has_config and not all(map(is_outside, layout._listed_files))

    @cached_property
    def chain(self) -> list[str]:
        """The nearest folder comes first. Outside git, the chain goes up to the top of the disk."""
        top = self.context.machine.checkout if self.context.machine.is_in_git else "/"
        return folders_between(top, self.context.working_folder)[::-1]

    @cached_property
    def user_file(self) -> str:
        return self.store_path(self._extra_home or self.home, self.client.user_file)

    @property
    def _extra_home(self) -> str:
        """The folder that OPENCODE_CONFIG_DIR names. Only its AGENTS.md takes the place of the usual one."""
        environment = self.context.machine.environment
        return environment.folder(_EXTRA_HOME, "") if environment.value(_EXTRA_HOME) else ""

    def places(self, written: Iterable[str], folders: Sequence[str] | None = None) -> list[str]:
        paths = list(written)
        if self._extra_home:
            in_home = [path.removeprefix(IN_HOME) for path in paths if path.startswith(IN_HOME)]
            paths += [f"{self._extra_home}/{name}" for name in in_home]
        return super().places(paths, folders)

    def _reads(self, path: str, kind: str) -> bool:
        """Tell whether a path is still read, if a variable turns off that kind of Claude Code's files."""
        variables = ("OPENCODE_DISABLE_CLAUDE_CODE", f"OPENCODE_DISABLE_CLAUDE_CODE_{kind}")
        values = map(self.context.machine.environment.value, variables)
        is_off = any(value.lower() in ("1", "true") for value in values)
        return not is_off or (path != _CLAUDE_FILE and ".claude/" not in path)

    # What loads at start-up

    def nested_names(self) -> Sequence[str]:
        return [name for name in self.client.shared_files if self._reads(name, "PROMPT")]

    def files_in(self, folder: str) -> list[str]:
        return self.existing(self.places(self.nested_names(), [folder]))[:1]

    def user_files(self) -> list[str]:
        fallback = [path for path in ["~/.claude/CLAUDE.md"] if self._reads(path, "PROMPT")]
        return self.existing([self.user_file, *self.places(fallback)])[:1]

    @cached_property
    def _name_in_use(self) -> str:
        """The first name that any folder of the chain has. Files with the other names are not read."""
        found = [name for name in self.nested_names() if self.existing(self.places([name]))]
        return found[0] if found else self.client.shared_files[0]

    def project_files(self) -> list[str]:
        in_chain = self.existing(self.places([self._name_in_use]))
        return list(dict.fromkeys([*in_chain, *self._listed_files]))

    @cached_property
    def _listed_files(self) -> list[str]:
        """The files that `instructions` names, in any config. A URL is not fetched."""
        folders = self.chain if self.context.machine.is_in_git else self.chain[:1]
        paths = []
        for config in self.places(_CONFIGS):
            for pattern in strings_in(self.json_settings(config).get("instructions")):
                if is_outside(pattern):
                    paths += self._matching(self.context.machine.locate(pattern))
                elif "://" not in pattern:
                    for folder in folders:
                        paths += self._matching(posixpath.join(folder, pattern))
        return self.existing(paths)

    def _matching(self, absolute_pattern: str) -> list[str]:
        pattern = self.store_path(absolute_pattern)
        wildcard = _WILDCARD.search(pattern)
        if not wildcard or not self.may_read(pattern):
            return [pattern]
        files = self.context.files
        folder = pattern[: pattern.rfind("/", 0, wildcard.start()) + 1]
        machine = self.context.machine
        top = machine.locate(folder)
        if is_outside(pattern) and (is_within(machine.root, top) or is_within(machine.home, top)):
            return []  # a walk through the whole home folder or repository would take too long
        # git's list spares a walk through node_modules, but lacks the folders that git ignores.
        in_git = [path for path in files.project().paths if path.startswith(folder)]
        candidates = in_git or files.walk(folder.rstrip("/"))
        return [path for path in candidates if matches_whole(pattern, path)]

    def skill_folders(self) -> list[str]:
        return self.places(path for path in self.client.skill_folders if self._reads(path, "SKILLS"))

    def accepts(self, skill: Skill) -> bool:
        """Of the errors in a header, opencode forgives only a colon in a value."""
        lines = skill.content.split("\n")
        is_readable = all(lines[number - 1].count(": ") > 1 for number, _ in skill.header.errors)
        return is_readable and super().accepts(skill)

    def offers(self, agent: Skill) -> bool:
        return agent.header.text("mode") != "primary" and agent.header.text("disable").lower() != "true"

    # Writing

    @property
    def policy_file(self) -> str:
        """A new AGENTS.md would switch off CLAUDE.md, so the file that is in use takes the policy."""
        return self.at_root._name_in_use
