"""Mend what findings report, where that can be done without a judgement."""

from dataclasses import dataclass

from memtui.actions import gates
from memtui.actions.dates import stage_amendment
from memtui.actions.plan import Intent, Outcome
from memtui.actions.staging import Staging
from memtui.markdown.repair import repaired
from memtui.model.text import counted


@dataclass(frozen=True)
class Fix(Intent):
    rule: str = ""
    paths: tuple[str, ...] = ()
    reason: str = ""

    def stage(self, staging: Staging) -> Outcome:
        chosen = {
            (finding.rule, finding.path): None
            for finding in staging.base.findings
            if finding.is_fixable
            and self.rule in ("", finding.rule)
            and (not self.paths or finding.path in self.paths)
        }
        staging.needs_confirmation = True
        for rule, path in chosen:
            staging.reviewed.append(f"{rule} {path}")
            _FIXES[rule](staging, path)
        what = (
            next(iter(chosen))[1] if len(chosen) == 1 else counted(len({path for _, path in chosen}), "file")
        )
        return Outcome("fix", f"Fix {what}", self.reason)


def _mend_header(staging: Staging, path: str) -> None:
    memory = next((m for m in staging.base.memories if m.path == path and m.line == 1), None)
    if memory:
        staging.check(gates.keeper_gates(staging, memory), path)
        stage_amendment(staging, memory, repaired(memory.text), {})
    else:
        staging.workspace.write(path, repaired(staging.workspace.content(path)))


def _regenerate(staging: Staging, path: str) -> None:
    staging.refreshes_all = True


_FIXES = {"bad-frontmatter": _mend_header, "merge-leftover": _regenerate}
