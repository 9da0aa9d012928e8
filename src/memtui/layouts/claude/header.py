"""Read a file's header as Claude Code does. Unlike memtui, it gets no key at all from a broken one."""

import re
from functools import lru_cache

from memtui.layouts.loaded_lines import HEADER
from memtui.text import plain_yaml
from memtui.text.content import with_lf
from memtui.text.frontmatter import MAX_SIZE, Header
from memtui.text.plain_yaml import YamlError
from memtui.text.regex import Regex

# "key: value", if the value is not in quotes and has a character that means something in YAML
_UNQUOTED_VALUE = Regex(
    r"""^([A-Za-z_-]+):[ \t]+(?!".*"$|'.*'$|[|>][+-]?$)(.*(?:[{}\[\]*&#!|>%@`]|: ).*)$""", re.MULTILINE
)
_INDENTING_TABS = Regex(r"^\t+", re.MULTILINE)
# A comma that is not inside braces, as it is in "*.{ts,tsx}"
_COMMA_BETWEEN_GLOBS = Regex(r",(?![^{]*\})")


@lru_cache(maxsize=1024)
def client_header(content: str) -> Header:
    """Return the header's keys, exactly as they are written."""
    match = HEADER.match(content)
    if not match or match.end() > MAX_SIZE:
        return Header()
    keys = with_lf(match[1])
    for attempt in (keys, _repaired(keys)):
        try:
            values = plain_yaml.parse(attempt)
        except YamlError:
            continue
        if isinstance(values, dict):
            return Header(values, body_start=match.end())
    return Header(body_start=match.end())


def _repaired(keys: str) -> str:
    """Fix the mistakes that Claude Code forgives: a value that needs quotes, and indenting with tabs."""
    keys = _INDENTING_TABS.sub(lambda tabs: tabs[0].expandtabs(2), keys)
    return _UNQUOTED_VALUE.sub(lambda match: f"{match[1]}: {plain_yaml.serialize(match[2])}", keys)


@lru_cache(maxsize=1024)
def scope_globs(content: str) -> tuple[str, ...]:
    """Return the `paths` of a rule or a skill that loads only for some files. For any other, return none."""
    written = _COMMA_BETWEEN_GLOBS.split(client_header(content).text("paths"))
    globs = tuple(glob.strip() for glob in written if glob.strip())
    if all(glob.removesuffix("/**") in ("", "**") for glob in globs):
        return ()
    return globs


def is_set(header: Header, key: str) -> bool:
    return header.text(key).lower() in ("true", "yes", "on", "1")
