import click

from memtui.actions.health.fix import Fix
from memtui.cli.commands.health.options import findings_argument, rule_option
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, reason_option, write_options
from memtui.cli.output import print_findings, warn
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.finding import Severity
from memtui.queries.health.rules import find_findings, finding_id
from memtui.text.display import counted

_MOST_LISTED = 10


@verb(HelpGroup.HEALTH, "memtui fix --rule stale-index-line", is_common=True)
@findings_argument
@rule_option
@click.option("--anyway", is_flag=True, help="Apply the named fixes even if an agent loses something.")
@reason_option
@write_options
def fix_verb(
    names: tuple[str, ...], rules: tuple[str, ...], anyway: bool, reason: str, flags: WriteFlags
) -> None:
    """Fix the findings that have a safe automatic fix.

    It fixes all of them, unless you name findings, paths or a --rule. A fix that would take anything
    from an agent is left for you, and so is a finding that has no fix.
    """
    curator = open_store(for_health=True)
    snapshot = curator.snapshot
    findings = find_findings(snapshot, names, rules)
    serious = [finding for finding in findings if finding.severity is not Severity.NOTE]
    for_person = [finding for finding in serious if not finding.is_fixable]
    not_asked_for = []
    if not names and not rules:
        not_asked_for = [
            finding for finding in serious if finding.is_fixable and not finding.is_fixed_unasked
        ]
    shapes = [
        {
            "id": finding_id(snapshot, finding),
            "rule": finding.rule,
            "path": finding.path,
            "line": finding.line,
        }
        for finding in [*for_person, *not_asked_for]
    ]
    perform(curator, Fix(rules, names, reason, anyway), flags, extra_json={"needs_person": shapes})
    if for_person and not flags.as_json:
        findings_need = counted(len(for_person), "finding needs", "findings need")
        warn(f"{findings_need} a person, as there is no automatic fix:")
        print_findings(for_person[:_MOST_LISTED])
        if len(for_person) > _MOST_LISTED:
            warn("`memtui check` lists them all.")
