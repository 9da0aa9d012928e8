"""The header by which a tool's rule file says when it loads."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from memtui.frozen import frozen
from memtui.text import plain_yaml
from memtui.text.content import line_end
from memtui.text.display import one_line
from memtui.text.frontmatter import Header, read_header


def split_globs(line: str) -> tuple[str, ...]:
    """Split a line such as `*.md, src/*.{js,ts}`. A comma inside braces is part of its glob."""
    pieces: list[str] = []
    open_braces = 0
    for piece in line.split(","):
        if open_braces > 0:
            pieces[-1] += f",{piece}"
        else:
            pieces.append(piece)
        open_braces += piece.count("{") - piece.count("}")
    globs = (piece.strip(" \t'\"") for piece in pieces)
    return tuple(filter(None, globs))


class When(Enum):
    ALWAYS = auto()
    FOR_FILES = auto()
    BY_DESCRIPTION = auto()
    """The agent is told of the file at start, and reads it if it wants to."""
    MANUAL = auto()
    """Only when a person names it."""
    NEVER = auto()


class Trigger(NamedTuple):
    when: When
    globs: tuple[str, ...] = ()
    description: str = ""


@frozen(kw_only=True)
class RuleHeader:
    """The key that holds a rule's mode, and the tool's word for each mode. Modes may share a word."""

    mode_key: str = ""
    always: str = ""
    for_files: str = ""
    by_description: str = ""
    manual: str = ""
    default: str = ""
    """The mode of a rule that has none, or an unknown one."""
    globs_key: str = ""
    has_bare_globs: bool = False
    """The tool writes `globs: *.py,*.pyi`, which is not valid YAML."""
    name_key: str = ""
    """A key that must name a rule which loads by its description."""

    def read(self, header: Header) -> Trigger:
        mode = header.text(self.mode_key.lower()).lower()
        if mode not in map(str.lower, (self.always, self.for_files, self.by_description, self.manual)):
            mode = self.default.lower()
        globs = self._globs(header)
        description = one_line(header.text("description"))
        if mode == self.always.lower():
            return Trigger(When.ALWAYS, globs)
        if mode == self.for_files.lower() and globs:
            return Trigger(When.FOR_FILES, globs)
        if mode == self.by_description.lower() and description:
            return Trigger(When.BY_DESCRIPTION, description=description)
        return Trigger(When.MANUAL)

    def _globs(self, header: Header) -> tuple[str, ...]:
        key = self.globs_key.lower()
        if not isinstance(header.values.get(key), str):
            return header.items(key)
        return split_globs(header.text(key))

    def format(self, globs: Sequence[str], description: str, name: str, is_always: bool) -> str:
        """Return the header of a new rule."""
        lines = [f"description: {plain_yaml.serialize(description)}"]
        if self.has_bare_globs:
            lines.append(f"{self.globs_key}: {','.join(globs)}")
        elif globs:
            value = globs[0] if len(globs) == 1 else list(globs)
            lines.append(f"{self.globs_key}: {plain_yaml.serialize(value)}")
        mode = self._mode(is_always, has_globs=bool(globs))
        if self.name_key and mode == self.by_description:
            lines.append(f"{self.name_key}: {plain_yaml.serialize(name)}")
        return "\n".join(["---", *lines, f"{self.mode_key}: {mode}", "---", "", ""])

    def with_mode(self, content: str, is_always: bool) -> str | None:
        """Make a rule load always, or not. The header is edited as text, since it may not be valid YAML."""
        header, end = read_header(content), line_end(content)
        mode = self._mode(is_always, has_globs=bool(self._globs(header)))
        line = f"{self.mode_key}: {mode}{end}"
        other_keys = re.sub(rf"(?im)^{self.mode_key}:.*\n", "", content[: header.keys_end])
        if not other_keys:
            return f"---{end}{line}---{end}{content}"
        return other_keys + line + content[header.keys_end :]

    def _mode(self, is_always: bool, has_globs: bool) -> str:
        if is_always:
            return self.always
        return self.for_files if has_globs else self.by_description
