"""Find text that does not belong in memory, decisions with no reason, and policies that nothing enforces."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from memtui.layouts.native.memories import NAME as NATIVE
from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer
from memtui.model.memory import Memory, enforcement_path
from memtui.queries.budget.weights import DOCUMENT_TITLE
from memtui.queries.governance.enforcers import is_empty, lacks_test, why_no_enforcer
from memtui.queries.health.check_context import CheckContext, finding_about
from memtui.queries.health.health_rule import HealthRule
from memtui.queries.health.renames import is_put_away
from memtui.text.blocks.tree import Kind
from memtui.text.display import counted
from memtui.text.outline import Outline
from memtui.text.read_pointers import has_pointer
from memtui.text.reasons import reason_in
from memtui.text.regex import Regex

OPEN_ITEM = Regex(r"\s*[-*+] \[ \] +(\S.*)")
_PROCEDURE = Regex(
    r"check ?list|criteria|before|after|verif|validat|review|done|test|template|(?<!next )steps|each|every"
    r"|requirement|quality|complete|\bwhen\b",
    re.IGNORECASE,
)
_TO_DO = Regex(
    r"\b(?:to-? ?dos?|next|open|tasks|pending|backlog|remaining|follow[ -]?ups?|action items)\b",
    re.IGNORECASE,
)
_REASON = Regex(
    r"\b(?:because|so that|since|otherwise|caus\w+|instead of|due to|to (?:avoid|"
    r"prevent|keep|ensure)|prevents?|avoids?|or else)\b|, so \w"
    r"|^(?:#+ |\W*\*\*)(?:context|problem|background|motivation|root cause|issue|why|rationale)",
    re.IGNORECASE | re.MULTILINE,
)
_NUMBERED_WORK = Regex(r"^[A-Z]{1,3}-\d|\b[Rr]un \d")
_MAX_DECISION_TOKENS = 250
_TREE_LINE = Regex(r"[\s│|]*(?:[├└]─+|[|`+]--) ?[\w.@{\[(][^\s]*")
_TREE_LINE_WITH_FILE = Regex(r"(?:─|--) ?[^\s]*(?:\.\w+|/)")
_COMMIT_LINE = Regex(r"[\s*+-]*`?(?=[a-f]*\d)[0-9a-f]{7,40}\b`?:? ")
_MIN_PASTED_LINES = 5
_FILE_TREE = "file tree"
_COMMIT_LIST = "commit list"


def _always_loaded(check: CheckContext) -> list[Memory]:
    return [memory for memory in check.in_use if memory.ref in check.readers] + check.indexes


def checklists(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each always-loaded memory that has a to-do list typed into it."""
    for memory in _always_loaded(check):
        if "[ ]" not in memory.text:
            continue
        outline = Outline(memory.text)
        to_dos = []
        for index, line in enumerate(outline.lines):
            if index not in outline.fenced and OPEN_ITEM.match(line) and _is_to_do(memory, outline, index):
                to_dos.append(index)
        if to_dos:
            items = counted(len(to_dos), "open item is", "open items are")
            message = f"{items} typed here, where nobody will close them; turn them into tasks"
            lines = "\n".join(outline.lines[index] for index in to_dos)
            is_fixable = _can_become_tasks(check, memory, outline, to_dos)
            yield finding_about(
                memory,
                "typed-checklist",
                message,
                to_dos[0],
                is_fixable=is_fixable,
                other=lines,
                # Some tools keep their to-do list in memory by design. It does harm once nobody updates it.
                is_default=memory.layout == NATIVE or memory.is_due(check.context.today),
            )


def _is_to_do(memory: Memory, outline: Outline, index: int) -> bool:
    """Tell a to-do item from a step of a procedure, whose boxes are ticked again each time."""
    introduction = _line_before_list(outline, index)
    if _PROCEDURE.search(introduction):
        return False
    if _TO_DO.search(introduction):
        return True
    if memory.layer is Layer.POLICY:
        return False
    return not _PROCEDURE.search(" ".join(_headings_above(outline, index)))


def _can_become_tasks(check: CheckContext, memory: Memory, outline: Outline, to_dos: Sequence[int]) -> bool:
    """Tell whether each item is surely open work, and can be the title of a task that its readers see."""
    if memory.layout != NATIVE or memory.layer in (Layer.POLICY, Layer.INDEX):
        return False
    one_line_items = {item.start for item in outline.blocks_of_kind(Kind.ITEM) if len(item.lines) == 1}
    for index in to_dos:
        is_named_work = memory.kind == "state" or _TO_DO.search(_line_before_list(outline, index))
        has_brackets = re.search(r"[][]", outline.lines[index].partition("]")[2])
        if not is_named_work or has_brackets or index not in one_line_items:
            return False
    return not check.context.is_private(memory.path)


def _line_before_list(outline: Outline, index: int) -> str:
    for line in outline.lines[index::-1]:
        if line.strip() and not line.startswith(("- ", "* ", "+ ", " ", "\t")):
            return line
    return ""


def _headings_above(outline: Outline, index: int) -> list[str]:
    """Return the titles of the sections that contain this line, innermost first."""
    titles = []
    level = 7  # deeper than any heading
    for heading in reversed(outline.headings):
        if heading.index < index and heading.level < level:
            level = heading.level
            titles.append(heading.title)
    return titles


def missing_whys(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each lesson or short decision that gives no reason."""
    for memory in check.in_use:
        if _is_lesson(memory):
            noun = "lesson"
        elif _is_decision(check, memory):
            noun = "decision"
        else:
            continue
        if not _needs_no_reason(memory) and not _gives_reason(memory):
            message = f"this {noun} gives no reason; add a line that starts with Why:"
            yield finding_about(
                memory,
                "missing-why",
                message,
                severity=Severity.NOTE,
                cause=f"{noun}s with no reason",
                # Elsewhere a reason is often given in words that no pattern knows.
                is_default=memory.layout == NATIVE,
            )


def _is_lesson(memory: Memory) -> bool:
    return memory.kind == "lesson" and not memory.is_fixed_in_place and memory.layer is not Layer.SCRATCH


def _is_decision(check: CheckContext, memory: Memory) -> bool:
    is_list_item = memory.is_entry and not check.layouts[memory.layout].archiver.expects_dates
    return memory.layer is Layer.DECISION and not is_list_item and not has_pointer(memory.text)


def _needs_no_reason(memory: Memory) -> bool:
    """Exempt a person's directive, and an entry that is probably not one decision."""
    if not memory.is_entry:
        return False
    if memory.is_directive or memory.boundary_doubt:
        return True
    return _is_work_record(memory) or memory.tokens > _MAX_DECISION_TOKENS


def _is_work_record(memory: Memory) -> bool:
    """Tell whether an entry is a report, a plan, or one numbered item of a plan."""
    return memory.is_entry and bool(
        DOCUMENT_TITLE.search(memory.title) or _NUMBERED_WORK.search(memory.title)
    )


def _gives_reason(memory: Memory) -> bool:
    return bool(_REASON.search(memory.body) or memory.other_keys.get("why") or reason_in(memory.body))


def unenforced(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each policy whose check, hook or test is missing, or cannot check anything."""
    for policy in check.snapshot.policies:
        path = enforcement_path(policy.enforced_by)
        if not path:
            if check.context.config.require_enforcement:
                message = "the config requires enforcement, and it names no check, hook or test"
                yield finding_about(policy, "unenforced", message)
        elif not check.context.files.exists(path):
            yield _missing_enforcer(check, policy, path)
        elif problem := why_no_enforcer(check.context.files, policy.enforced_by):
            yield finding_about(policy, "unenforced", f"nothing enforces it: {problem}", other=path)
        elif is_empty(check.context.files, path):
            yield finding_about(policy, "unenforced", f"nothing enforces it: {path} is empty", other=path)


def _missing_enforcer(check: CheckContext, policy: Memory, path: str) -> Finding:
    removal, new_path = check.removal_of(path)
    if not removal:
        what_happened = "is not there"
    elif new_path:
        what_happened = f"was renamed to {new_path} in {removal.commit.sha}"
    else:
        what_happened = f"was deleted in {removal.commit.sha}"
    message = f"{path}, which enforced it, {what_happened}"
    test = policy.enforced_by.partition("::")[2]
    is_fixable = bool(new_path) and not is_put_away(path, new_path)
    if is_fixable and test:
        is_fixable = not lacks_test(check.context.content(new_path), test)
    return finding_about(
        policy, "unenforced", message, is_fixable=is_fixable, other=path, replacement=new_path
    )


def derivable(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each file tree or commit list that is pasted into always-loaded text."""
    for memory in _always_loaded(check):
        offset = 0
        for kind, group in groupby(memory.text.split("\n"), _kind_of_output):
            lines = list(group)
            is_long_output = kind and len(lines) >= _MIN_PASTED_LINES
            if is_long_output and (kind == _COMMIT_LIST or _is_tree_of_files(memory, lines)):
                yield _pasted_output_finding(memory, kind, lines, offset)
            offset += len(lines)


def _kind_of_output(line: str) -> str:
    if _TREE_LINE.match(line) or line.strip() == "│":
        return _FILE_TREE
    if _COMMIT_LINE.match(line):
        return _COMMIT_LIST
    return ""


def _is_tree_of_files(memory: Memory, lines: Sequence[str]) -> bool:
    """Tell a tree of existing files from a diagram, or from the files that a plan proposes."""
    file_lines = [line for line in lines if _TREE_LINE_WITH_FILE.search(line)]
    return len(file_lines) > 0.7 * len(lines) and not _is_work_record(memory)


def _pasted_output_finding(memory: Memory, kind: str, lines: Sequence[str], offset: int) -> Finding:
    command = "git ls-files" if kind == _FILE_TREE else "git log --oneline"
    return finding_about(
        memory,
        "derivable",
        f"a pasted {kind} of {len(lines)} lines loads at every start; `{command}` shows the current one",
        offset,
        severity=Severity.NOTE,
        other="\n".join(lines),
        # Many owners want a map of their code in their rules. `stale-reference` says when it is wrong.
        is_default=memory.layout == NATIVE,
    )


RULES = [
    HealthRule(
        name="unenforced",
        order=160,
        why="A policy that nothing checks is only advice.",
        finder=unenforced,
        fix_label="Use the file's new path",
        is_cacheable=False,
    ),
    HealthRule(
        name="typed-checklist",
        order=290,
        why="A typed to-do list gets out of date, and agents repeat work that is done.",
        finder=checklists,
        fix_label="Turn each item into a link to a new task",
    ),
    HealthRule(
        name="derivable",
        order=300,
        why="It costs tokens every time, and is out of date after the next commit.",
        finder=derivable,
    ),
    HealthRule(
        name="missing-why",
        order=310,
        why="Without its reason, nobody can tell when it stops applying.",
        finder=missing_whys,
    ),
]
