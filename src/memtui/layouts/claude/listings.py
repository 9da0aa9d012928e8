"""Write the lists of skills, commands and subagents that Claude Code sends at start."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from memtui.layouts.claude.definitions import SKILLS, Definition
from memtui.layouts.claude.header import is_set, scope_globs
from memtui.layouts.claude.settings import Settings
from memtui.layouts.profiles import summary
from memtui.model.caps import Cap
from memtui.model.profile import LoadedFile
from memtui.text.regex import Regex

_LONGEST_FIRST_LINE = 100
_HEADING_MARKS = Regex(r"^#+\s+")
_LINE_BREAK = Regex(r"\s*\n\s*")
# The angle brackets are escaped, so that a description cannot close the tag around the list.
_ESCAPES = str.maketrans({"<": "&lt;", ">": "&gt;"})


def skill_list(
    skills: Sequence[Definition], settings: Settings, line_cap: Cap, list_cap: Cap
) -> Iterator[LoadedFile]:
    """Yield a line for each skill that is listed. All are named, and described while there is room."""
    listed = [skill for skill in skills if _is_listed(skill, settings)]
    size = list_cap.unit.measure
    room = list_cap.amount - sum(size(f"- {skill.name}\n") for skill in listed)
    for skill in listed:
        named = f"- {skill.name}\n"
        described = _described(skill, line_cap)
        needed = size(described) - size(named)
        if settings.value("skillOverrides", skill.name) == "name-only":
            yield _summary(skill, named, "its name only")
        elif needed > room:
            yield _summary(skill, named, "its name only: the list of skills is full")
        else:
            room -= needed
            yield _summary(skill, described, "its description only")


def _is_listed(skill: Definition, settings: Settings) -> bool:
    if settings.value("skillOverrides", skill.name) in ("off", "user-invocable-only"):
        return False
    if skill.kind == SKILLS and scope_globs(skill.content):
        return False
    return not is_set(skill.header, "disable-model-invocation")


@lru_cache(maxsize=512)
def _described(skill: Definition, cap: Cap) -> str:
    description = skill.description or _first_line(skill)
    if when := skill.header.text("when_to_use"):
        description += f" - {when}"
    description = _LINE_BREAK.sub(" ", description)
    if cap.unit.measure(description) > cap.amount:
        description = description[: cap.unit.fitting(description, cap.amount - 1)] + "…"
    label = skill.name
    own_name = skill.header.text("name")
    if skill.kind == SKILLS and own_name != skill.name and len(own_name.split()) == 1:
        label += f" ({own_name})"
    return f"- {label}: {description.translate(_ESCAPES)}\n"


def _first_line(skill: Definition) -> str:
    line = _HEADING_MARKS.sub("", skill.body.strip().partition("\n")[0].strip())
    if len(line) > _LONGEST_FIRST_LINE:
        return line[: _LONGEST_FIRST_LINE - 3] + "..."
    if line:
        return line
    return "Skill" if skill.kind == SKILLS else "Custom command"


def agent_list(agents: Iterable[Definition]) -> Iterator[LoadedFile]:
    """Yield the entry of each subagent. No cap applies."""
    for agent in agents:
        description = agent.description.replace("\\n", "\n")
        line = f"- {agent.name}: {description} (Tools: {_tools_of(agent)})\n"
        yield _summary(agent, line, "its description only")


def _tools_of(agent: Definition) -> str:
    allowed, denied = agent.tools("tools"), agent.tools("disallowedTools")
    if allowed:
        return ", ".join(tool for tool in allowed if tool not in denied) or "None"
    if denied:
        return f"All tools except {', '.join(denied)}"
    return "All tools"


@lru_cache(maxsize=512)
def _summary(definition: Definition, text: str, note: str) -> LoadedFile:
    return summary(definition.path, text, note)
