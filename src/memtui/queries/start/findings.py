"""Turn the findings into things to do, one for each rule."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memtui.model.finding import Finding, Severity
from memtui.model.snapshot import Snapshot
from memtui.queries.health.rows import FindingRow, Harm, ranked_rows
from memtui.queries.health.rules import RULES
from memtui.queries.start.todo import MOST_EXAMPLES, Place, Rank, Todo
from memtui.text.display import counted

_FEWEST_MINOR = 3
"""Fewer minor findings of one rule than this are left to the Health tab."""
_TOLD_ELSEWHERE = frozenset({"retired-returned", "unreviewed-change", "review-due", "expired", "doubted"})


class _Wording(NamedTuple):
    one: str
    many: str
    """Both follow the number of findings."""
    gain: str


# fmt: off
_WORDINGS = {
    "secret": _Wording("secret is in the memory", "secrets are in the memory",
                       "Redact and revoke, and no more agents or clones get it."),
    "hidden-text": _Wording("text is hidden from reviewers", "texts are hidden from reviewers",
                            "Look at it, and you know all that agents are told."),
    "truncated": _Wording("file is cut off for agents", "files are cut off for agents",
                          "Make room, and agents get the lines that they now miss."),
    "unreadable": _Wording("file cannot be read", "files cannot be read",
                           "Mend the file, and it can be reviewed again."),
    "bad-config": _Wording("setting has no effect", "settings have no effect",
                           "Correct the config, and it does what you meant."),
    "outside-folder": _Wording("memory folder waits for your consent", "memory folders wait for your consent",
                               "Allow it, and memtui can show that memory too."),
    "stranded-memory": _Wording("memory folder was left behind", "memory folders were left behind",
                                "Move it, and the agent remembers this project again."),
    "misloaded": _Wording("file does not load as meant", "files do not load as meant",
                          "Mend it, and agents get what you wrote for them."),
    "half-connected": _Wording("tool is only half connected", "tools are only half connected",
                               "Connect it again, and its agent gets the memory and the guard."),
    "merge-leftover": _Wording("text is left over from a merge", "texts are left over from merges",
                               "Remove them, and agents read each text once."),
    "bad-frontmatter": _Wording("header is not valid YAML", "headers are not valid YAML",
                                "Mend the header, and other tools read it again."),
    "conflict": _Wording("pair of memories disagrees", "pairs of memories disagree",
                         "Keep one of each pair, and agents stop guessing."),
    "mirror-drift": _Wording("copy of the rules has drifted", "copies of the rules have drifted",
                             "Bring the copies together, and every tool works by the same rules."),
    "unenforced": _Wording("policy has no check", "policies have no check",
                           "Name a check, and the policy is more than advice."),
    "stale-index-line": _Wording("index line is out of date", "index lines are out of date",
                                 "Correct the line, and agents stop trusting the old summary."),
    "stale-reference": _Wording("text names code that is gone", "texts name code that is gone",
                                "Correct them, and agents stop hunting for missing files and commands."),
    "pr-merged": _Wording("text calls a merged PR open", "texts call a merged PR open",
                          "Update or archive them, and agents stop taking finished work for open."),
    "broken-chain": _Wording("replaced text does not say so", "replaced texts do not say so",
                             "Mark the old text, and its readers are led to the new one."),
    "marked-obsolete": _Wording("obsolete note is still listed", "obsolete notes are still listed",
                                "Archive them, and agents are no longer led to them."),
    "broken-link": _Wording("link leads nowhere", "links lead nowhere",
                            "Mend or remove them, and agents find what they are sent to."),
    "orphan": _Wording("note is out of agents' reach", "notes are out of agents' reach",
                       "Link the ones that matter, so that agents can find them, and archive the rest."),
    "over-budget": _Wording("size limit is exceeded", "size limits are exceeded",
                            "Shorten the text, and each session has more room for the work."),
    "duplicate": _Wording("text is there twice", "texts are there twice",
                          "Keep one copy, and a correction cannot miss the other."),
    "index-rule": _Wording("rule is only in an index", "rules are only in an index",
                           "Move it to a policy, and a rewrite of the index cannot lose it."),
    "typed-checklist": _Wording("to-do list is kept by hand", "to-do lists are kept by hand",
                                "Make tasks of it, and agents do not repeat work that is done."),
    "bad-date": _Wording("date is wrong or unclear", "dates are wrong or unclear",
                         "Correct it, and the memory expires or comes up for review on time."),
    "duplicate-id": _Wording("id is used twice", "ids are used twice",
                             "Change one, and each link means a single memory."),
    "audit-edited": _Wording("audit entry was tampered with", "audit entries were tampered with",
                             "Find out why, and the record of approvals can be trusted again."),
    "inbox-edited": _Wording("message was tampered with", "messages were tampered with",
                             "Read the original, and no agent's warning stays hidden."),
    "index-content": _Wording("index entry is too long", "index entries are too long",
                              "Move the detail into its note, and every start costs less."),
}
# fmt: on

_ONLY_COSTS_ROOM = frozenset({"duplicate", "index-content", "over-budget", "typed-checklist", "derivable"})
"""These mislead nobody, so they rank lower than the other warnings."""


def finding_todos(snapshot: Snapshot, findings: Sequence[Finding]) -> Iterator[Todo]:
    """Yield a thing to do for each rule that has an error or a warning, the most harmful first."""
    rows_by_rule: dict[str, list[FindingRow]] = {}
    for row in ranked_rows(snapshot, findings):
        rows_by_rule.setdefault(row.worst.rule, []).append(row)
    is_over_budget = any(profile.tokens > profile.limit for profile in snapshot.profiles)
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
    wording = _WORDINGS.get(rule) or _Wording(f"{rule} finding", f"{rule} findings", RULES[rule].why)
    gain = wording.gain
    fixable = sum(finding.is_fixable for finding in findings)
    if fixable:
        gain += " memtui has a fix for " + ("each." if fixable == len(findings) else f"{fixable:,}.")
    return Todo(
        kind=rule,
        rank=rank,
        text=counted(len(findings), wording.one, wording.many),
        gain=gain,
        count=len(findings),
        examples=[(f"{each.path}:{each.line}", each.message) for each in findings[:MOST_EXAMPLES]],
        command=f"memtui check --rule {rule}",
        place=Place.HEALTH,
        target=rule,
    )
