"""What Claude Code makes of a file as it loads it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from memtui.model.caps import Cap
from memtui.model.machine import Machine
from memtui.model.profile import Cut
from memtui.text.content import split_lines
from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline

HOPS = 4
_IMPORT = re.compile(r"(?<!\S)@((?:~/|[\w./])(?:\\ |[^\s#])*)")
_CODE_SPAN = re.compile(r"`[^`]*`")


def loaded_lines(content: str) -> list[tuple[int, str]]:
    """Each with its number in the file. The header and block comments are not loaded."""
    start = read_header(content).body_start
    fenced, first = Outline(content[start:]).fenced, content.count("\n", 0, start) + 1
    kept, in_comment = [], False
    for index, line in enumerate(split_lines(content[start:])):
        if in_comment or (index not in fenced and line[:8].lstrip(" ").startswith("<!--")):
            in_comment = "-->" not in line
            line = line.rpartition("-->")[2] if not in_comment and line.rpartition("-->")[2].strip() else ""
        if line:
            kept.append((first + index, line))
    return kept


def loaded_text(content: str) -> str:
    return "".join(line for _, line in loaded_lines(content))


@lru_cache(maxsize=3)
def capped_index(path: str, content: str, caps: tuple[Cap, ...]) -> tuple[str, list[Cut], int]:
    """What loads, the whole lines that are lost, and how many lines it has."""
    lines = loaded_lines(content)
    while lines and not lines[0][1].strip():
        del lines[0]
    text = "".join(line for _, line in lines)
    fitting = min(cap.unit.fitting(text.rstrip(), cap.amount) for cap in caps)
    count = (
        len(lines)
        if fitting >= len(text.rstrip())
        else text.count("\n", 0, fitting + (text[fitting - 1 : fitting] != "\n"))
    )
    cut = [Cut(path, number, line.rstrip()) for number, line in lines[count:] if line.strip()]
    return "".join(line for _, line in lines[:count]), cut, text.rstrip().count("\n") + bool(text.strip())


def with_imports(
    paths: Sequence[str],
    machine: Machine,
    content: Callable[[str], str | None],
    seen: set[str],
    hops: int = HOPS,
) -> Iterator[str]:
    """Those that are there, each followed by what it imports. None comes twice."""
    for path in paths:
        if path not in seen and (text := content(path)) is not None:
            seen.add(path)
            yield path
            imported = (
                [machine.to_store_path(machine.locate(name, path)) for name in _imports(text)] if hops else []
            )
            yield from with_imports(imported, machine, content, seen, hops - 1)


def _imports(content: str) -> Iterator[str]:
    outline = Outline(loaded_text(content) if "@" in content else "")
    for index, line in enumerate(outline.lines):
        if "@" in line and index not in outline.fenced:
            for name in _IMPORT.findall(_CODE_SPAN.sub("", line)):
                yield name.replace("\\ ", " ").rstrip(".,;:)") or name
