"""Find headers that a client does not see, because something stands above them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtui.layouts.misloads.scopes import meant_scope
from memtui.layouts.misloads.tools import RuleFolder
from memtui.model.finding import MISLOADED, Finding, Repair
from memtui.text.content import line_end
from memtui.text.frontmatter import Header, read_header
from memtui.text.regex import Regex

# Blank space, comments and headings, up to a line of "---"
_ABOVE_HEADER = Regex(r"(?:\s|<!--(?:(?!-->).)*-->|#[^\n]*\n)+?(?=---[ \t]*\r?\n)", re.DOTALL)
_MOST_ABOVE = 4000


class LateHeader(NamedTuple):
    above: str
    header: Header
    fixed: str
    """The file's text with the header at its top."""

    @property
    def obstacle(self) -> str:
        if "<!--" in self.above:
            return "a comment"
        return "a heading" if self.above.strip() else "blank space"


def late_header(content: str) -> LateHeader | None:
    """Find a header that does not start on the first line."""
    match = _ABOVE_HEADER.match(content, 0, _MOST_ABOVE)
    if not match:
        return None
    above, rest = match[0], content[match.end() :]
    header = read_header(rest)
    if not header.values:
        return None
    if not above.strip():
        return LateHeader(above, header, rest)
    top, body = rest[: header.body_start], rest[header.body_start :]
    if not top.endswith("\n"):
        top += line_end(content)
    return LateHeader(above, header, top + above + body)


def late_rule_header(path: str, content: str, tool: str, rules: RuleFolder) -> Iterator[Finding]:
    late = late_header(content)
    if not late or (not late.above.strip() and not rules.needs_header_on_first_line):
        return
    scope = meant_scope(late.header)
    loads_always = not rules.key_for_always
    if not scope or (loads_always and not scope.globs):
        return
    result = "loads this rule in every session" if loads_always else "does not apply this rule by itself"
    problem = f"{tool} {result}; it was meant to load {scope}"
    yield _finding(path, late, problem, needs_person=loads_always)


def late_description(path: str, content: str, noun: str) -> Iterator[Finding]:
    """Report a skill or a subagent whose description no client reads."""
    late = late_header(content)
    if late and late.header.text("description"):
        problem = f"no agent gets the description that says when to use this {noun}"
        yield _finding(path, late, problem, needs_person=False)


def _finding(path: str, late: LateHeader, problem: str, needs_person: bool) -> Finding:
    repair = Repair(
        label="Move the header to the first line",
        texts={path: late.fixed},
        needs_person=needs_person,
        is_loss_meant=True,
    )
    message = f"the header is ignored, because {late.obstacle} stands above it. So {problem}"
    message += ". The fix moves the header to the first line"
    return repair.finding(MISLOADED, path, 1, message, cause="headers that are not on the first line")
