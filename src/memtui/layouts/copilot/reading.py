"""What Copilot makes of a file: its imports, the files that a rule is for, and a skill's description."""

from functools import lru_cache
from typing import NamedTuple

from memtui.layouts.imports import ImportName
from memtui.layouts.skills import Skill
from memtui.text.display import one_line
from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline
from memtui.text.regex import Regex

_IMPORT = Regex(r"(?<![\w@])@([^\s/~]\S*)")
_CLOSING_PUNCTUATION = ".,;:!?)]}>\"'"
_CODE_SPAN = Regex(r"(`+).*?\1")
_EVERY_FILE = ((), ("*",), ("**",), ("**/*",))
# "src/*.{ts,tsx}" in "src/*.{ts,tsx}, docs/**"
_GLOB = Regex(r"(?:\{[^{}]*\}|[^,])+")
_LINES_AS_DESCRIPTION = 3


class Rule(NamedTuple):
    """What the header of a file in a folder of rules says."""

    globs: tuple[str, ...] = ()
    """Empty if it always loads."""
    description: str = ""
    is_excluded: bool = False
    """It is only for Copilot's code review."""


@lru_cache(maxsize=1024)
def read_rule(content: str) -> Rule:
    if not content.startswith("---"):
        return Rule()
    header = read_header(content)
    is_spelled_right = "applyTo" in content[: header.keys_end]
    scope = header.text("applyto") if is_spelled_right else header.text("paths")
    globs = tuple(glob.strip() for glob in _GLOB.findall(scope) if glob.strip())
    return Rule(
        globs=() if globs in _EVERY_FILE else globs,
        description=one_line(header.text("description")),
        is_excluded=not {"coding-agent", "cloud-agent"}.isdisjoint(header.items("excludeagent")),
    )


@lru_cache(maxsize=256)
def imports_in(content: str) -> list[ImportName]:
    """List each relative `@path` that is not in a fence or a code span."""
    if "@" not in content:
        return []
    outline = Outline(content)
    imports = []
    for index, line in enumerate(outline.lines):
        if "@" in line and index not in outline.fenced:
            names = [name.rstrip(_CLOSING_PUNCTUATION) for name in _IMPORT.findall(_CODE_SPAN.sub(" ", line))]
            # A word such as @alice is a mention.
            imports += [ImportName(index + 1, name) for name in names if "." in name or "/" in name]
    return imports


def description_of(skill: Skill) -> str:
    """Return a skill's description, or else the first lines of its text."""
    if description := skill.header.text("description"):
        return description
    lines = [line.strip() for line in skill.content[skill.header.body_start :].splitlines()]
    prose = [line for line in lines if line and not line.startswith("#")]
    return " ".join(prose[:_LINES_AS_DESCRIPTION])
