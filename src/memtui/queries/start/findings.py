"""Turn the findings into things to do, one for each rule."""

from collections.abc import Iterator, Sequence

from memtui.model.finding import Finding, Severity
from memtui.model.snapshot import Snapshot
from memtui.queries.health.rows import FindingRow, Harm, ranked_rows
from memtui.queries.start.todo import MOST_EXAMPLES, Place, Rank, Todo
from memtui.queries.start.wording import wording_of
from memtui.text.display import counted

_FEWEST_MINOR = 3
"""Fewer minor findings of one rule than this are left to the Health tab."""
_TOLD_ELSEWHERE = frozenset({"retired-returned", "unreviewed-change", "review-due", "expired", "doubted"})
"""Another source of Start here lists these."""
_ONLY_COSTS_ROOM = frozenset({"duplicate", "index-content", "over-budget", "typed-checklist", "derivable"})
"""These mislead nobody, so they rank lower than the other warnings."""


def finding_todos(snapshot: Snapshot, findings: Sequence[Finding]) -> Iterator[Todo]:
    """Yield a thing to do for each rule that has an error or a warning, the most harmful first."""
    rows_by_rule: dict[str, list[FindingRow]] = {}
    for row in ranked_rows(snapshot, findings):
        rows_by_rule.setdefault(row.worst.rule, []).append(row)
    is_over_budget = any(profile.is_over_limit for profile in snapshot.profiles)
    for rule, rows in rows_by_rule.items():
        if rule in _TOLD_ELSEWHERE or (rule == "over-budget" and is_over_budget):
            continue
        of_rule = [finding for row in rows for finding in row.findings]
        rank = _rank_of(rows[0], len(of_rule))
        if rank:
            yield _todo(rule, rank, of_rule)


def _rank_of(worst_row: FindingRow, count: int) -> Rank | None:
    finding = worst_row.worst
    if finding.severity is Severity.NOTE:
        return Rank.UNREACHABLE if finding.rule == "orphan" and count >= _FEWEST_MINOR else None
    if worst_row.harm is Harm.ERROR:
        return Rank.ERROR
    if worst_row.harm is Harm.SETUP:
        return Rank.SETUP
    if finding.rule == "over-budget" and worst_row.harm is Harm.START:
        return Rank.SAVING
    if finding.rule in _ONLY_COSTS_ROOM:
        return Rank.WASTE if count >= _FEWEST_MINOR else None
    if worst_row.harm in (Harm.START, Harm.SCOPED):
        return Rank.WRONG_AT_START
    return Rank.WRONG_ON_DEMAND if worst_row.harm is Harm.LINKED else Rank.UNREACHABLE


def _todo(rule: str, rank: Rank, findings: Sequence[Finding]) -> Todo:
    wording = wording_of(rule)
    advice = wording.advice
    fixable = sum(finding.is_fixable for finding in findings)
    if fixable == len(findings):
        advice += " memtui has a fix."
    elif fixable:
        advice += f" memtui has a fix for {fixable:,}."
    return Todo(
        kind=rule,
        rank=rank,
        text=counted(len(findings), wording.one, wording.many),
        gain=wording.gain,
        advice=advice,
        count=len(findings),
        examples=[(f"{each.path}:{each.line}", each.message) for each in findings[:MOST_EXAMPLES]],
        command=f"memtui check --rule {rule}",
        place=Place.HEALTH,
        target=rule,
    )
