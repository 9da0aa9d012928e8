"""The verbs that find what is wrong, and mend or dismiss it."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import click

from memtui.actions.health.fix import Dismiss, Fix
from memtui.cli.flags import choice_of, json_option
from memtui.cli.options import open_store, person_options
from memtui.cli.output import print_json, say
from memtui.cli.perform import WriteFlags, perform
from memtui.errors import UsageError
from memtui.model.finding import Finding, Severity
from memtui.model.snapshot import Snapshot
from memtui.queries.health.branch import with_branch
from memtui.queries.health.rules import RULES, finding_id
from memtui.text.display import counted, visible_line

_rule_option = click.option(
    "--rule", "rules", multiple=True, help="Only this rule's findings. May be repeated."
)
_names_argument = click.argument("names", metavar="[FINDING | PATH]...", nargs=-1)
_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: None}
_SHOWN_OF_A_RULE = 20


@click.command("check")
@click.option(
    "--base", metavar="REF", help="Also fail if this branch changes policy or history without an owner."
)
@_rule_option
@click.option(
    "--all", "everything", is_flag=True, help=f"Every finding, and not just {_SHOWN_OF_A_RULE} of a rule."
)
@click.option("--dismissed", is_flag=True, help="List those that were dismissed instead.")
@click.option("--strict", is_flag=True, help="Fail on a warning too.")
@click.option("--format", "form", type=choice_of("text", "json", "github"), default="text")
@json_option
def check_verb(
    base: str | None,
    rules: tuple[str, ...],
    everything: bool,
    dismissed: bool,
    strict: bool,
    form: str,
    as_json: bool,
) -> int:
    """Find what is broken, stale or said twice. Only an error makes it fail."""
    curator = open_store()
    snapshot = curator.snapshot
    findings = curator.findings(rules, dismissed)
    if base is not None and not dismissed:
        findings = with_branch(
            snapshot, findings, [f for f in curator.check_branch(base) if not rules or f.rule in rules]
        )
    if as_json or form == "json":
        print_json([_shape(snapshot, finding) for finding in findings])
    elif form == "github":
        for finding in findings:
            say(_annotation(snapshot, finding))
    else:
        _print(
            snapshot, findings, None if everything or rules or not sys.stdout.isatty() else _SHOWN_OF_A_RULE
        )
    failing = (Severity.ERROR, Severity.WARNING) if strict else (Severity.ERROR,)
    return int(not dismissed and any(finding.severity in failing for finding in findings))


def _shape(snapshot: Snapshot, finding: Finding) -> dict[str, object]:
    other = snapshot.by_ref.get(finding.other)
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "message": finding.message,
        "id": finding_id(snapshot, finding),
        "fixable": finding.is_fixable,
        "other": other and other.path,
    }


def _annotation(snapshot: Snapshot, finding: Finding) -> str:
    """GitHub takes paths from the top of the repository, and has its own escapes."""

    def escaped(text: str, characters: str) -> str:
        return re.sub(f"[{characters}]", lambda found: f"%{ord(found[0]):02X}", text)

    machine = snapshot.context.machine
    path = escaped(machine.locate(finding.path).removeprefix(machine.checkout + "/"), "%\r\n:,")
    level = "notice" if finding.severity is Severity.NOTE else finding.severity
    return f"::{level} file={path},line={finding.line},title={finding.rule}::" + escaped(
        finding.message, "%\r\n"
    )


def _print(snapshot: Snapshot, findings: Sequence[Finding], most: int | None) -> None:
    for rule, group in groupby(findings, lambda finding: finding.rule):
        own = list(group)
        say(f"{rule} ({len(own):,}): {RULES[rule].why}", _COLOURS[own[0].severity])
        for finding in own[:most]:
            tags = finding_id(snapshot, finding) + ", fixable" * finding.is_fixable
            say(f"  {finding.severity}: {visible_line(str(finding))} [{tags}]")
        if most and own[most:]:
            say(f"  … and {len(own) - most:,} more; --rule {rule} lists them")
    counts = Counter(finding.severity for finding in findings)
    fixable = sum(finding.is_fixable for finding in findings)
    tally = ", ".join(counted(counts[severity], severity) for severity in Severity if counts[severity])
    say(
        f"\n{tally}." + (f" `memtui fix` can mend {fixable:,}." if fixable else "")
        if findings
        else "No findings."
    )


@click.command("fix")
@_names_argument
@_rule_option
@person_options
def fix_verb(names: tuple[str, ...], rules: tuple[str, ...], reason: str, **flags: Any) -> None:
    """Mend the findings that have a safe fix: all, one rule's, or those named."""
    perform(open_store(), Fix(rules, names, reason), WriteFlags(**flags))


@click.command("dismiss")
@_names_argument
@_rule_option
@person_options
def dismiss_verb(names: tuple[str, ...], rules: tuple[str, ...], reason: str, **flags: Any) -> None:
    """Silence findings, with a --reason, until their text changes."""
    if not names and not rules:
        raise UsageError("name a finding, a path or a --rule; `memtui check` lists them")
    perform(open_store(), Dismiss(names, reason, rules), WriteFlags(**flags))
