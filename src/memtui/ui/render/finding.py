"""Render a finding, or a group of findings, as the parts of a page."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from memtui.model.finding import MIRROR_DRIFT, Finding
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.health.mirrors import drift_of
from memtui.queries.health.rules import RULES, fix_label_of, memory_of_finding
from memtui.text.content import split_end, split_lines
from memtui.text.display import counted, shorten, shorten_path
from memtui.ui.key_hints import key_for
from memtui.ui.render.comparison import comparison_page
from memtui.ui.render.drift import drift_page
from memtui.ui.render.parts import SEVERITY_MARKS, Clipped, Divider, marked
from memtui.ui.styles import line

_SOURCE_LINES_SHOWN = 31
_MEMBERS_SHOWN = 50
_MAX_TITLE = 200
_MANUAL_FIXES = {
    "conflicting-reviews": ("edit", "Edit it, to take the approved change out"),
    "doubted": ("supersede", "Supersede it with what is true"),
    "marked-obsolete": ("archive", "Archive it, and drop its index line"),
    "review-due": ("confirm", "Confirm that it is still true"),
    "secret": ("redact", "Redact it from every copy"),
    "unreviewed-change": ("queue", "Open the queue, to accept or restore it"),
}


def finding_title(snapshot: Snapshot, finding: Finding) -> str:
    memory = snapshot.by_ref.get(finding.subject)
    if memory:
        return shorten(memory.title, _MAX_TITLE)
    file_name = finding.path.rpartition("/")[2]
    return f"{file_name}: {finding.message[:_MAX_TITLE]}"


def place_line(finding: Finding) -> RenderableType:
    """Return the finding's file and line. A path in the home folder is long, and only its end matters."""
    path = shorten_path(finding.path, 4) if finding.path.startswith(("~/", "/")) else finding.path
    return line(f"{path}:{finding.line}", "muted")


def key_lines(findings: Sequence[Finding]) -> Iterator[RenderableType]:
    """Yield what the keys will do to one finding, or to a group."""
    first = findings[0]
    rule = RULES[first.rule]
    fix_action = "retire" if rule.is_about_review else "fix"
    fixable = [finding for finding in findings if finding.is_fixable]
    if fixable and len(findings) > 1:
        yield _key_line(fix_action, f"Fix {len(fixable):,}: {fix_label_of(fixable[0])}")
    elif fixable:
        yield _key_line(fix_action, fix_label_of(first))
    elif len(findings) == 1:
        yield _key_line(*_manual_fix(first))
    if len(findings) > 1:
        yield _key_line("open", "List them one by one")
    if rule.is_about_review:
        yield _key_line("keep-in-use", "Keep it in use")
    elif rule.is_dismissible:
        yield _key_line("dismiss", "Dismiss, until the text changes")


def _key_line(action_name: str, what: str) -> RenderableType:
    return marked(f"{key_for(action_name)}:", "key", what)


def _manual_fix(finding: Finding) -> tuple[str, str]:
    """Return the action that helps most with a finding that has no automatic fix, and what it does."""
    if finding.rule in ("over-budget", "truncated") and not finding.subject:
        return "fit", "Plan moves that make it fit"
    return _MANUAL_FIXES.get(finding.rule, ("edit", "Edit it; there is no automatic fix"))


def member_lines(findings: Sequence[Finding]) -> Iterator[RenderableType]:
    for finding in findings[:_MEMBERS_SHOWN]:
        place = f"{finding.path.rpartition('/')[2]}:{finding.line}"
        text = Text.assemble(line(place, "muted"), " ", line(finding.message))
        yield marked(SEVERITY_MARKS[finding.severity], finding.severity, text)
    if len(findings) > _MEMBERS_SHOWN:
        yield Text(f"… and {counted(len(findings) - _MEMBERS_SHOWN, 'other')}", "muted")


def quoted_line(snapshot: Snapshot, finding: Finding) -> Iterator[RenderableType]:
    """Yield the line that a finding points to, unless the finding is about a whole file."""
    lines = _lines_of(snapshot, finding.path)
    if 1 < finding.line <= len(lines):
        yield Clipped(Text.assemble(("│ ", "faint"), line(lines[finding.line - 1].strip())))


def comparison_lines(snapshot: Snapshot, finding: Finding, is_side_by_side: bool) -> Iterator[RenderableType]:
    """Yield the differences between the two texts that a finding is about, if there are two."""
    new = snapshot.by_ref.get(finding.subject)
    old = snapshot.by_ref.get(finding.other)
    if finding.rule == MIRROR_DRIFT:
        yield from drift_page(drift_of(snapshot, finding), is_side_by_side)
    elif old and new and finding.rule in ("duplicate", "conflict"):
        yield Divider(f"- {_label_of(old)}  + {_label_of(new)}")
        yield from comparison_page(old.body, new.body, is_side_by_side, unfolded=True)


def _label_of(memory: Memory) -> str:
    return f"{memory.layer}: {shorten(memory.title, 24)}"


def source_around(snapshot: Snapshot, finding: Finding) -> Iterator[RenderableType]:
    lines = _lines_of(snapshot, finding.path)
    if not lines:
        return
    yield Divider()
    memory = memory_of_finding(snapshot, finding)
    first_line = max(finding.line - 2, memory.line if memory else 1)
    for number, text in enumerate(lines[first_line - 1 :][:_SOURCE_LINES_SHOWN], first_line):
        style = "key" if number == finding.line else "faint"
        yield marked(f"{number:>4}", style, split_end(text)[0])


def _lines_of(snapshot: Snapshot, path: str) -> list[str]:
    parsed_file = snapshot.parsed_files.get(path)
    if not parsed_file or not parsed_file.source:
        return []
    return split_lines(parsed_file.source.content)
