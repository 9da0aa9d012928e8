"""Auto memory's topic files, and their lines in MEMORY.md."""

import re
from collections.abc import Sequence
from urllib.parse import quote, unquote

from memtui.errors import Refused
from memtui.layouts.claude.loading import loaded_lines
from memtui.layouts.claude.places import MemoryFolder
from memtui.layouts.plain.formatting import prose
from memtui.layouts.protocol import Draft
from memtui.model.memory import Memory
from memtui.text import plain_yaml
from memtui.text.content import line_end, split_lines
from memtui.text.display import one_line, shorten, visible_line
from memtui.text.frontmatter import Header, render_header
from memtui.text.outline import Outline
from memtui.text.splice import slug

KINDS = {"feedback": "lesson", "project": "note", "user": "fact", "reference": "fact"}
_LINK = re.compile(r"\[([^\]\n]{0,300})\]\((?:\./)?([^)#\s]{1,300})[^)\n]{0,100}\)")
_FEW = 20
_LINE_LENGTH = 150


def topic_key(header: Header, key: str) -> str:
    """Newer versions nest their keys under `metadata`."""
    nested = header.values.get("metadata")
    value = nested.get(key) if isinstance(nested, dict) else None
    return value if isinstance(value, str) else header.text(key)


def readable_title(name: str) -> str:
    """A topic is often named like its file: feedback_small_commits."""
    words = re.split(r"[_-]+", name) if re.fullmatch(r"[a-z0-9]+(?:[_-]+[a-z0-9]+)+", name) else []
    return " ".join(words[words[0] in KINDS :]).capitalize() if words else name


def format_topic(draft: Draft, is_nested: bool) -> tuple[str, str]:
    """Its file's name, and its text."""
    origin = draft.origin
    kind = draft.keys.get("kind") or (origin.kind if origin else "")
    is_rule = kind in ("lesson", "rule") or (origin is not None and origin.layer == "policy")
    topic_type = "feedback" if is_rule else "reference" if kind == "fact" else "project"
    description = (
        draft.keys.get("description") or (origin and origin.description) or Outline(prose(draft)).title()
    )
    header = render_header(
        {"name": one_line(draft.title), "description": shorten(one_line(description), _LINE_LENGTH)}
    )
    typed = (
        f"metadata:\n  type: {topic_type}\n" if is_nested else f"type: {plain_yaml.serialize(topic_type)}\n"
    )
    return (
        f"{topic_type}_{slug(draft.title, 40).replace('-', '_')}.md",
        f"{header[:-4]}{typed}---\n\n{prose(draft)}\n",
    )


def updated_index(index: str, folder: MemoryFolder, before: Sequence[Memory], after: Sequence[Memory]) -> str:
    """Only the lines of the topics that came, went or were described anew. The rest is Claude's."""
    old, new = ({m.path.removeprefix(folder.file("")): m for m in topics} for topics in (before, after))
    gone, end = old.keys() - new.keys(), line_end(index)
    lines: list[str] = []
    vacated = None
    names = old.keys() | new.keys()
    for line in split_lines(index):
        if len(names) < _FEW and "%" not in line and not any(name in line for name in names):
            lines.append(line)
            continue
        targets = {unquote(link[2]) for link in _LINK.finditer(line)}
        if targets and targets <= gone:
            vacated = len(lines)
            continue
        for name in targets & old.keys() & new.keys():
            if (
                old[name].description
                and new[name].description
                and line.rstrip().endswith(old[name].description)
            ):
                line = new[name].description.join(line.rsplit(old[name].description, 1))
        lines.append(_LINK.sub(lambda link: link[1] if unquote(link[2]) in gone else link[0], line))
    linked = {unquote(link[2]) for link in _LINK.finditer(index if new.keys() - old.keys() else "")}
    for name in sorted(new.keys() - old.keys() - linked, reverse=True):
        kin = [i + 1 for i, line in enumerate(lines) if f"]({name.partition('_')[0]}_" in line]
        position = vacated if vacated is not None else kin[-1] if kin else len(lines)
        if position and not lines[position - 1].endswith("\n"):
            lines[position - 1] += end
        lines.insert(position, _pointer(name, new[name]) + end)
    return "".join(lines)


def _pointer(name: str, topic: Memory) -> str:
    title = re.sub(r"[][]", "", shorten(visible_line(topic.title), 60))
    link = f"- [{title}]({quote(name, errors='surrogateescape')})"
    hook = shorten(visible_line(topic.description), max(30, _LINE_LENGTH - len(link) - 3))
    return link + (hook and f" — {hook}")


def line_pointing_to(index: str, name: str) -> int:
    lines = enumerate(split_lines(index), 1)
    return next((n for n, line in lines if any(unquote(link[2]) == name for link in _LINK.finditer(line))), 0)


def raised(index: str, line: int, first_lost: int | None) -> str:
    """To the top of its section if that loads; from there, or else, to the top of the first list."""
    end = line_end(index)
    lines = split_lines(index if index.endswith("\n") else index + end)
    loaded = [number - 1 for number, text in loaded_lines(index) if text.strip()]
    items = [i for i in loaded if lines[i].startswith(("- ", "* ", "+ "))] or [
        i for i in loaded if not lines[i].startswith("#")
    ]
    start = stop = line - 1
    if start not in loaded or lines[start].startswith("#"):
        raise Refused(f"line {line} is not an entry of the index")
    while start and lines[start][0] in " \t" and lines[start - 1].strip():
        start -= 1
    while stop + 1 < len(lines) and lines[stop + 1][0] in " \t" and lines[stop + 1].strip():
        stop += 1
    heading = max((i for i in loaded if i < start and lines[i].startswith("#")), default=-1)
    above = [i for i in items if i < start]
    if not above:
        raise Refused("it is at the top of the index already")
    own_top = next((i for i in above if i > heading), None)
    top = own_top if own_top is not None and (first_lost is None or own_top + 1 < first_lost) else above[0]
    return "".join([*lines[:top], *lines[start : stop + 1], *lines[top:start], *lines[stop + 1 :]])
