"""Find the pull requests that a memory calls open, and that git has merged."""

import re
from collections.abc import Collection, Iterator, Mapping
from datetime import timedelta

from memtui.model.commit import Commit
from memtui.model.finding import Finding
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext
from memtui.queries.health.claims.mentions import (
    Mention,
    cite,
    is_skill,
    log_of,
    memories_to_check,
    mentions_in,
)
from memtui.queries.health.health_rule import HealthRule
from memtui.queries.similarity.statements import first_line_of_body
from memtui.text.blocks.tree import Kind
from memtui.text.regex import Regex

_NUMBER = Regex(
    r"(?=[p#])"  # this only makes it quicker to pass over other text
    r"(?:\b(?P<noun>PR|pull\srequest)[^\S\n]?#?|(?<![\w/-])#)(?P<number>\d{1,7})\b",
    re.IGNORECASE,
)
# "#1 is still open", "#1 (branch `a`), awaiting review", but not "#1 open-with intent"
_OPEN_AFTER = Regex(
    r"(?:\]\([^()\s]*\))?(?:\s*\([^()#]{0,80}\))??[\s*_,:(—–-]*"
    r"(?:(?:is|remains|still|now|currently)\s+)*[*_]*"
    r"(?:(?:open|draft|pending)(?=[*_]*(?:\s*(?:$|[^\w\s-]|- )"
    r"|\s+(?:for|with|and|but|against|on|as|since)\b))"
    r"|(?-i:OPEN)\b|unmerged|not (?:yet )?merged|(?:in|under) review|ready (?:for|to) (?:review|merge)"
    r"|(?:awaiting|awaits|pending|waiting (?:for|on)|needs) (?:a )?(?:review|merge|approval|CI)\b)",
    re.IGNORECASE | re.MULTILINE,
)
_OPEN_BEFORE = Regex(r"(?:\b(?:unmerged|pending|still-open)|(?:\b(?:in|the|an) |^\W*)open)[\s*\[]+$", re.I)
_MERGED = Regex(r"(?<!not )(?<!not yet )(?<!once )(?<!until )\b(?:merged|landed)\b", re.IGNORECASE)
_NOT_A_CLAIM = Regex(r"\b(?:if|while|when|was|were|found|e\.g|example|issue)\b[^,;]{0,30}$", re.IGNORECASE)
# "upstream PR #1", "other-lib PR #1", "owner/name PR #1"
_OTHER_PROJECT = Regex(r"(?:\b(?:upstream|submodule|fork|their)|\w[-/]\w+|\w's)[\s`*\[(:]+$", re.IGNORECASE)
_ADDRESS = Regex(r"(?<![\w.-])([\w.-]*\w)(?:(?<!\bPR)#|/pull/)(\d+)")
_LONGEST_WAIT = timedelta(days=180)


def merged_pull_requests(check: CheckContext) -> Iterator[Finding]:
    if not check.codebase:
        return
    # A skill tells how to work, and its numbers are examples.
    memories = [memory for memory in memories_to_check(check) if not is_skill(memory)]
    if not memories:
        return
    merges = check.codebase.history().merges
    if not merges:
        return
    mentions = [mention for memory in memories for mention in _called_open(memory, merges).values()]
    own_names = _own_names(check) if mentions else ()
    for mention in mentions:
        number = int(mention.match["number"])
        if _is_ours(mention, merges[number], own_names):
            yield _finding(mention, number, merges[number])


def _own_names(check: CheckContext) -> set[str]:
    """Return the names that the repository has on this machine and on its remotes."""
    places = [check.context.machine.repository, *check.context.history.project_names().remotes]
    return {place.lower().rstrip("/").removesuffix(".git").rpartition("/")[2] for place in places}


def _called_open(memory: Memory, merges: Mapping[int, Commit]) -> dict[int, Mention]:
    """Return the first place where each merged pull request is called open."""

    def is_wanted(match: re.Match[str]) -> bool:
        commit = merges.get(int(match["number"]))
        # A subject that ends in "(#1)" may cite an issue, and so may a bare number in the memory.
        if not commit or not (match["noun"] or commit.subject.startswith("Merge")):
            return False
        before = match.string[max(0, match.start() - 40) : match.start()].rpartition("\n")[2]
        return bool(_OPEN_AFTER.match(match.string, match.end()) or _OPEN_BEFORE.search(before))

    called_open: dict[int, Mention] = {}
    for mention in mentions_in(memory, _NUMBER, is_wanted):
        before, after = mention.sentence_around()
        if after.rstrip('"”*_ \n').endswith("?"):
            continue
        is_diary_title = mention.passage.kind is Kind.SECTION and mention.is_in_diary
        if mention.is_in_code or is_diary_title or _NOT_A_CLAIM.search(before):
            continue
        if not _is_corrected(mention):
            called_open.setdefault(int(mention.match["number"]), mention)
    return called_open


def _is_corrected(mention: Mention) -> bool:
    """Tell whether the text also says that it has merged. A description or a hook is read alone."""
    memory = mention.memory
    is_read_alone = memory.layer is Layer.INDEX or mention.line < first_line_of_body(memory)
    text = mention.passage.text if is_read_alone else memory.text
    for match in re.finditer(rf"[^#\n]{{0,30}}#{mention.match['number']}\b[^#\n]{{0,40}}", text):
        if _MERGED.search(match[0]):
            return True
    return False


def _is_ours(mention: Mention, merge: Commit, own_names: Collection[str]) -> bool:
    """Tell whether the number is this repository's, by the words around it and by the dates."""
    before, _ = mention.sentence_around()
    if _OTHER_PROJECT.search(before):
        return False
    for project, number in _ADDRESS.findall(mention.memory.text):
        if number == mention.match["number"] and project.lower() not in own_names:
            return False
    written = mention.memory.created
    if not written:
        return True
    wait = merge.time.date() - written
    # An entry keeps its day. A note's date may be that of its last edit, after the merge.
    if log_of(mention.memory) and wait < -timedelta(days=2):
        return False
    return abs(wait) <= _LONGEST_WAIT


def _finding(mention: Mention, number: int, merge: Commit) -> Finding:
    memory = mention.memory
    return Finding(
        rule="pr-merged",
        path=memory.path,
        line=mention.line,
        message=f"it calls #{number} open, but that was merged in {cite(merge)}; update the status",
        subject="" if memory.layer is Layer.INDEX else memory.ref,
        other=f"#{number}",
        cause="pull requests that have merged since",
    )


RULES = [
    HealthRule(
        name="pr-merged",
        order=191,
        why="The agent takes finished work for work in progress.",
        finder=merged_pull_requests,
        is_cacheable=False,
    ),
]
