"""Each tool's instruction files, its folder of rules, and the header keys that scope a rule."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from memtui.frozen import frozen
from memtui.model.ports import Files
from memtui.text.links import relative_link
from memtui.text.regex import Regex


def _paths_key(globs: Sequence[str]) -> str:
    return "paths:\n" + "".join(f"  - {_quoted(glob)}\n" for glob in globs)


def _apply_to_key(globs: Sequence[str]) -> str:
    return f"applyTo: {_quoted(','.join(globs))}\n"


def _cursor_keys(globs: Sequence[str]) -> str:
    return f"globs: {','.join(globs)}\n"


def _windsurf_keys(globs: Sequence[str]) -> str:
    return f"trigger: glob\nglobs: {_quoted(','.join(globs))}\n"


def _kiro_keys(globs: Sequence[str]) -> str:
    return f"inclusion: fileMatch\nfileMatchPattern: [{', '.join(map(_quoted, globs))}]\n"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


@frozen(kw_only=True)
class RuleFolder:
    path: str
    suffix: str = ".md"
    ignored_suffixes: tuple[str, ...] = ()
    """Other tools' endings, which this one does not read."""
    scope_keys: tuple[str, ...] = ()
    """The keys that say when a rule loads, spelled as the tool needs them."""
    keys_for_globs: Callable[[Sequence[str]], str] | None = None
    """Returns the header lines that make a rule load only for some files."""
    key_for_always: str = ""
    """The header line that makes a rule always load. Empty if a rule with no scope always loads."""
    undocumented_key: str = ""
    """Another tool's scope key, which this tool's command-line client accepts too."""
    needs_header_on_first_line: bool = False
    """The real client was seen to ignore a header that has blank lines above it."""


@frozen(kw_only=True)
class Tool:
    name: str
    files: tuple[str, ...] = ()
    """Its instruction files, relative to the folder that they are for."""
    rules: RuleFolder | None = None
    can_import: Callable[[str], bool] = lambda _: False
    """Tells whether an `@path` line in one of its files can stand in for the file at that path."""
    skips_import_after_bom: bool = False


def _is_agents_md(path: str) -> bool:
    return path.rpartition("/")[2] == "AGENTS.md"


CLAUDE_RULES = RuleFolder(
    path=".claude/rules",
    ignored_suffixes=(".mdc",),
    scope_keys=("paths",),
    keys_for_globs=_paths_key,
    needs_header_on_first_line=True,
)
CLAUDE = Tool(
    name="Claude Code",
    files=(".claude/CLAUDE.md", "CLAUDE.md"),
    rules=CLAUDE_RULES,
    can_import=lambda path: not path.endswith(".mdc"),
)
_COPILOT = Tool(
    name="Copilot",
    files=(".github/copilot-instructions.md",),
    rules=RuleFolder(
        path=".github/instructions",
        suffix=".instructions.md",
        ignored_suffixes=(".md", ".mdc"),
        scope_keys=("applyTo",),
        keys_for_globs=_apply_to_key,
        undocumented_key="paths",
        needs_header_on_first_line=True,
    ),
    # Only its command-line client follows imports. The others read AGENTS.md by themselves.
    can_import=_is_agents_md,
)
_CURSOR = Tool(
    name="Cursor",
    files=(".cursorrules",),
    rules=RuleFolder(
        path=".cursor/rules",
        suffix=".mdc",
        ignored_suffixes=(".md",),
        scope_keys=("globs", "alwaysApply"),
        keys_for_globs=_cursor_keys,
        key_for_always="alwaysApply: true\n",
    ),
)
_CLINE = Tool(
    name="Cline",
    files=(".clinerules",),
    rules=RuleFolder(path=".clinerules", scope_keys=("paths",), keys_for_globs=_paths_key),
)
_WINDSURF = Tool(
    name="Windsurf",
    files=(".windsurfrules",),
    rules=RuleFolder(
        path=".windsurf/rules",
        scope_keys=("trigger", "globs"),
        keys_for_globs=_windsurf_keys,
        key_for_always="trigger: always_on\n",
    ),
)
_KIRO = Tool(
    name="Kiro",
    rules=RuleFolder(
        path=".kiro/steering", scope_keys=("inclusion", "fileMatchPattern"), keys_for_globs=_kiro_keys
    ),
)

# Of two copies of one text, that of the earlier tool is the source, and the other may import it.
TOOLS = (
    Tool(name="Codex", files=("AGENTS.md",)),
    _COPILOT,
    _CURSOR,
    _CLINE,
    _WINDSURF,
    _KIRO,
    Tool(name="Roo", files=(".roorules",), rules=RuleFolder(path=".roo/rules")),
    CLAUDE,
    Tool(name="Gemini", files=("GEMINI.md",), can_import=lambda _: True, skips_import_after_bom=True),
)

SKILL_FOLDERS = tuple(
    f".{name}/skills" for name in ("agents", "claude", "codex", "cursor", "gemini", "github", "opencode")
)

# How a file may name itself or its reader: "claude.md", "claude code (claude.ai/code)", "an ai coding agent"
OWN_NAMES = Regex(
    r"(?:\b(?:an?|the|all) )?(?:(?:github|openai|google|ai|coding) )*"
    r"\b(?:claude|codex|gemini|copilot|cursor|cline|windsurf|kiro|roo|opencode|agents?|assistants?)"
    r"(?:rules|-instructions)?(?:\.md| code| cli)?\b(?: \([^()\s]+\.[^()\s]+\))?"
)


class ToolFile(NamedTuple):
    path: str
    tool: Tool
    folder: str
    """The folder that its instructions are for: "" for the root, and "~" for the person's own files."""


@lru_cache(maxsize=1024)
def tool_file(path: str) -> ToolFile | None:
    """Say whose instruction file or rule this is. Return None for any other file."""
    for tool in TOOLS:
        if tool.rules and f"/{tool.rules.path}/" in f"/{path}":
            return _tool_file(path, tool, tool.rules.path)
    for tool in TOOLS:
        for name in tool.files:
            if f"/{path}".endswith(f"/{name}"):
                return _tool_file(path, tool, name)
    return None


def _tool_file(path: str, tool: Tool, name: str) -> ToolFile:
    if path.startswith("~/."):
        return ToolFile(path, tool, "~")
    return ToolFile(path, tool, f"/{path}".rpartition(f"/{name}")[0].removeprefix("/"))


def at_any_depth(files: Files, name: str) -> list[str]:
    """List the files or folders of this name, at the store's root and below it."""
    nested = files.project().find(name)
    return [name, *nested] if files.exists(name) else nested


def import_line(path: str, importer: str) -> str:
    """Return the line by which a file imports `path`, or "" if its tool could not follow that."""
    file = tool_file(importer)
    name = relative_link(path, importer)
    is_plain = name.isascii() and "%" not in name
    if file and file.tool.can_import(path) and is_plain:
        return f"@{name}"
    return ""
