"""Topics that nothing leads to, and pointers to what is not there."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote

from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext, about
from memtui.queries.similarity.statements import first_line_of_body
from memtui.text.display import quoted
from memtui.text.links import Pointer, links_in, prose_of, resolved

_FILE_NAME = re.compile(r"[\w.-]{1,100}\.md\b")
_PATH = re.compile(r"(?<![\w/.:@-])(?:\./)?((?:[\w.@-]{1,80}/){0,12}[\w@-][\w.@-]{0,80}\.\w{1,8})(?![\w/])")
_KNOWS_IT_IS_GONE = re.compile(
    r"\b(?:delet|remov|renam|moved|replac|former|no longer|used to|dropped|was\b)", re.I
)
_UNREAD = re.compile(r"\.(?:png|jpe?g|gif|svg|webp)$|[{}<>*$…]|^(?:url|link|path|file)\b|YYYY|NNNN|\.\.\.")
_IMPORT = re.compile(r"^@(\S+\.md)\s*$", re.MULTILINE)


def orphans(survey: CheckContext) -> Iterator[Finding]:
    snapshot, files = survey.snapshot, survey.context.files
    owed = {m.path: (m, index) for m in survey.live if (index := survey.layouts[m.layout].index_of(m))}
    reached = {survey.target_of(link, line.index.path) for line in survey.index_lines for link in line.links}
    if owed.keys() <= reached:
        return
    folders = tuple(path + "/" for path in reached if path and path not in snapshot.parsed_files)
    reached |= {path for path in owed if path.startswith(folders)}
    waiting = [*survey.indexes, *snapshot.policies, *(owed[path][0] for path in reached & owed.keys())]
    for memory in waiting:
        linked = {survey.target_of(link, memory.path) for link in links_in(memory.body)}
        mentions = _FILE_NAME.findall(prose_of(memory.body.replace("`", ""))) if ".md" in memory.body else ()
        linked |= {other.path for name in mentions for other in survey.named(name)}
        waiting += [owed[path][0] for path in linked - reached if path in owed]
        reached |= linked
    private = survey.context.surely_private_files(owed.keys() - reached)
    for path, (memory, index) in owed.items():
        is_generated = survey.layouts[memory.layout].is_generated(index)
        if is_generated and path in private:  # a generated index leaves it out on purpose
            continue
        if path not in reached and (files.exists(index) or not is_generated):
            message = f"nothing leads to it from {index}; add a line there"
            severity = Severity.NOTE if is_generated else Severity.WARNING
            yield about(memory, "orphan", message, severity=severity, is_fixable=True, other=index)


def dead_links(survey: CheckContext) -> Iterator[Finding]:
    for line in survey.index_lines if any(map(survey.may_point_elsewhere, survey.indexes)) else ():
        for link in line.links:
            if not survey.target_of(link, line.index.path):
                finding = _broken(survey, link, line.index.path, line.number)
                yield replace(finding, is_fixable=finding.is_fixable or len(line.links) == 1)
    for memory in survey.live:
        for link in _pointers(memory):
            # A wiki link may name a note that is still to be written, and no agent misses a picture.
            if link.is_wiki or _UNREAD.search(link.target) or survey.target_of(link, memory.path):
                continue
            path = resolved(link.target, memory.path)
            is_stale = not path.endswith(".md") and survey.fate_of(path)
            if not is_stale and not link.target.startswith("/") and _is_near(survey, path):
                yield _broken(survey, link, memory.path, first_line_of_body(memory) + link.line)


def _pointers(memory: Memory) -> Iterator[Pointer]:
    yield from links_in(memory.body)
    if memory.layer is Layer.POLICY and "@" in memory.body:
        prose = prose_of(memory.body)
        yield from (Pointer(prose.count("\n", 0, m.start()), "", m[1], m[0]) for m in _IMPORT.finditer(prose))


def _is_near(survey: CheckContext, path: str) -> bool:
    """A link into a folder that is not here at all is more likely about a part that is not checked out."""
    folder = posixpath.dirname(path)
    return not path.startswith("../") and (not folder or survey.context.files.exists(folder))


def _broken(survey: CheckContext, link: Pointer, holder: str, line: int) -> Finding:
    fate = survey.fate_of(resolved(link.target, holder))
    same_name = [memory.path for memory in survey.named(link.target.rpartition("/")[2])]
    now = (fate and fate[1]) or (same_name[0] if len(same_name) == 1 and same_name != [holder] else "")
    is_placeable = (
        now and not link.is_wiki and is_outside(now) == is_outside(holder) and link.target in link.written
    )
    mend = posixpath.relpath("/" + now, "/" + posixpath.dirname(holder)) if is_placeable else ""
    message = f"{link.target} is not there; " + (f"it is now {now}" if now else "correct or remove the link")
    return Finding(
        "broken-link",
        holder,
        line,
        message,
        is_fixable=bool(mend),
        other=link.target,
        replacement=quote(mend),
    )


def stale_references(survey: CheckContext) -> Iterator[Finding]:
    """A decision record tells how things stood on its day, so it is left alone."""
    for memory in survey.live if survey.has_removed_files else ():
        if survey.layouts[memory.layout].archiver.keeps_records:
            continue
        seen = {link.target for link in links_in(memory.body) if link.target.endswith(".md")}
        for offset, line in enumerate(memory.body.split("\n")):
            paths = set(_PATH.findall(line)) - seen if "." in line else set()
            for written in sorted(paths):
                fate = survey.fate_of(
                    resolved(written, memory.path) if written.startswith("../") else written
                )
                if fate and "/inbox/" not in written and not _KNOWS_IT_IS_GONE.search(line):
                    seen.add(written)
                    commit, now = fate[0].commit, fate[1]
                    what = f"was renamed to {now}" if now else "was deleted"
                    message = (
                        f"{written} {what} in {commit.sha} "
                        f"({commit.time:%Y-%m-%d}, {quoted(commit.subject, 40)})"
                    )
                    mend = (
                        written[: len(written) - len(written.lstrip("./"))] * written.startswith("../") + now
                        if now
                        else ""
                    )
                    number = first_line_of_body(memory) + offset - memory.line
                    yield about(
                        memory,
                        "stale-reference",
                        message,
                        number,
                        is_fixable=bool(now),
                        other=written,
                        replacement=mend,
                    )
