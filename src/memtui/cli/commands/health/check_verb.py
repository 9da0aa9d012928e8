import re
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import click

from memtui.cli.commands.health.options import rule_option
from memtui.cli.open_store import open_store
from memtui.cli.options import OneOf, json_option
from memtui.cli.output import print_json, say, warn
from memtui.cli.shapes import Shape
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.finding import Finding, Severity
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.unreviewed_changes import advice_on_watching
from memtui.queries.health.rows import FindingRow, ranked_rows
from memtui.queries.health.rules import ALL_RULES, RULES, finding_id, fix_label_of, is_in_default_check
from memtui.text.display import counted, visible_line

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: None}
_SHOWN_PER_RULE = 20
_SHOWN_PER_GROUP = 2
_FIXES_SHOWN = 3


@verb(HelpGroup.HEALTH, "memtui check --rule duplicate", is_common=True)
@click.option(
    "--base",
    metavar="REF",
    help="Also fail if, since REF, this branch changes policy or history without an owner's approval.",
)
@click.option(
    "--staged", is_flag=True, help="With --base, fail if a staged change of policy lacks its audit entry."
)
@rule_option
@click.option(
    "--all-rules",
    is_flag=True,
    help="Also list the rules and weaker findings that the default check leaves out.",
)
@click.option(
    "--all",
    "show_all",
    is_flag=True,
    help="Do not cut long lists short. For the weaker findings, use --all-rules.",
)
@click.option("--dismissed", is_flag=True, help="List the dismissed findings instead.")
@click.option("--strict", is_flag=True, help="Fail on a warning too.")
@click.option(
    "--format",
    "output_format",
    type=OneOf("text", "json", "github"),
    default="text",
    help="Print in this format. `github` prints annotations for GitHub Actions.",
)
@json_option
def check_verb(
    base: str | None,
    staged: bool,
    rules: tuple[str, ...],
    all_rules: bool,
    show_all: bool,
    dismissed: bool,
    strict: bool,
    output_format: str,
    as_json: bool,
) -> int:
    """Find what is broken, out of date or said twice.

    The exit code is 1 if it finds an error. Warnings and notes do not make it fail.
    """
    curator = open_store(for_health=True)
    snapshot = curator.snapshot
    runs_all_rules = not rules and (all_rules or dismissed)
    findings = curator.findings(ALL_RULES if runs_all_rules else rules, dismissed)
    if base is not None and not dismissed:
        from memtui.queries.health.branch import with_branch  # late: most checks have no base

        on_branch = [
            finding for finding in curator.check_branch(base, staged) if not rules or finding.rule in rules
        ]
        findings = with_branch(snapshot, findings, on_branch)
    rows = ranked_rows(snapshot, findings)
    findings = [finding for row in rows for finding in row.findings]

    if as_json or output_format == "json":
        print_json([_finding_shape(snapshot, finding) for finding in findings])
    elif output_format == "github":
        for finding in findings:
            say(_github_annotation(snapshot, finding))
    else:
        _print_rows(snapshot, rows, show_all=show_all or bool(rules) or not sys.stdout.isatty())
        _print_totals(findings)
        if base is None and (advice := advice_on_watching(snapshot)):
            warn(advice)

    if dismissed:
        return 0
    severities = {finding.severity for finding in findings}
    return int(Severity.ERROR in severities or (strict and Severity.WARNING in severities))


def _finding_shape(snapshot: Snapshot, finding: Finding) -> Shape:
    other = snapshot.by_ref.get(finding.other) or next(iter(snapshot.by_path.get(finding.other, ())), None)
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "message": finding.message,
        "id": finding_id(snapshot, finding),
        "fixable": finding.is_fixable,
        "cause": finding.cause or None,
        "other": other.path if other else None,
    }


def _github_annotation(snapshot: Snapshot, finding: Finding) -> str:
    """Format a finding for GitHub Actions, which takes paths from the top of the repository."""
    machine = snapshot.context.machine
    path = machine.locate(finding.path).removeprefix(machine.checkout + "/")
    path = _percent_escape(path, "%\r\n:,")
    message = _percent_escape(finding.message, "%\r\n")
    level = "notice" if finding.severity is Severity.NOTE else finding.severity
    return f"::{level} file={path},line={finding.line},title={finding.rule}::{message}"


def _percent_escape(text: str, characters: str) -> str:
    return re.sub(f"[{characters}]", lambda match: f"%{ord(match[0]):02X}", text)


def _print_rows(snapshot: Snapshot, rows: Sequence[FindingRow], show_all: bool) -> None:
    """Print the rows under their headings. Without `show_all`, long lists are cut short."""
    for position, (harm, of_harm) in enumerate(groupby(rows, lambda row: row.harm)):
        if position:
            say("")
        say(f"{harm.value}:")
        for rule, of_rule in groupby(of_harm, lambda row: row.worst.rule):
            _print_rule(snapshot, rule, list(of_rule), show_all)


def _print_rule(snapshot: Snapshot, rule: str, rows: Sequence[FindingRow], show_all: bool) -> None:
    count = sum(len(row.findings) for row in rows)
    say(f"{rule} ({count:,}): {RULES[rule].why}", _COLOURS[rows[0].worst.severity])
    shown = rows if show_all else rows[:_SHOWN_PER_RULE]
    for row in shown:
        if row.is_group:
            _print_group(snapshot, row, show_all)
        else:
            say(f"  {_finding_line(snapshot, row.worst)}")
    if len(shown) < len(rows):
        say(f"  … and {len(rows) - len(shown):,} more; --rule {rule} lists them")
    fixable = [finding for row in shown for finding in row.findings if finding.is_fixable]
    for label in list(dict.fromkeys(map(fix_label_of, fixable)))[:_FIXES_SHOWN]:
        say(f"  fix: {visible_line(label)}")


def _print_group(snapshot: Snapshot, row: FindingRow, show_all: bool) -> None:
    say(f"  ×{len(row.findings):,} {visible_line(row.worst.cause)}")
    shown = row.findings if show_all else row.findings[:_SHOWN_PER_GROUP]
    for finding in shown:
        say(f"    {_finding_line(snapshot, finding)}")
    if len(shown) < len(row.findings):
        say(f"    … and {len(row.findings) - len(shown):,} more; --all lists them")


def _finding_line(snapshot: Snapshot, finding: Finding) -> str:
    tags = finding_id(snapshot, finding)
    if finding.is_fixable:
        tags += ", fixable"
    return f"{finding.severity}: {visible_line(str(finding))} [{tags}]"


def _print_totals(findings: Sequence[Finding]) -> None:
    if not findings:
        say("No findings.")
        return
    counts = Counter(finding.severity for finding in findings)
    totals = ", ".join(counted(counts[severity], severity) for severity in Severity if counts[severity])
    causes = {(finding.rule, finding.cause or position) for position, finding in enumerate(findings)}
    if len(causes) < len(findings):
        totals += f", from {counted(len(causes), 'cause')}"
    fixable = sum(finding.is_fixed_unasked and is_in_default_check(finding) for finding in findings)
    on_request = sum(finding.is_fixable for finding in findings) - fixable
    sentences = [f"{totals}."]
    if fixable:
        sentences.append(f"`memtui fix` can fix {fixable:,}.")
    if on_request:
        sentences.append(f"{counted(on_request, 'fix needs', 'fixes need')} your choice: `memtui fix ID`.")
    say("\n" + " ".join(sentences))
