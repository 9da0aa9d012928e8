"""Mend what findings report, where that needs no judgement; or dismiss them."""

from dataclasses import dataclass

from memtui.actions.engine import gates
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.health.fixers import FIXES, Fixer
from memtui.errors import NotFound
from memtui.model.change import Subject
from memtui.queries.health.rules import DISMISS, RULES, find_findings, finding_id
from memtui.text.display import counted


@dataclass(frozen=True)
class Fix(Intent):
    rules: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """Findings, or the paths that they are in."""
    reason: str = ""

    def stage(self, staging: Staging) -> Outcome:
        found = [
            finding for finding in find_findings(staging.base, self.names, self.rules) if finding.is_fixable
        ]
        staging.needs_confirmation = len(found) > 1
        staging.reviewed += [finding_id(staging.base, finding) for finding in found]
        fixer = Fixer(staging)
        done = [
            finding
            for rule in FIXES
            for finding in found
            if finding.rule == rule and fixer.replacement(finding)
        ]
        fixer.finish()
        what = f"{done[0].rule} in {done[0].path}" if len(done) == 1 else counted(len(done), "finding")
        return Outcome("fix", f"Fix {what}", self.reason)


@dataclass(frozen=True)
class Dismiss(Intent):
    names: tuple[str, ...]
    reason: str
    rules: tuple[str, ...] = ()

    def stage(self, staging: Staging) -> Outcome:
        found = find_findings(staging.base, self.names, self.rules)
        if not found:
            raise NotFound(
                f"no finding is called {', '.join(self.names or self.rules)}; `memtui check` lists them"
            )
        staging.check(gates.given(self.reason, "reason", "say why it is no problem"))
        staging.needs_confirmation = True
        for finding in found:
            name = finding_id(staging.base, finding)
            staging.check(gates.dismissal_gates(staging, finding, RULES[finding.rule].is_dismissible))
            staging.reviewed.append(name)
            staging.subjects.append(Subject(f"{finding.rule}:{name}", finding.path, "finding", name))
        what = f"{found[0].rule} in {found[0].path}" if len(found) == 1 else counted(len(found), "finding")
        return Outcome(DISMISS, f"Dismiss {what}", self.reason)
