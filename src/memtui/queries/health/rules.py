"""Collect every health rule into one table, run the rules, and give each finding its id."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from difflib import get_close_matches
from threading import RLock
from weakref import WeakKeyDictionary

from memtui.errors import UsageError
from memtui.model.audit import AuditEntry
from memtui.model.finding import MIRROR_DRIFT, Finding, Severity
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.health import (
    conflicts,
    connections,
    content,
    dates,
    file_rules,
    index,
    lifecycle,
    links,
    markers,
    mirrors,
    misloads,
    misplaced,
    orphans,
    repeats,
    reviews,
    size,
    splices,
    trust,
)
from memtui.queries.health.check_context import CheckContext
from memtui.queries.health.claims import identifiers, pull_requests, stale
from memtui.queries.health.health_rule import Finder
from memtui.queries.health.sample_files import is_sample_file
from memtui.queries.lookup import store_name
from memtui.text.caching import cached_by_text
from memtui.text.content import text_sha256
from memtui.text.regex import Regex

DISMISS = "dismiss"
_ID = Regex(r"[0-9a-f]{10}")

_DECLARED_RULES = [
    *conflicts.RULES,
    *connections.RULES,
    *content.RULES,
    *dates.RULES,
    *file_rules.RULES,
    *index.RULES,
    *lifecycle.RULES,
    *links.RULES,
    *markers.RULES,
    *mirrors.RULES,
    *misloads.RULES,
    *misplaced.RULES,
    *orphans.RULES,
    *repeats.RULES,
    *reviews.RULES,
    *size.RULES,
    *splices.RULES,
    *stale.RULES,
    *pull_requests.RULES,
    *identifiers.RULES,
    *trust.RULES,
]
RULES = {rule.name: rule for rule in sorted(_DECLARED_RULES, key=lambda rule: rule.order)}
DEFAULT_RULES = tuple(name for name, rule in RULES.items() if rule.is_default)
ALL_RULES = tuple(RULES)

# Ids are made from the words that a message was released with, so that they stay the same.
_RELEASED_WORDING = {
    "; fix the header": "; mend it",
    "; if it is more than a sample, revoke": "; revoke",
    "; fix it or move it to the body": "; mend it or move it to the body",
    "; fix or remove the link": "; mend or remove the link",
    "; edit the one that is behind": "",
    '" on its line ': '"',
    "; it may now be ": "; it is now ",
    ":project-memory": "",
}

_FINDER_RESULTS: WeakKeyDictionary[Snapshot, dict[str, list[Finding]]] = WeakKeyDictionary()
_FINDER_LOCKS: WeakKeyDictionary[Snapshot, RLock] = WeakKeyDictionary()


def known_findings(snapshot: Snapshot) -> dict[str, list[Finding]]:
    """Return the results of the finders that have run on this snapshot, by the finder's name."""
    return _FINDER_RESULTS.setdefault(snapshot, {})


def cacheable_findings(snapshot: Snapshot) -> dict[str, list[Finding]]:
    """Return the results that stay valid while the memory files, the config and the date stay the same."""
    known = known_findings(snapshot).copy()  # another thread may be adding to it
    cacheable = {}
    for rule in RULES.values():
        for name in (finder.__name__ for finder in (rule.finder, rule.extra_finder) if finder):
            if name in known and (rule.is_cacheable or (rule.is_cacheable_if_clean and not known[name])):
                cacheable[name] = known[name]
    return cacheable


def findings_of(
    snapshot: Snapshot,
    rules: Collection[str] = (),
    dismissed: bool = False,
    pause: Callable[[], None] = lambda: None,
) -> list[Finding]:
    """Run the named rules, or else the default check, and return the findings, worst first.

    Dismissed findings are left out. With `dismissed`, only they are returned.
    `pause` is called before each finder runs, and may block to let other work go first.
    """
    _require_known_rules(rules)
    results = known_findings(snapshot)
    lock = _FINDER_LOCKS.setdefault(snapshot, RLock())
    check = CheckContext(snapshot)
    findings: list[Finding] = []
    for finder in _finders_for(rules):
        pause()
        with lock:  # two threads that ask at once share the work
            if finder.__name__ not in results:
                results[finder.__name__] = list(finder(check))
        findings += results[finder.__name__]
    if rules:
        findings = [finding for finding in findings if finding.rule in rules]
    else:
        findings = [finding for finding in findings if is_in_default_check(finding)]
    dismissed_ids = dismissals(snapshot)

    def is_dismissed(finding: Finding) -> bool:
        if not dismissed_ids or not RULES[finding.rule].is_dismissible:
            return False
        return finding_id(snapshot, finding) in dismissed_ids

    return sort_worst_first(finding for finding in findings if is_dismissed(finding) == dismissed)


def is_in_default_check(finding: Finding) -> bool:
    if finding.rule != "secret" and is_sample_file(finding.path):
        return False
    return finding.is_default and RULES[finding.rule].is_default


def fix_label_of(finding: Finding) -> str:
    """Say what a finding's fix does."""
    if finding.repair:
        return finding.repair.label
    return finding.fix_label or RULES[finding.rule].fix_label


def _require_known_rules(names: Iterable[str]) -> None:
    for name in names:
        if name not in RULES:
            [closest] = get_close_matches(name, RULES, n=1, cutoff=0)
            raise UsageError(f"there is no rule called {name}; did you mean {closest}?")


def _finders_for(rule_names: Collection[str]) -> list[Finder]:
    """Return each finder that these rules need, or else the default check, once."""
    finders = [RULES[name].finder for name in rule_names or DEFAULT_RULES]
    finders += [RULES[name].extra_finder for name in rule_names]
    # Reading a file may give a finding of any rule.
    return [file_rules.found_while_reading, *dict.fromkeys(filter(None, finders))]


def sort_worst_first(findings: Iterable[Finding]) -> list[Finding]:
    """Group the findings by rule. The rule with the most severe finding comes first."""
    rank = {severity: position for position, severity in enumerate(Severity)}
    by_severity = sorted(findings, key=lambda finding: (rank[finding.severity], finding.path, finding.line))
    worst_rank: dict[str, int] = {}
    for finding in by_severity:
        worst_rank.setdefault(finding.rule, rank[finding.severity])
    return sorted(by_severity, key=lambda finding: (worst_rank[finding.rule], RULES[finding.rule].order))


def finding_id(snapshot: Snapshot, finding: Finding) -> str:
    """Return an id that changes with the text that the finding is about, but not with its line number.

    A finding with no `subject` is identified by its line and its message. If you reword such a message,
    add it to `_RELEASED_WORDING`, or the findings that users have dismissed come back.
    """
    memory = snapshot.by_ref.get(finding.subject)
    if memory:
        text = memory.hash
    elif finding.rule in ("over-budget", MIRROR_DRIFT):  # it comes back when its numbers change
        text = f"{_line_text(snapshot, finding)} {_in_released_wording(finding.message)}"
    else:
        without_numbers = re.sub(r"\d+", "", _in_released_wording(finding.message))
        text = f"{_line_text(snapshot, finding)} {without_numbers}"
    other_memory = snapshot.by_ref.get(finding.other)
    other = other_memory.hash if other_memory else _in_released_wording(finding.other)
    return text_sha256("\n".join([finding.rule, finding.path, text, other]))[:10]


def _in_released_wording(message: str) -> str:
    for wording, released in _RELEASED_WORDING.items():
        message = message.replace(wording, released)
    return message


def _line_text(snapshot: Snapshot, finding: Finding) -> str:
    parsed_file = snapshot.parsed_files.get(finding.path)
    if not parsed_file or not parsed_file.source:
        return ""
    lines = _cached_lines(parsed_file.source.content)
    return "".join(lines[finding.line - 1 : finding.line]).removesuffix("\r")


@cached_by_text(maxsize=8)
def _cached_lines(text: str) -> list[str]:
    return text.split("\n")


def memory_of_finding(snapshot: Snapshot, finding: Finding) -> Memory | None:
    """Return the memory that a finding is about, or else the one that has its line."""
    if finding.subject in snapshot.by_ref:
        return snapshot.by_ref[finding.subject]
    above = [memory for memory in snapshot.by_path.get(finding.path, ()) if memory.line <= finding.line]
    return above[-1] if above else None


def dismissals(snapshot: Snapshot) -> dict[str, AuditEntry]:
    """Return the audit entry that dismissed each finding, by the finding's id."""
    entries = (entry for entry in snapshot.context.audit.in_effect if entry.action == DISMISS)
    return {subject.text_sha256: entry for entry in entries for subject in entry.subjects}


def find_findings(snapshot: Snapshot, names: Sequence[str], rules: Collection[str] = ()) -> list[Finding]:
    """Return the findings that are named by an id, a path or PATH:LINE. With no names, return all.

    Unless `rules` are given, a path means its findings in the default check. An id may be of any rule.
    """
    findings = findings_of(snapshot, rules)
    if not names:
        return findings
    wanted = {store_name(snapshot, name).replace("\\", "/").removeprefix("./") for name in names}
    found = [
        finding
        for finding in findings
        if wanted & {finding.path, f"{finding.path}:{finding.line}", finding_id(snapshot, finding)}
    ]
    other_ids = set(filter(_ID.fullmatch, wanted)) - {finding_id(snapshot, finding) for finding in found}
    if other_ids and not rules:
        found += find_findings(snapshot, sorted(other_ids), ALL_RULES)
    return found
