"""Fix the findings that have a safe automatic fix, or dismiss findings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memtui.actions.changes.retire_again import stage_keep
from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.losses import NEEDS_PERSON
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.safe_subset import split_by_safety
from memtui.actions.engine.staging import Staging
from memtui.actions.health.fix_batch import FixBatch
from memtui.actions.health.fixers import FIXES
from memtui.actions.health.repairs import meant_to_change, stage_repair
from memtui.errors import NotFound, UsageError
from memtui.frozen import frozen
from memtui.model.change import Check, Subject
from memtui.model.finding import Finding
from memtui.queries.health.rules import DISMISS, RULES, find_findings, finding_id
from memtui.text.display import counted


@frozen
class Fix(Intent):
    rules: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """The ids of findings, or the paths that they are in."""
    reason: str = ""
    anyway: bool = False
    """The person has read what the named fixes lose, and wants them all the same."""

    audit = AuditAction("fix", approves_what_it_loads=True)

    def stage(self, staging: Staging) -> Outcome:
        named = find_findings(staging.base, self.names, self.rules)
        findings = [finding for finding in named if finding.is_fixable]
        if not self.names and not self.rules:
            findings = _without_optional_fixes(staging, findings)
        is_one_named = bool(self.names) and len(findings) == 1
        if self.anyway and not self.names:
            raise UsageError("--anyway needs the findings by name; `memtui check` lists them")
        # One that was asked for is staged even if it is refused, so that the preview shows the loss.
        if not is_one_named and not self.anyway:
            findings, unsafe = split_by_safety(staging, findings, _FixAll)
            for finding, loss in unsafe:
                staging.warn(NEEDS_PERSON, f"{finding.rule} at {finding.path}:{finding.line} is left: {loss}")
        if self.anyway:
            staging.require_confirmation()
        return replace(_FixAll(findings).stage(staging), reason=self.reason, is_automatic=not self.anyway)


def _without_optional_fixes(staging: Staging, findings: Sequence[Finding]) -> list[Finding]:
    """Leave out the fixes that a person must ask for, and say how to."""
    for finding in findings:
        if not finding.is_fixed_unasked:
            command = f"memtui fix {finding_id(staging.base, finding)}"
            place = f"{finding.path}:{finding.line}"
            staging.warn(
                NEEDS_PERSON, f"{finding.rule} at {place} is left for you: `{command}` shows its fix"
            )
    return [finding for finding in findings if finding.is_fixed_unasked]


@frozen
class _FixAll(Intent):
    findings: Sequence[Finding]

    audit = Fix.audit

    def stage(self, staging: Staging) -> Outcome:
        findings = self.findings
        if len(findings) > 1:
            staging.require_confirmation()
        staging.expect_unchanged(*(finding_id(staging.base, finding) for finding in findings))
        batch = FixBatch(staging)
        fixed = batch.retire_again(findings)
        for finding in findings:
            if finding.repair and batch.claim_for_repair(finding, finding.repair):
                stage_repair(staging, finding, finding.repair)
                fixed.append(finding)
        for rule, fix in FIXES.items():
            for finding in findings:
                if finding.rule == rule and not finding.repair and batch.claim(finding):
                    fix(batch, finding)
                    fixed.append(finding)
        batch.finish()
        return Outcome(
            f"Fix {_describe(fixed)}",
            chosen=batch.retired,
            chosen_files=meant_to_change(staging.base, fixed),
            was_chosen_before=bool(batch.retired),
        )


@frozen
class Dismiss(Intent):
    names: tuple[str, ...]
    reason: str
    rules: tuple[str, ...] = ()

    audit = AuditAction(DISMISS)

    def stage(self, staging: Staging) -> Outcome:
        findings = find_findings(staging.base, self.names, self.rules)
        if not findings:
            names = ", ".join(self.names or self.rules)
            raise NotFound(f"no finding is called {names}; `memtui check` lists them")
        staging.check(gates.required(self.reason, "reason", "say why it is no problem"))
        staging.require_confirmation()
        for finding in findings:
            name = finding_id(staging.base, finding)
            staging.check(_dismissal_gates(staging, finding))
            staging.expect_unchanged(name)
            if not RULES[finding.rule].is_about_review:
                staging.entry.subjects.append(
                    Subject(f"{finding.rule}:{name}", finding.path, "finding", name)
                )
        stage_keep(staging, [finding.other for finding in findings if RULES[finding.rule].is_about_review])
        return Outcome(f"Dismiss {_describe(findings)}", self.reason)


def _dismissal_gates(staging: Staging, finding: Finding) -> Iterator[Check]:
    if not RULES[finding.rule].is_dismissible:
        yield gates.blocked("status", f"{finding.rule} cannot be dismissed; fix it")
    in_file = staging.base.by_path.get(finding.path, ())
    memory = staging.base.by_ref.get(finding.subject) or next(iter(in_file), None)
    if memory:
        yield from gates.change_gates(staging, memory)


def _describe(findings: Sequence[Finding]) -> str:
    if len(findings) == 1:
        return f"{findings[0].rule} in {findings[0].path}"
    return counted(len(findings), "finding")
