"""Text that does not earn its place, and rules that lack their reason or their teeth."""

import re
from collections.abc import Iterator
from itertools import groupby

from memtui.layouts.protocol import SEE
from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer
from memtui.model.memory import Memory, enforcement_path
from memtui.queries.budget.weights import DOCUMENT
from memtui.queries.health.check_context import CheckContext, about
from memtui.text.display import counted
from memtui.text.outline import Outline

OPEN_ITEM = re.compile(r"\s*[-*+] \[ \] +(\S.*)")
_PROCEDURE = re.compile(
    r"check ?list|criteria|before|after|verif|validat|review|done|test|template|steps|each|every", re.I
)
_TO_DO = re.compile(r"to-? ?do|next|open|task|pending|backlog|remaining|follow", re.IGNORECASE)
_REASON = re.compile(
    r"\b(?:because|so that|since|otherwise|caus\w+|instead of|due to|to (?:avoid|"
    r"prevent|keep|ensure)|prevents?|avoids?|or else)\b|, so \w"
    r"|^(?:#+ |\W*\*\*)(?:context|problem|background|motivation|root cause|issue|why|rationale)",
    re.IGNORECASE | re.MULTILINE,
)
_WORK_ITEM = re.compile(r"^[A-Z]{1,3}-\d|\b[Rr]un \d")
_LONGEST_DECISION = 250
_TREE_LINE = re.compile(r"[\s│|]*(?:[├└]─+|[|`+]--) ?[\w.@{\[(][^\s]*")
_FILE_LIKE = re.compile(r"(?:─|--) ?[^\s]*(?:\.\w+|/)")
_COMMIT_LINE = re.compile(r"[\s*+-]*`?(?=[a-f]*\d)[0-9a-f]{7,40}\b`?:? ")
_FEWEST_LINES = 5


def checklists(survey: CheckContext) -> Iterator[Finding]:
    """A procedure's boxes are ticked afresh each time, so they are no tasks."""
    for memory in (*survey.live, *survey.indexes):
        if "[ ]" not in memory.text or not (memory.ref in survey.readers or memory.layer is Layer.INDEX):
            continue
        outline, items = Outline(memory.text), []
        for index, line in enumerate(outline.lines):
            if index not in outline.fenced and OPEN_ITEM.match(line):
                items += [index] * _is_to_do(outline, index, memory.layer is Layer.POLICY)
        if items:
            message = (
                f"{counted(len(items), 'open item is', 'open items are')} "
                f"typed here, where nobody closes them; make tasks"
            )
            lines = "\n".join(outline.lines[index] for index in items)
            yield about(memory, "typed-checklist", message, items[0], is_fixable=True, other=lines)


def _is_to_do(outline: Outline, index: int, is_policy: bool) -> bool:
    """By the line that leads into its list, and the headings above that."""
    leads = (
        text for text in outline.lines[index::-1] if text.strip() and text.lstrip()[:2] not in ("- ", "* ")
    )
    lead, level, titles = next(leads, ""), 7, []
    for heading in reversed(outline.headings):
        if heading.index < index and heading.level < level:
            level = heading.level
            titles.append(heading.title)
    return bool(_TO_DO.search(lead)) or not (is_policy or _PROCEDURE.search(" ".join([lead, *titles])))


def missing_whys(survey: CheckContext) -> Iterator[Finding]:
    """A person's directive needs none, and a long document is seldom one decision."""
    for memory in survey.live:
        is_list_item = memory.is_entry and not survey.layouts[memory.layout].archiver.expects_dates
        is_decision = memory.layer is Layer.DECISION and not is_list_item and SEE not in memory.title
        is_lesson = (
            memory.kind == "lesson" and not memory.is_fixed_in_place and memory.layer is not Layer.SCRATCH
        )
        is_exempt = memory.is_entry and (
            memory.is_directive
            or memory.boundary_doubt
            or _is_work_record(memory)
            or memory.tokens > _LONGEST_DECISION
        )
        if (is_decision or is_lesson) and not is_exempt and not _gives_reason(memory):
            message = (
                f"this {'lesson' if is_lesson else 'decision'} "
                f"gives no reason; add a line that starts with Why:"
            )
            yield about(memory, "missing-why", message, severity=Severity.NOTE)


def _is_work_record(memory: Memory) -> bool:
    """A report, a plan, or one numbered item of a plan, filed among the decisions."""
    return memory.is_entry and bool(DOCUMENT.search(memory.title) or _WORK_ITEM.search(memory.title))


def _gives_reason(memory: Memory) -> bool:
    return bool(_REASON.search(memory.body) or memory.other_keys.get("why") or Outline(memory.body).reason())


def unenforced(survey: CheckContext) -> Iterator[Finding]:
    files = survey.context.files
    for memory in survey.snapshot.policies:
        path, test = enforcement_path(memory.enforced_by), memory.enforced_by.partition("::")[2]
        if path and not files.exists(path):
            departure, now = survey.fate_of(path) or (None, "")
            what = f"was renamed to {now}" if now else "was deleted" if departure else "is not there"
            message = f"{path}, which enforced it, {what}" + (
                f" in {departure.commit.sha}" if departure else ""
            )
            yield about(memory, "unenforced", message, is_fixable=bool(now), other=path, replacement=now)
        elif (
            path
            and test
            and test.rpartition(":")[2].partition("[")[0] not in (survey.context.content(path) or test)
        ):
            yield about(memory, "unenforced", f"{path} no longer has {test}, which enforced it", other=path)
        elif not path and survey.context.config.require_enforcement:
            yield about(
                memory, "unenforced", "the config requires enforcement, and it names no check, hook or test"
            )


def derivable(survey: CheckContext) -> Iterator[Finding]:
    """The fix is offered only if no remark in it would be lost."""
    for memory in (
        m for m in (*survey.live, *survey.indexes) if m.ref in survey.readers or m.layer is Layer.INDEX
    ):
        start = 0
        for what, group in groupby(memory.text.split("\n"), _pasted):
            run = list(group)
            is_tree = what == "file tree"
            is_real = not is_tree or (
                sum(bool(_FILE_LIKE.search(line)) for line in run) > 0.7 * len(run)
                and not _is_work_record(memory)
            )
            if what and is_real and len(run) >= _FEWEST_LINES:
                command = "git ls-files" if is_tree else "git log --oneline"
                is_bare = not is_tree or all(len(line.strip("│├└─|`+- \r").split()) < 2 for line in run)
                message = (
                    f"a pasted {what} of {len(run)} lines loads at every start; `{command}` gives it fresh"
                )
                yield about(
                    memory,
                    "derivable",
                    message,
                    start,
                    severity=Severity.NOTE,
                    is_fixable=is_bare,
                    other="\n".join(run),
                    replacement=f"(see `{command}`)",
                )
            start += len(run)


def _pasted(line: str) -> str:
    if _TREE_LINE.match(line) or line.strip() == "│":
        return "file tree"
    return "commit list" if _COMMIT_LINE.match(line) else ""
