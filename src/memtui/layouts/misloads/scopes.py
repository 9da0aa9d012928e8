"""Find rules whose header scopes them with a key that their tool ignores."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtui.layouts.globs.rule_header import split_globs
from memtui.layouts.misloads.tools import RuleFolder
from memtui.model.finding import MISLOADED, Finding, Repair, Severity
from memtui.text.content import line_end, with_line_end
from memtui.text.display import join_names
from memtui.text.frontmatter import Header, header_items, read_header

# Keys are spelled here as `Header` has them.
_GLOB_KEYS = ("paths", "applyto", "globs", "filematchpattern")
_MISSPELLED_GLOB_KEYS = ("path", "glob", "apply_to", "applies_to", "appliesto")
_ALWAYS = (("alwaysapply", "true"), ("trigger", "always_on"), ("inclusion", "always"))
_ON_REQUEST = (
    ("alwaysapply", "false"),
    ("trigger", "manual"),
    ("trigger", "model_decision"),
    ("inclusion", "manual"),
)
_ALL_FILES = {"*", "**", "**/*", "**/**", "**/*.*"}


class Scope(NamedTuple):
    """When the author of a header meant its rule to load. With neither globs nor `is_always`, on request."""

    key: str
    globs: tuple[str, ...] = ()
    is_always: bool = False

    def __str__(self) -> str:
        if self.globs:
            return f"only for {join_names(self.globs)}"
        return "always" if self.is_always else "only on request"


def meant_scope(header: Header) -> Scope | None:
    """Read a header's scope, in any tool's words."""
    for key, value in _ALWAYS:
        if header.text(key).lower() == value:
            return Scope(key, is_always=True)
    for key in (*_GLOB_KEYS, *_MISSPELLED_GLOB_KEYS):
        globs = split_globs(header.text(key))
        if not globs or (key in _MISSPELLED_GLOB_KEYS and "*" not in header.text(key)):
            continue
        if _ALL_FILES.intersection(globs):
            return Scope(key, is_always=True)
        return Scope(key, globs)
    for key, value in _ON_REQUEST:
        if header.text(key).lower() == value:
            return Scope(key)
    return None


def foreign_scope(path: str, content: str, tool: str, rules: RuleFolder) -> Iterator[Finding]:
    """Report a rule that has a scope, but not in its tool's words."""
    header = read_header(content)
    scope = meant_scope(header)
    if not scope or _has_own_scope(content, header, rules):
        return
    loads_always = not rules.key_for_always
    is_on_request = not scope.globs and not scope.is_always
    if (scope.is_always and loads_always) or (is_on_request and not loads_always):
        return

    line = header.lines.get(scope.key, 1)
    written_key = content.split("\n")[line - 1].partition(":")[0].strip()
    severity = Severity.WARNING
    if written_key == rules.undocumented_key:
        severity = Severity.NOTE
        problem = f"{tool} CLI accepts `{written_key}`, but it is not documented for {tool} elsewhere"
    elif loads_always:
        problem = f"{tool} ignores `{written_key}`, and loads this rule in every session"
    else:
        problem = f"{tool} ignores `{written_key}`, and does not apply this rule by itself"
    message = f"{problem}; it was meant to load {scope}."
    cause = f"rules that give {tool} their scope in `{written_key}`"

    new_keys = keys_for(scope, rules)
    if not new_keys:
        advice = "Make it a skill, or take the key out"
        yield Finding(MISLOADED, path, line, f"{message} {advice}", severity, cause=cause)
        return
    own_key = new_keys.partition(":")[0]
    repair = Repair(
        label=f"Add `{own_key}` to the header",
        texts={path: with_own_keys(content, new_keys)},
        needs_person=loads_always,
        is_loss_meant=True,
    )
    yield repair.finding(MISLOADED, path, line, f"{message} The fix adds `{own_key}`", severity, cause)


def _has_own_scope(content: str, header: Header, rules: RuleFolder) -> bool:
    keys = content[header.keys_start : header.keys_end]
    for key in rules.scope_keys:
        # A key's case matters to the clients, but `Header` ignores it.
        is_spelled_right = re.search(rf"""^\s*["']?{key}["']?\s*:""", keys, re.MULTILINE)
        if is_spelled_right and header.text(key.lower()).lower() not in ("", "false"):
            return True
    return False


def keys_for(scope: Scope, rules: RuleFolder) -> str:
    """Return the header lines that say the scope to the folder's tool, or "" if none do."""
    if scope.is_always:
        return rules.key_for_always
    if scope.globs and rules.keys_for_globs:
        return rules.keys_for_globs(scope.globs)
    return ""


def with_own_keys(content: str, new_keys: str) -> str:
    """Add lines to a header, or start one. Other tools' keys stay, since they may read the file too."""
    header = read_header(content)
    end = line_end(content)
    if not header.body_start:
        return with_line_end(f"---\n{new_keys}---\n", end) + content
    replaced = {key for key, _ in header_items(new_keys) if key}
    old_items = header_items(content[header.keys_start : header.keys_end])
    kept = "".join(text for key, text in old_items if key not in replaced)
    return content[: header.keys_start] + kept + with_line_end(new_keys, end) + content[header.keys_end :]
